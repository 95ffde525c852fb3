// Colours, from the language server. The browser checks the spelling of what that calls prose, and of nothing else.

import { Decoration, EditorView, StateEffect, StateField } from "../../codemirror/index.js";
import { on } from "../bus.js";
import { documentOf, inquire, isChecked, legend } from "./client.js";
import { currentFile, view } from "./editor.js";
import { isCode, offsetOf } from "./places.js";

const MARGIN = 200; // lines above and below those in sight
const PROSE = { attributes: { spellcheck: "true" }, inclusiveEnd: true };

const recolour = StateEffect.define();
let fresh = null; // the lines of the shown file that have been asked for since it last changed

const field = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    return effects.find((one) => one.is(recolour))?.value ?? marks.map(changes);
  },
  provide: (self) => EditorView.decorations.from(self),
});

export const colours = [field, EditorView.updateListener.of(({ viewportChanged }) => viewportChanged && refresh())];

for (const name of ["checked", "editing"])
  on(name, () => {
    fresh = null;
    refresh();
  });

async function refresh() {
  const [file, { doc }] = [currentFile(), view.state];
  const [first, last] = [view.viewport.from, view.viewport.to].map((at) => doc.lineAt(at).number - 1);
  if (!isCode(file) || !isChecked() || (fresh && fresh.start.line <= first && last <= fresh.end.line)) return;
  const [start, end] = [Math.max(0, first - MARGIN), last + MARGIN].map((line) => ({ line, character: 0 }));
  fresh = { start, end };
  const tokens = await inquire("textDocument/semanticTokens/range", { ...documentOf(file), range: fresh });
  if (tokens && file === currentFile()) view.dispatch({ effects: recolour.of(marksOf(view.state.doc, tokens.data)) });
}

function marksOf(doc, data) {
  const { tokenTypes, tokenModifiers } = legend();
  const marks = [];
  let [line, character] = [0, 0];
  for (let index = 0; index < data.length; index += 5) {
    const [down, along, length, type, bits] = data.slice(index, index + 5);
    [line, character] = [line + down, (down ? 0 : character) + along];
    const names = [tokenTypes[type], ...tokenModifiers.filter((_, bit) => bits & (1 << bit))];
    const mark = Decoration.mark({ class: names.map((name) => `qw-${name}`).join(" "), ...(names.includes("prose") && PROSE) });
    const [from, to] = [character, character + length].map((at) => offsetOf(doc, { line, character: at }));
    // A space that was just typed keeps the width of prose, or the cursor would jump at each word.
    const end = doc.lineAt(to).to;
    if (from < to) marks.push(mark.range(from, names.includes("prose") && !doc.sliceString(to, end).trim() ? end : to));
  }
  return Decoration.set(marks, true);
}
