// How the window's width is shared out.

import { byId } from "./dom.js";
import { recall, remember } from "./preferences.js";

const [LEAST, USUAL, MOST] = [25, 38, 60]; // per cent, for what is beside the text
const divider = byId("divider");
let share;

function setShare(wanted) {
  share = Math.min(MOST, Math.max(LEAST, wanted));
  document.body.style.setProperty("--panes", `${share}%`);
  divider.ariaValueNow = Math.round(100 - share);
  remember("share", share);
}

function showFiles(isShown) {
  byId("files").hidden = !isShown;
  byId("files-switch").ariaExpanded = isShown;
  remember("hides files", !isShown);
}

divider.onpointerdown = (event) => {
  event.preventDefault();
  divider.setPointerCapture(event.pointerId);
};
divider.onpointermove = ({ pointerId, clientX }) => {
  if (divider.hasPointerCapture(pointerId)) setShare(100 - (100 * clientX) / innerWidth);
};
divider.onkeydown = ({ key }) => setShare(share + ({ ArrowLeft: 2, ArrowRight: -2 }[key] ?? 0));
divider.ondblclick = () => setShare(USUAL);
byId("files-switch").onclick = () => showFiles(byId("files").hidden);

setShare(recall("share") ?? USUAL);
showFiles(!recall("hides files"));
