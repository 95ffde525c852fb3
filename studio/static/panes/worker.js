// The line to a process that stays, and does one thing at a time. It is started when first it is asked.

import { NoAnswer, isUp, socketTo } from "../server.js";

export class Worker {
  #opened = null;
  #waiting = new Map();
  #count = 0;
  #latest = Promise.resolve();

  /** `hear` is given all that it says, asked or not, and `onEnd` the reason why it says no more. */
  constructor(path, hear, onEnd) {
    Object.assign(this, { path, hear, onEnd });
  }

  /** Waits until all that was asked before is answered. What is unwanted by then is never begun. */
  async askInTurn(request, signal) {
    for (let latest; latest !== this.#latest; ) await (latest = this.#latest);
    signal?.throwIfAborted();
    return this.ask(request);
  }

  ask(request) {
    if (!isUp()) return Promise.reject(new NoAnswer());
    const id = ++this.#count;
    const answer = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    (this.#opened ??= this.#open()).then((socket) => socket.send(JSON.stringify({ id, ...request })));
    this.#latest = answer.catch(() => {});
    return answer;
  }

  #open() {
    const socket = socketTo(this.path);
    socket.onmessage = ({ data }) => {
      const news = JSON.parse(data);
      this.hear?.(news);
      this.#waiting.get(news.id)?.resolve(news);
      this.#waiting.delete(news.id);
    };
    socket.onclose = () => {
      this.#opened = null;
      const error = isUp() ? new Error("The work was broken off.") : new NoAnswer();
      for (const { reject } of this.#waiting.values()) reject(error);
      this.#waiting.clear();
      this.onEnd?.(error);
    };
    return new Promise((resolve) => (socket.onopen = () => resolve(socket)));
  }
}
