// The title page: begin a game, or go on with one.

import { on, tell } from "./engine.js";
import { whenWhole } from "./parcels.js";
import { part } from "./parts.js";
import { offer, setupOf } from "./setup.js";
import { canKeep, download, forget, goOnIn, isOfThisVersion, keptGames } from "./shelf.js";

const LARGEST_SAVE = 33 << 20; // enough of a file for the worker to refuse it as too large

let asked; // the last message that should have led to a game

// `titles` are this game's, in each of its languages.
export function showTitle(titles) {
  const form = part("begin");
  offer(form);
  form.onchange = () => offer(form);
  form.onsubmit = (event) => {
    event.preventDefault();
    ask({ kind: "begin", ...setupOf(form) });
  };
  part("not-kept").hidden = canKeep();
  part("load").onclick = () => part("file").click();
  part("file").onchange = async ({ target }) => {
    const [file] = target.files;
    target.value = "";
    if (file) open(file);
  };
  part("accept").onclick = () => ask({ ...asked, accepts_losses: true }, asked.place);
  whenWhole.then(() => part("licences")?.lastElementChild.replaceChildren(part("licence-texts").content.cloneNode(true)));
  showShelf(titles);
}

export function goOnWith({ place, text, title }, pause) {
  return open(new File([text], title.replace(/[/\0]|^\.*$/g, " ").slice(0, 50)), place, pause);
}

async function open(file, place, pause) {
  const reader = new FileReader();
  await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(file.slice(0, LARGEST_SAVE)));
  ask({ kind: "open", name: file.name, save: reader.result?.split("base64,")[1] ?? "", accepts_losses: false, ...(pause === undefined ? {} : { pause }) }, place);
}

function ask(message, place) {
  if (document.body.ariaBusy === "true") return;
  asked = { pause: Number(part("begin").elements.pause.value), ...message, place };
  goOnIn(place);
  showWaiting(true);
  tell(asked);
}

export const pauseOfBots = () => asked.pause;

function showWaiting(isWaiting) {
  document.body.ariaBusy = isWaiting;
  part("waiting").hidden = !isWaiting;
  for (const name of ["not-opened", "not-begun", "losses"]) part(name).hidden = true;
  for (const control of part("front").querySelectorAll("button, #language")) control.disabled = isWaiting;
}

function explain(name, text) {
  showWaiting(false);
  part(name).hidden = false;
  part(name).querySelector(".detail").textContent = text;
  part(name).scrollIntoView({ block: "nearest" });
}

// A game that has been given another title still finds its saves, by the name of what they play.
function showShelf(titles) {
  const names = [...part("begin").elements.start.options].map((option) => option.value);
  const games = keptGames().filter((game) => titles.includes(game.title) || names.includes(game.about.game));
  const latest = games.find(isOfThisVersion) ?? games.find((game) => titles.includes(game.title));
  part("continue").hidden = !latest;
  part("continue").onclick = () => goOnWith(latest);
  if (latest) part("continue").querySelector("small").textContent = describe(latest);
  part("shelf").hidden = !games.length;
  part("shelf").querySelector("ul").replaceChildren(...games.map((game) => rowFor(game, titles)));
}

function rowFor(game, titles) {
  const row = part("kept-game").content.firstElementChild.cloneNode(true);
  row.querySelector("b").textContent = titles.includes(game.title) ? game.about.label : game.title;
  row.querySelector("small").textContent = describe(game);
  row.querySelector("[value=open]").onclick = () => goOnWith(game);
  row.querySelector("[value=download]").onclick = () => download(game);
  row.querySelector("[value=forget]").onclick = ({ target, detail }) => {
    if (!target.matches(".grave")) return Object.assign(target, { className: "grave", textContent: target.dataset.again });
    if (detail > 1) return; // a double click is no second thought
    forget(game.place);
    showShelf(titles);
  };
  return row;
}

function describe(game) {
  const { party, moves, ending } = game.about;
  const when = new Date(game.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [party, moves, ending, when, !isOfThisVersion(game) && part("shelf").dataset.other].filter(Boolean).join(" · ");
}

on("refusal", ({ text }) => explain(asked.kind === "open" ? "not-opened" : "not-begun", text));
on("losses", ({ text }) => explain("losses", text));
