// A tap makes the move that it was aimed at, or none.

import { part } from "./parts.js";

const REACTION = 700; // milliseconds in which a finger that is on its way cannot be stopped
const DOUBLE_CLICK = 500;
const TARGETS = "form[data-action] button, button[form], form[data-action] label:has([type=radio], [type=checkbox])";

let tappedAt = -Infinity;
let aimedAt = []; // what stood where, for as long as someone may still be reaching for it
let timer;

export function noteTap() {
  tappedAt = performance.now();
}

// After someone else's move, whatever now stands in the place of another move is out of use for a moment.
export function guardingTaps(isOwnDoing, change) {
  const until = performance.now() + REACTION;
  aimedAt = isOwnDoing ? [] : [...aimedAt, ...targets().map((target) => ({ ...target, until }))];
  change();
  markUsurpers();
}

function markUsurpers() {
  const now = performance.now();
  aimedAt = aimedAt.filter(({ until }) => until > now);
  const usurpers = targets().filter((one) => aimedAt.some((old) => old.meaning !== one.meaning && overlap(old.box, one.box)));
  for (const element of document.querySelectorAll("[data-settling]")) settle(element, false);
  for (const { element } of usurpers) settle(element, true);
  clearTimeout(timer);
  if (usurpers.length) timer = setTimeout(markUsurpers, aimedAt[0].until - now + 1);
}

function settle(element, isSettling) {
  element.toggleAttribute("data-settling", isSettling);
  element.ariaDisabled = isSettling ? "true" : null;
}

function targets() {
  const shown = [...document.querySelectorAll(TARGETS)].filter((one) => one.checkVisibility({ visibilityProperty: true }));
  return shown.map((element) => ({ element, meaning: meaningOf(element), box: visiblePart(element) }));
}

// “Yes” means something else under another question.
function meaningOf(element) {
  const move = element.value || element.querySelector("input")?.value || element.textContent;
  const prompt = /: (yes|no)$/.test(move) ? element.closest(".hand, .referred")?.querySelector(".prompt")?.textContent : "";
  return `${move} ${prompt}`;
}

function visiblePart(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const pane = (element.closest("#moves, main") ?? document.body).getBoundingClientRect();
  return { left, right, top: Math.max(top, pane.top), bottom: Math.min(bottom, pane.bottom) };
}

function overlap(one, other) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  return across > 2 && Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 2;
}

addEventListener("click", (event) => {
  const isByKey = !event.detail;
  // The table answers so fast that the second half of a double click would land on the next question.
  const isSecond = event.detail > (matchMedia("(pointer: coarse)").matches ? 0 : 1); // phones do not count taps
  if (isSecond && performance.now() - tappedAt < DOUBLE_CLICK && event.target.closest(TARGETS)) event.preventDefault();
  else if (!isByKey && event.target.closest("[data-settling]")) {
    event.preventDefault();
    part("reply").replaceChildren(part("too-late").content.cloneNode(true));
  }
}, { capture: true });
