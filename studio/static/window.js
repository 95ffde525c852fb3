// A project's window.

import "./layout.js";
import "./safety.js";
import { load } from "./documents.js";
import { showFirstFile } from "./files.js";
import { addButtons } from "./tasks/buttons.js";

await load();
showFirstFile();
addButtons();
await Promise.all([import("./writing/main.js"), import("./panes/main.js")]);
