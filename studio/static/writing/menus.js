// The lists that drop from the bar above the text.

import { button, byId, element } from "../dom.js";

/** Adds a button to the bar. `fill` gives the list's content each time that it opens. */
export function dropdown(label, fill) {
  const list = element("div", { popover: "auto", className: "dropdown", role: "group", ariaLabel: label });
  const opener = button(`${label} ▾`, null, { className: "quiet", ariaLabel: label, popoverTargetElement: list });
  list.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const { bottom, right } = opener.getBoundingClientRect();
    Object.assign(list.style, { top: `${bottom + 4}px`, right: `${innerWidth - right}px` });
    list.replaceChildren();
  });
  list.addEventListener("toggle", async ({ newState }) => {
    if (newState !== "open") return;
    list.replaceChildren(...(await fill()));
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
    list.querySelector("input, button:enabled")?.focus({ preventScroll: true });
  });
  list.addEventListener("click", ({ target }) => target.closest("button") && list.hidePopover(), true);
  list.addEventListener("focusout", ({ relatedTarget: to }) => to && to !== opener && !list.contains(to) && list.hidePopover());
  list.addEventListener("keydown", (event) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    const stops = [...list.querySelectorAll("input, button:enabled:not([hidden])")];
    stops.at((stops.indexOf(event.target) + direction) % stops.length).focus();
    event.preventDefault();
  });
  byId("writing-tools").append(opener, list);
}
