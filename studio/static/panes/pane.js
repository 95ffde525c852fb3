// What all panes share: when to ask again, dropping what is no longer wanted, and saying when they are out of date.

import { last, on } from "../bus.js";
import { faults, saved } from "../documents.js";
import { button, element } from "../dom.js";
import { NoAnswer } from "../server.js";

const PAUSE = 250; // after the last key

let edition = 0; // of the project's files
on("saved", () => edition++);

/** The cursor's file and line, and the statements `around` it, if the editor knows them. */
export function cursor() {
  const [{ file, line } = {}, around] = [last("cursor"), last("around")];
  if (!file?.toLowerCase().endsWith(".qw")) return null;
  return { file, line, around: around?.file === file && around.line === line ? around.lines : [] };
}

export const hint = (...words) => element("p", { className: "empty" }, ...words);

export class Pane {
  #asked = null;
  #job = null;
  #timer = null;
  hasShown = false;

  /**
   * `ask({edition, place, signal})` resolves to the server's answer, and `show(answer, place)` is given a good one.
   * It is asked again when the cursor comes into a statement that it `follows`.
   */
  constructor(name, { ask, show, follows }, ...content) {
    Object.assign(this, { name, ask, show, follows });
    const id = `pane-${name.toLowerCase()}`;
    this.tab = button(name, null, { id: `${id}-tab`, role: "tab", "aria-controls": id });
    this.warning = element("p", { className: "outdated", role: "status", hidden: true });
    this.panel = element("section", { id, className: "pane", role: "tabpanel", hidden: true, "aria-labelledby": this.tab.id }, ...content, this.warning);
    for (const event of ["edited", "saved", "cursor", "around"]) on(event, () => this.#refreshSoon());
    on("server", ({ isUp }) => (isUp ? this.reload() : this.fail(new NoAnswer())));
  }

  setInSight(isInSight) {
    this.panel.hidden = !isInSight;
    this.tab.ariaSelected = isInSight;
    this.tab.tabIndex = isInSight ? 0 : -1;
    if (isInSight) this.refresh();
    else if (this.#job) this.#drop();
  }

  reload() {
    this.#asked = null;
    return this.refresh();
  }

  async refresh() {
    if (this.panel.hidden) return;
    await saved();
    const place = this.follows && cursor();
    const line = place?.around.findLast(this.follows)?.line ?? place?.line;
    const asked = `${edition} ${faults().length} ${place?.file} ${line}`;
    if (this.panel.hidden || asked === this.#asked) return;
    this.#drop();
    const job = (this.#job = new AbortController());
    this.#asked = asked;
    this.#setBusy(true);
    try {
      const answer = await this.ask({ edition, place, signal: job.signal });
      if (!job.signal.aborted && this.accepts(answer)) await this.show(answer, place, job.signal);
    } catch (error) {
      if (!job.signal.aborted) this.fail(error);
    }
    if (job.signal.aborted) return;
    this.#job = null;
    this.#setBusy(false);
  }

  /** Whether the answer is one to show. If not, the pane says why, over what it showed before. */
  accepts({ hasMistakes, trouble }) {
    const before = this.hasShown ? "This is from before it." : `The ${this.name.toLowerCase()} will be here once it is mended.`;
    const isGood = !hasMistakes && !trouble;
    if (hasMistakes) this.#warn(`The text has a mistake. ${before}`);
    else if (trouble) this.#warn(this.hasShown ? `${trouble}\nWhat you see is from before.` : trouble);
    else this.#warn(faults().length ? "Your latest changes are not saved, so they are not shown here." : "");
    this.hasShown ||= isGood;
    return isGood;
  }

  fail(error) {
    this.#warn(error instanceof NoAnswer ? "The studio is not running, so this does not follow the text." : error.message);
    if (!(error instanceof NoAnswer)) this.warning.append(" ", button("Try again", () => this.reload()));
  }

  #warn(text) {
    if (this.warning.textContent !== text) this.warning.textContent = text;
    this.warning.hidden = !text;
  }

  #refreshSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.refresh(), PAUSE);
  }

  #drop() {
    this.#job?.abort();
    this.#job = this.#asked = null;
    this.#setBusy(false);
  }

  #setBusy(isBusy) {
    this.panel.ariaBusy = isBusy;
  }
}
