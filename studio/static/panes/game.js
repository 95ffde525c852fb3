// The game: the table's own page in a frame, and around it what only a writer can do.

import { emit, on } from "../bus.js";
import { saved } from "../documents.js";
import { button, element } from "../dom.js";
import { Pane, cursor } from "./pane.js";
import { Worker } from "./worker.js";

const SHORTCUT = /Mac|iP/.test(navigator.platform) ? "⌘ Enter" : "Ctrl+Enter";
const MEND_FIRST = "Mend the mistake in the text first.";

const stage = new Worker("panes/game", (news) => news.game && show(news.game, news.turnTo), clear);
const frame = element("iframe", { title: "The game", hidden: true });
const account = element("div", { className: "account", role: "status" });
const here = button("Play from here", playFromCursor, { className: "primary", title: `Begin at the card, scene or test that the cursor is in (${SHORTCUT})` });
const stop = button("Stop", () => order({ do: "stop" }), { hidden: true });
const anew = button("Start again", () => order({ do: "restart" }), { title: "A new game, with new luck" });

const stepButton = (label, title, step) => button(label, () => stepTo(step()), { title, ariaLabel: title });
const back = stepButton("‹ Back", "Back one move", () => slider.valueAsNumber - 1);
const next = stepButton("Next ›", "Next move", () => slider.valueAsNumber + 1);
const end = stepButton("End", "To the end", () => Number(slider.max));
const slider = element("input", { type: "range", min: 0, ariaLabel: "Move of the replay", oninput: () => stepTo(slider.valueAsNumber) });
const [replayTitle, replayMove] = [element("strong"), element("p", { role: "status" })];
const replayBar = element("div", { className: "replay", hidden: true }, replayTitle, element("div", { className: "buttons" }, back, slider, next, end), replayMove);

let standing = null;
let remark = ""; // on the last order, until the game changes
let stepping = null;

export const game = new Pane(
  "Game",
  { ask: ({ signal }) => stage.askInTurn({ do: "load" }, signal), show: () => remark === MEND_FIRST && setRemark("") },
  element("div", { className: "buttons tools" }, here, stop, anew),
  replayBar,
  account,
  frame,
);

function show(now, turnTo) {
  if (now.revision !== standing?.revision) remark = "";
  if (now.url !== standing?.url) Object.assign(frame, { src: now.url, hidden: false });
  else if (turnTo) frame.contentWindow.postMessage({ revision: now.revision, turnTo }, new URL(now.url).origin);
  standing = now;
  showAccount();
  showReplay(now.replay);
}

/** The table has gone with its process, and another program may get its port. */
function clear(error) {
  Object.assign(frame, { src: "about:blank", hidden: true });
  standing = null;
  setRemark("");
  showReplay(null);
  game.hasShown = false;
  game.fail(error);
}

function setRemark(text) {
  remark = text;
  showAccount();
}

function showAccount() {
  const { account: told = "", caution, lapse, held = [] } = standing ?? {};
  const holdings = element("details", {}, element("summary", {}, told), `On the way: ${held.join(", ")}.`);
  const parts = [
    ...[remark, lapse, caution].map((text) => text && element("p", { className: "caution" }, text)),
    told && (held.length ? holdings : !caution && element("p", {}, told)),
  ].filter(Boolean);
  if (parts.map((one) => one.textContent).join("") !== account.textContent) account.replaceChildren(...parts);
}

function showReplay(replay) {
  replayBar.hidden = !replay;
  if (!replay) return;
  const { title, step, steps, move, failure } = replay;
  replayTitle.textContent = title;
  if (!stepping) Object.assign(slider, { max: steps, value: step });
  for (const [one, isSpent] of [[back, step === 0], [next, step === steps], [end, step === steps]]) one.ariaDisabled = isSpent;
  const where = step ? `Move ${step} of ${steps}. ${move}` : "The start. Step through it, or make a move of your own.";
  replayMove.replaceChildren(where, step === steps ? element("span", { className: failure ? "fault" : "" }, `\n${failure || "Here it ends."}`) : "");
}

/** The slider keeps count, so that no quick click is lost. */
async function stepTo(step) {
  slider.value = step;
  stepping?.abort();
  const job = (stepping = new AbortController());
  await stage.askInTurn({ do: "step", to: slider.valueAsNumber }, job.signal).catch(() => {});
  if (stepping === job) stepping = null;
}

async function order(request) {
  emit("playing");
  try {
    await saved();
    const answer = await stage.ask(request);
    setRemark(answer.remark ?? answer.trouble ?? (answer.hasMistakes ? MEND_FIRST : ""));
  } catch (error) {
    game.fail(error);
  }
}

async function playFromCursor() {
  if (here.ariaDisabled === "true") return;
  const { file = "", line = 0 } = cursor() ?? {};
  const slow = setTimeout(() => ([stop.hidden, anew.hidden, here.textContent] = [false, true, "Finding a way…"]), 700);
  here.ariaDisabled = true;
  await order({ do: "begin", file, line });
  clearTimeout(slow);
  [here.ariaDisabled, here.textContent, stop.hidden, anew.hidden] = [false, "Play from here", true, false];
}

on("replay", ({ test }) => order({ do: "replay", test }));

addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.closest("#editor .cm-content")) return;
  event.preventDefault();
  event.stopPropagation();
  playFromCursor();
}, { capture: true });

// A text in the frame was clicked. Prose knows its line, and any other text is looked for.
addEventListener("message", async ({ source, origin, data }) => {
  if (source !== frame.contentWindow || !standing?.url.startsWith(`${origin}/`)) return;
  const { place } = data.place ? data : await stage.askInTurn({ do: "find", ...data, near: data.near ?? cursor() }).catch(() => ({}));
  if (place) emit("reveal", place);
});
