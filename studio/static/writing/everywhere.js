// A change to several files. Undoing it in one would leave the others behind, so a notice offers to undo it in all.

import { textOf } from "../documents.js";
import { dismiss, notice } from "../notices.js";
import { differences } from "./differences.js";
import { applyEdits, change } from "./editor.js";

/** `edits` pairs each file with the language server's edits for it. */
export function changeEverywhere(edits, said) {
  const texts = edits.map(([file, some]) => {
    const before = textOf(file);
    applyEdits(file, some);
    return { file, before, after: textOf(file) };
  });
  const undo = () => {
    dismiss("editing");
    if (texts.some(({ file, after }) => textOf(file) !== after)) throw new Error("The text has changed since, so that cannot be undone at once.");
    for (const { file, before, after } of texts) change(file, differences(after, before));
  };
  notice("editing", said, { actions: { "Undo": undo } });
}
