// In place of the table's connection: the line to the worker, which goes from one person to the next.

import { on, tell } from "./engine.js";
import { withArt } from "./parcels.js";
import { forgetDrafts, part } from "./parts.js";

const cover = Object.assign(document.createElement("main"), { id: "cover" });
const filled = new Set(["story", "spoken", "reply", "question-title", "question-text"]); // the parts that hold what one person has seen
const heard = new Map(); // how many sounds each person's story had when they passed the device on

let holder = null; // if the device goes round
let hasJustTaken = false;

export function connect(show, giveUp) {
  on("news", async ({ news }) => {
    for (const [name, html] of Object.entries(news.parts)) {
      news.parts[name] = await withArt(html);
      filled.add(name);
    }
    news.story = await withArt(news.story);
    if (cover.isConnected) return;
    if (hasJustTaken) news.heard = heard.get(holder) ?? 0;
    hasJustTaken = false;
    show(news);
  });
  on("cover", ({ html }) => {
    coverUp();
    giveUp();
    cover.innerHTML = html;
    cover.querySelector("h2").focus();
  });
}

export function send(message) {
  tell({ kind: "request", text: JSON.stringify(message) });
  return true;
}

function coverUp() {
  for (const form of document.forms) forgetDrafts(form);
  for (const name of filled) part(name).replaceChildren();
  for (const name of ["src", "alt"]) part("picture").querySelector("img").removeAttribute(name);
  cover.replaceChildren();
  document.body.append(cover);
}

addEventListener("click", ({ target, detail }) => {
  const { handsOver, takes } = target.closest("button")?.dataset ?? {};
  if (handsOver) {
    heard.set(holder, part("story").querySelectorAll("audio").length);
    coverUp();
    tell({ kind: "hand over", person: Number(handsOver) });
  } else if (takes && detail < 2) { // the second half of a double click must not lift the cover
    [holder, hasJustTaken] = [takes, true];
    cover.remove();
    part("moves").focus({ preventScroll: true });
    tell({ kind: "take", person: Number(takes) });
  }
});
