// The bottom line: what is proved of the text as it is now, and how many words it has.

import { emit, on } from "../bus.js";
import { dialog } from "../dialogs.js";
import { button, byId, element } from "../dom.js";
import { documentOf, inquire } from "./client.js";
import { currentFile, goTo, view } from "./editor.js";
import { remedies, showList, unknownNote } from "./mistakes.js";
import { isCode } from "./places.js";
import { counted, sentence } from "./texts.js";

const PAUSE = 400; // before the words are counted

const waiting = (text, detail) => ({ state: "proving", text, details: [detail] });
const STARTING = waiting("Checking…", "Your text is being read.");
const PROVING = waiting("Proving…", "The text has changed, so it is proved again.");
const AWAY = {
  state: "unknown",
  text: "Unknown: the text is not being checked just now",
  details: ["Checking begins again by itself, as soon as the studio answers. You can go on writing."],
};

const proof = button("", open, { id: "proof", className: "quiet" });
const actions = element("span", { className: "buttons" });
const words = element("span", { id: "words" });
const details = element("div", { className: "stack" });
byId("status").append(proof, actions, words);

let standing = null;
let shown = "";
let timer = null;

on("proof", show);
on("unchecked", ({ isAway, isOverdue }) => {
  if (isAway) emit("proof", AWAY);
  else if (isOverdue) emit("proof", STARTING);
  else if (["sound", "faulty", "unknown", "proving"].includes(standing.state) && standing !== STARTING) emit("proof", PROVING);
  else if (standing.state === "nothing") emit("proof", STARTING);
  clearTimeout(timer);
});
for (const name of ["checked", "editing"])
  on(name, () => {
    clearTimeout(timer);
    timer = setTimeout(countWords, name === "editing" || !words.textContent ? 0 : PAUSE);
  });
show(STARTING);

function show(now) {
  const fault = now.fault && { ...now.fault.diagnostic, file: now.fault.uri };
  standing = now;
  if (shown === JSON.stringify(now)) return;
  shown = JSON.stringify(now);
  proof.dataset.state = now.state;
  proof.title = `${now.text}\nClick for more.`;
  proof.replaceChildren(element("span", { className: "sign" }), sentence(now.text));
  const place = fault && button("Show where", () => goTo(fault.file, fault.range));
  const cause = fault || (now.state === "unknown" && now !== AWAY && unknownNote());
  actions.replaceChildren(...(cause ? [place, ...remedies(cause)].filter(Boolean) : []));
  const lines = now.details.map((line) => element("p", {}, sentence(line)));
  details.replaceChildren(element("p", {}, element("strong", {}, sentence(now.text))), ...lines);
}

function open() {
  if (standing.state === "errors") showList();
  else dialog("The proof", details);
}

async function countWords() {
  const file = currentFile();
  const counts = file && (await inquire("questwright/words", documentOf(file)));
  if (!counts || file !== currentFile()) return;
  const isAll = !isCode(file) || counts.file === counts.project;
  words.textContent = isAll ? counted(counts.project, "word") : `${counted(counts.file, "word")} here, ${counts.project.toLocaleString("en")} in all`;
  words.title = "The words that players read";
  view.scrollDOM.lang = counts.language ?? ""; // for the spelling
}
