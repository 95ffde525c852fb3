// The games that this browser keeps. Pages of other games may share it, so each game has a place of its own,
// and only a later state of the same game, in the same version, is ever written over it.

import { attempt } from "./attempt.js";

const PREFIX = "questwright game ";
const { mark } = document.documentElement.dataset;

let current = null; // the game on this page: its place, and what this page last saw there

export function canKeep() {
  try {
    localStorage.setItem("questwright trial", "");
    localStorage.removeItem("questwright trial");
    return true;
  } catch {
    return false;
  }
}

// The latest first. Each has its `place`, `mark`, `title`, `time`, `about` and `text`.
export function keptGames() {
  const places = attempt(() => Object.keys(localStorage)) ?? [];
  const games = places.filter((place) => place.startsWith(PREFIX)).map((place) => ({ ...attempt(() => JSON.parse(localStorage[place])), place }));
  return games.filter((game) => game.about && typeof game.text === "string").sort((one, other) => other.time - one.time);
}

export const isOfThisVersion = (game) => game.mark === mark;

export function goOnIn(place) {
  const isOwn = keptGames().some((game) => game.place === place && isOfThisVersion(game));
  current = isOwn ? { place, seen: localStorage.getItem(place) } : null;
}

export const hasGoneOnElsewhere = () => Boolean(current && attempt(() => ![null, current.seen].includes(localStorage.getItem(current.place))));

// Returns the place, unless the browser has refused.
export function keep(game, sparesTheLast) {
  return attempt(() => {
    const place = !current || sparesTheLast || hasGoneOnElsewhere() ? PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("") : current.place;
    const isTheSame = place === current?.place && JSON.parse(current.seen).text === game.text;
    const seen = isTheSame ? current.seen : JSON.stringify({ ...game, mark, time: Date.now() });
    if (place !== current?.place) current = null;
    localStorage.setItem(place, seen);
    current = { place, seen };
    return place;
  });
}

export const forget = (place) => localStorage.removeItem(place);

export function download({ title, text }) {
  const stamp = new Date().toLocaleString("sv").slice(0, 16).replace(":", "");
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${title} ${stamp}.json` }).click();
}
