// Hosting a table. It stays open until it is closed, or the studio is.

import { on } from "../bus.js";
import { field } from "../dialogs.js";
import { button, element } from "../dom.js";
import { attempt } from "../notices.js";
import { ask } from "../server.js";
import { inARow, languageField, seatingFields, select, tick, translations } from "./fields.js";
import { Panel, buttons, paragraph } from "./panel.js";

const hosting = {
  label: "Host a table",
  about: "Play with friends, each on their own phone.",
  action: "Open the table",
  doing: "Laying the table",
  offer: translations,
  fields(games) {
    const [which, players] = seatingFields(games);
    const bots = field("Of them, bots", select("bots", [0, 1, 2, 3].map((count) => [count, String(count || "None")])));
    bots.hidden = games.every((game) => game.players.at(-1) === 1);
    return [
      which,
      inARow(players, bots),
      languageField(),
      tick("phones", "Let in phones on my Wi-Fi", true),
      tick("new", "Begin anew, even if a game is unfinished"),
    ];
  },
};

const link = (href, label, className = "button") => element("a", { href, className, target: "_blank" }, label);

export class HostingPanel extends Panel {
  constructor() {
    super(hosting);
    on("server", ({ isUp }) => isUp && this.look());
    this.look();
  }

  async opened() {
    await this.look();
    await super.opened();
  }

  /** The table may have been opened or closed from another page. */
  async look() {
    const table = await ask("hosting").catch(() => null);
    if (table) this.showTable(table);
    else if (this.button.dataset.state === "open") this.state = "";
  }

  work(choices, signal) {
    signal.onabort = () => ask("hosting/close", {}).catch(() => {});
    return ask("hosting/open", choices, { signal });
  }

  finish(result) {
    if (result.organiser) this.showTable(result);
    else super.finish(result);
  }

  showTable({ organiser, table, seats, phones, losses }) {
    const seat = ({ label, link: href, code }) =>
      element("li", {}, phones && element("img", { src: code, alt: `QR code for ${label}` }), link(href, label, ""));
    const keep = async () => this.say(paragraph(`It is kept as ${await ask("hosting/keep", {})}. Playtest sums it up, with the players' notes.`));
    const close = async () => {
      await ask("hosting/close", {});
      this.state = "";
      await this.showForm();
      this.say(paragraph("The table is closed, and its game is saved."), buttons(button("Add this game to my playtests", () => attempt(keep))));
    };
    this.state = "open";
    this.say();
    this.body.replaceChildren(
      paragraph(phones ? "The table is open. Each player scans their own code." : "The table is open, on this computer only.", "good"),
      element("ul", { className: "seats" }, seats.map(seat)),
      element("small", {}, losses ?? "What you write now reaches the table when you next open it."),
      buttons(link(table, "Shared screen"), link(organiser, "Organiser's page"), button("Close the table", () => attempt(close))),
    );
  }
}
