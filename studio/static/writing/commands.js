// All that can be done to the text. Each command is in the menu, which shows its key.

import { indentLess, indentMore, keymap, redo, toggleComment, undo } from "../../codemirror/index.js";
import { element } from "../dom.js";
import { attempt, notice } from "../notices.js";
import { documentOf, requestEdit } from "./client.js";
import { suggest } from "./completion.js";
import { applyEdits, currentFile, view } from "./editor.js";
import { closeHelp, explainWord } from "./help.js";
import { goToNext, hasMistakes, mendAtCursor } from "./mistakes.js";
import { goToDefinition, rename, showMentions } from "./names.js";
import { choosePicture } from "./pictures.js";
import { isCode } from "./places.js";
import { close, search, step } from "./search.js";

const IS_MAC = navigator.platform.startsWith("Mac");

const forText = (label, key, run) => ({ label, key, run, fits: Boolean });
const forCode = (label, key, run) => ({ label, key, run, fits: isCode });
const always = (label, key, run) => ({ label, key, run, fits: () => true });

const GROUPS = [
  [forText("Undo", "Mod-z", undo), forText("Redo", "Mod-Shift-z", redo)],
  [
    forCode("Suggest what fits here", "Ctrl-Space", suggest),
    forCode("Explain this word", "F1", explainWord),
    forCode("Go to where it is defined", "F12", goToDefinition),
    forCode("Show where it is used", "Shift-F12", showMentions),
    forCode("Rename it everywhere…", "F2", rename),
    always("Go to the next mistake", "F8", () => goToNext() && explainWord()),
    forText("Use the quick fix", "Mod-.", mendAtCursor),
  ],
  [
    forText("Move lines in", "Tab", indent),
    forText("Move lines out", "Shift-Tab", indentLess),
    forCode("Turn lines off or on", "Mod-/", toggleComment),
    forCode("Tidy this file", "Shift-Alt-f", tidy),
  ],
  [always("Add a picture or sound…", null, choosePicture)],
];

const bound = ({ key, run, fits }) => ({ key, run: () => fits(currentFile()) && Boolean(attempt(() => run(view))) });

export const keys = keymap.of([
  ...GROUPS.flat().filter(({ key }) => key).map(bound),
  ...["F3", "Mod-g"].map((key) => ({ key, run: () => (step(1), true), shift: () => (step(-1), true) })),
  { key: "Mod-Shift-m", run: () => true }, // CodeMirror's own list of mistakes would be empty
  { key: "Escape", run: () => closeHelp() || close() },
]);

// The browser's own search sees only the lines in sight. And there is nothing to save by hand.
addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || !["f", "s"].includes(key) || document.querySelector(":modal")) return;
  event.preventDefault();
  if (key === "f") {
    event.stopPropagation();
    search({ everywhere: event.shiftKey });
  }
}, true);

export function menu() {
  const row = ({ label, key, run, fits }) => {
    const onclick = () => {
      view.focus();
      attempt(() => run(view));
    };
    return element("button", { type: "button", disabled: !fits(currentFile()), onclick }, element("span", {}, label), key && element("small", {}, spelt(key)));
  };
  const leaving = element("p", {}, "To leave the text by keyboard, press Esc and then Tab.");
  return [...GROUPS.flatMap((group) => [...group.map(row), element("hr")]), leaving];
}

const spelt = (key) => key.replace("Mod", IS_MAC ? "⌘" : "Ctrl").replace(/-(\w)$/, (end) => end.toUpperCase()).replaceAll("-", "+");

/** In a table whose cells are parted by tabs, it begins the next cell. */
function indent() {
  if (/\.tsv$/i.test(currentFile())) view.dispatch(view.state.replaceSelection("\t"), { userEvent: "input" });
  else indentMore(view);
}

async function tidy() {
  const file = currentFile();
  const edits = await requestEdit("textDocument/formatting", { ...documentOf(file), options: { tabSize: 2, insertSpaces: true } });
  applyEdits(file, edits);
  const unchanged = hasMistakes(file) ? "Nothing was changed. This file's mistakes may have to be mended first." : "This file is tidy already.";
  notice("editing", edits.length ? "The spaces and indentation have been tidied." : unchanged);
}
