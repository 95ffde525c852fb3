// What the page carries: the game, its art, and what plays it. `page.py` packs it.

const ADDRESS = /\b(src="|href="|url\()(\/(?:picture|theme)\/[\w-]{24})/g;
const addresses = new Map();

export const whenWhole = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

const find = (name) => document.querySelector(`#parcels > [data-name="${name}"]`);

// As a data address, for the worker to unpack. It is there only once the page is whole.
export function packed(name) {
  const parcel = find(name);
  return parcel && `data:;base64,${parcel.text}`;
}

export async function unpacked(name) {
  const { dataset } = find(name);
  const { body } = await fetch(packed(name));
  const stream = "compressed" in dataset ? body.pipeThrough(new DecompressionStream("gzip")) : body;
  return new Response(stream, { headers: { "Content-Type": dataset.type } }).blob();
}

// The table names a picture by its address on a server. Here it is unpacked when it is first shown.
export async function withArt(text) {
  for (const [, , name] of text.matchAll(ADDRESS)) {
    if (!addresses.has(name) && find(name)) addresses.set(name, find(name).dataset.file ?? URL.createObjectURL(await unpacked(name)));
  }
  return text.replace(ADDRESS, (_, before, name) => before + (addresses.get(name) ?? name));
}
