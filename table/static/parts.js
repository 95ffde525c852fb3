// Brings a part of the page up to date in place, so that a finger, the focus and typed text keep their hold.

export const part = (name) => document.getElementById(name);

const drafts = new Map(); // by `data-key`: what was entered, also in fields that have gone for a while
const isTicked = (field) => field.matches("[type=checkbox], [type=radio]");
const PLAYERS_OWN = new Set(["open", "aria-pressed"]); // attributes that the server does not overrule

export function update(region, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = region.contains(document.activeElement) && document.activeElement;
  morphChildren(region, template.content);
  for (const field of region.querySelectorAll("input[data-key], select[data-key]")) restore(field);
  if (focused && focused !== document.activeElement) (focused.isConnected ? focused : part("moves")).focus({ preventScroll: true });
}

export function forgetDrafts(form) {
  for (const field of form.elements) drafts.delete(field.dataset.key);
  form.reset();
}

// A button for another move is another button.
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  const value = node.matches("button, input, option") ? node.getAttribute("value") : null;
  return `${node.nodeName} ${node.dataset.key ?? node.classList[0]} ${value}`;
}

function morphChildren(old, fresh) {
  const unused = Map.groupBy(old.childNodes, keyOf);
  const children = [...fresh.childNodes].map((node) => {
    const twin = unused.get(keyOf(node))?.shift();
    return twin ? morph(twin, node) : node;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  children.forEach((node, at) => node === old.childNodes[at] || old.insertBefore(node, old.childNodes[at] ?? null));
}

function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (old.nodeType !== Node.ELEMENT_NODE) return Object.assign(old, { nodeValue: fresh.nodeValue });
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && !PLAYERS_OWN.has(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value && !PLAYERS_OWN.has(name)) old.setAttribute(name, value);
  morphChildren(old, fresh);
  return old;
}

function restore(field) {
  const draft = drafts.get(field.dataset.key);
  if (isTicked(field)) field.checked = !field.disabled && (field.type === "radio" ? draft || field.defaultChecked : (draft ?? field.defaultChecked));
  else if (draft === undefined || draft === field.value) return;
  else if (!field.options || [...field.options].some((option) => option.value === draft)) field.value = draft;
}

addEventListener("input", ({ target }) => {
  for (const field of target.type === "radio" ? (target.form?.elements ?? [target]) : [target]) {
    if (field.dataset.key && field.matches("input, select")) drafts.set(field.dataset.key, isTicked(field) ? field.checked : field.value);
  }
});
