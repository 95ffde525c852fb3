// Shows what the server sends, and sends the server its forms. It knows no rule, and has no words of its own.

const LONGEST_SILENCE = 25_000; // the server speaks every ten seconds
const LONGEST_REPLY = 5_000;
const DOUBLE_CLICK = 500;
const NO_SUCH_LINK = 4404;

const part = (name) => document.getElementById(name);
const story = part("story");
const isAtEnd = () => story.scrollHeight - story.scrollTop - story.clientHeight < 60;

let socket, watchdog, revision, front;
let sentAt = -Infinity;
let pending = null; // the form whose reply is still to come

function connect() {
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  wait(null);
  socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname);
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onclose = ({ code }) => {
    if (code === NO_SUCH_LINK) location.reload();
    part("offline").hidden = false;
    expectNewsWithin(1_000);
  };
  expectNewsWithin(LONGEST_REPLY);
}

// A phone that has slept or changed networks may never be told that its socket is dead.
function expectNewsWithin(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    part("offline").hidden = false;
    connect();
  }, milliseconds);
}

function wait(form) {
  pending = form;
  document.body.ariaBusy = Boolean(form);
}

function show(news) {
  expectNewsWithin(LONGEST_SILENCE);
  part("offline").hidden = true;
  const isOwnDoing = news.reply === "";
  if (news.reply !== null || news.revision !== revision) part("reply").innerHTML = news.reply ?? "";
  if (isOwnDoing || pending?.matches("[data-on-change]")) pending?.reset();
  if (isOwnDoing) pending?.closest(".menu, .panel:has([data-confirm])")?.removeAttribute("open");
  if (news.reply !== null) wait(null);
  revision = document.body.dataset.revision = news.revision;
  const wasAtEnd = isAtEnd();
  for (const [name, html] of Object.entries(news.parts)) replace(part(name), html);
  if (isOwnDoing && !part("moves").querySelector("details[open]")) part("moves").scrollTop = 0;
  turnToFront();
  tell(news, wasAtEnd);
}

// Whatever has a `data-key` stays as the player left it, and the keyboard does not lose its place.
function replace(region, html) {
  const keyOf = (element) => element.dataset.key ?? element.value ?? element.parentNode.dataset.key;
  const kept = new Map([...region.querySelectorAll("[data-key]")].map((one) => [one.dataset.key, one]));
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.innerHTML = html;
  for (const element of region.querySelectorAll("[data-key]")) {
    const old = kept.get(element.dataset.key);
    if (!old || old.tagName !== element.tagName) continue;
    if (element.matches("details")) element.open = old.open;
    else if (element.matches("[type=checkbox], [type=radio]")) element.checked ||= old.checked && !element.disabled;
    else if (element.matches("input") || element.querySelector(`[value="${CSS.escape(old.value)}"]`)) element.value = old.value;
  }
  if (!focused || focused === region) return;
  const twins = [...region.querySelectorAll("button, input, select, summary")];
  const twin = twins.find((one) => one.tagName === focused.tagName && keyOf(one) === keyOf(focused));
  (twin ?? part("moves")).focus({ preventScroll: true });
}

function turnToFront() {
  const heading = document.querySelector("h1");
  if (!heading) return;
  document.title = (document.querySelector(".acting") ? "● " : "") + heading.textContent;
  if (front !== heading.dataset.front) part(`tab-${(front = heading.dataset.front)}`).checked = true;
}

// New text is shown from its first line, unless the player is reading further up.
function tell(news, wasAtEnd) {
  const shouldFollow = wasAtEnd || news.reply === "" || !document.querySelector(".hand");
  const [known, scrolled] = [story.children.length, story.scrollTop];
  if (news.anew) story.replaceChildren();
  story.insertAdjacentHTML("beforeend", news.story);
  part("latest").replaceChildren(...[...story.children].slice(-2).map((one) => one.cloneNode(true)));
  const isFirstSight = !known || story.children.length < known;
  const first = isFirstSight ? (news.has_begun ? null : story.children[0]) : story.children[known];
  if (first && (isFirstSight || shouldFollow)) story.scrollTop = first.offsetTop - 12;
  else story.scrollTop = isFirstSight || wasAtEnd ? story.scrollHeight : scrolled;
  if (first && !isFirstSight) {
    part("below").hidden = shouldFollow || isAtEnd();
    document.body.classList.toggle("unread", !part("tab-story").checked);
  }
}

function send(form, submitter) {
  if (pending || socket.readyState !== WebSocket.OPEN) return;
  const madeOn = revision;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const fields = {};
  for (const [name, value] of new FormData(form, submitter)) (fields[name] ??= []).push(value);
  socket.send(JSON.stringify({ action: form.dataset.action, revision: madeOn, fields }));
  sentAt = performance.now();
  wait(form);
  expectNewsWithin(LONGEST_REPLY);
}

addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.submitter);
});

addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-on-change]")) send(target.form);
  if (target.id === "tab-story") document.body.classList.remove("unread");
});

// The table answers so fast that the second half of a double click would land on the next question.
addEventListener("click", (event) => {
  const isDouble = event.detail > (matchMedia("(pointer: coarse)").matches ? 0 : 1); // phones do not count taps
  if (isDouble && performance.now() - sentAt < DOUBLE_CLICK && event.target.closest("button")) event.preventDefault();
  const unfolded = event.target.closest("#moves summary")?.parentNode;
  if (unfolded) requestAnimationFrame(() => unfolded.scrollIntoView({ block: "nearest" }));
  if (event.target.closest("#latest")) part("tab-story").click();
  if (!event.target.closest(".menu")) document.querySelector(".menu")?.removeAttribute("open");
});

addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.key === "Escape") document.querySelector(".menu")?.removeAttribute("open");
});

story.addEventListener("scroll", () => (part("below").hidden ||= isAtEnd()));
part("below").addEventListener("click", () => (story.scrollTop = story.scrollHeight));
addEventListener("online", connect);
document.addEventListener("visibilitychange", () => document.hidden || connect());
connect();
