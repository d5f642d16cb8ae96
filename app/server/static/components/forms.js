// Buttons, fields, forms and dialogs. An error appears beside the field that the server names.

import { keepUnsent } from "../lib/unsent.js";
import { ApiError } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { message, toast } from "./parts.js";

/** @import { Child } from "../lib/dom.js" */

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {(values: Record<string, string>, pressed: string) => Promise<void>} Submit */

let fields = 0;

/**
 * Does the work unless the button is busy with it already. It keeps the focus, as a disabled one would not.
 * @param {HTMLElement[]} buttons @param {() => unknown} work @param {(error: ApiError) => void} showError
 */
async function once(buttons, work, showError) {
  if (buttons.some((one) => one.ariaDisabled === "true")) return;
  buttons.forEach((one) => (one.ariaDisabled = "true"));
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    showError(error);
  } finally {
    buttons.forEach((one) => (one.ariaDisabled = null));
  }
}

/** @param {Child} label @param {() => unknown} work @param {string} [classes] @param {string} [name] in full */
export function button(label, work, classes, name) {
  const click = () => once([element], work, (error) => toast(error.message));
  const element = h("button", { type: "button", class: classes, "aria-label": name, click }, label);
  return element;
}

/** @param {Child} label @param {string} [value] what `Submit` is told @param {string} [classes] */
export function submit(label, value = "", classes = "primary") {
  return h("button", { class: classes, value }, label);
}

/** @param {string} name @param {string | null} [value] @param {Record<string, any>} [attributes] */
export function input(name, value, attributes) {
  return h("input", { name, value, autocomplete: "off", ...attributes });
}

/** @param {string} name @param {string} text @param {number} rows @param {Record<string, any>} [attributes] */
export function area(name, text, rows, attributes) {
  return h("textarea", { name, rows, ...attributes }, text);
}

/** @param {string} name @param {string[][]} options each value, and its label @param {string} [chosen] */
export function select(name, options, chosen) {
  const all = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label ?? value),
  );
  return h("select", { name }, all);
}

/** @param {Child} label @param {Control} control @param {Child} [hint] */
export function field(label, control, hint) {
  const id = (control.id = `field-${++fields}`);
  control.setAttribute("aria-describedby", `${id}-problem ${id}-hint`);
  const [isTick, name] = [control.type === "checkbox", h("label", { for: id }, label)];
  const notes = [h("p", { id: `${id}-problem`, class: "problem" }), h("p", { id: `${id}-hint` }, hint)];
  return h("div", isTick ? "field tick" : "field", isTick ? [control, name] : [name, control], notes);
}

/** @param {string} label @param {string} name @param {boolean} checked @param {Child} [hint] */
export function tick(label, name, checked, hint) {
  return field(label, input(name, "on", { type: "checkbox", checked }), hint);
}

/** @param {Submit} work @param {Child} children @param {Child} buttons */
export function form(work, children, buttons, keepsUnsent = true) {
  const general = h("div", { class: "notice error", role: "alert" });
  const element = h(
    "form",
    { class: "stack", novalidate: true },
    children,
    general,
    h("div", "row", buttons),
  );
  const unsent = keepsUnsent ? keepUnsent(element) : null;
  element.addEventListener("reset", () => unsent?.forget());
  if (unsent?.isRestored)
    element.prepend(h("p", "muted small", "What you had typed here is back. It is not saved yet."));
  const controls = () => /** @type {Control[]} */ ([...element.querySelectorAll(".field > [name]")]);

  /** @param {Record<string, string>} problems by field @param {string} otherwise */
  const show = (problems, otherwise) => {
    const visible = controls().filter((control) => !control.closest("[hidden]"));
    for (const control of visible) {
      control.ariaInvalid = control.name in problems ? "true" : null;
      const note = element.querySelector(`#${control.id}-problem`);
      if (note) fill(note, message(problems[control.name] ?? ""));
    }
    const first = visible.find((control) => control.name in problems);
    fill(general, !first && message(otherwise));
    first?.closest("details")?.setAttribute("open", "");
    first?.focus();
    first?.dispatchEvent(new CustomEvent("problem", { detail: problems[first.name] }));
  };

  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const invalid = controls().filter((control) => !control.validity.valid && !control.closest("[hidden]"));
    show(Object.fromEntries(invalid.map((control) => [control.name, whyInvalid(control)])), "");
    if (invalid.length) return;
    const values = Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, `${value}`]));
    const pressed = event.submitter?.getAttribute("value") ?? "";
    const all = [...element.querySelectorAll("button")];
    once(
      all,
      () => {
        unsent?.forget(); // first, since the work may draw the page anew
        return work(values, pressed);
      },
      (error) => {
        element.dispatchEvent(new Event("input"));
        show(error.fields, error.message);
      },
    );
  });
  return element;
}

