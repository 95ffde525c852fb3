// The page of `questwright graph`, in a frame. It points at the cursor's box, and a click on it goes to the text.

import { emit, last, on } from "../bus.js";
import { element } from "../dom.js";
import { ask as askServer } from "../server.js";
import { Pane, cursor } from "./pane.js";

const PATIENCE = 200;

const holder = element("div", { className: "frames" });
let frame = null;
let pointedAt = null;

export const map = new Pane("Map", { ask: ({ signal }) => draw(false, signal), show }, holder);

const draw = (isProved, signal) => askServer("panes/map", { is_proved: isProved }, { signal });
const controls = () => frame?.contentDocument.getElementById("map").controls;
const placeOf = ({ dataset }) => ({ file: dataset.file, line: Number(dataset.line) });

/** The drawing comes first. Marking what cannot be reached takes a proof, and the editor is at work on one. */
async function show({ page }, place, signal) {
  await replace(page, signal);
  while (last("proof")?.state === "proving" && !signal.aborted) await new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const proved = await draw(true, signal);
  if (map.accepts(proved) && proved.page !== page) await replace(proved.page, signal);
}

/** The new map is made ready out of sight, and takes over the view of the old. */
async function replace(page, signal) {
  const parsed = new DOMParser().parseFromString(page, "text/html");
  parsed.querySelector("script").replaceWith(element("script", { src: "panes/map.js" }));
  parsed.head.append(element("link", { rel: "stylesheet", href: new URL("framed/map.css", import.meta.url) }));
  const next = element("iframe", { title: "The story map", className: "next", srcdoc: `<!doctype html>${parsed.documentElement.outerHTML}` });
  await new Promise((resolve) => holder.append(Object.assign(next, { onload: resolve })));
  if (signal.aborted) return next.remove();
  const view = controls()?.view();
  frame?.remove();
  [frame, pointedAt, next.className] = [next, null, ""];
  next.contentWindow.addEventListener("click", goToText);
  point({ staysPut: Boolean(view) });
  if (view) controls().look(...view);
}

function point({ staysPut = false } = {}) {
  const place = cursor();
  if (!frame || !place || map.panel.hidden) return;
  const outermost = (place.around[0] ?? place).line;
  const sections = [...frame.contentDocument.querySelectorAll("section[data-line]")];
  const own = sections.find((one) => one.dataset.file === place.file && placeOf(one).line === outermost);
  if (own === pointedAt) return;
  pointedAt = own;
  controls().point(own && frame.contentDocument.getElementById(own.id.replace("about-", "")), staysPut);
}

/** After the map's own listener, which has chosen a box unless the click was the end of a drag. */
function goToText({ target }) {
  const box = target.closest(".node.chosen")?.id ?? target.closest("[data-box]")?.dataset.box;
  const clicked = box ? frame.contentDocument.getElementById(`about-${box}`) : target.closest("[data-line]");
  if (!clicked?.dataset.line) return;
  pointedAt = clicked.closest("section");
  emit("reveal", { ...placeOf(clicked), keepsFocus: true });
}

on("around", () => point());
