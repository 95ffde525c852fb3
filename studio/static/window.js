// A project's window.

import "./layout.js";
import "./safety.js";
import { on } from "./bus.js";
import { load } from "./documents.js";
import { showFirstFile } from "./files.js";
import { ask } from "./server.js";
import { addButtons } from "./tasks/buttons.js";

on("saved", async ({ file }) => {
  const title = file.endsWith(".yaml") && (await ask("title", {}).catch(() => null));
  if (!title) return;
  document.querySelector("h1").textContent = title;
  document.title = `${title} · Questwright`;
});

await load();
showFirstFile();
addButtons();
await Promise.all([import("./writing/main.js"), import("./panes/main.js")]);