/** @param {Control} control */
function whyInvalid(control) {
  return control.validity.valueMissing ? "This needs a value." : control.title || control.validationMessage;
}

/** Shows an error of the work beside this field. @template T @param {string} name @param {Promise<T>} work */
export function blaming(name, work) {
  return work.catch((error) => {
    throw error.status === 422 || error.status === 413
      ? new ApiError(error.message, error.status, { [name]: error.message })
      : error;
  });
}

/**
 * A form over the page, which closes once its work is done.
 * @param {string} title @param {Submit} work @param {Child} children @param {Child} buttons
 */
export function dialog(title, work, children, buttons, dismissal = "Cancel") {
  const id = `field-${++fields}`;
  /** @type {Submit} */
  const finish = async (values, pressed) => {
    await work(values, pressed);
    box.close();
  };
  const cancel = button(dismissal, () => box.close());
  const box = h("dialog", { "aria-labelledby": id, close: () => box.remove() }, h("h2", { id }, title));
  box.append(form(finish, children, [buttons].flat(2).concat(cancel), false));
  box.addEventListener("input", () => box.classList.add("typed-in"));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !box.classList.contains("typed-in")) return;
    event.preventDefault();
    cancel.focus(); // a slip of the finger must not lose what was typed
  });
  document.body.append(box);
  box.showModal();
  if (!box.querySelector(".field")) cancel.focus();
  return box;
}

/** Shows what a piece of work has to say. @param {string} title @param {string[]} sentences */
export function tell(title, sentences) {
  dialog(
    title,
    async () => {},
    sentences.map((one) => h("p", "", message(one))),
    [],
    "Close",
  );
}

/** Forgets what was typed into its form. @param {() => unknown} refresh */
export function reloadButton(refresh) {
  const element = button("Load the saved text", () => {
    element.form?.reset();
    return refresh();
  });
  return element;
}

/** @param {string} question @param {string} consequence @param {string} verb @param {() => unknown} work */
export function confirm(question, consequence, verb, work) {
  dialog(
    question,
    async () => void (await work()),
    h("p", "", message(consequence)),
    submit(verb, "", "primary danger"),
  );
}

/** Code, in which the line that an error names is selected. @param {string} name @param {string} text */
export function editor(name, text) {
  const options = { class: "code", spellcheck: "false", wrap: "off", autocapitalize: "off" };
  const control = area(name, text, Math.min(Math.max(text.split("\n").length + 1, 12), 32), options);
  control.addEventListener("problem", (event) => {
    const named = /** @type {string} */ (/** @type {CustomEvent} */ (event).detail).match(
      /(?<=[Ll]ine )\d+/g,
    );
    // Line 1 is where a missing key is reported, and a typo further down usually explains that.
    const line = Number(named?.find((number) => number !== "1") ?? named?.[0]);
    const lines = control.value.split("\n");
    if (!(line <= lines.length)) return;
    const end = lines.slice(0, line).join("\n").length;
    control.setSelectionRange(end - lines[line - 1].length, end);
    control.scrollTop = (control.scrollHeight * (line - 4)) / lines.length;
  });
  return control;
}
