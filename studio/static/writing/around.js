// Tells the panes what holds the cursor's line: its location, its card, its check.

import { emit, on } from "../bus.js";
import { inquire, isChecked } from "./client.js";
import { currentFile, cursor, cursorLine, placeAt } from "./editor.js";

const PAUSE = 120;

let timer = null;

async function tell() {
  const [file, line] = [currentFile(), cursorLine()];
  const lines = file && isChecked() && (await inquire("questwright/around", placeAt(cursor())));
  if (lines && file === currentFile() && line === cursorLine()) emit("around", { file, line, lines });
}

for (const name of ["cursor", "checked"])
  on(name, () => {
    clearTimeout(timer);
    timer = setTimeout(tell, PAUSE);
  });
