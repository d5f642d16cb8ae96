// The live view's questions and its outcome. Text from pages only ever becomes a text node.

import { request, url } from "./api.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} [properties] @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (made);
}

/** @param {string} label @param {() => unknown} onclick @returns {HTMLButtonElement} */
export function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

/** @param {HTMLElement} part @param {unknown} condition */
export function showIf(part, condition) {
  part.hidden = !condition;
}

/** @param {any} entry */
function fieldFor({ type, value, options, multiple, min, max, step }) {
  if (type === "file") return element("input", { type, multiple, required: true });
  if (type !== "select")
    return element("input", {
      type,
      value: value ?? "",
      autocomplete: "off",
      ...(step === undefined ? {} : { min, max, step }),
    });
  const list = element("select", { size: Math.min(Math.max(options.length, 2), 8) });
  /** @type {HTMLOptGroupElement | null} */
  let group = null;
  for (const option of options) {
    if (option.group !== (group?.label ?? ""))
      group = option.group ? list.appendChild(element("optgroup", { label: option.group })) : null;
    (group ?? list).append(
      element("option", { value: option.value, disabled: option.disabled }, option.label),
    );
  }
  list.value = value;
  return list;
}

/** @param {string} sessionId @param {any} question @param {(message: object) => void} send */
export function questionForm(sessionId, { id, text, buttons, entry, seconds }, send) {
  const field = entry ? fieldFor(entry) : null;
  const problem = element("p", { className: "live-problem", role: "alert" });
  const [[first, firstLabel], ...others] = Object.entries(buttons);
  /** @param {string} answer */
  const reply = (answer) =>
    send({ type: "answer", id, button: answer, value: answer === first ? (field?.value ?? "") : "" });
  const submit = element("button", { className: "primary" }, String(firstLabel));
  const until = new Date(Date.now() + seconds * 1000).toLocaleTimeString([], { timeStyle: "short" });
  // With no field the text takes the focus, so that a key meant for the page answers nothing.
  const form = element(
    "form",
    { className: "live-question", ariaLabel: "Question" },
    field ? element("label", {}, element("span", {}, text), field) : element("p", { tabIndex: -1 }, text),
    problem,
    element(
      "div",
      { className: "live-actions" },
      submit,
      ...others.map(([answer, label]) => button(String(label), () => reply(answer))),
    ),
    element("p", { className: "live-hint" }, `Waits until ${until}, while this page is open.`),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      for (const file of field instanceof HTMLInputElement ? (field.files ?? []) : [])
        await request(url`/api/uploads/live/${sessionId}/${id}?name=${file.name}`, "POST", file);
      reply(first);
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
    submit.disabled = false;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && "cancel" in buttons) reply("cancel");
    if (event.key !== "Enter" || !(event.target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  field?.addEventListener(
    "click",
    ({ target }) => target instanceof HTMLOptionElement && form.requestSubmit(),
  );
  return form;
}

/** @param {string} title @param {"ol" | "ul"} tag @param {(Node | string)[][]} items */
function listed(title, tag, items) {
  const list = element(tag, {}, ...items.map((item) => element("li", {}, ...item)));
  return items.length ? [element("p", { className: "live-title" }, title), list] : [];
}

/** An error, or what was taught or kept. A run's result is for the page around to show. @param {any} state */
export function outcomeOf({ kind, result, error }) {
  if (error) return [element("p", { className: "live-problem", role: "alert" }, error)];
  if (kind === "run") return [];
  const message = element("p", { role: "status" }, result.message);
  if (kind === "login") return [message];
  /** @param {any} step */
  const step = ({ words, commit }) => (commit ? [`${words} `, element("b", {}, "(commit)")] : [words]);
  /** @param {[string, any]} param */
  const param = ([name, { type, required, default: fallback }]) => [
    element("code", {}, name),
    ` ${type}, ${required ? "required" : `by default ${fallback}`}`,
  ];
  return [
    message,
    ...listed(
      "Warnings",
      "ul",
      result.warnings.map((/** @type {string} */ text) => [text]),
    ),
    ...listed("Login, when the site asks for it", "ol", result.login.map(step)),
    ...listed("Steps", "ol", result.steps.map(step)),
    ...listed("Parameters", "ul", Object.entries(result.params).map(param)),
  ];
}
