// Mistakes and the proof's faults: marked in the text, and listed under it.

import { Decoration, EditorView, GutterMarker, RangeSet, StateEffect, StateField, gutterLineClass } from "../../codemirror/index.js";
import { emit, on } from "../bus.js";
import { dialog } from "../dialogs.js";
import { files } from "../documents.js";
import { button, byId, element } from "../dom.js";
import { attempt, notice } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { Away, documentOf, isChecked, request, requestEdit } from "./client.js";
import { applyEdits, currentFile, cursor, goTo, view } from "./editor.js";
import { stretchOf } from "./places.js";
import { counted, markdown, sentence } from "./texts.js";

const KINDS = [null, "mistake", "warning", "note", "note"]; // by severity
const MOST_LISTED = 100;
const MOST_MARKED = 2000;
const LULL = 800; // in typing, after which the list may come or go

let all = []; // the diagnostics, each with its `file` and `kind`, the gravest first
let listed = "";
let typedAt = -Infinity;
let timer = null;

const byPlace = ({ range: { start: a } }, { range: { start: b } }) => a.line - b.line || a.character - b.character;

const remark = StateEffect.define();
const field = StateField.define({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((one) => one.is(remark))?.value ?? marks.map(changes),
  provide: (self) => [EditorView.outerDecorations.from(self), gutterLineClass.compute([self, "doc"], signs)],
});

export const underlines = field;
export const unknownNote = () => all.find(({ code }) => code === "unknown");
export const hasMistakes = (name) => all.some(({ file, kind }) => file === name && kind === "mistake");

/** Those that are marked at a place in the text. */
export function mistakesAt(start, end = start) {
  const found = [];
  view.state.field(field).between(start, end, (from, to, { spec }) => void found.push({ from, to, mistake: spec.mistake }));
  return found;
}

/** What is wrong, and what can be done about it. */
export function explained(mistake) {
  const [message, ...hints] = mistake.message.split("\n");
  const notes = (mistake.relatedInformation ?? []).map(({ location: { uri, range }, message }) =>
    element("p", { className: "hint" }, sentence(message), " ", files().includes(uri) && placeButton(uri, range)),
  );
  const why = mistake.kind !== "note" && button("Explain", () => attempt(() => explain(mistake.code)), { className: "quiet" });
  return element(
    "div",
    { className: "explained" },
    element("p", {}, sentence(message)),
    hints.map((hint) => element("p", { className: "hint" }, sentence(hint))),
    notes,
    element("div", { className: "buttons" }, remedies(mistake), why),
  );
}

export function remedies(mistake) {
  const { file, range, message, data } = mistake;
  const action = (label, act) => button(label, () => attempt(() => ifCurrent(act)));
  const fault = { test: data?.replay, fault: message.split("\n")[0], file, line: range.start.line + 1 };
  return [
    data?.fix && files().includes(file) && action(sentence(data.fix.title), () => mend(mistake)),
    data?.replay && action("Watch it happen", () => emit("replay", { ...fault, title: data.replay.match(/"(.*)"/)?.[1] })),
    data?.replay && action("Keep as a test", () => keep(fault)),
    data?.retry && action(data.retry, () => request("questwright/proveHarder", documentOf(file))),
    mistake.code === "unknown" && button("Playtest it", () => emit("task", { name: "playtest" })),
  ];
}

export function goToNext() {
  const after = all.filter(({ file, range }) => file === currentFile() && stretchOf(view.state.doc, range).to > cursor());
  const next = after.sort(byPlace)[0] ?? all.find(({ file }) => file !== currentFile()) ?? all[0];
  if (next) goTo(next.file, next.range);
  else notice("editing", "There are no mistakes.");
  return next;
}

export function mendAtCursor() {
  const { from, to } = view.state.doc.lineAt(cursor());
  const found = [...mistakesAt(cursor()), ...mistakesAt(from, to)].find(({ mistake }) => mistake.data?.fix);
  if (found) ifCurrent(() => mend(found.mistake));
  else notice("editing", "There is no quick fix on this line.");
}

export function showList() {
  drawer.open = true;
  if (all.length) goTo(all[0].file, all[0].range);
}

const summary = element("summary", {}, "Mistakes");
const list = element("ul");
const rows = element("div", { className: "scrolling", hidden: true, tabIndex: 0, role: "group", ariaLabel: "Mistakes" }, list);
const drawer = element("details", { open: recall("mistakes") ?? true, ontoggle: () => remember("mistakes", drawer.open) }, summary, rows);
byId("mistakes").append(drawer);

