// The CodeMirror view. Each file has a state of its own, with its cursor and what can be undone.

import { EditorState, EditorView, Transaction, isolateHistory } from "../../codemirror/index.js";
import { emit, on } from "../bus.js";
import { edit, files, shown, textOf } from "../documents.js";
import { byId } from "../dom.js";
import { documentOf } from "./client.js";
import { differences } from "./differences.js";
import { positionOf, stretchOf } from "./places.js";

export const view = new EditorView({ parent: byId("editor"), dispatchTransactions });

const resting = new Map(); // the state and the scrolling of each file that is not shown
let extensionsFor;
let file = null;

export const currentFile = () => file;
export const cursor = () => view.state.selection.main.head;
export const cursorLine = () => view.state.doc.lineAt(cursor()).number;
export const placeAt = (offset) => ({ ...documentOf(file), position: positionOf(view.state.doc, offset) });

export function start(extensions) {
  extensionsFor = extensions;
  on("shown", () => show(shown()));
  on("replaced", ({ file: name }) => name === file && view.dispatch(catchingUp(view.state, name)));
  on("renamed", ({ from, to }) => {
    if (file === from) show(null);
    if (resting.has(from) && from.split(".").at(-1) === to.split(".").at(-1)) resting.set(to, resting.get(from));
    resting.delete(from);
  });
  on("files", () => [...resting.keys()].forEach((name) => files().includes(name) || resting.delete(name)));
  on("reveal", reveal);
  keepCursorInSight();
  show(shown());
}

export function stateOf(name) {
  if (name === file) return view.state;
  const kept = resting.get(name)?.state;
  if (!kept) return EditorState.create({ doc: textOf(name), extensions: extensionsFor(name) });
  return kept.doc.toString() === textOf(name) ? kept : kept.update(catchingUp(kept, name)).state;
}

/** Changes a file, whether it is shown or not, as one step that can be undone. */
export function change(name, changes) {
  const transaction = stateOf(name).update({ changes, annotations: isolateHistory.of("full") });
  if (name === file) return view.dispatch(transaction);
  resting.set(name, { ...resting.get(name), state: transaction.state });
  edit(name, transaction.newDoc.toString());
}

/** The same with the language server's edits. */
export function applyEdits(name, edits) {
  const { doc } = stateOf(name);
  change(name, edits.flatMap(({ range, newText }) => {
    const { from, to } = stretchOf(doc, range);
    return differences(doc.sliceString(from, to), newText).map((one) => ({ ...one, from: from + one.from, to: from + one.to }));
  }));
}

/** Shows a range of the language server's, and selects it. */
export const goTo = (name, range, more = {}) => emit("reveal", { file: name, line: range.start.line + 1, range, ...more });

const catchingUp = (state, name) => ({
  changes: differences(state.doc.toString(), textOf(name)),
  annotations: Transaction.addToHistory.of(false),
});

function dispatchTransactions(transactions) {
  const line = cursorLine();
  view.update(transactions);
  if (file && transactions.some((one) => one.docChanged)) edit(file, view.state.doc.toString());
  if (file && cursorLine() !== line) emit("cursor", { file, line: cursorLine() });
}

function show(name) {
  if (name === file && name) return view.dispatch(catchingUp(view.state, name));
  if (file) resting.set(file, { state: view.state, scrolling: view.scrollSnapshot() });
  const state = name ? stateOf(name) : EditorState.create();
  file = name;
  byId("editor").hidden = !name;
  view.setState(state);
  if (resting.get(name)?.scrolling) view.dispatch({ effects: resting.get(name).scrolling });
  else view.scrollDOM.scrollTop = 0;
  resting.delete(name);
  emit("editing", { file });
  if (name) emit("cursor", { file, line: cursorLine() });
}

/** When a notice or the search takes some of the editor's height. */
function keepCursorInSight() {
  let height = 0;
  new ResizeObserver(() => {
    const [box, now] = [view.coordsAtPos(cursor()), view.scrollDOM.getBoundingClientRect()];
    if (box && box.bottom > now.bottom && box.top < now.top + height) view.dispatch({ effects: EditorView.scrollIntoView(cursor()) });
    height = now.height;
  }).observe(view.scrollDOM);
}

function reveal({ file: name, line, range, keepsFocus }) {
  if (name !== file) return; // the window has shown it, unless it is no text
  const { doc } = view.state;
  const whole = doc.line(Math.max(1, Math.min(line || 1, doc.lines)));
  const start = whole.to - whole.text.trimStart().length;
  const { from, to } = range ? stretchOf(doc, range) : { from: start, to: start };
  const [box, { top, bottom }] = [view.coordsAtPos(from), view.scrollDOM.getBoundingClientRect()];
  const isInSight = box && box.top > top && box.bottom < bottom;
  view.dispatch({ selection: { anchor: from, head: to }, effects: isInSight ? [] : EditorView.scrollIntoView(from, { y: "center" }) });
  if (!keepsFocus) view.focus();
}
