// A project's window.

import { on } from "./bus.js";
import { files, load, show, shown } from "./documents.js";
import { button, byId } from "./dom.js";

on("reveal", ({ file }) => file !== shown() && files().includes(file) && show(file));
on("shown", ({ file }) => (byId("file-name").textContent = file ?? ""));
on("files", () => byId("files").replaceChildren(...files().map((name) => button(name, () => show(name)))));
await load();
show(files().find((name) => name.endsWith(".qw")));
await Promise.all([import("./writing/main.js"), import("./panes/main.js")]);
