// The tables of `questwright odds`, for the line under the cursor.

import { element } from "../dom.js";
import { ask as askServer } from "../server.js";
import { Pane, hint } from "./pane.js";

const sheet = element("div", { className: "scrolling", tabIndex: 0 });
const NOTHING = "There are no odds to show here. Put the cursor in a card with a check or dice, or in a clock, a deck or a spell.";

export const odds = new Pane("Odds", { ask, show, follows: ({ name }) => name }, sheet);

function ask({ place, signal }) {
  return place ? askServer("panes/odds", { file: place.file, line: place.line }, { signal }) : { shown: [] };
}

function show({ shown }) {
  const parts = shown.map((part) => (typeof part === "string" ? element("p", {}, worded(part)) : table(part)));
  sheet.replaceChildren(...(parts.length ? parts : [hint(NOTHING)]));
}

function table({ title, heads, rows }) {
  const row = (cells) => element("tr", {}, cells.map(cell));
  const head = element("tr", {}, heads.map((text) => element(text ? "th" : "td", {}, text)));
  const whole = element("table", {}, element("thead", {}, head), element("tbody", {}, rows.map(row)));
  return element("div", { className: "chances" }, title && element("h3", {}, worded(title)), element("div", { tabIndex: 0 }, whole));
}

/** A chance is also drawn, as a bar behind its figure. */
function cell(text) {
  const chance = /^~?([\d.]+)%\??$/.exec(text)?.[1];
  return element("td", chance ? { className: "chance", style: `--chance: ${Number(chance)}%` } : {}, worded(text));
}

const worded = (text) => text.split("`").map((part, at) => (at % 2 ? element("i", {}, part) : part));
