// Tells the writer whether their text is safe, and what to do if it is not.

import { on } from "./bus.js";
import { allFiles, change, faults, nameNow, saved, show, shown, textOf, unsaved } from "./documents.js";
import { byId, element } from "./dom.js";
import { compareClashes, restore } from "./history.js";
import { dismiss, notice } from "./notices.js";
import { isUp } from "./server.js";

const PATIENCE = 4000;
const LONGEST_QUOTE = 80;

let folderFault = null;
let waiting = null;
let isOverdue = false;

function lasting(id, text, actions) {
  if (text) notice(id, text, { actions, isLasting: true });
  else dismiss(id);
}

function download() {
  for (const name of unsaved().length ? unsaved() : [shown()]) {
    const href = URL.createObjectURL(new Blob([textOf(name)], { type: "application/octet-stream" }));
    element("a", { href, download: name.split("/").pop() }).click();
  }
}

function trouble() {
  if (!isUp()) return "The studio is not running. Start it again, and what you type here is saved then.";
  if (folderFault) return `${folderFault} Your text stays in this page.`;
  if (isOverdue && !faults().length) return "The studio does not answer, so your latest words are not saved yet.";
  return faults().length && `Not saved. ${faults().join(" ")} Your text stays in this page, and is saved as soon as it can be.`;
}

function tell() {
  const text = trouble();
  lasting("saving", text, { "Download my text": download });
  const state = unsaved().length ? (text ? "unsaved" : "saving") : "saved";
  byId("saving").dataset.state = state;
  byId("saving").textContent = state === "unsaved" ? "Not saved" : "Saved as you type";
}

on("edited", () => (waiting ??= setTimeout(() => ((isOverdue = unsaved().length > 0), tell()), PATIENCE)));
on("saving", () => {
  clearTimeout(waiting);
  [waiting, isOverdue] = [null, false];
});
for (const name of ["server", "saving", "edited"]) on(name, tell);
on("folder", ({ error }) => {
  folderFault = error;
  tell();
});
on("history", ({ trouble }) =>
  lasting("history", trouble && `Your text is saved, but its earlier versions cannot be kept. ${trouble}`),
);
on("removed", ({ file, isKept }) => {
  if (isKept) return notice(`kept ${file}`, `Another program removed ${file} as you typed in it, so it has been put back.`);
  notice(`gone ${file}`, `${file} was removed elsewhere.`, { actions: { "Bring it back": () => restore(file) } });
});
on("overwritten", ({ file, loss: { base, text, line } }) => {
  const id = `overwritten ${file} ${line}`;
  const putBack = async () => {
    await change("text", { name: nameNow(file), base, text });
    dismiss(id);
    show(nameNow(file));
  };
  const quoted = line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line;
  notice(id, `Another program has saved ${file} without some of what you typed here: “${quoted}”`, { actions: { "Put my text back": putBack } });
});
on("files", compareClashes);
on("files", () => allFiles().forEach((file) => dismiss(`gone ${file}`)));

// Writers press it out of habit, and the browser would offer to save the page.
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    event.preventDefault();
    saved();
  }
});
