// What is in view: the tab, the seat, and the size of the shared board.

import { part } from "./parts.js";

const SMALLEST_SCALE = 0.3;
const LARGEST_SCALE = 1.4;

let front, seat, scene;

export function open(name) {
  if (name === "help" || name === "notes") return part(name).showModal();
  document.body.dataset.tab = name;
  if (name === "story") document.body.classList.remove("unread");
  for (const tab of document.querySelectorAll(".tabs button")) tab.ariaPressed = tab.dataset.opens === name;
}

export function turnToFront() {
  const heading = document.querySelector("h1");
  if (!heading) return;
  document.title = (document.querySelector(".acting, .referred") ? "● " : "") + heading.textContent;
  if (front !== heading.dataset.front) open((front = heading.dataset.front));
  const shown = document.querySelector("[data-scene]")?.dataset.scene; // a board says when it is laid out anew
  if (scene !== shown) document.querySelector("main").scrollTop = 0;
  scene = shown;
}

// In a game that is mostly read, what one has just turned up is read first.
export function turnToNewText() {
  if (front === "story") open("story");
}

// A phone shows one of its seats. It stays with that one while it can move, unless another has been asked.
export function followSeats(isOwnDoing, hasChanged) {
  const hands = [...document.querySelectorAll(".hand")];
  const current = hands.find((hand) => hand.dataset.key === seat);
  const wanted = isOwnDoing || !current ? [".asked", ".acting"] : hasChanged ? [".acting"] : [];
  const fitting = wanted.map((kind) => [current, ...hands].find((hand) => hand?.matches(kind)));
  const next = fitting.find(Boolean) ?? current ?? hands[0];
  const isNewQuestion = next !== current || !part("moves").querySelector("details[open]");
  showSeat(next?.dataset.key);
  if (isOwnDoing && isNewQuestion) part("moves").scrollTop = 0;
  if (hasChanged) bringMovesIntoView();
}

export function showSeat(name) {
  seat = name;
  for (const hand of document.querySelectorAll(".hand")) hand.classList.toggle("aside", hand.dataset.key !== seat);
  for (const button of document.querySelectorAll("[data-seat]")) button.ariaPressed = button.dataset.seat === seat;
}

function bringMovesIntoView() {
  const pane = part("moves").getBoundingClientRect();
  const controls = [...part("moves").querySelectorAll(":is(.acting, .referred) :is(button, input, summary)")].filter((one) => one.checkVisibility());
  const isInView = ({ top, bottom }) => top >= pane.top && bottom <= pane.bottom;
  if (!controls.some((one) => isInView(one.getBoundingClientRect()))) controls[0]?.scrollIntoView({ block: "nearest" });
}

// Nobody can scroll a television. Browsers disagree on `zoom`, so the board is laid out wider and then scaled.
export function fitBoard() {
  const [board, main] = [part("board"), document.querySelector("main")];
  const isShared = document.body.matches(".onlooker") && matchMedia("(width >= 800px)").matches;
  const scaleTo = (scale) => board.style.setProperty("--scale", scale);
  main.classList.toggle("fitted", isShared);
  if (!isShared) return;
  const room = main.clientHeight - 2 * board.offsetTop;
  let [fits, overflows] = [SMALLEST_SCALE, LARGEST_SCALE];
  for (let step = 0; step < 6; step++) {
    const scale = (fits + overflows) / 2;
    scaleTo(scale);
    if (board.scrollHeight * scale > room || board.scrollWidth > board.clientWidth + 1) overflows = scale;
    else fits = scale;
  }
  scaleTo(fits);
}

addEventListener("resize", fitBoard);
document.addEventListener("load", fitBoard, { capture: true }); // of a picture
