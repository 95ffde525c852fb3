// Shows what the server sends, and sends the server its forms. It knows no rule, and has no words of its own.

import { connect, send } from "./line.js";
import { agreesTo, showPicture } from "./dialogs.js";
import { dismissHint, forgetHints, showHint } from "./hints.js";
import "./keyboard.js";
import { pinLocations } from "./land.js";
import { fitBoard, followSeats, open, showSeat, turnToFront } from "./layout.js";
import { forgetDrafts, part, update } from "./parts.js";
import { playNewSounds } from "./sound.js";
import { speak, tell, turnToCardOf } from "./story.js";
import { guardingTaps, noteTap } from "./taps.js";

let revision;
let pending = null; // the form whose reply is still to come, and what it asked for

function wait(request) {
  pending = request;
  document.body.ariaBusy = Boolean(request);
}

function show(news) {
  const { reply } = news;
  const asked = reply && pending;
  const isOwnDoing = Boolean(reply) && !reply.refusal && !reply.question && !reply.part;
  const hasChanged = news.revision !== revision;
  if (reply) wait(null);
  if (asked && !reply.question) putAway(asked, !reply.refusal);
  guardingTaps(isOwnDoing, () => {
    if (reply || hasChanged) part("reply").innerHTML = reply?.refusal ?? "";
    for (const [name, html] of Object.entries(news.parts)) update(part(name), html);
    followSeats(isOwnDoing, hasChanged);
    turnToFront();
    showHint();
    pinLocations();
  });
  tell(news, isOwnDoing);
  const asking = document.querySelector(".seats ~ .asked:not(.aside)");
  if (asking && isOwnDoing) turnToCardOf(asking.dataset.key);
  speak(news);
  playNewSounds(news);
  fitBoard();
  revision = document.body.dataset.revision = news.revision;
  if (reply?.part) open(reply.part);
  if (reply?.refusal) part("notes").close(); // or it would cover the reason
  if (reply?.question && asked) askFirst(asked, ...reply.question);
}

// The organiser's forms keep their values for the next time.
function putAway({ form, message }, isDone) {
  if (form.matches("[data-on-change]") || (isDone && !form.closest(".panel"))) forgetDrafts(form);
  if (isDone) form.closest(".menu, .panel:has([data-confirm])")?.removeAttribute("open");
  if (isDone && message.action === "move") dismissHint();
}

async function askFirst(request, label, warning) {
  if (!(await agreesTo(label, warning))) return;
  request.message.fields.agreed = [];
  submit(request);
}

function submit(request) {
  if (pending || !send(request.message)) return;
  noteTap();
  wait(request);
}

function requestOf(form, submitter) {
  const fields = {};
  for (const [name, value] of new FormData(form, submitter)) (fields[name] ??= []).push(value);
  return { form, message: { action: form.dataset.action, revision, fields } };
}

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.action) return;
  event.preventDefault();
  const request = requestOf(form, submitter);
  if (form.dataset.confirm) askFirst(request, submitter.textContent, form.dataset.confirm);
  else submit(request);
});

addEventListener("change", ({ target }) => {
  if (target.form?.matches("[data-on-change]")) submit(requestOf(target.form));
});

addEventListener("click", (event) => {
  const on = (selector) => event.target.closest(selector);
  if (on("[data-opens]")) open(on("[data-opens]").dataset.opens);
  if (on("[data-seat]")) [showSeat, turnToCardOf].forEach((turn) => turn(on("[data-seat]").dataset.seat));
  if (on("[data-dismisses]")) dismissHint();
  if (on("#reply")) part("reply").replaceChildren();
  if (on("[data-forgets-hints]")) forgetHints();
  if (on(".illustration")) showPicture(event, on(".illustration"));
  else if (on("#latest")) open("story");
  const unfolded = on("#moves summary")?.parentNode;
  if (unfolded) requestAnimationFrame(() => unfolded.scrollIntoView({ block: "nearest" }));
  if (!on(".menu, dialog")) document.querySelector(".menu")?.removeAttribute("open");
});

connect(show, () => wait(null));
