// How a live session ended: its error, or what was taught or kept. A run's result is the console's to show.

import { message, notice, withHoles } from "../components/parts.js";
import { h } from "../lib/dom.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {string} title @param {"ol" | "ul"} tag @param {any[]} items */
function listed(title, tag, items) {
  return (
    items.length > 0 &&
    h(
      "div",
      "live-listed",
      h("h2", "", title),
      h(
        tag,
        "",
        items.map((item) => h("li", "", item)),
      ),
    )
  );
}

/** @param {any} step */
function stepOf({ words, commit }) {
  return [...withHoles(words), " ", commit && h("span", "badge caution", "saves")];
}

/** @param {[string, any]} param */
function paramOf([name, { type, required, default: fallback }]) {
  return [h("var", "", name), ` ${type}, ${required ? "required" : `by default ${fallback}`}`];
}

/** @param {any} state @returns {Child} */
export function outcomeOf({ kind, result, error }) {
  if (error) return notice("caution", message(error));
  if (kind === "run") return null;
  if (kind === "login") return notice("done", result.message);
  return [
    notice("done", result.message),
    result.warnings.map((/** @type {string} */ text) => notice("caution", message(text))),
    h(
      "div",
      "card",
      listed("Login, when the site asks for it", "ol", result.login.map(stepOf)),
      listed("Steps", "ol", result.steps.map(stepOf)),
      listed("Parameters", "ul", Object.entries(result.params).map(paramOf)),
    ),
  ];
}
