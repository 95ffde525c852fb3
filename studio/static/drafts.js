// What is typed and not yet saved is also kept in the browser, in case the page is closed first.

const PREFIX = `draft ${location.pathname.split("/")[3]} `;
const TAB = crypto.randomUUID();

navigator.locks.request(TAB, () => new Promise(() => {})); // held while this page lives

export function keepDraft({ name, base, text, unanswered }) {
  try {
    localStorage.setItem(`${PREFIX}${TAB} ${name}`, JSON.stringify({ name, base, text, unanswered }));
  } catch {
    dropDraft(name); // there is no room, and an older draft would mislead
  }
}

export function dropDraft(name) {
  try {
    localStorage.removeItem(`${PREFIX}${TAB} ${name}`);
  } catch {} // this browser keeps nothing
}

/** Offers each draft that a closed page has left. `adopt` says whether it has taken it over. */
export async function adoptDrafts(adopt) {
  const living = (await navigator.locks.query()).held.map((lock) => lock.name);
  try {
    for (const key of Object.keys(localStorage)) {
      const isLeft = key.startsWith(PREFIX) && !living.includes(key.split(" ")[2]);
      const draft = isLeft && JSON.parse(localStorage.getItem(key));
      if (draft && (await adopt(draft))) localStorage.removeItem(key);
    }
  } catch {} // the same
}
