// The saved games that players have sent: taking them in, and what a playtest says of them.

import { on } from "../bus.js";
import { allFiles } from "../documents.js";
import { button, counted, element } from "../dom.js";
import { attempt } from "../notices.js";
import { ask } from "../server.js";
import { folded, paragraph, place, places } from "./panel.js";

const count = element("small");

function countSaves() {
  const saves = allFiles().filter((name) => name.startsWith("playtests/")).length;
  count.textContent = saves ? `The report takes in the ${counted(saves, "file")} in playtests.` : "The report then shows where people went, and their notes.";
}

on("files", countSaves);

export function savesField() {
  const add = (file) => attempt(() => ask(`save?${new URLSearchParams({ name: file.name })}`, file));
  const choose = () => element("input", { type: "file", multiple: true, onchange: ({ target }) => [...target.files].forEach(add) }).click();
  countSaves();
  return element("div", { className: "field saves" }, button("Add players' saved games…", choose), count);
}

export function aboutPeople({ games, wins, notes, unused }) {
  const note = ({ on: spot, player, text }) => {
    const said = `${player}, on ${spot.what}: “${text}”`;
    return spot.file ? place(spot, said) : element("li", {}, said);
  };
  return [
    paragraph(games ? `People won ${wins} of ${counted(games, "saved game")}, finished or not.` : "No saved game could be used.", "result"),
    notes.length > 0 && folded(counted(notes.length, "note"), places(notes.map(note))),
    unused.length > 0 && folded(`Not used: ${counted(unused.length, "file")}`, unused.map(({ file, cause }) => paragraph(`${file} ${cause}`))),
  ];
}
