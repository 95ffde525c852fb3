import { button, element } from "./dom.js";

/** Shows a dialog, which is removed once it is closed. */
export function dialog(title, children, className = "") {
  const close = button("×", () => made.close(), { className: "quiet close", ariaLabel: "Close" });
  const made = element("dialog", { className, ariaLabel: title }, element("h2", {}, title), children, close);
  made.addEventListener("close", () => made.remove());
  document.body.append(made);
  made.showModal();
  return made;
}

/** A form in a dialog. Resolves to what `submit` returns, or to null. If that throws, the form stays and says why. */
export function askFor({ title, fields, action, submit }) {
  return new Promise((resolve) => {
    const fault = element("p", { className: "fault", role: "alert" });
    const confirm = element("button", { className: "primary" }, action);
    const buttons = element("div", { className: "buttons" }, confirm, button("Cancel", () => made.close()));
    const form = element("form", {}, fields, fault, buttons);
    const made = dialog(title, form);
    made.addEventListener("close", () => resolve(null));
    form.onsubmit = async (event) => {
      event.preventDefault();
      confirm.disabled = true;
      try {
        resolve(await submit(Object.fromEntries(new FormData(form))));
        made.close();
      } catch (error) {
        fault.textContent = error.message;
        confirm.disabled = false;
      }
    };
  });
}

export const field = (label, control, hint) =>
  element("label", { className: "field" }, element("span", {}, label), control, hint && element("small", {}, hint));

/** Resolves to the text, or to null. `accept` may do the work, and refuse by throwing. */
export function askForText({ title, label, value = "", action, hint, accept = () => {} }) {
  const input = element("input", { name: "text", value, required: true, autocomplete: "off", spellcheck: false });
  const submit = async ({ text }) => (await accept(text.trim()), text.trim());
  const answer = askFor({ title, fields: field(label, input, hint), action, submit });
  input.setSelectionRange(0, value.includes(".") ? value.lastIndexOf(".") : value.length);
  return answer;
}
