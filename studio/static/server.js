// Talking to the studio's server, and finding it again after a restart.

import { emit, last } from "./bus.js";

const KEY = location.pathname.split("/")[1];
const BETWEEN_TRIES = 500;

/** The server did not answer, so it may or may not have done what was asked. */
export class NoAnswer extends Error {
  message = "The studio is not running. Start it again, and try once more.";
}

export const isUp = () => last("server")?.isUp ?? true;

/** The server's answer. With a body, which may be a file, the request is a POST. Throws an error whose message is for the writer. */
export async function ask(path, body, { signal } = {}) {
  if (!isUp()) throw new NoAnswer();
  let response, answer;
  try {
    response = await fetch(path, { signal, ...(body !== undefined && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) }) });
    answer = await response.text();
  } catch (error) {
    throw signal?.aborted ? error : new NoAnswer();
  }
  if (response.ok) return JSON.parse(answer);
  const isExplained = response.headers.get("Content-Type") === "application/json";
  throw new Error(isExplained ? JSON.parse(answer).error : `The studio could not do that (${response.status}).`);
}

export const socketTo = (path) => new WebSocket(new URL(path, location.href).href.replace("http", "ws"));

/** Keeps a socket open for good. While it cannot, the server counts as gone. */
export function listenTo(path, listener) {
  const socket = socketTo(path);
  socket.onopen = () => isUp() || emit("server", { isUp: true });
  socket.onmessage = (event) => listener(JSON.parse(event.data));
  socket.onclose = async () => {
    if (isUp()) emit("server", { isUp: false });
    do await new Promise((resolve) => setTimeout(resolve, BETWEEN_TRIES));
    while (!(await knowsTheKey()));
    listenTo(path, listener);
  };
}

/** Another program may have the port by now, and must not be sent the key. */
async function knowsTheKey() {
  const bytes = (text) => new TextEncoder().encode(text);
  const challenge = crypto.randomUUID();
  try {
    const response = await fetch("/", { headers: { "Studio-Challenge": challenge }, cache: "no-store" });
    const sign = Uint8Array.from(response.headers.get("Studio-Sign").match(/../g), (pair) => parseInt(pair, 16));
    const key = await crypto.subtle.importKey("raw", bytes(KEY), { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
    return await crypto.subtle.verify("HMAC", key, sign, bytes(`${location.host} ${challenge}`));
  } catch {
    return false;
  }
}
