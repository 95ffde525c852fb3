// The story, and what a screen reader is told.

import { turnToNewText } from "./layout.js";
import { part } from "./parts.js";

const story = part("story");
const isAtEnd = () => story.scrollHeight - story.scrollTop - story.clientHeight < 60;

let follows = true; // the reader was at the end when they last scrolled, whatever has changed size since
let asked = "";

// New text is shown from its first line, unless the player is reading further up.
export function tell(news, isOwnDoing) {
  const isWatching = !document.querySelector(".hand");
  const shouldFollow = follows || isOwnDoing || isWatching;
  const [known, scrolled] = [story.children.length, story.scrollTop];
  if (news.anew) story.replaceChildren();
  story.insertAdjacentHTML("beforeend", news.story);
  if ("latest" in news.parts) showLatest(isOwnDoing);
  const isFirstSight = !known || story.children.length < known;
  const first = isFirstSight ? (news.has_begun ? null : story.children[0]) : story.children[known];
  if (first && (isFirstSight || shouldFollow) && !(isWatching && news.has_begun)) story.scrollTop = first.offsetTop - 12;
  else story.scrollTop = isFirstSight || shouldFollow ? story.scrollHeight : scrolled;
  follows = isAtEnd();
  if (first) part("below").hidden = follows || isWatching;
  if (!first || isFirstSight) return;
  if (isOwnDoing && [...story.children].slice(known).some((one) => one.matches(".prose"))) turnToNewText();
  document.body.classList.toggle("unread", document.body.dataset.tab !== "story");
}

// With several seats on one phone, the card above the moves is that of the seat whose moves they are.
export function turnToCardOf(seat) {
  const headings = [...story.querySelectorAll("h2")];
  const sincePublic = headings.slice(headings.findLastIndex((one) => !one.dataset.reader) + 1);
  const own = sincePublic.findLast((one) => one.dataset.reader === seat);
  if (own && own !== sincePublic.at(-1)) story.scrollTop = own.offsetTop - 12;
  else if (own) story.scrollTop = Math.max(story.scrollTop, own.offsetTop - 12);
}

function showLatest(isOwnDoing) {
  part("latest").scrollTop = isOwnDoing ? 0 : part("latest").scrollHeight;
}

// The story may be out of sight, where a screen reader would not notice that it grows.
export function speak(news) {
  const lines = [];
  if (!news.anew) lines.push(new DOMParser().parseFromString(news.story, "text/html").body.textContent);
  const question = [...document.querySelectorAll(".referred h2, :is(.acting, .referred) .prompt, .outcome > :is(h2, p)")].map((one) => one.textContent).join(" ");
  if (question !== asked) lines.push((asked = question));
  const text = lines.join(" ").replace(/\s+/g, " ").trim();
  if (text) part("spoken").replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
}

story.addEventListener("scroll", () => {
  follows = isAtEnd();
  part("below").hidden ||= follows;
});
part("below").addEventListener("click", () => story.scrollBy(0, story.clientHeight * 0.8));
