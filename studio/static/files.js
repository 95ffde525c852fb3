// The list of files, and which of them is in the middle of the window.

import { on } from "./bus.js";
import { askForText } from "./dialogs.js";
import { allFiles, change, files, show, shown, stampOf, textOf, whyUnread } from "./documents.js";
import { addressOf, button, byId, element } from "./dom.js";
import { restore, showDeleted, showHistory } from "./history.js";
import { attempt, notice } from "./notices.js";
import { recall, remember } from "./preferences.js";

const PICTURE = /\.(png|jpe?g|webp|gif|svg)$/i;
const SOUND = /\.(mp3|ogg|opus|wav|m4a|flac)$/i;
const isCode = (name) => /\.qw$/i.test(name);

const list = element("div", { className: "list" });
const folded = recall("folded") ?? {};
let current = null; // the editor's file, or one that is only looked at

export function showFirstFile() {
  const code = allFiles().filter(isCode).sort();
  const title = `"${document.querySelector("h1").textContent}"`;
  const earlier = files().find((name) => name === recall("file"));
  open(earlier ?? code.find((name) => textOf(name)?.includes(title)) ?? code[0] ?? files()[0]);
}

/** Opens it for the writer, whatever its kind. */
export function open(name) {
  show(name);
  if (!shown()) choose(name);
}

/** Links by which something that is no text can be seen or taken away. */
export function linksTo(name, label = "Open") {
  const href = addressOf(name);
  return [
    /\.(pdf|html)$/i.test(name) && element("a", { className: "button primary", href, target: "_blank" }, label),
    element("a", { className: "button", href, download: name.split("/").pop() }, "Download"),
  ];
}

function choose(name) {
  current = name;
  if (name && shown()) remember("file", name);
  if (name?.includes("/")) delete folded[folderOf(name)];
  byId("file-name").textContent = name ?? "";
  byId("history").hidden = !shown();
  byId("preview").hidden = Boolean(shown());
  byId("preview").replaceChildren(...(shown() ? [] : preview(name)));
  draw();
}

function preview(name) {
  if (!name) return [element("p", {}, "There is no text here yet."), button("New file…", create, { className: "primary" })];
  const src = `${addressOf(name)}?${stampOf(name)}`;
  if (PICTURE.test(name)) return [element("img", { src, alt: name })];
  if (SOUND.test(name)) return [element("audio", { src, controls: true })];
  return [element("p", {}, whyUnread(name) ?? "This file is not written in here."), element("div", { className: "buttons" }, linksTo(name))];
}

const folderOf = (name) => name.slice(0, name.lastIndexOf("/") + 1);

function draw() {
  const focused = list.contains(document.activeElement) && document.activeElement.title;
  const order = (one, other) => isCode(other) - isCode(one) || one.localeCompare(other, "en", { numeric: true });
  const folders = Map.groupBy(allFiles().sort(order), folderOf);
  const drawFolder = ([folder, names]) => {
    const isOpen = names.includes(current) || !(folded[folder] ?? !names.some((name) => files().includes(name)));
    const summary = element("summary", { title: folder }, folder.slice(0, -1));
    summary.onclick = () => remember("folded", Object.assign(folded, { [folder]: summary.parentNode.open }));
    return element("details", { open: isOpen }, summary, names.map(row));
  };
  list.replaceChildren(...(folders.get("") ?? []).map(row), ...[...folders].filter(([folder]) => folder).map(drawFolder));
  if (focused) [...list.querySelectorAll("[title]")].find((one) => one.title === focused)?.focus();
}

function row(name) {
  const label = name.slice(folderOf(name).length);
  const more = button("⋯", () => showMenu(name, more), { className: "quiet more", title: `Rename or delete ${name}` });
  more.ariaLabel = more.title;
  const link = button(label, () => open(name), { className: "name", title: name, ariaCurrent: name === current ? "true" : null });
  return element("div", { className: isCode(name) ? "file" : "file other" }, link, more);
}

function showMenu(name, beside) {
  const choice = (label, act) => button(label, () => (menu.hidePopover(), attempt(() => act(name))), { autofocus: true });
  const menu = element("div", { className: "file-menu", popover: "auto" }, choice("Rename…", rename), choice("Delete", remove));
  const { left, bottom } = beside.getBoundingClientRect();
  Object.assign(menu.style, { left: `${left}px`, top: `${Math.min(bottom, innerHeight - 90)}px` });
  menu.ontoggle = ({ newState }) => newState === "closed" && menu.remove();
  byId("files").append(menu);
  menu.showPopover();
}

/** With the ending that the writer has left out. */
const completed = (name, ending) => (/\.[a-z]\w{1,4}$/i.test(name) ? name : name + ending);

function create() {
  const accept = async (typed) => {
    await change("create", { name: completed(typed, ".qw") });
    open(completed(typed, ".qw"));
  };
  const hint = "All the files make one game together. A name such as town/harbour puts it in a folder.";
  askForText({ title: "New file", label: "Name", action: "Make it", hint, accept });
}

function rename(name) {
  const accept = async (typed) => {
    const [to, wasCurrent] = [completed(typed, name.match(/\.\w+$/)?.[0] ?? ""), name === current];
    if (to !== name) await change("rename", { name, to });
    if (wasCurrent) open(to);
  };
  const hint = !isCode(name) && "Wherever your text names this file, change it there too.";
  askForText({ title: `Rename ${name}`, label: "New name", value: name, action: "Rename", hint, accept });
}

async function remove(name) {
  await change("delete", { name });
  notice(`gone ${name}`, `${name} is deleted.`, { actions: { "Bring it back": () => restore(name) } });
}

on("shown", ({ file }) => choose(file));
on("reveal", ({ file }) => file !== current && allFiles().includes(file) && open(file));
on("saved", ({ file }) => file === current && !shown() && choose(file));
on("files", () => {
  if (!allFiles().includes(current)) showFirstFile();
  else if (files().includes(current) !== Boolean(shown())) open(current); // it can be read again, or no longer
  else draw();
});

byId("history").onclick = () => attempt(() => showHistory(shown()));
byId("files").append(
  list,
  button("+ New file", create, { className: "quiet" }),
  button("Deleted files", () => attempt(showDeleted), { className: "quiet last" }),
);
