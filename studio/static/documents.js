// The project's files, and the text of each text file. Only this module saves.
//
// A document has the `text` that the page shows, and the `base` that this was typed over. The server is sent both,
// so it can tell what the writer has changed from what another program has.

import { emit, last, on } from "./bus.js";
import { adoptDrafts, dropDraft, keepDraft } from "./drafts.js";
import { NoAnswer, ask, isUp, listenTo } from "./server.js";

const SAVE_WITHIN = 250; // of the first key, however many follow
const RETRY_AFTER = 2000;

export const FOLDER_URI = document.body.dataset.folderUri;

const documents = new Map();
const unread = new Map(); // why each text file that is no document cannot be read
const newNames = new Map(); // by a name that a file has had, the one that it got next
let listing = {}; // by name: {stamp, isText}
let shownFile = null;
let timer = null;
let queue = Promise.resolve();

const isDirty = (one) => one.text !== one.base || one.mustSave;

/** The names of the text files. */
export const files = () => [...documents.keys()];
export const allFiles = () => [...new Set([...Object.keys(listing), ...files()])];
export const stampOf = (name) => listing[name]?.stamp;
export const textOf = (name) => documents.get(name)?.text;
export const shown = () => shownFile;
export const unsaved = () => files().filter((name) => isDirty(documents.get(name)));
export const faults = () => unsaved().flatMap((name) => documents.get(name).fault ?? []);
export const whyUnread = (name) => unread.get(name);
/** For whatever has held on to a name while the file may have been renamed. */
export const nameNow = (name) => (documents.has(name) || !newNames.has(name) ? name : nameNow(newNames.get(name)));

export function show(name) {
  shownFile = documents.has(name) ? name : null;
  emit("shown", { file: shownFile });
}

/** A new name makes a new file. */
export function edit(name, text) {
  const isNew = !documents.has(name);
  if (isNew) documents.set(name, { name, base: null, unanswered: [] });
  if (textOf(name) === text) return;
  documents.get(name).text = text;
  if (isNew) emit("files");
  emit("edited", { file: name });
  saveSoon(SAVE_WITHIN);
}

/** Resolves once saving has been tried, to whether all that was typed until now is on the disk. */
export const saved = () => inTurn(saveAll);

/** Has the server do something to the files, between saving and looking at them again. */
export const change = (path, body) =>
  inTurn(async () => {
    await saveAll();
    const { fault } = documents.get(body.name) ?? {};
    if (fault) throw new Error(`What you typed has to be saved first. ${fault}`);
    await ask(path, body);
    if (path === "rename" && documents.has(body.name)) move(documents.get(body.name), body.to);
    if (path === "delete" && documents.has(body.name)) drop(documents.get(body.name));
    await refresh();
  });

export async function load() {
  await inTurn(refresh).catch((error) => emit("folder", { error: error.message }));
  await adoptDrafts(adopt);
  let others = null;
  listenTo("changes", ({ files, unlisted, error }) => {
    const isBack = last("folder")?.error && !error;
    if (isBack || (others && unlisted && `${others}` !== `${unlisted}`)) emit("saved", { file: "." });
    others = unlisted;
    emit("folder", { error });
    if (files) inTurn(() => isNews(files) && refresh()).catch(() => {}); // the next change tries again
  });
  on("server", ({ isUp }) => isUp && saved());
  const keepDrafts = () => unsaved().forEach((name) => keepDraft(documents.get(name)));
  addEventListener("pagehide", keepDrafts);
  document.addEventListener("visibilitychange", saved); // the timers of a hidden page are slow
  addEventListener("beforeunload", (event) => {
    keepDrafts();
    saved();
    if (faults().length || (unsaved().length && !isUp())) event.preventDefault();
  });
}

/** One thing at a time, so that no answer is overtaken. */
function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

function saveSoon(delay) {
  timer ??= setTimeout(() => {
    timer = null;
    saved();
  }, delay);
}

async function saveAll() {
  for (const one of documents.values()) if (isDirty(one) || one.fault) await synchronise(one);
  if ([...documents.values()].some((one) => one.isGone)) await refresh().catch(() => {});
  const isAllSaved = isUp() && !faults().length && unsaved().every((name) => !documents.get(name).unanswered.length);
  if (!isAllSaved) setTimeout(() => saveSoon(0), RETRY_AFTER);
  return isAllSaved;
}

