// The connection to the table, which mends itself.

import { part } from "./parts.js";

const LONGEST_SILENCE = 25_000; // the server speaks every ten seconds
const LONGEST_REPLY = 5_000;
const NO_SUCH_LINK = 4404;

let socket, watchdog, onNews, onCut;

export function connect(show, giveUp) {
  [onNews, onCut] = [show, giveUp];
  addEventListener("online", dial);
  document.addEventListener("visibilitychange", () => document.hidden || dial());
  dial();
}

// Returns whether it went out.
export function send(message) {
  if (socket.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  expectNewsWithin(LONGEST_REPLY);
  return true;
}

function dial() {
  if (socket) {
    socket.onclose = socket.onmessage = null;
    socket.close();
  }
  onCut();
  socket = new WebSocket(location.origin.replace("http", "ws") + location.pathname);
  socket.onmessage = (message) => {
    expectNewsWithin(LONGEST_SILENCE);
    part("offline").hidden = true;
    onNews(JSON.parse(message.data));
  };
  socket.onclose = ({ code }) => {
    if (code === NO_SUCH_LINK) location.reload();
    part("offline").hidden = false;
    expectNewsWithin(1_000);
  };
  expectNewsWithin(LONGEST_REPLY);
}

// A phone that has slept or changed networks may never be told that its socket is dead.
function expectNewsWithin(milliseconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    part("offline").hidden = false;
    dial();
  }, milliseconds);
}
