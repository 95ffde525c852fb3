// The buttons in the head of the window: what each asks, and how it reports.

import { field } from "../dialogs.js";
import { change } from "../documents.js";
import { button, counted, element } from "../dom.js";
import { linksTo, open } from "../files.js";
import { attempt } from "../notices.js";
import { gameField, inARow, languageField, languageName, seatingFields, select, tick, translations } from "./fields.js";
import { HostingPanel } from "./hosting.js";
import { Panel, buttons, folded, paragraph, place, places } from "./panel.js";
import { aboutPeople, savesField } from "./saves.js";

const LANGUAGES = "de fr en es it pt pt-BR nl pl cs hu ro sv da nb fi el tr uk ru he ar hi ja ko zh".split(" ");
const MOST_PLACES = 30;

// Rounding must not make “nearly always” into “always”.
const percent = (share) => `${share % 1 ? Math.min(99, Math.max(1, Math.round(100 * share))) : 100 * share}%`;
const whereItIs = (name) => element("small", {}, `It is in your project's folder, as ${name}.`);

const tests = {
  name: "tests",
  label: "Tests",
  about: "A test plays some moves, and says what must then be true. So you notice when an edit breaks something.",
  action: "Run the tests",
  doing: "Running the tests",
  report({ passed, failed, failures }) {
    if (!passed && !failed) return paragraph("There are no tests yet. The tutorial, under Help, shows how to write one.");
    if (!failed) return paragraph(passed > 1 ? `All ${passed} tests pass.` : "The test passes.", "good");
    return [
      paragraph(`${counted(failed, "test")} of ${passed + failed} ${failed > 1 ? "fail" : "fails"}.`, "fault"),
      places(failures.map((one) => place(one, `${one.test}: ${one.message}`))),
    ];
  },
};

const playtest = {
  name: "playtest",
  label: "Playtest",
  about: "Bots play your game many times. The report shows how often they win, how long it takes and what they never see.",
  action: "Let them play",
  doing: "Playing",
  fields(games) {
    const [which, players] = seatingFields(games);
    const counts = [10, 50, 200, 1000, 10000].map((count) => [count, count.toLocaleString("en")]);
    const howMany = select("games", [["", "As usual for this game"], ...counts]);
    return [which, inARow(players, field("Games", howMany)), savesField()];
  },
  report({ games, wins, interval, knowing, unseen, failures, people, product }) {
    const rate = `Bots won ${percent(wins / games)} of ${counted(games, "game")} (likely between ${interval.map((end) => percent(Number(end.toFixed(6)))).join(" and ")}).`;
    return [
      paragraph(rate, "result"),
      knowing && paragraph(`Those bots knew only what they were shown. Bots who know every card won ${percent(knowing.wins / knowing.games)}.`),
      failures.map((one) => paragraph(`A game broke off: ${one.message}`, "fault")),
      unseen.length > 0 && folded(`Never seen: ${counted(unseen.length, "place")}`, places(unseen.slice(0, MOST_PLACES).map((one) => place(one, one.what)))),
      people && aboutPeople(people),
      buttons(linksTo(product, "Open the report")),
    ].flat();
  },
};

const print = {
  name: "print",
  label: "Print",
  about: "One PDF with the cards, the boards and the rules.",
  action: "Make the PDF",
  doing: "Laying it out",
  offer: translations,
  fields(games) {
    const papers = [["a4", "A4"], ["letter", "US Letter"]];
    if (/-(US|CA|MX)$/.test(navigator.language)) papers.reverse();
    const printings = [["whole", "Everything, to play with"], ["draft", "A draft, only to look at"], ["changed", "What has changed since last time"]];
    return [
      gameField(games, [["", "All of them"]]),
      field("What to print", select("printing", printings)),
      inARow(field("Paper", select("paper", papers)), languageField()),
      folded("More", tick("shop", "Also pictures for a print shop"), tick("tabletop", "Also sheets for Tabletop Simulator")),
    ];
  },
  report({ pdf, stacks, passages, images, tts, remarks, product }) {
    const pieces = stacks.reduce((sum, stack) => sum + stack.pieces, 0);
    const extras = [images, tts].filter(Boolean).map(([name]) => name.split(/[\\/]/).slice(0, 2).join("/"));
    const more = extras.map((name) => element("small", {}, `Also made: the folder ${name}.`));
    if (!pdf) return [paragraph("Nothing has changed since the last printing.", "result"), ...more];
    const content = [pieces && counted(pieces, "piece"), passages && counted(passages, "section")].filter(Boolean).join(" and ");
    return [
      paragraph(`The PDF is ready${content && `, with ${content}`}.`, "good"),
      pieces > 0 && paragraph("Print it at actual size, on both sides, flipped on the long edge."),
      buttons(linksTo(product, "Open the PDF")),
      whereItIs(product),
      ...more,
      folded("Details", remarks.map((remark) => paragraph(remark))),
    ];
  },
};

const exporting = {
  name: "export",
  label: "Export",
  about: "Your game as a web page. Anyone can play it in a browser, with nothing to install.",
  action: "Export the game",
  doing: "Packing it. The first time, that needs the internet and about a minute",
  offer: translations,
  fields: () => [field("As", select("form", [["html", "One file, to send to someone"], ["zip", "A zip, to put on a website"]])), languageField("All of them")],
  report: ({ product, bytes, warnings }) => [
    paragraph(`The game is ready (${(bytes / 1e6).toFixed(1)} MB).`, "good"),
    warnings.map((warning) => paragraph(warning)),
    buttons(linksTo(product, "Play it")),
    whereItIs(product),
  ],
};

const translate = {
  name: "translate",
  label: "Translate",
  about: "Gathers all that players read into one file, for you or a translator to fill in. After you edit, do it again: what is translated stays.",
  action: "Gather the text",
  doing: "Gathering the text",
  offer: translations,
  fields() {
    const others = LANGUAGES.filter((code) => !translations().includes(code));
    const pairs = [...translations(), ...others].map((code) => [code, languageName(code)]);
    return field("Into", select("language", pairs));
  },
  report: ({ translations: [{ file, language, translated, to_review: toReview, untranslated }] }) => {
    const name = file.replaceAll("\\", "/");
    const write = () => attempt(async () => (await change("files", {}), open(name), document.querySelector(".task:popover-open").hidePopover()));
    return [
      paragraph(`${languageName(language)}: ${translated} translated, ${toReview} to look at again, ${untranslated} to do.`, "result"),
      paragraph('Write each translation between the quotes after "msgstr". A program such as Poedit opens the file too.'),
      buttons(button("Translate here", write, { className: "primary" }), linksTo(name)),
    ];
  },
};

export function addButtons() {
  for (const task of [tests, playtest]) new Panel(task);
  new HostingPanel();
  for (const task of [print, exporting, translate]) new Panel(task);
}
