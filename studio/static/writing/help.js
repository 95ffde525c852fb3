// What a word means, and what is wrong with it: under the pointer, or at the cursor.

import { activateHover, closeHoverTooltips, hasHoverTooltips, hoverTooltip } from "../../codemirror/index.js";
import { button, element } from "../dom.js";
import { attempt, notice } from "../notices.js";
import { inquire } from "./client.js";
import { cursor, placeAt, view } from "./editor.js";
import { explained, mistakesAt } from "./mistakes.js";
import { goToDefinition, rename, showMentions } from "./names.js";
import { stretchOf } from "./places.js";
import { markdown } from "./texts.js";

const bubble = (from, to, dom) => ({ pos: from, end: to, create: () => ({ dom }) });

const mistakes = (view, at) =>
  mistakesAt(at).map(({ from, to, mistake }) =>
    bubble(from, to, element("div", { className: `help ${mistake.kind}` }, explained(mistake))),
  );

async function meaning(view, at) {
  const [place, { doc }] = [placeAt(at), view.state];
  const [found, isOwn] = await Promise.all([inquire("textDocument/hover", place), inquire("textDocument/prepareRename", place)]);
  const text = found?.contents.value && (await markdown(found.contents.value).catch(() => null));
  if (!text || view.state.doc !== doc) return null;
  const action = (label, act) =>
    button(label, () => {
      view.dispatch({ selection: { anchor: at }, effects: closeHoverTooltips });
      attempt(act);
    }, { className: "quiet" });
  const actions = [action("Go to it", goToDefinition), action("Where is it used?", showMentions), action("Rename…", rename)];
  const { from, to } = stretchOf(doc, found.range);
  return bubble(from, to, element("div", { className: "help" }, text, isOwn && element("div", { className: "buttons" }, actions)));
}

export const help = [mistakes, meaning].map((source) => hoverTooltip(source, { hideOnChange: true, hoverTime: 400 }));

export function closeHelp() {
  const isOpen = hasHoverTooltips(view.state);
  if (isOpen) view.dispatch({ effects: closeHoverTooltips });
  return isOpen;
}

export async function explainWord() {
  if (mistakesAt(cursor()).length || (await inquire("textDocument/hover", placeAt(cursor())))) {
    activateHover(view, cursor(), 1, { until: (transaction) => transaction.docChanged || transaction.selection });
  } else {
    notice("editing", "Put the cursor on a coloured word first.");
  }
}
