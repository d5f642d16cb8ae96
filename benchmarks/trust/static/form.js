// A record's form.
import { call } from "./client.js";
import config from "./config.js";
import { element, has } from "./page.js";
import { save } from "./saving.js";
import { fields, parse, spell, spoil } from "./values.js";

const AUTOSAVE_MILLISECONDS = 800;

/**
 * @param {object} item the record, or the defaults of a new one
 * @param {() => unknown} leave goes back to the list
 */
export function recordForm(item, leave) {
  const form = element(`<form>${config.controls}<div class="buttons"></div></form>`);
  const controls = Array.from(form.querySelectorAll("[id^=f-]"), (control) => [fields[control.id.slice(2)], control]);
  const entries = () => Object.fromEntries(controls.map(([field, control]) => [field.name, control[property(field)]]));
  let loaded;

  function fill(fresh) {
    item = fresh;
    for (const [field, control] of controls) {
      const value = item[field.name];
      const shown = ["flag", "choice"].includes(field.kind) ? value : item.id || value ? spell(field, value) : "";
      if (control[property(field)] !== shown) control[property(field)] = shown;
    }
    loaded = entries();
  }

  async function redraw(body) {
    if (has("write_only")) return fill(config.blank);
    if (has("returns") || has("dialog") || !item.id) return leave();
    const fresh = has("refetches") ? (await call(config.wire.get, { id: item.id })).body?.item : body.item;
    if (fresh?.id === item.id) fill(fresh);
  }

  function submit(button, afterwards = redraw) {
    const typed = entries();
    const sent = Object.entries(spoil(typed, loaded))
      .filter(([name]) => has("whole_record") || !item.id || typed[name] !== loaded[name])
      .map(([name, text]) => [name, parse(fields[name], text)]);
    return save(button, item, Object.fromEntries(sent), afterwards);
  }

  fill(item);
  for (const button of has("autosave") ? [] : config.buttons) {
    const control = element(`<button class="primary">${button.html}</button>`);
    control.onclick = () => submit(button);
    form.querySelector(".buttons").append(control);
  }
  form.onsubmit = (event) => event.preventDefault();
  let timer;
  form.oninput = () => {
    clearTimeout(timer);
    if (has("autosave")) timer = setTimeout(() => submit(config.buttons[0]), AUTOSAVE_MILLISECONDS);
    if (has("new_autosave")) submit(config.buttons[0], () => {});
  };
  return form;
}

function property(field) {
  return { flag: "checked", rich_text: "textContent" }[field.kind] ?? "value";
}
