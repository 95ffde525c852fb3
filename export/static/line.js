// In place of the table's connection: the line to the worker, which goes from one person to the next.

import { on, tell } from "./engine.js";
import { withArt } from "./parcels.js";
import { forgetDrafts, part } from "./parts.js";

const cover = Object.assign(document.createElement("main"), { id: "cover" });
const filled = new Set(["story", "spoken", "reply"]); // the parts that hold what one person has seen

export function connect(show, giveUp) {
  on("news", async ({ news }) => {
    for (const [name, html] of Object.entries(news.parts)) {
      news.parts[name] = await withArt(html);
      filled.add(name);
    }
    news.story = await withArt(news.story);
    if (!cover.isConnected) show(news);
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
  cover.replaceChildren();
  document.body.append(cover);
}

addEventListener("click", ({ target, detail }) => {
  const { handsOver, takes } = target.closest("button")?.dataset ?? {};
  if (handsOver) {
    coverUp();
    tell({ kind: "hand over", person: Number(handsOver) });
  } else if (takes && detail < 2) { // the second half of a double click must not lift the cover
    cover.remove();
    part("moves").focus({ preventScroll: true });
    tell({ kind: "take", person: Number(takes) });
  }
});
