// From the title page to the table. The way back is to load the page again.

import { attempt } from "./attempt.js";
import { on, takeUp } from "./engine.js";
import { unpacked, withArt } from "./parcels.js";
import { part } from "./parts.js";
import { download, hasGoneOnElsewhere, keep, keptGames } from "./shelf.js";
import { goOnWith, pauseOfBots, showTitle } from "./title.js";

const languages = document.documentElement.dataset.languages.split(" ");
const read = async (language) => [language, JSON.parse(await (await unpacked(`front ${language}`)).text())];
const fronts = new Map(await Promise.all(languages.map(read)));

let language, faultNotice;
let unkept = null; // the game, while its last move is neither in the browser nor in a file
let game;

// It outlasts a reload, also where nothing can be stored.
const note = (facts) => attempt(() => history.replaceState({ ...history.state, ...facts }, ""));

function likeliestLanguage() {
  const base = (code) => code.split("-")[0];
  const wishes = [history.state?.language, attempt(() => localStorage.getItem("questwright language")), ...navigator.languages];
  const fits = wishes.filter(Boolean).map((wish) => languages.find((one) => one === wish) ?? languages.find((one) => base(one) === base(wish)));
  return fits.find(Boolean) ?? languages[0];
}

async function speak(chosen) {
  const { title, direction, page, theme } = fronts.get((language = chosen));
  takeUp(language);
  part("theme-sheet").textContent = await withArt(theme);
  part("themed").media = theme ? "all" : "not all";
  part("front").innerHTML = await withArt(page);
  Object.assign(document.documentElement, { lang: language, dir: direction });
  document.title = title;
  faultNotice = part("fault").content.firstElementChild;
  showTitle([...fronts.values()].map((front) => front.title));
  part("language")?.addEventListener("change", async ({ target }) => {
    attempt(() => localStorage.setItem("questwright language", target.value));
    note({ language: target.value });
    await speak(target.value);
    part("language").focus();
  });
}

on("save", ({ text, about, spares_the_last }) => {
  game = { title: fronts.get(language).title, about, text };
  if (hasGoneOnElsewhere()) part("forked")?.removeAttribute("hidden");
  const place = keep(game, spares_the_last);
  unkept = place ? null : game;
  note({ place, pause: pauseOfBots() });
  part("not-kept").hidden = Boolean(place);
});

on("opened", async () => {
  const { body } = new DOMParser().parseFromString(fronts.get(language).frame, "text/html");
  body.querySelector(".alerts").append(part("device-alerts").content);
  body.querySelector("noscript").remove();
  part("front").replaceWith(...body.children);
  for (const { name, value } of body.attributes) document.body.setAttribute(name, value);
  document.body.ariaBusy = false;
  part("not-kept").hidden = !unkept;
  await import("./table.js");
});

on("fault", ({ text }) => {
  faultNotice.querySelector("pre").textContent = text;
  document.querySelector(".alerts, .setting-out").prepend(faultNotice);
  part("waiting")?.remove();
});

addEventListener("click", ({ target }) => {
  if (target.closest("[data-downloads]")) {
    download(game);
    unkept = null;
  } else if (target.closest("#forked button")) {
    part("forked").hidden = true;
  } else if (target.closest("[data-leaves]")) {
    note({ place: null });
    location.reload();
  }
});

addEventListener("beforeunload", (event) => unkept && event.preventDefault());

await speak(likeliestLanguage());
const interrupted = keptGames().find(({ place }) => place === history.state?.place);
if (interrupted) goOnWith(interrupted, history.state.pause);
