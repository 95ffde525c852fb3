// What is printed for the line under the cursor, as the printer sets it.

import { dialog } from "../dialogs.js";
import { button, element } from "../dom.js";
import { Pane, hint } from "./pane.js";
import { Worker } from "./worker.js";

const printer = new Worker("panes/card");
const sheet = element("div", { className: "scrolling", tabIndex: 0 });
const WIDE = 90; // millimetres. A narrower card has its back beside it
const NOTHING = "Put the cursor in a card, a thing or a scene, to see it as it will print.";

export const card = new Pane("Card", { ask, show, follows: ({ name, line, last }) => name || last > line }, sheet);

function ask({ edition, place, signal }) {
  return place ? printer.askInTurn({ edition, file: place.file, line: place.line }, signal) : { excerpts: [], problems: [] };
}

async function show({ excerpts, problems }) {
  const figures = excerpts.map(({ caption, pictures }) =>
    element("figure", {}, element("figcaption", {}, caption), pictures.map(picture)),
  );
  await Promise.all(figures.flatMap((one) => [...one.querySelectorAll("img")].map((image) => image.decode())));
  const refusal = element(
    "details",
    { className: "caution", open: true },
    element("summary", {}, "The game cannot be printed as it is"),
    problems.map((problem) => element("p", {}, problem)),
  );
  sheet.replaceChildren(...(problems.length ? [refusal] : []), ...(figures.length ? figures : [hint(NOTHING)]));
}

function picture({ png, text, millimetres }) {
  const image = () => element("img", { src: `data:image/png;base64,${png}`, alt: text });
  const enlarge = () => dialog("As it will print", image(), "wide enlarged");
  return button(image(), enlarge, { title: "Enlarge", className: millimetres < WIDE ? "narrow" : "", style: `--width: ${millimetres}mm` });
}
