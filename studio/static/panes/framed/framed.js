// Runs in the table's page, inside the studio's frame: it tells the studio which text was clicked.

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
