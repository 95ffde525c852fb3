// Where several pasted lines land: paragraphs in prose become prose, and code keeps its shape.

import { EditorView, countColumn, getIndentUnit, indentString } from "../../codemirror/index.js";
import { marginWords } from "./client.js";
import { BARE, PROSE, indentOf, opensABlock, typed, write } from "./indentation.js";

export const pasting = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const lines = (clipboardData?.getData("text/plain") ?? "").split(/\r\n?|\n/);
    const change = lines.length > 1 && lines.some(isFilled) && view.state.selection.ranges.length === 1 && landing(view.state, lines);
    return Boolean(change) && write(view, change, "input.paste");
  },
});

const isFilled = (line) => line.trim() !== "";

/** Nothing, if the text is to go in as it is. */
function landing(state, lines) {
  const { line, before } = typed(state);
  const { from, to } = state.selection.main;
  const isSource = lines.some((one) => PROSE.test(one)) || lines.slice(1).some((one) => /^( {2}|\t).*\S/.test(one));
  if (PROSE.test(before) && !isSource) {
    const paragraphs = lines.slice(0, lines.findLastIndex(isFilled) + 1);
    const prose = paragraphs.map((one, index) => (index ? `${indentOf(line.text)}> ${one.trim()}`.trimEnd() : one));
    return { from, to, insert: prose.join("\n") };
  }
  const first = lines.find((one) => /^\s*[^\s#]/.test(one)) ?? "";
  const isDeclaration = marginWords().includes(first.match(/^\s*(\w+) /)?.[1]);
  const isOwnLine = !isFilled(before) || (BARE.test(before) && from === line.to);
  if (!isDeclaration && (!isOwnLine || !before)) return null;
  const rest = to < state.doc.lineAt(to).to && !isFilled(lines.at(-1)) ? indentOf(before) : "";
  const insert = shifted(state, lines, first, isDeclaration ? "" : indentOf(before), isDeclaration).join("\n") + rest;
  return isOwnLine ? { from: line.from, to, insert } : { from, to, insert: `\n${insert}` };
}

/** All by the same amount, so that `first` has this indentation. */
function shifted(state, lines, first, indent, isDeclaration) {
  const width = (text) => countColumn(indentOf(text), state.tabSize);
  const widths = lines.map(width);
  const later = lines.slice(1).filter(isFilled);
  // A copy that began at a line's first word has lost that line's indentation.
  if (!isDeclaration && first === lines[0] && !widths[0] && later.length && later.every(width))
    widths[0] = Math.max(0, width(later[0]) - (opensABlock(first) ? getIndentUnit(state) : 0));
  const shift = width(indent) - widths[lines.indexOf(first)] || 0;
  return lines.map((one, index) => (isFilled(one) ? indentString(state, Math.max(0, widths[index] + shift)) + one.trimStart() : ""));
}
