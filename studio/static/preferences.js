// How the writer left this project's window. A browser may refuse to keep it.

const keyOf = (name) => `${name} ${location.pathname.split("/")[3]}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {}
}
