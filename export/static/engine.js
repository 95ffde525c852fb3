// The worker that plays the game. Each message has a `kind`; `player/device.py` is at the other end.
//
// To it:    edition; then begin or open, until it says opened; then request, hand over and take
// From it:  refusal, losses, opened; save, news and cover; fault

import { packed, unpacked, whenWhole } from "./parcels.js";

const FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "boot.zip", "code.xz", "numpy.xz"];

const listeners = new Map();
const worker = new Worker(import.meta.resolve("./worker.js"), { type: "module" });
let sending = whenWhole.then(() => worker.postMessage(Object.fromEntries(FILES.map((name) => [name, packed(name)]))));
let hearing = Promise.resolve();

export const on = (kind, listener) => listeners.set(kind, listener);

export function tell(message) {
  sending = sending.then(async () => worker.postMessage(JSON.stringify(await message)));
}

export function takeUp(language) {
  sending = sending.then(async () => worker.postMessage(await (await unpacked(`game ${language}`)).text()));
}

// One at a time, since showing a move may wait for its pictures.
function hear(message) {
  hearing = hearing.then(() => listeners.get(message.kind)(message)).catch(reportError);
}

worker.onmessage = ({ data }) => hear(JSON.parse(data));
worker.onerror = ({ message }) => hear({ kind: "fault", text: message ?? "The worker did not start." });
