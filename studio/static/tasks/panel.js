// A button in the head of the window, and the panel that it opens. Work goes on while the panel is closed.

import { emit, on } from "../bus.js";
import { saved } from "../documents.js";
import { button, byId, counted, element } from "../dom.js";
import { NoAnswer, ask, isUp, socketTo } from "../server.js";

const MOST_MISTAKES = 5;

export const paragraph = (text, className = "") => element("p", { className }, text);
export const buttons = (...children) => element("div", { className: "buttons" }, ...children);
export const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), ...children);

export function place({ file, line }, text) {
  const go = () => {
    document.querySelector(".task:popover-open")?.hidePopover();
    emit("reveal", { file, line });
  };
  return element("li", {}, button([text, element("small", {}, `${file}, line ${line}`)], go, { className: "place" }));
}

export const places = (items) => items.length > 0 && element("ul", { className: "places" }, items);

/** Why a command has not done its work, or null. */
export function failure({ error, diagnostics = [] }) {
  const errors = diagnostics.filter((one) => one.severity === "error");
  if (!errors.length) return error ? [paragraph(error, "fault")] : null;
  return [
    paragraph(`There ${errors.length > 1 ? "are" : "is"} ${counted(errors.length, "mistake")} to mend first.`, "fault"),
    places(errors.slice(0, MOST_MISTAKES).map((one) => place(one, one.message))),
  ];
}

// What can be played. Finding out takes a compile, so the answer is kept until a file changes.
let games = null;
on("saved", ({ file }) => /^(made|playtests|translations)\/|^printed\.json$/.test(file) || (games = null));
on("server", () => (games = null));

export class Panel {
  /** `task` has a `label`, a line `about` it, the `action` on its button, and perhaps `fields(games)`. */
  constructor(task) {
    this.task = task;
    this.body = element("div", { className: "stack" });
    this.outcome = element("div", { className: "stack outcome", role: "status" });
    this.aged = element("small", { className: "aged" }, "You have changed the text since then.");
    on("edited", () => (this.aged.hidden = false));
    on("replaced", ({ file }) => file.endsWith(".po") || (this.aged.hidden = false)); // Translate writes those itself
    const heading = element("h2", {}, task.label);
    this.box = element("section", { className: "task", popover: "auto", ariaLabel: task.label }, heading, paragraph(task.about, "about"), this.body, this.outcome, this.aged);
    this.button = button(task.label, null, { className: "quiet", popoverTargetElement: this.box });
    this.box.addEventListener("toggle", ({ newState }) => newState === "open" && this.opened());
    on("task", ({ name }) => name === task.name && this.box.showPopover());
    byId("tasks").append(this.button, this.box);
  }

  /** One of working, open, done and failed, or nothing. The button shows it. */
  set state(state) {
    const isSeen = this.box.matches(":popover-open") && ["done", "failed"].includes(state);
    this.button.dataset.state = isSeen ? "" : state;
  }

  get isBusy() {
    return ["working", "open"].includes(this.button.dataset.state);
  }

  async opened() {
    if (this.isBusy) return;
    this.state = "";
    await this.showForm();
  }

  async showForm() {
    const waiting = setTimeout(() => this.body.replaceChildren(element("progress", { ariaLabel: "Reading the game" })), this.form ? 150 : 0);
    await saved();
    const found = this.task.fields ? await (games ??= ask("games").catch((error) => ({ error: error.message }))) : {};
    clearTimeout(waiting);
    if (failure(found)) {
      this.say();
      return this.body.replaceChildren(...failure(found).filter(Boolean));
    }
    const offer = JSON.stringify([found, this.task.offer?.()]);
    if (offer !== this.offer) {
      this.offer = offer; // otherwise the writer's choices stay
      this.form = element("form", { className: "stack" }, this.task.fields?.(found.games), buttons(element("button", { className: "primary" }, this.task.action)));
      this.form.onsubmit = (event) => (event.preventDefault(), this.start());
    }
    this.body.replaceChildren(this.form);
    if (this.box.matches(":popover-open")) this.form.querySelector(".primary").focus();
  }

  say(...parts) {
    this.outcome.replaceChildren(...parts.flat(2).filter(Boolean));
  }

  get choices() {
    const value = (one) => [one.name, one.type === "checkbox" ? one.checked : one.value];
    return Object.fromEntries([...this.form.elements].filter((one) => one.name).map(value));
  }

  async start() {
    const choices = this.choices;
    const [label, bar] = [paragraph(`${this.task.doing}…`), element("progress", { ariaLabel: "Progress" })];
    const stopping = new AbortController();
    const stop = button("Stop", () => stopping.abort());
    this.state = "working";
    this.aged.hidden = true;
    const [began, clock] = [Date.now(), element("small")];
    const ticking = setInterval(() => (clock.textContent = `${Math.round((Date.now() - began) / 1000)} s. You can go on writing.`), 1000);
    this.body.replaceChildren(label, bar, buttons(stop, clock));
    this.say();
    stop.focus();
    const advance = ({ doing, done, total }) => {
      label.textContent = `${doing}… ${Math.min(100, Math.round((100 * done) / total))}%`;
      bar.value = done / total;
    };
    let result;
    try {
      if (!(await saved())) throw isUp() ? new Error("What you typed is not saved yet, so this would work on an older text.") : new NoAnswer();
      result = await this.work(choices, stopping.signal, advance);
    } catch (error) {
      result = { error: error.message };
    }
    clearInterval(ticking);
    const hadFocus = this.box.contains(document.activeElement);
    this.body.replaceChildren(this.form);
    if (hadFocus) this.form.querySelector(".primary").focus();
    this.state = stopping.signal.aborted ? "" : failure(result) ? "failed" : "done";
    if (stopping.signal.aborted) this.say(paragraph("Stopped."));
    else this.finish(result, choices);
  }

  finish(result, choices) {
    this.say(failure(result) ?? this.task.report(result, choices));
    this.outcome.scrollIntoView({ block: "nearest" });
  }

  work(choices, signal, advance) {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const [socket, remarks] = [socketTo("task"), []];
      signal.onabort = () => (socket.close(), reject(signal.reason));
      socket.onopen = () => socket.send(JSON.stringify({ task: this.task.name, ...choices }));
      socket.onclose = () => reject(new NoAnswer());
      socket.onmessage = ({ data }) => {
        const news = JSON.parse(data);
        if (news.doing) advance(news);
        if (news.remark) remarks.push(news.remark);
        if (news.result) (resolve({ ...news.result, remarks }), socket.close());
      };
    });
  }
}
