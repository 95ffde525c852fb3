// What fits at the cursor, offered while a word is typed.

import { EditorState, Prec, keymap, runScopeHandlers } from "../../codemirror/index.js";
import { request } from "./client.js";
import { placeAt } from "./editor.js";
import { markdown } from "./texts.js";

const WORD = /[\p{L}\p{N}\p{M}_]*$/u;

let isTaking = false;

async function source(context) {
  const word = context.matchBefore(WORD) ?? { from: context.pos, text: "" };
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, word.from - line.from);
  const isProse = /^\s*>/.test(before) && before.lastIndexOf("{") <= before.lastIndexOf("}");
  if (isProse || !(context.explicit || word.text || /[.{]$/.test(before))) return null;
  const answer = await request("textDocument/completion", placeAt(context.pos)).catch(() => null);
  const items = (answer?.items ?? []).sort((a, b) => a.sortText.localeCompare(b.sortText));
  const offer = (typed, isAsked) => {
    // Enter takes what is offered, so nothing is offered for a word that is complete.
    const fitting = items.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase()));
    if (!isAsked && fitting.some(({ label }) => label === typed)) return null;
    return { from: word.from, options: fitting.map(optionOf), filter: false, update };
  };
  const update = (result, from, to, { state, pos }) => {
    const typed = state.sliceDoc(from, pos);
    return typed.match(WORD)[0] === typed ? offer(typed, false) : null;
  };
  return offer(word.text, context.explicit);
}

function optionOf({ label, detail, documentation, textEdit }) {
  const info = documentation && (() => markdown(documentation.value).catch(() => null));
  return { label, detail: detail?.startsWith(label) ? detail.slice(label.length) : detail, info, apply: textEdit.newText };
}

// This build of CodeMirror exports the commands of completion only by way of their keys.
const press = (view, key) => runScopeHandlers(view, new KeyboardEvent("keydown", key), "editor");

export const suggest = (view) => press(view, { key: " ", ctrlKey: true });

function take(view) {
  if (!view.contentDOM.hasAttribute("aria-activedescendant")) return false;
  isTaking = true;
  press(view, { key: "Enter" });
  isTaking = false;
  return true;
}

export const completion = [
  EditorState.languageData.of(() => [{ autocomplete: source }]),
  Prec.high(keymap.of([{ key: "Tab", run: take }, { key: "Enter", run: () => isTaking }])),
];