on("mistakes", ({ diagnostics }) => {
  all = [...diagnostics].flatMap(([file, found]) => found.map((one) => ({ ...one, file, kind: KINDS[one.severity] })));
  all.sort((a, b) => a.severity - b.severity || a.file.localeCompare(b.file) || byPlace(a, b));
  mark();
  fillList();
  makeRoom();
});
on("edited", () => (typedAt = performance.now()));
on("editing", () => currentFile() && (isChecked() ? mark() : view.dispatch({ effects: remark.of(Decoration.none) })));
on("unchecked", ({ isAway, isOverdue }) => {
  if (!isAway && !isOverdue) return;
  [all, listed] = [[], ""];
  mark();
  list.replaceChildren();
  makeRoom();
  summary.textContent = isAway ? "Mistakes are not being checked just now" : "Looking for mistakes…";
});
on("keep", (fault) => attempt(() => keep(fault)));

/** Not for each half-typed word. */
function makeRoom() {
  const left = typedAt + LULL - performance.now();
  clearTimeout(timer);
  if (left > 0) timer = setTimeout(makeRoom, left);
  else rows.hidden = !all.length;
}

function ifCurrent(act) {
  if (!isChecked()) throw new Away();
  return act();
}

function mend({ file, data }) {
  const { range, text } = data.fix;
  applyEdits(file, [{ range, newText: text }]);
  const end = { line: range.start.line, character: range.start.character + text.split("\n")[0].length };
  goTo(file, { start: end, end });
}

async function keep({ test }) {
  const { uri: file, line, edits } = await requestEdit("questwright/keepTest", { ...documentOf(files()[0]), test });
  applyEdits(file, edits);
  const said = edits.length ? `That game is now a test, at the end of ${file}.` : `That game is a test already, in ${file}.`;
  notice("editing", said, { actions: { "Show it": () => emit("reveal", { file, line }) } });
}

async function explain(code) {
  const page = await request("questwright/explanation", { code });
  if (!page) return notice("editing", "There is no more to say about this one.");
  dialog(page.title.replaceAll("`", ""), await markdown(page.text), "explanation").scrollTop = 0;
}

function mark() {
  if (!currentFile()) return;
  const { doc } = view.state;
  const marks = all.filter(({ file }) => file === currentFile()).slice(0, MOST_MARKED).flatMap((mistake) => {
    let { from, to } = stretchOf(doc, mistake.range);
    if (from === to) from > doc.lineAt(from).from || to === doc.length ? (from = Math.max(0, from - 1)) : to++; // at a line's end
    return from < to ? Decoration.mark({ class: `qw-${mistake.kind}`, mistake }).range(from, to) : [];
  });
  if (marks.length || view.state.field(field).size) view.dispatch({ effects: remark.of(Decoration.set(marks, true)) });
}

function signs(state) {
  const found = [];
  for (const mark = state.field(field).iter(); mark.value; mark.next()) {
    const sign = Object.assign(new GutterMarker(), { elementClass: `has-${mark.value.spec.mistake.kind}` });
    found.push(sign.range(state.doc.lineAt(mark.from).from));
  }
  return RangeSet.of(found);
}

const placeButton = (file, range) =>
  button(`${file}, line ${range.start.line + 1}`, () => goTo(file, range), { className: "place" });

function fillList() {
  if (listed === JSON.stringify(all)) return; // a button that has the focus keeps it
  listed = JSON.stringify(all);
  const counts = [...new Set(all.map(({ kind }) => kind))].map((kind) => counted(all.filter((one) => one.kind === kind).length, kind));
  summary.textContent = counts.join(", ") || "No mistakes";
  const row = (one) => {
    const onclick = ({ target }) => target.closest("button") || !getSelection().isCollapsed || goTo(one.file, one.range);
    return element("li", { className: one.kind, onclick }, element("span", { className: "sign", role: "img", ariaLabel: one.kind }), explained(one), placeButton(one.file, one.range));
  };
  const more = all.length - MOST_LISTED;
  list.replaceChildren(...all.slice(0, MOST_LISTED).map(row), ...(more > 0 ? [element("li", {}, `And ${more} more.`)] : []));
}
