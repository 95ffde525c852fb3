// The start page.

import { askFor, field } from "./dialogs.js";
import { button, byId, element } from "./dom.js";
import { ask } from "./server.js";

const USUAL_PLACE = document.body.dataset.usualPlace;

const pathInput = (name) =>
  element("input", { name, value: USUAL_PLACE, required: true, autocomplete: "off", spellcheck: false });

async function go(question, hash = "") {
  const address = await question;
  if (address) location.assign(address + hash);
}

function begin(heading, wish, titleField) {
  const fields = [titleField, field("Keep it in", pathInput("within"), "It gets a folder of its own there.")];
  go(askFor({ title: heading, fields, action: "Begin", submit: (values) => ask("new", { ...values, ...wish }) }), wish.blank ? "#tutorial" : "");
}

function openFolder() {
  const path = pathInput("folder");
  const list = element("div", { className: "folders", role: "group", ariaLabel: "Folders in it" });
  const enter = async (folder, isProject) => {
    path.value = folder;
    if (isProject) return path.form.requestSubmit();
    await look();
    list.querySelector("button")?.focus();
  };
  const look = async (isTyping) => {
    const typed = path.value;
    const found = await ask("folders", { folder: typed }).catch((error) => ({ error, inner: [] }));
    if (path.value !== typed) return;
    if (found.error) return list.replaceChildren(element("p", { className: "fault" }, found.error.message));
    if (!isTyping) path.value = found.folder;
    const row = ({ name, folder, isProject }) =>
      button([name, isProject && element("small", {}, "a project")], () => enter(folder, isProject));
    const above = found.above === found.folder ? [] : [{ name: "↑ The folder above", folder: found.above }];
    list.replaceChildren(...[...above, ...found.inner].map(row));
  };
  path.oninput = () => look(true);
  const fields = [field("Folder", path), list];
  go(askFor({ title: "Open a folder", fields, action: "Open", submit: (place) => ask("open", place) }));
  look();
}

for (const choice of document.querySelectorAll("[data-kind]")) {
  const { kind } = choice.dataset;
  const title = () => element("input", { name: "title", required: true, maxLength: 100, autocomplete: "off" });
  choice.onclick = () => begin(`A new ${kind}`, { kind }, field("Title", title(), "You can change it later."));
}
for (const choice of document.querySelectorAll("[data-game]")) {
  const title = choice.querySelector("b").textContent;
  choice.onclick = () => begin(`Your copy of ${title}`, { game: choice.dataset.game, title });
}
for (const cross of document.querySelectorAll("[data-forget]"))
  cross.onclick = () => ask("forget", { folder: cross.dataset.forget }).finally(() => location.reload());
byId("tutorial").onclick = () => begin("Your first mission", { kind: "mission", title: "The Last Ferry", blank: true });
byId("open").onclick = openFolder;
addEventListener("pageshow", (event) => event.persisted && location.reload());
