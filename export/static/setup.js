// The form that begins a game. It offers only as many people and bots as can play.

export function offer(form) {
  const { start, people, bots, keeps_secrets: secrets, pause } = form.elements;
  const counts = start.selectedOptions[0].dataset.counts.split(" ").map(Number);
  const hasBots = !("never" in bots.parentNode.dataset);
  const upToTheMost = Array.from({ length: Math.max(...counts) }, (_, index) => index + 1);
  fill(people, hasBots ? upToTheMost : counts);
  fill(bots, hasBots ? counts.map((count) => count - people.value).filter((number) => number >= 0) : [0]);
  people.parentNode.hidden = people.length === 1 && people.value === "1";
  bots.parentNode.hidden = bots.length === 1 && bots.value === "0";
  pause.parentNode.hidden = bots.value === "0";
  secrets.parentNode.hidden = people.value === "1";
  for (const one of document.querySelectorAll("[data-offer]")) one.hidden = one.disabled = one.dataset.offer !== start.value;
}

// Whoever has as few bots as can be, keeps as few as can be.
function fill(select, numbers) {
  const chosen = select.selectedIndex > 0 ? select.value : null;
  select.replaceChildren(...numbers.map((number) => new Option(number, number, false, String(number) === chosen)));
}

export function setupOf(form) {
  const fields = new FormData(form);
  return {
    start: fields.get("start"),
    people: Number(fields.get("people")),
    bots: Number(fields.get("bots")),
    party: fields.getAll("party"),
    seed: fields.get("seed"),
    keeps_secrets: fields.has("keeps_secrets"),
  };
}
