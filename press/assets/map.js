// Moves and zooms the story map, as a picture by itself or in its page.
(() => {
  const READABLE = 1.25; // pixels to a point
  const FAR = 0.7; // below this a box's own title is too small
  const STEP = 1.4;
  const SLIP = 5; // pixels that a click may move

  const map = document.getElementById("map");
  const isAlone = map === document.documentElement;
  const [, , fullWidth, fullHeight] = map.getAttribute("viewBox").split(" ").map(Number);
  const boxes = [...map.querySelectorAll(".node")];
  const lines = [...map.querySelectorAll(".edge")];
  const pointers = new Map();
  let centre, scale, isWhole, travelled;

  const room = () => (isAlone ? new DOMRect(0, 0, innerWidth, innerHeight) : map.parentNode.getBoundingClientRect());
  const fitting = () => Math.min(room().width / fullWidth, room().height / fullHeight, READABLE);
  const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

  function look(x, y, wanted) {
    scale = clamp(wanted, fitting(), 4 * READABLE);
    isWhole = scale <= fitting();
    centre = isWhole ? { x: fullWidth / 2, y: fullHeight / 2 } : { x: clamp(x, 0, fullWidth), y: clamp(y, 0, fullHeight) };
    const [width, height] = [room().width / scale, room().height / scale];
    map.setAttribute("viewBox", [centre.x - width / 2, centre.y - height / 2, width, height].join(" "));
    map.classList.toggle("far", scale < FAR);
  }

  // Where a place in the window is on the map.
  function under(left, top) {
    const { x, y, width, height } = room();
    return { x: centre.x + (left - x - width / 2) / scale, y: centre.y + (top - y - height / 2) / scale };
  }

  function zoom(factor, pivot = centre) {
    const real = clamp(scale * factor, fitting(), 4 * READABLE) / scale;
    look(pivot.x + (centre.x - pivot.x) / real, pivot.y + (centre.y - pivot.y) / real, scale * real);
  }

  const pan = (right, down) => look(centre.x + right / scale, centre.y + down / scale, scale);

  // Fade all but a box, its lines and what they join.
  function choose(box) {
    const own = lines.filter((line) => line.id.split("-").includes(box?.id));
    const near = new Set([box?.id, ...own.flatMap((line) => [line.id, ...line.id.split("-")])]);
    for (const one of [...boxes, ...lines]) one.classList.toggle("near", near.has(one.id));
    for (const one of boxes) one.classList.toggle("chosen", one === box);
    map.classList.toggle("choosing", Boolean(box));
    const about = document.getElementById(`about-${box?.id}`);
    if (about) about.parentNode.scrollTop = about.offsetTop;
  }

  // A box that is taller than the window is shown from its title on.
  function approach(box, wanted) {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    const [from, to] = [under(left, top), under(right, bottom)];
    const next = Math.max(scale, Math.min(wanted, (0.95 * room().width) / (to.x - from.x)));
    look((from.x + to.x) / 2, Math.min((from.y + to.y) / 2, from.y + (0.45 * room().height) / next), next);
  }

  const actions = {
    "+": () => zoom(STEP),
    "=": () => zoom(STEP),
    "-": () => zoom(1 / STEP),
    0: () => (choose(null), look(0, 0, 0)),
    Escape: () => choose(null),
    ArrowLeft: () => pan(-80, 0),
    ArrowRight: () => pan(80, 0),
    ArrowUp: () => pan(0, -80),
    ArrowDown: () => pan(0, 80),
  };

  (isAlone ? window : map.closest("figure")).addEventListener("keydown", (event) => {
    if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });

  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1); // a touchpad's pinch
    zoom(STEP ** clamp(-pixels / 100, -1, 1), under(event.clientX, event.clientY));
  }, { passive: false });

  map.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, event);
  });

  addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    pointers.set(event.pointerId, event);
    const distance = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    const other = [...pointers.values()].find((one) => one !== event);
    travelled += Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY);
    if (other) zoom(distance(event, other) / distance(before, other), under(other.clientX, other.clientY));
    else pan(before.clientX - event.clientX, before.clientY - event.clientY);
  });

  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));

  addEventListener("click", ({ target }) => {
    const { key, box: id } = target.closest("button")?.dataset ?? {};
    if (key) return actions[key]();
    if (!id && (!map.contains(target) || travelled > SLIP)) return;
    const box = id ? document.getElementById(id) : target.closest(".node");
    choose(box);
    if (id) document.querySelector(`#about-${id} button`).focus({ preventScroll: true });
    if (box && (isAlone || scale < FAR || !isWhole)) approach(box, isAlone ? READABLE : FAR);
  });

  // For a page that frames the map: it may point at a box, and hand the view on to a newer map.
  map.controls = {
    point(box, staysPut) {
      choose(box);
      if (box && !staysPut && (scale < FAR || !isWhole)) approach(box, FAR);
    },
    view: () => [centre.x, centre.y, isWhole ? 0 : scale],
    look,
  };

  // From afar, each box of the full picture wears its title as large as will fit.
  function addBanner(box) {
    const { x, y, width, height } = box.getBBox();
    const title = box.querySelector("title").textContent.slice(0, 60);
    const size = [48, 42, 36, 31, 27, 23, 20, 17].find((size) => {
      const letters = Math.floor(width / (0.64 * size)) || 1;
      const rows = title.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
      return rows.every((row) => row.length <= letters) && (1.1 * rows.length + 0.2) * size <= height + 14;
    });
    if (!size) return;
    const banner = document.createElementNS(map.namespaceURI, "foreignObject");
    for (const [name, value] of Object.entries({ x, y, width, height, class: "banner" })) banner.setAttribute(name, value);
    const words = banner.appendChild(document.createElementNS("http://www.w3.org/1999/xhtml", "div"));
    const head = box.querySelectorAll("polygon")[1];
    words.textContent = title;
    words.style.cssText = `font-size: ${size}px; min-height: ${head.getBBox().height + 2}px; background: ${head.getAttribute("fill")}`;
    box.append(banner);
  }

  if (isAlone) boxes.forEach(addBanner);
  addEventListener("resize", () => look(centre.x, centre.y, isWhole ? 0 : scale));
  look(0, 0, 0);
})();