async function synchronise(one) {
  const { name, base, text, unanswered } = one;
  const isSaving = isDirty(one);
  if (isSaving && (one.fault || !isUp())) keepDraft(one);
  if (!isUp()) return;
  if (isSaving) one.unanswered = [...unanswered.slice(-2), text];
  try {
    const outcome = await ask("text", { name, base, unanswered, text: isSaving ? text : null });
    Object.assign(one, { fault: null, unanswered: [], isGone: !outcome.stamp });
    if (outcome.stamp) take(one, text, outcome, isSaving);
  } catch (error) {
    if (!(error instanceof NoAnswer)) Object.assign(one, { fault: error.message, unanswered });
    if (isDirty(one)) keepDraft(one);
  }
  emit("saving");
}

function take(one, sent, { stamp, text = sent, trouble, loss }, wasSaved) {
  const file = one.name;
  const isNews = stamp !== one.stamp;
  one.mustSave = false;
  if (text !== sent && one.text !== sent) {
    // More was typed meanwhile, over what was sent. The next save brings the two together.
    Object.assign(one, { base: sent, mustSave: true });
    saveSoon(0);
  } else {
    Object.assign(one, { base: text, stamp });
    if (text !== sent) {
      one.text = text;
      emit("replaced", { file });
    }
  }
  dropDraft(file);
  if (wasSaved) emit("history", { trouble });
  if (loss) emit("overwritten", { file, loss });
  if (isNews) emit("saved", { file });
}

/** Whether a list of the files holds anything that this page has not seen, or done itself. */
function isNews(entries) {
  const known = (name) => (documents.get(name) ?? listing[name])?.stamp;
  return [...Object.keys(entries), ...allFiles()].some((name) => entries[name]?.stamp !== known(name));
}

async function refresh() {
  const before = listing;
  const namesBefore = allFiles().join("/");
  listing = await ask("files", {});
  const arrivals = await readAll(Object.keys(listing).filter((name) => listing[name].isText && !documents.has(name)));
  for (const one of [...documents.values()]) {
    if (listing[one.name]?.stamp !== one.stamp || one.isGone) await synchronise(one);
    if (one.isGone) await follow(one);
    else if (one.fault && !isDirty(one)) setAside(one);
  }
  for (const one of arrivals) if (!documents.has(one.name)) documents.set(one.name, one);
  if (allFiles().join("/") !== namesBefore || arrivals.length) emit("files");
  for (const file of Object.keys({ ...before, ...listing })) {
    const isTold = documents.has(file) && !arrivals.includes(documents.get(file));
    if (!isTold && before[file]?.stamp !== listing[file]?.stamp) emit("saved", { file });
  }
}

async function readAll(names) {
  const read = async (name) => {
    try {
      const { stamp, text, loss } = await ask("text", { name });
      if (loss) emit("overwritten", { file: name, loss });
      return stamp && { name, text, base: text, stamp, unanswered: [] };
    } catch (error) {
      unread.set(name, error.message);
    }
  };
  const found = [];
  unread.clear();
  for (let start = 0; start < names.length; start += 20) found.push(...(await Promise.all(names.slice(start, start + 20).map(read))));
  return found.filter(Boolean);
}

/** Another program has made it unreadable. Until that is mended, it is listed like a picture. */
function setAside({ name, fault }) {
  documents.delete(name);
  unread.set(name, fault);
  emit("files");
}

/** Another tab or program has renamed or removed the file. */
async function follow(one) {
  const file = one.name;
  const renamed = await ask("follow", { name: file, base: one.base ?? one.text, known: files() });
  one.isGone = false;
  if (renamed) {
    move(one, renamed);
  } else if (isDirty(one)) {
    one.base = null;
    emit("removed", { file, isKept: true });
  } else {
    drop(one);
    return emit("removed", { file, isKept: false });
  }
  await synchronise(one);
}

function move(one, to) {
  const from = one.name;
  documents.delete(from);
  dropDraft(from);
  documents.set(to, Object.assign(one, { name: to }));
  newNames.set(from, to).delete(to);
  delete listing[from];
  emit("renamed", { from, to });
  emit("files");
  if (shownFile === from) show(to);
}

function drop({ name }) {
  documents.delete(name);
  dropDraft(name);
  delete listing[name];
  if (shownFile === name) show(null);
  emit("files");
  emit("saved", { file: name });
}

async function adopt({ name, base, text, unanswered }) {
  if (documents.has(name) && isDirty(documents.get(name))) return false; // it waits for the next time
  documents.set(name, { name, base, text, unanswered });
  await saved();
  return true;
}
