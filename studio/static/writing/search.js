// Search and replace, in this file or in all. The same strip lists the places where a name is used.

import { Decoration, ViewPlugin } from "../../codemirror/index.js";
import { on } from "../bus.js";
import { files, textOf } from "../documents.js";
import { button, byId, element } from "../dom.js";
import { applyEdits, currentFile, goTo, view } from "./editor.js";
import { changeEverywhere } from "./everywhere.js";
import { positionOf } from "./places.js";
import { counted } from "./texts.js";

const MOST_LISTED = 200;
const AROUND = 24; // letters that a row shows before its match
const PAUSE = 200;
const FOUND = Decoration.mark({ class: "qw-found" });

const input = (label) => element("input", { type: "text", ariaLabel: label, placeholder: label, autocomplete: "off", spellcheck: false });
const [wanted, replacement] = [input("Search for"), input("Replace with")];
const scope = element("select", { ariaLabel: "Where to search" }, new Option("in this file"), new Option("in all files"));
const exact = element("input", { type: "checkbox" });
const tally = element("span", { className: "tally", role: "status" });
const heading = element("strong");
const list = element("ul", { className: "scrolling" });
const quiet = (sign, label, act) => button(sign, act, { className: "quiet", ariaLabel: label, title: label });
const form = element(
  "div",
  { className: "form" },
  element("div", {}, wanted, scope, quiet("↑", "Previous", () => step(-1)), quiet("↓", "Next", () => step(1)), tally),
  element("div", {}, replacement, button("Replace", replaceOne), button("Replace all", replaceAll), element("label", { title: "Whole words, with the same capitals" }, exact, "Exact")),
);
const strip = element("search", { id: "search", hidden: true }, heading, form, quiet("×", "Close the search", close), list);
byId("editor").before(strip);

let timer = null;

const isSearching = () => !strip.hidden && !form.hidden;
const isEverywhere = () => scope.selectedIndex === 1 || !currentFile();

export function search({ everywhere = false } = {}) {
  const { from, to } = view.state.selection.main;
  const selected = view.state.sliceDoc(from, to);
  if (selected && !selected.includes("\n")) wanted.value = selected;
  if (everywhere) scope.selectedIndex = 1;
  strip.hidden = form.hidden = false;
  heading.hidden = true;
  wanted.focus();
  wanted.select();
  update();
}

/** `places` are the language server's locations. */
export function showPlaces(title, places) {
  strip.hidden = heading.hidden = false;
  form.hidden = true;
  heading.textContent = `${title}: ${counted(places.length, "place")}`;
  fill(places.filter(({ uri }) => uri));
  view.dispatch({}); // to mark the matches anew
  list.querySelector("button")?.focus();
}

export function close() {
  if (strip.hidden) return false;
  strip.hidden = true;
  view.dispatch({}); // to mark the matches anew
  view.focus();
  return true;
}

/** To the next match, or the previous. With 0, one at the cursor will do. */
export function step(direction) {
  if (!isSearching()) return search();
  const found = matches();
  const sides = found.map(sideOf);
  const next = direction < 0 ? found[sides.lastIndexOf(-1)] ?? found.at(-1) : found[sides.findIndex((side) => side >= direction)] ?? found[0];
  if (next && (direction || next.uri === currentFile())) goTo(next.uri, next.range, { keepsFocus: true });
  update(found);
}

function pattern() {
  const text = wanted.value.normalize().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return exact.checked ? new RegExp(`(?<![\\p{L}\\p{N}_])${text}(?![\\p{L}\\p{N}_])`, "gu") : new RegExp(text, "giu");
}

const names = () => (isEverywhere() ? files().sort() : [currentFile()]);

function matches() {
  if (!wanted.value) return [];
  const sought = pattern();
  return names().flatMap((uri) =>
    textOf(uri).split("\n").flatMap((text, line) =>
      [...text.matchAll(sought)].map(({ index, 0: match }) => ({
        uri,
        range: { start: { line, character: index }, end: { line, character: index + match.length } },
      })),
    ),
  );
}

/** Whether a match lies before the selection, at it or after it: -1, 0 or 1. */
function sideOf({ uri, range: { start } }) {
  if (uri !== currentFile()) return uri < currentFile() ? -1 : 1;
  const { from, empty } = view.state.selection.main;
  const { line, character } = positionOf(view.state.doc, from);
  return Math.sign(start.line - line || start.character - character) || (empty ? 1 : 0);
}

function update(found = matches()) {
  const index = found.findIndex((one) => sideOf(one) === 0);
  tally.textContent = !wanted.value ? "" : index >= 0 ? `${index + 1} of ${found.length}` : found.length ? `${found.length} found` : "Not found";
  fill(isEverywhere() ? found : []);
  list.classList.toggle("steady", isEverywhere());
  view.dispatch({}); // to mark the matches anew
}

function fill(places) {
  const lines = new Map();
  const row = ({ uri, range }) => {
    if (!lines.has(uri)) lines.set(uri, textOf(uri)?.split("\n") ?? []);
    const text = lines.get(uri)[range.start.line] ?? "";
    const [from, to] = [range.start.character, range.end.character];
    const before = text.slice(0, from).trimStart();
    const shown = [before.length > AROUND ? `…${before.slice(-AROUND)}` : before, element("mark", {}, text.slice(from, to)), text.slice(to, to + 200)];
    const parts = [element("code", {}, shown), element("small", {}, `${uri}, line ${range.start.line + 1}`)];
    return element("li", {}, element("button", { type: "button", onclick: () => goTo(uri, range) }, parts));
  };
  const more = places.length - MOST_LISTED;
  list.classList.remove("steady");
  list.replaceChildren(...places.slice(0, MOST_LISTED).map(row), ...(more > 0 ? [element("li", {}, `And ${more} more.`)] : []));
}

function replaceOne() {
  const here = matches().find((one) => sideOf(one) === 0);
  if (here) {
    applyEdits(here.uri, [{ range: here.range, newText: replacement.value }]);
    const end = { ...here.range.start, character: here.range.start.character + replacement.value.length };
    goTo(here.uri, { start: end, end }, { keepsFocus: true });
  }
  step(1);
}

function replaceAll() {
  const found = matches();
  const edits = [...Map.groupBy(found, ({ uri }) => uri)].map(([file, some]) => [file, some.map(({ range }) => ({ range, newText: replacement.value }))]);
  if (found.length) changeEverywhere(edits, `Replaced in ${counted(found.length, "place")}.`);
}

wanted.oninput = () => step(0);
scope.onchange = exact.onchange = () => update();
strip.onkeydown = (event) => {
  if (event.key === "Escape") close();
  else if (event.key === "Enter" && event.target === wanted) step(event.shiftKey ? -1 : 1);
  else if (event.key === "Enter" && event.target === replacement) replaceOne();
};
for (const name of ["edited", "replaced", "files", "editing"])
  on(name, () => {
    clearTimeout(timer);
    timer = setTimeout(() => isSearching() && update(), PAUSE);
  });

function inSight({ state, visibleRanges }) {
  if (!isSearching() || !wanted.value) return Decoration.none;
  const within = ({ from, to }) =>
    [...state.sliceDoc(from, to).matchAll(pattern())].map(({ index, 0: match }) => FOUND.range(from + index, from + index + match.length));
  return Decoration.set(visibleRanges.flatMap(within));
}

export const highlights = ViewPlugin.define(
  (view) => ({
    decorations: inSight(view),
    update(update) {
      this.decorations = inSight(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
