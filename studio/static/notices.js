// Messages under the text. One that is lasting stays until its cause has gone.

import { button, byId, element } from "./dom.js";

const SHOWN_FOR = 9000;
const notices = new Map();

/** `actions` maps labels to functions. A notice replaces the one with the same id. */
export function notice(id, text, { actions = {}, isLasting = false } = {}) {
  if (isLasting && notices.get(id)?.firstChild.textContent === text) return;
  dismiss(id);
  const made = element(
    "div",
    { className: isLasting ? "notice lasting" : "notice", role: isLasting ? "alert" : "status" },
    element("p", {}, text),
    Object.entries(actions).map(([label, act]) => button(label, () => attempt(act))),
    !isLasting && button("×", () => dismiss(id), { className: "quiet", ariaLabel: "Close this message" }),
  );
  notices.set(id, made);
  byId("notices").append(made);
  if (!isLasting && !Object.keys(actions).length) setTimeout(() => made.remove(), SHOWN_FOR);
}

export function dismiss(id) {
  notices.get(id)?.remove();
  notices.delete(id);
}

/** Does it, and says why if it fails. */
export async function attempt(act) {
  try {
    await act();
  } catch (error) {
    notice("failure", error.message);
  }
}
