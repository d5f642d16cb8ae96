// A form's fields for a workflow's input.

import { ApiError, api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { area, blaming, field, input, select } from "./forms.js";
import { labelOf, linesOf, upload } from "./params.js";

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/; // a longer one, or one with a leading zero, is a code
const YES_OR_NO = [[""], ["true", "Yes"], ["false", "No"]];

/**
 * A field for each key that the code looks up, and JSON for anything else.
 * @param {string} label @param {any} [workflow] @param {any} [given] an earlier input
 */
export function triggerFields(label, workflow, given) {
  /** @type {Record<string, string[]>} */
  const types = workflow?.input_types ?? {};
  const keys = Object.keys(types);
  const isPlain = (/** @type {string} */ key) => keys.includes(key) && typeof given[key] !== "object";
  const rest =
    given?.constructor === Object
      ? Object.fromEntries(Object.entries(given).filter(([key]) => !isPlain(key)))
      : given;
  const json = area("input", rest && Object.keys(rest).length ? JSON.stringify(rest) : "", 3, {
    class: "code",
    spellcheck: "false",
  });
  const earlier = keys.map((key) =>
    given?.constructor === Object && isPlain(key) ? String(given[key] ?? "") : "",
  );
  const controls = keys.map((key, place) => {
    if (workflow.input_files.includes(key)) return input(`input.${key}`, null, { type: "file" });
    if (String(types[key]) === "array")
      return area(`input.${key}`, "", 3, { placeholder: "One item on each line" });
    return String(types[key]) === "boolean"
      ? select(`input.${key}`, YES_OR_NO, earlier[place])
      : input(`input.${key}`, earlier[place]);
  });

  /** @param {number} place */
  async function valueAt(place) {
    const control = controls[place];
    if (!(control instanceof HTMLInputElement && control.files)) return control.value.trim();
    if (!control.files[0]) return earlier[place];
    const file = await blaming(control.name, upload(control.files[0]));
    return (await api(url`/api/workflows/${workflow.name}/files`, "POST", { file })).path;
  }

  async function read() {
    const whole = parsed(json.value);
    const texts = await Promise.all(keys.map((_, place) => valueAt(place)));
    const filled = keys.flatMap((key, place) =>
      texts[place] ? [[key, typed(texts[place], types[key])]] : [],
    );
    if (!filled.length) return whole;
    if (whole !== null && whole.constructor !== Object)
      throw refusal("That cannot go with the fields above.");
    return { ...whole, ...Object.fromEntries(filled) };
  }

  if (workflow && !keys.length && !json.value && !/\btrigger\b[^]*\btrigger\b/.test(workflow.source))
    return { elements: [], read };
  if (!keys.length)
    return { elements: [field(label, json, 'If it takes any, as JSON: {"order": 1042}')], read };
  const hint = 'For anything that has no field: {"lines": [{"name": "Ann"}]}';
  const more = h("details", "", h("summary", "", "As JSON"), field(label, json, hint));
  return { elements: [...keys.map((key, place) => field(labelOf(key), controls[place])), more], read };
}

/** @param {string} text @param {string[]} types */
function typed(text, types) {
  if (types.includes("boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  if (String(types) === "array") return linesOf(text);
  if (!NUMBER.test(text)) return text;
  const isSureNumber = types.includes("number") && !types.includes("string");
  const losesNothing = String(Number(text)) === text && (!types.length || types.includes("number")); // 1.10 would
  return isSureNumber || losesNothing ? Number(text) : text;
}

/** @param {string} text */
function parsed(text) {
  try {
    return text.trim() ? JSON.parse(text) : null;
  } catch {
    throw refusal("That is not JSON.");
  }
}

/** @param {string} cause */
function refusal(cause) {
  return new ApiError("", 422, { input: `${cause} Write it like {"order": 1042}.` });
}
