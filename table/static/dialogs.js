// What covers the page until it is closed.

import { part } from "./parts.js";

export function agreesTo(title, text) {
  const dialog = part("question");
  part("question-title").textContent = title;
  part("question-text").textContent = text;
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export function showPicture(event, link) {
  event.preventDefault();
  Object.assign(part("picture").querySelector("img"), { src: link.href, alt: link.ariaLabel ?? link.querySelector("img").alt });
  part("picture").showModal();
}

addEventListener("click", ({ target }) => target.closest("#picture")?.close());
