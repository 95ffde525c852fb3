// A change to several files. Undoing or redoing it in one of them does so in all.

import { EditorView } from "../../codemirror/index.js";
import { textOf } from "../documents.js";
import { dismiss, notice } from "../notices.js";
import { differences } from "./differences.js";
import { applyEdits, change, currentFile } from "./editor.js";

const MOST_REMEMBERED = 20;

const made = []; // for each change, the latest first: every file's text `before` and `after`

/** `edits` pairs each file with the language server's edits for it. */
export function changeEverywhere(edits, said) {
  const texts = edits.map(([file, some]) => {
    const before = textOf(file);
    applyEdits(file, some);
    return { file, before, after: textOf(file) };
  });
  made.unshift(texts);
  made.splice(MOST_REMEMBERED);
  notice("editing", said, { actions: { Undo: () => turn(texts, "after", "before") } });
}

function turn(texts, from, to) {
  const edited = texts.filter((one) => ![one[from], one[to]].includes(textOf(one.file))).map(({ file }) => file);
  if (edited.length) return notice("editing", `That cannot be done in all files at once, since you have changed ${edited.join(" and ")}.`);
  dismiss("editing");
  for (const one of texts) if (textOf(one.file) === one[from]) change(one.file, differences(one[from], one[to]));
}

export const undoingEverywhere = EditorView.updateListener.of(({ transactions, startState, state }) => {
  if (!made.length || !transactions.some((one) => one.isUserEvent("undo") || one.isUserEvent("redo"))) return;
  const [file, was, is] = [currentFile(), startState.doc.toString(), state.doc.toString()];
  for (const [from, to] of [["after", "before"], ["before", "after"]]) {
    const texts = made.find((some) => some.some((one) => one.file === file && one[from] === was && one[to] === is));
    if (texts) return turn(texts.filter((one) => one.file !== file), from, to);
  }
});
