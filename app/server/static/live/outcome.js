// How a live session ended: its error, or what was taught or kept. A run's result is the console's to show.

import { changesOf } from "../components/changes.js";
import { card, message, notice } from "../components/parts.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {any} state @returns {Child} */
export function outcomeOf({ kind, result, error }) {
  if (error) return notice("caution", message(error));
  if (kind === "run") return null;
  if (kind === "login") return notice("done", result.message);
  return [
    notice("done", result.message),
    result.warnings.map((/** @type {string} */ text) => notice("caution", message(text))),
    result.changes && card("What this example changed", changesOf(result.changes)),
  ];
}
