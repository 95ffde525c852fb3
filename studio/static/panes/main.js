// What stands beside the text. Only the pane that is in sight does any work.

import { on } from "../bus.js";
import { byId, element } from "../dom.js";
import { recall, remember } from "../preferences.js";
import { card } from "./card.js";
import { game } from "./game.js";
import { map } from "./map.js";
import { odds } from "./odds.js";

const panes = [game, card, odds, map];
const tabs = element("div", { className: "tabs", role: "tablist", ariaLabel: "Beside the text" }, panes.map((pane) => pane.tab));

function open(chosen) {
  for (const pane of panes) pane.setInSight(pane === chosen);
  remember("pane", chosen.name);
}

for (const [at, pane] of panes.entries()) {
  pane.tab.onclick = () => open(pane);
  pane.tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = panes.at((at + step) % panes.length);
    open(next);
    next.tab.focus();
  };
}

on("playing", () => open(game));
byId("panes").append(tabs, ...panes.map((pane) => pane.panel));
open(panes.find((pane) => pane.name === recall("pane")) ?? game);
