// Places as the language server tells them, and as CodeMirror does.

export function offsetOf(doc, { line, character }) {
  if (line >= doc.lines) return doc.length;
  const { from, to } = doc.line(line + 1);
  return Math.min(from + character, to);
}

export function positionOf(doc, offset) {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, character: offset - from };
}

export const stretchOf = (doc, { start, end }) => ({ from: offsetOf(doc, start), to: offsetOf(doc, end) });
export const isCode = (file) => /\.qw$/i.test(file ?? "");
