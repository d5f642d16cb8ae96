// A form's fields for a workflow's input.

import { ApiError } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { area, field, input, select } from "./forms.js";
import { labelOf } from "./params.js";

const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/; // a longer one, or one with a leading zero, is a code
const YES_OR_NO = [[""], ["true", "Yes"], ["false", "No"]];

/**
 * A field for each key that the code looks up, and JSON for anything else.
 * @param {string} label @param {Record<string, string[]>} [types] by key; none if any will do
 */
export function triggerFields(label, types = {}) {
  const keys = Object.keys(types);
  const json = area("input", "", 3, { class: "code", spellcheck: "false" });
  const controls = keys.map((key) =>
    String(types[key]) === "boolean" ? select(`input.${key}`, YES_OR_NO) : input(`input.${key}`),
  );

  function read() {
    const whole = parsed(json.value);
    const given = keys.flatMap((key, place) => {
      const text = controls[place].value.trim();
      return text ? [[key, typed(text, types[key])]] : [];
    });
    if (!given.length) return whole;
    if (whole !== null && whole.constructor !== Object)
      throw refusal("That cannot go with the fields above.");
    return { ...whole, ...Object.fromEntries(given) };
  }

  if (!keys.length)
    return { elements: [field(label, json, 'If it takes any, as JSON: {"order": 1042}')], read };
  const hint = 'For lists, and digits that must stay text: {"code": "1.10", "names": ["Ann"]}';
  const more = h("details", "", h("summary", "", "As JSON"), field(label, json, hint));
  return { elements: [...keys.map((key, place) => field(labelOf(key), controls[place])), more], read };
}

/** @param {string} text @param {string[]} types */
function typed(text, types) {
  if (types.includes("boolean") && /^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return NUMBER.test(text) && (!types.length || types.includes("number")) ? Number(text) : text;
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
