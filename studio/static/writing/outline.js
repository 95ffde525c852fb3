// What this file declares, to jump to. Typing narrows it, and looks in the other files too.

import { emit } from "../bus.js";
import { files } from "../documents.js";
import { element } from "../dom.js";
import { documentOf, request } from "./client.js";
import { currentFile, cursorLine } from "./editor.js";
import { isCode } from "./places.js";

export async function outline() {
  const names = files().filter(isCode).sort((a, b) => (b === currentFile()) - (a === currentFile()) || a.localeCompare(b));
  let groups;
  try {
    groups = await Promise.all(names.map(async (file) => groupOf(file, await request("textDocument/documentSymbol", documentOf(file)))));
  } catch (error) {
    return [element("p", {}, error.message)];
  }
  const filter = element("input", { type: "text", placeholder: "Go to…", ariaLabel: "Go to", autocomplete: "off", spellcheck: false });
  const nothing = element("p", { hidden: groups.some(({ rows }) => rows.length) }, "Nothing was found.");
  filter.oninput = () => {
    for (const { heading, rows } of groups) {
      for (const row of rows) row.hidden = !row.dataset.words.includes(filter.value.trim().toLowerCase());
      heading.hidden = rows.every((row) => row.hidden);
    }
    nothing.hidden = groups.some(({ heading }) => !heading.hidden);
  };
  filter.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the key would reach the text
    groups.flatMap(({ rows }) => rows).find((row) => !row.hidden)?.click();
  };
  return [filter, ...groups.flatMap(({ heading, rows }) => [heading, ...rows]), nothing];
}

function groupOf(file, symbols) {
  const rowsOf = ({ name, detail, range, children }, owner = "") => {
    const [word, ...title] = detail.split(" ");
    const words = `${owner} ${word} ${name} ${title.join(" ")}`.toLowerCase();
    const holds = ({ start, end }) => file === currentFile() && start.line < cursorLine() && cursorLine() <= end.line + 1;
    const ariaCurrent = holds(range) && !children?.some((child) => holds(child.range)) ? "location" : null;
    const onclick = () => emit("reveal", { file, line: range.start.line + 1 });
    const text = element("span", {}, name, " ", element("em", {}, title.join(" ")));
    const row = element("button", { type: "button", className: owner && "inner", "data-words": words, ariaCurrent, onclick }, text, element("small", {}, word));
    return [row, ...(children ?? []).flatMap((child) => rowsOf(child, name))];
  };
  return { heading: element("h3", { hidden: !symbols.length }, file), rows: symbols.flatMap((symbol) => rowsOf(symbol)) };
}
