// Runs in the table's page, inside the studio's frame: it tells the studio which text was clicked,
// and turns the story to where the studio has put the game.

import { followSeats, turnToNewText } from "/static/layout.js";

const { studio } = document.querySelector("script[data-studio]").dataset;
const CONTROLS = "button, a, input, select, textarea, label, summary, #latest, .illustration";

const placeOf = ({ dataset }) => ({ file: dataset.file, line: Number(dataset.line) });

function textAt({ target, clientX, clientY }) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  const isInText = caret?.offsetNode.nodeType === Node.TEXT_NODE && target.contains(caret.offsetNode);
  if (isInText) return { text: caret.offsetNode.data, offset: [...caret.offsetNode.data.slice(0, caret.offset)].length };
  return { text: [...target.childNodes].some((node) => node.data?.trim()) ? target.textContent : "", offset: null };
}

/** Of the prose that comes next, as a card's does after its title. */
function placeNear(target) {
  const placed = [...(target.closest("#story, main") ?? document).querySelectorAll("[data-line]")];
  const near = placed.find((one) => target.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) ?? placed.at(-1);
  return near && placeOf(near);
}

function tell(event) {
  const placed = event.target.closest("[data-line]");
  const news = placed ? { place: placeOf(placed) } : { ...textAt(event), near: placeNear(event.target) };
  if (placed || news.text.trim()) parent.postMessage(news, studio);
}

// A click on a move makes it. With Alt, it goes to the move's line instead.
addEventListener("click", (event) => {
  if (event.altKey) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest(CONTROLS) || !getSelection().isCollapsed) return;
  tell(event);
}, { capture: true });

let wanted = null;

/** The studio's word and the table's news come by different lines, in either order. */
function turnIfDue() {
  if (!wanted || wanted.revision !== document.body.dataset.revision) return;
  const story = document.getElementById("story");
  const first = beginningOf(story, wanted.turnTo);
  followSeats(true, true);
  turnToNewText();
  story.scrollTop = first ? first.offsetTop - 12 : story.scrollHeight;
  wanted = null;
}

/** Where the story last told of these lines. The game may have run on since. */
function beginningOf(story, { file, first, last }) {
  const isTheirs = (part) => {
    const place = placeOf(part.querySelector("[data-line]") ?? part);
    return place.file === file && first <= place.line && place.line <= last;
  };
  const parts = [...story.children];
  const end = parts.findLastIndex(isTheirs);
  const before = parts.findLastIndex((part, at) => at < end && !isTheirs(part) && part.matches("h2, :has([data-line])"));
  return end < 0 ? null : parts[before]?.matches("h2") ? parts[before] : parts.slice(before + 1).find(isTheirs);
}

addEventListener("message", ({ origin, data }) => {
  if (origin !== studio) return;
  wanted = data;
  turnIfDue();
});
new MutationObserver(turnIfDue).observe(document.body, { attributeFilter: ["data-revision"] });
