// The manual: its examples can be copied, and a link to another site does not take its place.

import { button, element } from "./dom.js";

/** A line that is too long goes on under its own start, or it would seem to leave its block. */
const hanging = (line) => element("span", { className: "line", style: `--indent: ${line.search(/\S|$/) + 2}ch` }, line || " ");

for (const example of document.querySelectorAll("code.language-qw")) {
  const text = example.textContent;
  const copy = button("Copy", async () => {
    await navigator.clipboard.writeText(`${text}\n`);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
  example.before(copy);
  example.replaceChildren(...text.trimEnd().split("\n").map(hanging));
}
for (const link of document.links) if (link.origin !== location.origin) link.target = "_blank";
