// Puts the locations on an illustrated map. The page allows no styles in its HTML.

const WIDENINGS = [1, 1.3, 1.6, 2, 2.5];

let scrolled = 0; // measuring the map anew would lose this

// No location may hide another. So a crowded map grows and scrolls, and failing that has them in a row below it.
export function pinLocations() {
  const land = document.querySelector(".land");
  if (!land) return;
  const spots = [...land.querySelectorAll(".spot")];
  const [sheet, { width, height }] = [land.firstElementChild, land.dataset];
  const set = (element, values) => Object.entries(values).forEach(([name, value]) => element.style.setProperty(`--${name}`, value));
  set(sheet, { shape: width / height, least: "0px" });
  land.classList.add("pinned");
  for (const spot of spots) {
    const { x, y } = spot.parentNode.dataset;
    set(spot, { x: `${x}%`, y: `${y}%`, "half-width": `${spot.offsetWidth / 2}px`, "half-height": `${spot.offsetHeight / 2}px` });
  }
  const natural = sheet.offsetWidth;
  for (const widening of WIDENINGS) {
    set(sheet, { least: `${widening > 1 ? natural * widening : 0}px` });
    if (areApart(spots.map((spot) => spot.getBoundingClientRect()))) return land.scrollTo(scrolled, 0);
  }
  set(sheet, { least: "0px" });
  land.classList.remove("pinned");
}

function areApart(boxes) {
  const overlap = (one, other) => one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
  return boxes.every((one, at) => !boxes.slice(at + 1).some((other) => overlap(one, other)));
}

addEventListener("resize", pinLocations);
addEventListener("scroll", ({ target }) => target.matches?.(".land") && (scrolled = target.scrollLeft), { capture: true });
