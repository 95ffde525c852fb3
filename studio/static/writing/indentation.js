// Help with the shape of lines: a block is indented, a `>` line goes on, and a long line wraps under its own start.

import { Decoration, EditorView, ViewPlugin, countColumn, indentService, keymap } from "../../codemirror/index.js";

export const PROSE = /^\s*>\s?/;
export const BARE = /^\s*> $/; // as a new line of prose begins
const OPENS_A_BLOCK = /^(?:[^"#>]|"(?:\\.|[^"\\])*"|(?<!:\s*)>)*:\s*(?:#.*)?$/;
const DEEPEST_HANG = 24;

export const indentOf = (text) => text.match(/^\s*/)[0];
export const opensABlock = (text) => !PROSE.test(text) && OPENS_A_BLOCK.test(text);

/** The line of the cursor, and what stands before that. */
export function typed({ doc, selection }) {
  const line = doc.lineAt(selection.main.from);
  const isAtEnd = selection.main.empty && selection.main.head === line.to;
  return { line, before: line.text.slice(0, selection.main.from - line.from), isBare: isAtEnd && BARE.test(line.text) };
}

export function write(view, change, userEvent = "input") {
  const anchor = change.from + (change.insert?.length ?? 0);
  view.dispatch({ changes: change, selection: { anchor }, scrollIntoView: true, userEvent });
  return true;
}

function endProse(view) {
  const { line, isBare } = typed(view.state);
  return isBare && write(view, { from: line.to - 2, to: line.to }, "delete");
}

function continueProse(view) {
  const { line, before } = typed(view.state);
  const { from, to } = view.state.selection.main;
  if (!PROSE.test(before)) return false;
  const spaces = [before.length - before.trimEnd().length, view.state.sliceDoc(to, to + 1) === " " ? 1 : 0];
  return write(view, { from: from - spaces[0], to: to + spaces[1], insert: `\n${indentOf(line.text)}> ` });
}

/** On a blank line, the indentation falls back to that of the block around it. One blank line is left. */
function endBlock(view) {
  const { doc, selection } = view.state;
  const { line } = typed(view.state);
  if (!selection.main.empty || !line.text || line.text.trim() || line.number === 1) return false;
  const isOuter = (text) => text.trim() && indentOf(text).length < line.length;
  let number = line.number - 1;
  while (number > 1 && !isOuter(doc.line(number).text)) number--;
  const gap = doc.line(line.number - 1).text.trim() ? "\n" : "";
  return write(view, { from: line.from, to: line.to, insert: gap + indentOf(doc.line(number).text) });
}

/** A writer who types the `>` that is already there gets only one. */
const overtyping = EditorView.inputHandler.of((view, from, to, text) => {
  const { line, isBare } = typed(view.state);
  return isBare && text === ">" && from === to && write(view, { from: line.to - 1, to: line.to });
});

const blocks = indentService.of((context, at) => {
  if (at === 0 || context.simulatedBreak === null) return null;
  const { text } = context.lineAt(at, -1);
  return context.countColumn(indentOf(text)) + (opensABlock(text) ? context.unit : 0);
});

function shapes({ state, visibleRanges }) {
  const marks = new Map();
  const bare = typed(state).isBare && typed(state).line.from;
  for (const { from, to } of visibleRanges)
    for (let number = state.doc.lineAt(from).number; number <= state.doc.lineAt(to).number; number++) {
      const line = state.doc.line(number);
      const start = line.text.match(PROSE)?.[0] ?? `${indentOf(line.text)}  `;
      const hang = start.includes("\t") ? 0 : Math.min(countColumn(start, state.tabSize), DEEPEST_HANG);
      // No line is spell-checked as a whole: colours.js turns that on for its prose.
      const attributes = { style: `--hang: ${hang}ch`, spellcheck: "false", ...(line.from === bare && { class: "qw-bare" }) };
      marks.set(number, Decoration.line({ attributes }).range(line.from));
    }
  return Decoration.set([...marks.values()]);
}

const hanging = ViewPlugin.define(
  (view) => ({
    decorations: shapes(view),
    update(update) {
      if (update.docChanged || update.viewportChanged || update.selectionSet) this.decorations = shapes(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const indentation = [
  keymap.of([
    { key: "Enter", run: (view) => endProse(view) || continueProse(view) || endBlock(view) },
    { key: "Backspace", run: endProse },
  ]),
  overtyping,
  blocks,
  hanging,
];
