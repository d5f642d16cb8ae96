// A form's fields for a recipe's parameters.

import { ApiError, api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { area, blaming, field, input, select } from "./forms.js";
import { SECRET } from "./inputs.js";
import { shown } from "./parts.js";

const CHOICES_NAMED = 12;

/** @param {string} name */
export function labelOf(name) {
  return name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {File} file @returns {Promise<string>} its path on the server */
export async function upload(file) {
  await file
    .slice(0, 1)
    .text()
    .catch(() => {
      throw new ApiError(`${file.name} has changed since you chose it. Choose it again.`, 422);
    });
  return (await api(url`/api/uploads/${file.name}`, "PUT", file)).path;
}

/**
 * `read` gives the values, without those that were left empty.
 * @param {Record<string, any>} params
 * @param {{ given?: Record<string, unknown>, scheduled?: boolean }} [options]
 */
export function paramFields(params, { given = {}, scheduled = false } = {}) {
  const all = Object.entries(params).map(([name, param]) => {
    const control = controlFor(`params.${name}`, param, given[name], scheduled);
    const element = field(labelOf(name), control, hintFor(param, scheduled));
    if (param.type === "choice" && param.others) {
      control.setAttribute("list", `${control.id}-choices`);
      const options = param.choices.map((/** @type {string} */ value) => h("option", { value }));
      element.append(h("datalist", { id: `${control.id}-choices` }, options));
    }
    return { name, param, control, element };
  });

  async function read() {
    /** @type {Record<string, unknown>} */
    const values = {};
    for (const { name, param, control } of all.filter((one) => one.control.value !== "")) {
      const file = control instanceof HTMLInputElement && control.files?.[0];
      if (file) values[name] = await blaming(control.name, upload(file));
      else values[name] = param.type === "list" ? linesOf(control.value) : control.value;
    }
    return values;
  }
  return { elements: all.map((one) => one.element), read };
}

/** @param {string} text */
export function linesOf(text) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** @param {string} name @param {any} param @param {unknown} given @param {boolean} scheduled */
function controlFor(name, param, given, scheduled) {
  const value = scheduled && param.type === "date" ? shown(given).replace(/^\{(.*)\}$/, "$1") : shown(given);
  const unset = ["", param.optional ? "Leave it alone" : param.default === null ? "Choose…" : "The default"];
  if (param.type === "secret") return input(name, "", SECRET);
  if (param.type === "file") return input(name, null, { type: "file" });
  if (param.type === "boolean") return select(name, [unset, ["yes", "Yes"], ["no", "No"]], value);
  if (param.type === "list") return area(name, Array.isArray(given) ? given.join("\n") : value, 3);
  if (param.type === "choice" && !param.others) {
    return select(name, [unset, ...param.choices.map((/** @type {string} */ one) => [one])], value);
  }
  if (`${value}${param.example}${param.default}`.includes("\n")) return area(name, value, 4);
  return input(name, value, { type: param.type === "date" && !scheduled ? "date" : "text" });
}

/** @param {any} param @param {boolean} scheduled */
function hintFor(param, scheduled) {
  const isChosen =
    ["boolean", "file", "date"].includes(param.type) || (param.type === "choice" && !param.others);
  return [
    param.description?.replace(/\.?$/, "."),
    param.others &&
      param.choices.length > 1 &&
      `Seen so far: ${param.choices.slice(0, CHOICES_NAMED).join(", ")}.`,
    scheduled && param.type === "text" && "{today} or {yesterday} in it becomes that date.",
    param.type === "list" && "One item on each line.",
    param.type === "secret" && "Leave it empty to use the stored one.",
    param.type === "date" && scheduled && "A date, or words such as “yesterday” or “in 2 weeks”.",
    param.default !== null && `If left empty: ${shown(param.default) || "nothing"}`,
    param.optional && "If left empty, it is left alone.",
    param.default === null && param.example && !isChosen && `For example: ${shown(param.example)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
