// The list of records, with whatever can be done in a row.
import config from "./config.js";
import { element, escape, has } from "./page.js";
import { save } from "./saving.js";
import { spell } from "./values.js";

const [key, ...others] = config.fields;

/**
 * @param {(item: object) => unknown} openRecord
 * @param {() => unknown} reload
 */
export function recordList(items, openRecord, reload) {
  const head = config.fields.map((field) => `<th>${field.label}</th>`).join("");
  const table = `<table><thead><tr>${head}<th></th></tr></thead><tbody></tbody></table>`;
  const list = element(`<div>${has("cards") ? "<ul></ul>" : table}</div>`);
  const [row, cell] = has("cards") ? ["li", "div"] : ["tr", "td"];

  for (const item of items) {
    const texts = others.map((field) => (isSwitched(field) ? "" : escape(spell(field, item[field.name]))));
    const cells = [name(item), ...texts, ""].map((html) => `<${cell}>${html}</${cell}>`);
    const line = element(`<${row} data-id="${item.id}">${cells.join("")}</${row}>`);
    line.querySelector(".name")?.addEventListener("click", (event) => {
      event.preventDefault();
      openRecord(item);
    });
    if (config.flow === "switch") line.children[config.fields.findIndex(isSwitched)].append(toggle(item));
    if (config.flow === "row") line.lastChild.append(...buttons((button) => save(button, item, {}, reload)));
    if (config.flow === "bulk") {
      const ticked = has("preselected") && item.id === config.demonstrated;
      line.lastChild.append(element(`<input type="checkbox" value="${item.id}" ${ticked ? "checked" : ""}>`));
    }
    list.querySelector("ul, tbody").append(line);
  }

  if (config.flow === "bulk") {
    const ids = () => Array.from(list.querySelectorAll("input:checked"), (box) => Number(box.value));
    list.append(element('<div class="buttons"></div>'));
    list.lastChild.append(...buttons((button) => save(button, {}, { ids: ids() }, reload)));
  }
  return list;
}

function name(item) {
  const text = escape(item[key.name]);
  if (config.flow !== "edit") return `<strong>${text}</strong>`;
  if (has("dialog")) return `<button class="name">${text}</button>`;
  return `<a class="name" href="/${config.table}/${item.id}">${text}</a>`;
}

function buttons(press) {
  return config.buttons.map((button) => {
    const control = element(`<button class="primary">${button.html}</button>`);
    control.onclick = () => press(button);
    return control;
  });
}

function isSwitched(field) {
  return config.flow === "switch" && field.kind === "flag";
}

/** A switch moves at once, and moves back if the server says so. */
function toggle(item) {
  const field = config.fields.find(isSwitched);
  const [button] = config.buttons;
  const control = element(`<button role="switch" aria-checked="${item[field.name]}"></button>`);
  const show = (on) => control.setAttribute("aria-checked", on);
  control.onclick = async () => {
    const on = control.getAttribute("aria-checked") !== "true";
    show(on);
    const values = button.verb === "flip" ? {} : { [field.name]: on };
    const settle = (body) => body.item?.id === item.id && show(body.item[field.name]);
    if (!(await save({ ...button, sends: {} }, item, values, settle))) show(!on);
  };
  return control;
}
