// From a name to where it is defined and used; and renaming it everywhere.

import { EditorView } from "../../codemirror/index.js";
import { askForText } from "../dialogs.js";
import { files } from "../documents.js";
import { attempt, notice } from "../notices.js";
import { request, requestEdit } from "./client.js";
import { cursor, goTo, placeAt, view } from "./editor.js";
import { stretchOf } from "./places.js";
import { showPlaces } from "./search.js";
import { changeEverywhere } from "./everywhere.js";
import { counted } from "./texts.js";

const NO_NAME = "Put the cursor on the name of something first, such as a location or an item.";

export async function goToDefinition() {
  const found = await request("textDocument/definition", placeAt(cursor()));
  const own = found.filter(({ uri }) => files().includes(uri));
  if (!found.length) notice("editing", NO_NAME);
  else if (!own.length) notice("editing", found[0].uri ? `That is defined in ${found[0].uri}.` : "That comes with Questwright. Point at it to see what it does.");
  else if (own.length > 1) showPlaces("Where it is defined", own);
  else goTo(own[0].uri, own[0].range);
}

export async function showMentions() {
  const found = await request("textDocument/references", { ...placeAt(cursor()), context: { includeDeclaration: true } });
  if (!found.length) return notice("editing", NO_NAME);
  const word = view.state.wordAt(cursor());
  showPlaces(`Where “${view.state.sliceDoc(word.from, word.to)}” is used`, found);
}

export async function rename() {
  const { doc } = view.state;
  const range = await request("textDocument/prepareRename", placeAt(cursor())).catch((error) => {
    throw error.isRefusal ? new Error(`${NO_NAME} ${error.message}`) : error;
  });
  const { from, to } = stretchOf(doc, range);
  const old = doc.sliceString(from, to);
  const accept = async (newName) => {
    const { changes } = await requestEdit("textDocument/rename", { ...placeAt(cursor()), newName }).catch((error) => {
      throw new Error(error.message.replace(/`(.*?)`/g, "“$1”"));
    });
    const edits = Object.entries(changes ?? {});
    const closed = edits.find(([file]) => !files().includes(file));
    if (closed) throw new Error(`The name stands in ${closed[0]}, which cannot be changed here.`);
    const places = counted(edits.flatMap(([, some]) => some).length, "place");
    if (edits.length) changeEverywhere(edits, `“${old}” is now “${newName}”, in ${places}.`);
  };
  const hint = "It changes in every file. What players read stays as it is.";
  await askForText({ title: `Rename “${old}”`, label: "New name", value: old, action: "Rename", hint, accept });
  view.focus();
}

export const followingNames = EditorView.domEventHandlers({
  mousedown(event) {
    const isMac = navigator.platform.startsWith("Mac");
    if (event.button || !(isMac ? event.metaKey : event.ctrlKey)) return false;
    view.dispatch({ selection: { anchor: view.posAtCoords(event, false) } });
    attempt(goToDefinition);
    return true;
  },
});
