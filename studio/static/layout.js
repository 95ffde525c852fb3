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
}

/** The manual takes the place of the files, and stays on its page while it is shut. */
function showManual(isShown) {
  const guide = byId("guide");
  if (isShown && !guide.src) guide.src = `../../manual/${recall("manual page") ?? "studio.md#writing"}`;
  guide.hidden = !isShown;
  byId("help").ariaExpanded = isShown;
  showFiles(!isShown && !recall("hides files"));
  remember("shows manual", isShown);
}

divider.onpointerdown = (event) => {
  event.preventDefault();
  divider.setPointerCapture(event.pointerId);
};
divider.onpointermove = ({ pointerId, clientX }) => {
  if (divider.hasPointerCapture(pointerId)) setShare((share * (innerWidth - clientX)) / byId("panes").offsetWidth);
};
divider.onkeydown = ({ key }) => setShare(share + ({ ArrowLeft: 2, ArrowRight: -2 }[key] ?? 0));
divider.ondblclick = () => setShare(USUAL);
byId("files-switch").onclick = () => {
  showFiles(byId("files").hidden);
  if (byId("guide").hidden) remember("hides files", byId("files").hidden);
};
byId("help").onclick = () => showManual(byId("guide").hidden);
byId("guide").onload = ({ target }) => target.src && remember("manual page", target.contentWindow.location.pathname.split("/").pop());

if (location.hash === "#tutorial") {
  history.replaceState(null, "", location.pathname);
  remember("manual page", "tutorial.md");
  remember("shows manual", true);
}
setShare(recall("share") ?? USUAL);
showManual(Boolean(recall("shows manual")));
