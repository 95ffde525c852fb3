// The writing half of the window: CodeMirror, as a client of the language server.

import { EditorState, EditorView, basicSetup, indentUnit, placeholder } from "../../codemirror/index.js";
import { textOf } from "../documents.js";
import { button, byId } from "../dom.js";
import "./around.js";
import * as client from "./client.js";
import { colours } from "./colours.js";
import { keys, menu } from "./commands.js";
import { completion } from "./completion.js";
import * as editor from "./editor.js";
import { undoingEverywhere } from "./everywhere.js";
import { help } from "./help.js";
import { indentation } from "./indentation.js";
import { dropdown } from "./menus.js";
import { underlines } from "./mistakes.js";
import { followingNames } from "./names.js";
import { outline } from "./outline.js";
import { pasting } from "./pasting.js";
import { isCode } from "./places.js";
import { highlights, search } from "./search.js";
import "./status.js";

function extensionsFor(file) {
  const forCode = [colours, completion, indentation, pasting, followingNames, placeholder("Write here. “Edit” can suggest what fits.")];
  return [
    isCode(file) ? forCode : [],
    keys,
    underlines,
    help,
    highlights,
    undoingEverywhere,
    indentUnit.of(/^\t/m.test(textOf(file)) ? "\t" : "  "),
    // A bracket or quote that closes itself is a surprise in prose.
    EditorState.languageData.of(() => [{ closeBrackets: { brackets: [] }, commentTokens: { line: "#" } }]),
    EditorView.contentAttributes.of({ "aria-label": "The text", spellcheck: String(/\.(qw|txt|md)$/i.test(file)), tabindex: "0" }),
    EditorView.lineWrapping,
    EditorView.scrollMargins.of(() => ({ top: 40, bottom: 40 })),
    basicSetup,
  ];
}

dropdown("Outline", outline);
byId("writing-tools").append(button("Search", () => search(), { className: "quiet" }));
dropdown("Edit", menu);
editor.start(extensionsFor);
client.start();
if (document.activeElement === document.body) editor.view.focus();
