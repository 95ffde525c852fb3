// A picture or a sound that is dropped, pasted or chosen is copied into the project, and named at the cursor.

import { dialog } from "../dialogs.js";
import { button, element } from "../dom.js";
import { attempt, notice } from "../notices.js";
import { NoAnswer, isUp } from "../server.js";
import { requestEdit } from "./client.js";
import { applyEdits, currentFile, cursor, goTo, placeAt, view } from "./editor.js";
import { isCode } from "./places.js";
import { sentence } from "./texts.js";

export function choosePicture() {
  const chooser = element("input", { type: "file", accept: "image/*,audio/*", multiple: true });
  chooser.onchange = () => attempt(() => takeIn([...chooser.files]));
  chooser.click();
}

// Anywhere in the window, or the browser would leave the page to show the file.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  if (view.dom.contains(event.target)) view.dispatch({ selection: { anchor: view.posAtCoords(event, false) } });
  view.contentDOM.dispatchEvent(new DragEvent("dragend")); // takes the drop cursor away
  intercept(event, event.dataTransfer);
}, true);
// Word processors offer a picture of the text that was copied, beside the text.
addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  const isText = types.includes("text/plain") && types.includes("text/html");
  if (files.length && !isText && !event.target.closest("input, textarea, dialog")) intercept(event, event.clipboardData);
}, true);

function intercept(event, { files }) {
  const given = [...files];
  event.preventDefault();
  event.stopPropagation();
  attempt(() => takeIn(given));
}

async function takeIn(given) {
  for (const file of given) {
    const name = await upload(file);
    const uses = isCode(currentFile()) ? await usesOf(name) : [];
    if (uses.length === 1 && !uses[0].replaces) await use(name, uses[0]);
    else if (uses.length) await offer(name, uses, file.type.startsWith("image/"));
    else keptOnly(name, file);
  }
}

function keptOnly(name, file) {
  const text = `${name} is in your project. To use it, click in what it belongs to, such as a location, a card or an item.`;
  notice("editing", text, { actions: { "Use it at the cursor": () => takeIn([file]) } });
}

async function upload(file) {
  const address = `writing/media?${new URLSearchParams({ name: file.name })}`;
  const body = await file.arrayBuffer().catch(() => Promise.reject(new Error(`“${file.name}” cannot be read as a file.`)));
  const response = isUp() && (await fetch(address, { method: "POST", body }).catch(() => null));
  if (!response) throw new NoAnswer();
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const usesOf = (file) => requestEdit("questwright/usesOfFile", { ...placeAt(cursor()), file });

/** It asks again, since the text may have changed while the writer was choosing. */
async function use(name, { field, of }) {
  const chosen = (await usesOf(name)).find((one) => one.field === field && one.of === of);
  if (!chosen) throw new Error("The text has changed meanwhile, so nothing was done. Try again.");
  applyEdits(currentFile(), [chosen.edit]);
  const line = chosen.edit.range.start.line + (chosen.replaces ? 0 : 1);
  const end = { line, character: Infinity };
  goTo(currentFile(), { start: end, end });
  notice("editing", `${name} is now the ${field.replace("_", " ")} of ${of}.`);
}

function offer(name, uses, isPicture) {
  const choice = (one) =>
    element(
      "button",
      { type: "button", onclick: () => attempt(() => use(name, one)).then(() => made.close()) },
      element("strong", {}, `The ${one.field.replace("_", " ")} of ${one.of}`),
      element("small", {}, sentence(one.help), one.replaces && ` It replaces ${one.replaces}.`),
    );
  const picture = isPicture && element("img", { src: `raw/${encodeURI(name)}`, alt: name });
  const made = dialog("What is it for?", element("div", { className: "stack" }, picture, uses.map(choice)), "uses");
  return new Promise((resolve) => made.addEventListener("close", resolve));
}
