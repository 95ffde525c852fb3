// The language server's texts, as elements. A writer's words in them never become markup.

import { element } from "../dom.js";
import { ask } from "../server.js";

/** A sentence, in which code stands between backticks. */
export function sentence(text) {
  const pieces = (text.charAt(0).toUpperCase() + text.slice(1)).split(/`([^`\n]+)`/);
  return element("span", {}, pieces.map((piece, index) => (index % 2 ? element("code", {}, piece) : piece)));
}

/** The studio's server escapes all that is not Markdown, and makes no links or pictures. */
export async function markdown(text) {
  return element("div", { className: "markdown", innerHTML: await ask("writing/html", { text }) });
}

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
