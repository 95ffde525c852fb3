// Tab and Enter are enough to play.

const TICKED = "[type=radio], [type=checkbox]";

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Escape") document.querySelector(".menu")?.removeAttribute("open");
  if (key === "Enter" && event.repeat) event.preventDefault();
  else if (key === "Enter" && target.matches(TICKED)) {
    event.preventDefault(); // a browser would press the form's first button
    target.click();
  } else if (key === "Enter" && target.matches("form[data-action] select") && !target.form.matches("[data-on-change]")) {
    event.preventDefault();
    target.selectedIndex = (target.selectedIndex + 1) % target.length;
    target.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (key === "Tab" && target.matches("form [type=radio]")) {
    const group = [...target.form.elements].filter((one) => one.type === "radio" && one.name === target.name && !one.disabled);
    const next = group[group.indexOf(target) + (event.shiftKey ? -1 : 1)];
    if (next) event.preventDefault();
    next?.focus();
  }
});
