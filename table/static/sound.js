// Plays the sounds that come with the story, unless this browser has been told not to.

import { attempt } from "./attempt.js";
import { part } from "./parts.js";

const MUTED = "muted";
const sounds = () => [...part("story").querySelectorAll("audio")];

let isMuted = attempt(() => localStorage.getItem(MUTED)) !== null;
let known = null; // the sounds that have had their turn; none before the first news
let waiting = []; // a browser plays nothing before the first tap
let place;

// What was told before the page opened, or is told anew after a move was taken back, stays silent.
// Whoever is handed a shared device hears the latest sound that they have missed.
export function playNewSounds(news) {
  const isOld = news.anew && (known !== null || news.has_begun);
  const missed = sounds().slice(news.heard ?? Infinity).slice(-1);
  const fresh = isOld ? missed : sounds().filter((sound) => !known?.has(sound));
  const here = document.querySelector("[data-place]")?.dataset.place;
  if (place !== here) hush();
  [known, place] = [new WeakSet(sounds()), here];
  if (fresh.length) play(fresh);
  showMuting();
}

function play(some) {
  waiting = [];
  for (const sound of isMuted ? [] : some) sound.play().catch(({ name }) => name === "NotAllowedError" && waiting.push(sound));
}

function hush() {
  waiting = [];
  for (const sound of sounds()) sound.pause();
}

function setMuted(value) {
  if ((isMuted = value)) hush();
  showMuting();
}

function showMuting() {
  document.querySelector(".mute")?.setAttribute("aria-pressed", isMuted);
}

addEventListener("click", ({ target }) => {
  if (!target.closest(".mute")) return play(waiting);
  setMuted(!isMuted);
  attempt(() => (isMuted ? localStorage.setItem(MUTED, "yes") : localStorage.removeItem(MUTED)));
});
addEventListener("storage", ({ key, newValue }) => key === MUTED && setMuted(newValue !== null)); // in another tab
