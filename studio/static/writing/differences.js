// The small changes that turn one text into another, so that the cursor, the colours and the scrolling stay.

const DEEPEST = 40;

export function differences(before, after) {
  const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const changes = [];
  let at = 0;
  for (const [old, fresh] of pairs(linesOf(before), linesOf(after), 0)) {
    if (old !== fresh) changes.push(narrowed(at, old, fresh));
    at += old.length;
  }
  return changes;
}

/** Stretches that stand for each other. A line that each side has just once ties the two together. */
function* pairs(old, fresh, depth) {
  const [inOld, inFresh] = [old, fresh].map(singles);
  const ties = [...inOld].filter(([text, index]) => index >= 0 && inFresh.get(text) >= 0);
  if (ties.length && depth < DEEPEST) {
    const [text, here] = ties[ties.length >> 1];
    const there = inFresh.get(text);
    yield* pairs(old.slice(0, here), fresh.slice(0, there), depth + 1);
    yield [old[here], fresh[there]];
    yield* pairs(old.slice(here + 1), fresh.slice(there + 1), depth + 1);
  } else if (old.length === fresh.length) {
    for (const [index, line] of old.entries()) yield [line, fresh[index]];
  } else {
    yield [old.join(""), fresh.join("")];
  }
}

/** The index of each line by its words, or -1 where it comes more than once. */
function singles(lines) {
  const found = new Map();
  for (const [index, line] of lines.entries()) found.set(line.trim(), found.has(line.trim()) ? -1 : index);
  return found;
}

function narrowed(at, old, fresh) {
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (tail < most - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return { from: at + head, to: at + old.length - tail, insert: fresh.slice(head, fresh.length - tail) };
}
