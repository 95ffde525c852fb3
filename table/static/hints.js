// One hint at a time, and each only once for this link in this browser.

import { attempt } from "./attempt.js";
import { part } from "./parts.js";

const NAME = `hints ${location.pathname}`;
const seen = new Set(attempt(() => JSON.parse(localStorage.getItem(NAME))));
const shown = () => part("hints").querySelector(":scope > :not([hidden])");

export function showHint() {
  const hints = [...part("hints").children];
  const first = hints.find((hint) => !seen.has(hint.dataset.key));
  for (const hint of hints) hint.hidden = hint !== first;
}

export function dismissHint() {
  if (!shown()) return;
  const hadFocus = shown().contains(document.activeElement);
  seen.add(shown().dataset.key);
  keep();
  if (hadFocus) (shown()?.querySelector("button") ?? part("moves")).focus({ preventScroll: true });
}

export function forgetHints() {
  seen.clear();
  keep();
  part("help").close();
}

function keep() {
  attempt(() => localStorage.setItem(NAME, JSON.stringify([...seen])));
  showHint();
}
