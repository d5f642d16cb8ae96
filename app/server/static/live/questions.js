// The live view's questions.

import { inConsole } from "../lib/wording.js";
import { changesOf } from "../components/changes.js";
import { button } from "../components/forms.js";
import { request, url } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @param {any} entry */
function fieldFor({ type, value, options, multiple, min, max, step }) {
  if (type === "file") return h("input", { type, multiple, required: true });
  if (type !== "select") return h("input", { type, value: value ?? "", autocomplete: "off", min, max, step });
  const list = h("select", { size: Math.min(Math.max(options.length, 2), 8) });
  /** @type {HTMLOptGroupElement | null} */
  let group = null;
  for (const option of options) {
    if (option.group !== (group?.label ?? ""))
      group = option.group ? list.appendChild(h("optgroup", { label: option.group })) : null;
    (group ?? list).append(h("option", { value: option.value, disabled: option.disabled }, option.label));
  }
  list.value = value;
  return list;
}

/** @param {string} sessionId @param {any} question @param {(message: object) => void} send */
export function questionForm(sessionId, { id, text, buttons, entry, details, seconds }, send) {
  const field = entry ? fieldFor(entry) : null;
  const problem = h("p", { class: "live-problem", role: "alert" });
  const [[first, firstLabel], ...others] = Object.entries(buttons);
  /** @param {string} answer */
  const reply = (answer) =>
    send({ type: "answer", id, button: answer, value: answer === first ? (field?.value ?? "") : "" });
  const submit = h("button", "primary", String(firstLabel));
  const until = new Date(Date.now() + seconds * 1000).toLocaleTimeString([], { timeStyle: "short" });
  // With no field the text takes the focus, so that a key meant for the page answers nothing.
  const form = h(
    "form",
    { class: "live-question", "aria-label": "Question" },
    field ? h("label", {}, h("span", {}, text), field) : h("p", { tabindex: -1 }, inConsole(text)),
    details && changesOf(details.changes, details.affected),
    problem,
    h(
      "div",
      "live-actions",
      submit,
      ...others.map(([answer, label]) => button(String(label), () => reply(answer))),
    ),
    !("name" in (entry ?? {})) && h("p", "live-hint", `Waits until ${until}, while this page is open.`),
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
