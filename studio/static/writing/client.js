// The language server: it is given every text, asked questions, and started again when it has gone.
//
// An answer is about the texts as they were when it was asked.

import { emit, on } from "../bus.js";
import { files, shown, textOf } from "../documents.js";
import { isUp, socketTo } from "../server.js";

const FIRST_WAIT = 500; // before it is started again; twice as long after each failure
const LONGEST_WAIT = 15_000;
const PATIENCE = 120_000; // for an answer
const OVERDUE = 3000; // after which what was said of an earlier text is taken down
const CHANGED = 2;

const sent = new Map(); // the text that the server has of each file
const waiting = new Map(); // by the id of a request
const diagnostics = new Map();
let socket = null;
let capabilities = null; // once the server is ready
let atTheMargin = [];
let wait = FIRST_WAIT;
let lastId = 0;
let changes = 0;
let checkedAt = null;
let isChecking = false;
let mustCheck = false;

export class Away extends Error {
  message = "The text cannot be checked just now. Try again in a moment.";
}

export const isChecked = () => checkedAt === changes;
export const legend = () => capabilities.semanticTokensProvider.legend;
export const marginWords = () => atTheMargin;
export const documentOf = (file) => ({ textDocument: { uri: file } });

/** Throws `Away`, or an error with the server's reason. */
export async function request(method, params) {
  if (!capabilities) throw new Away();
  sendTexts();
  return call(method, params);
}

/** For help that nobody has asked for: null if there is no answer, or the text has changed meanwhile. */
export async function inquire(method, params) {
  const asked = changes;
  const answer = await request(method, params).catch(() => null);
  return asked === changes ? answer : null;
}

/** For an answer that will be applied to the text. A picture that arrives meanwhile does not spoil it. */
export async function requestEdit(method, params) {
  const asked = new Map(files().map((file) => [file, textOf(file)]));
  const answer = await request(method, params);
  if ([...asked].some(([file, text]) => textOf(file) !== text)) throw new Error("The text has changed meanwhile, so nothing was done. Try again.");
  return answer;
}

export function start() {
  for (const name of ["edited", "replaced", "files"]) on(name, changed);
  on("saved", ({ file }) => {
    if (sent.has(file)) return; // the server has that text already
    const uri = file === "." ? "questwright.yaml" : file; // any one file makes it read the whole folder again
    if (capabilities) send({ method: "workspace/didChangeWatchedFiles", params: { changes: [{ uri, type: CHANGED }] } });
    changed();
  });
  on("server", connect);
  connect();
}

function connect() {
  if (socket || !isUp()) return;
  socket = socketTo("writing/lsp");
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = lose;
  socket.onopen = async () => {
    capabilities = (await call("initialize", {}).catch(() => null))?.capabilities;
    if (!capabilities) return;
    send({ method: "initialized", params: {} });
    check();
    atTheMargin = await request("questwright/marginWords", documentOf("questwright.yaml")).catch(() => atTheMargin);
  };
}

function lose() {
  socket = capabilities = checkedAt = null;
  sent.clear();
  diagnostics.clear();
  for (const settle of waiting.values()) settle({ isLost: true });
  emit("unchecked", { isAway: true });
  setTimeout(connect, wait);
  wait = Math.min(2 * wait, LONGEST_WAIT);
}

const send = (message) => socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));

function call(method, params) {
  const id = ++lastId;
  const timer = setTimeout(() => socket.close(), PATIENCE);
  send({ id, method, params });
  return new Promise((resolve, reject) =>
    waiting.set(id, ({ result, error, isLost }) => {
      clearTimeout(timer);
      waiting.delete(id);
      if (isLost) reject(new Away());
      else if (error) reject(Object.assign(new Error(error.message), { isRefusal: true }));
      else resolve(result);
    }),
  );
}

function receive(message) {
  const { id, method, params } = message;
  if (method === "textDocument/publishDiagnostics") diagnostics.set(params.uri, params.diagnostics);
  else if (method === "questwright/statusChanged") check();
  else if (!method) waiting.get(id)?.(message);
}

function sendTexts() {
  const tell = (what, params) => send({ method: `textDocument/${what}`, params });
  const names = new Set(files());
  for (const uri of sent.keys()) {
    if (!names.has(uri)) tell("didClose", documentOf(uri));
    if (!names.has(uri)) sent.delete(uri);
  }
  for (const uri of names) {
    const [text, version] = [textOf(uri), changes];
    if (!sent.has(uri)) tell("didOpen", { textDocument: { uri, version, text, languageId: "questwright" } });
    else if (sent.get(uri) !== text) tell("didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
    sent.set(uri, text);
  }
}

function changed() {
  changes++;
  emit("unchecked", { isAway: !capabilities && wait > FIRST_WAIT });
  queueMicrotask(check); // once all files of one edit have changed
}

/** One at a time, so that fast typing builds up no queue. */
async function check() {
  mustCheck = true;
  if (isChecking) return;
  isChecking = true;
  while (mustCheck && capabilities) {
    mustCheck = false;
    const asked = changes;
    const overdue = setInterval(() => isChecked() || emit("unchecked", { isOverdue: true }), OVERDUE);
    try {
      const status = await request("questwright/status", documentOf(shown() ?? "questwright.yaml"));
      wait = FIRST_WAIT;
      if (asked === changes) announce(status);
    } catch (error) {
      if (!(error instanceof Away)) socket.close(); // a new one may do better
    }
    clearInterval(overdue);
  }
  isChecking = false;
}

function announce(status) {
  const isNews = !isChecked();
  checkedAt = changes;
  emit("mistakes", { diagnostics });
  emit("proof", status);
  if (isNews) emit("checked", { hasErrors: status.state === "errors" });
}
