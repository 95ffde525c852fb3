// Going back: a file's earlier versions, deleted files, and the other text of a clash.

import { dialog } from "./dialogs.js";
import { change, files, saved, show, textOf } from "./documents.js";
import { button, element } from "./dom.js";
import { attempt, dismiss, notice } from "./notices.js";
import { ask } from "./server.js";

const CAUSES = {
  found: "as it was found",
  typed: "as you typed",
  trimmed: "before a cut",
  outside: "changed elsewhere",
  restored: "brought back",
  clashed: "the text that it clashed with",
  deleted: "when it was deleted",
};
const OTHER_TEXT = /^(.*) \(other text \d+\)\.txt$/;

let clashes = [];

function when(time) {
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return new Date(time).toLocaleString([], isToday ? { timeStyle: "medium" } : { dateStyle: "medium", timeStyle: "short" });
}

/** The lines in which two texts differ, each side under its name. */
async function differences(before, after, [lost, gained]) {
  const rows = await ask("differences", { before, after });
  if (!rows.length) return [element("p", { className: "same" }, "This is the same as the text now.")];
  const row = (line) => {
    if (line.startsWith("@")) return element("hr");
    return element({ "-": "del", "+": "ins" }[line[0]] ?? "span", {}, line.slice(1) || " ");
  };
  const key = element("p", { className: "key" }, element("del", {}, lost), element("ins", {}, gained));
  return [key, element("div", { className: "lines" }, rows.map(row))];
}

const reading = () => element("div", { className: "reading", tabIndex: 0, role: "group", ariaLabel: "The text" });

export async function restore(name, time) {
  await change("restore", { name, time });
  if (files().includes(name)) show(name);
}

export async function showHistory(name) {
  await saved();
  const versions = await ask("versions", { name });
  const title = `History of ${name}`;
  if (!versions.length) return dialog(title, element("p", {}, "Nothing has been changed here yet. As you write, earlier versions are kept."));
  const option = ({ time, cause }) => element("option", { value: time }, `${when(time)}, ${CAUSES[cause]}`);
  const list = element("select", { size: 12, ariaLabel: "Versions", onchange: () => attempt(look) }, versions.map(option));
  const isWhole = element("input", { type: "checkbox", onchange: list.onchange });
  const text = reading();
  const look = async () => {
    const time = list.value;
    const earlier = await ask("version", { name, time: Number(time) });
    const parts = isWhole.checked
      ? [element("div", { className: "lines" }, earlier)]
      : await differences(textOf(name), earlier, ["Would go", "Would come back"]);
    if (list.value === time) text.replaceChildren(...parts);
  };
  const goBack = () => attempt(() => (made.close(), restore(name, Number(list.value))));
  const made = dialog(
    title,
    [
      element("div", { className: "versions" }, list, text),
      element(
        "div",
        { className: "buttons" },
        button("Go back to this version", goBack, { className: "primary" }),
        element("small", {}, "The text as it is now stays in the history."),
        element("label", { className: "tick last" }, isWhole, "Show the whole text"),
      ),
    ],
    "wide",
  );
  list.selectedIndex = Math.min(1, versions.length - 1);
  await look();
}

export async function showDeleted() {
  const row = ({ name, time }) => {
    const back = button("Bring back", () => attempt(() => (made.close(), restore(name))), { ariaLabel: `Bring back ${name}` });
    return element("li", {}, element("span", {}, name, element("br"), element("small", {}, when(time))), back);
  };
  const gone = (await ask("deleted", {})).sort((one, other) => other.time - one.time);
  const content = gone.length
    ? element("ul", { className: "rows" }, gone.map(row))
    : element("p", {}, "There are none. A file that you delete can be brought back from here.");
  const made = dialog("Deleted files", content);
}

/** A notice for each file that has another text beside it. It lasts until the writer has chosen. */
export function compareClashes() {
  const now = files().filter((name) => files().includes(name.match(OTHER_TEXT)?.[1]));
  for (const other of clashes) if (!now.includes(other)) dismiss(other);
  for (const other of (clashes = now)) {
    const name = other.match(OTHER_TEXT)[1];
    const text = `The same lines of ${name} were changed in two places at once. Both texts are kept.`;
    notice(other, text, { actions: { "Compare them": () => compare(name, other) }, isLasting: true });
  }
}

async function compare(name, other) {
  const settle = (takesOther) =>
    attempt(async () => {
      made.close();
      if (takesOther) await change("replace", { name, to: other });
      await change("delete", { name: other });
    });
  const text = reading();
  await saved();
  text.append(...(await differences(textOf(name), await ask("other", { name, to: other }), ["The text now", "The other text"])));
  const buttons = element(
    "div",
    { className: "buttons" },
    button("Keep the text as it is now", () => settle(false), { className: "primary" }),
    button("Use the other text", () => settle(true)),
    element("small", {}, "Only these lines change. Whichever you leave stays in the history."),
  );
  const made = dialog(`Two texts of ${name}`, [text, buttons], "wide");
}
