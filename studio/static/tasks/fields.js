// The choices that several panels offer.

import { field } from "../dialogs.js";
import { files } from "../documents.js";
import { element } from "../dom.js";

const names = new Intl.DisplayNames("en", { type: "language" });

const options = (pairs) => pairs.map(([value, label]) => element("option", { value }, label));

/** `pairs` are values and their labels. */
export const select = (name, pairs) => element("select", { name }, options(pairs));
export const tick = (name, label, checked = false) =>
  element("label", { className: "tick" }, element("input", { type: "checkbox", name, checked }), label);
export const inARow = (...fields) => element("div", { className: "row" }, fields);

export function languageName(code) {
  try {
    return names.of(code.replaceAll("_", "-"));
  } catch {
    return code;
  }
}

export const translations = () => files().flatMap((name) => name.match(/^translations\/([\w-]+)\.po$/)?.slice(1) ?? []);

export function languageField(usual = "As it is written") {
  const pairs = translations().map((code) => [code, languageName(code)]);
  return pairs.length > 0 && field("Language", select("language", [["", usual], ...pairs]));
}

export function gameField(games, all = []) {
  const pairs = games.map((game) => [game.name, game.title]);
  return games.length > 1 && field("Which game", select("start", [...all, ...pairs]));
}

/** Which game, and how many play it. The second follows the first. */
export function seatingFields(games) {
  const [which, players] = [gameField(games), select("players", [])];
  const count = field("Players", players);
  const follow = () => {
    const counts = games[which ? which.querySelector("select").selectedIndex : 0].players;
    players.replaceChildren(...options(counts.map((one) => [one, String(one)])));
    players.value = counts.find((one) => one > 1) ?? counts[0];
    count.hidden = counts.at(-1) === 1;
  };
  if (which) which.onchange = follow;
  follow();
  return [which, count];
}
