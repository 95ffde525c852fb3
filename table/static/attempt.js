// A browser may refuse to store anything, or to say what it has stored.

export function attempt(access) {
  try {
    return access();
  } catch {
    return null;
  }
}
