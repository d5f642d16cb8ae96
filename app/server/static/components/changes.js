// A change to a recipe beside what it was, and what it would break.

import { ApiError } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { confirm } from "./forms.js";
import { badge, message, notice, table, withHoles } from "./parts.js";

/** @type {Record<string, string>} */
const TONES = { added: "done", dropped: "error", replaced: "caution", conditional: "info" };

/** @param {{kind: string, before: string, after: string}[]} changes @param {string[]} [affected] */
export function changesOf(changes, affected = []) {
  const rows = changes.map(({ kind, before, after }) => [
    kind !== "same" && badge(TONES[kind], kind),
    ...[before, after].map((words) => h("span", kind === "same" ? "muted" : "", withHoles(words))),
  ]);
  return [
    table("The change", ["Change", "Before", "After"], rows, ""),
    changes.every(({ kind }) => kind === "same") &&
      h("p", "muted", "The steps stay as they are, and what they should send is learned anew."),
    affected.map((sentence) => notice("caution", message(sentence))),
  ];
}

/**
 * Saves a change, but first names whatever it would break.
 * @param {(anyway: boolean) => Promise<unknown>} store
 */
export async function namingDependants(store) {
  try {
    await store(false);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 428)) throw error;
    const title = error.message.startsWith("No step")
      ? "It would save nothing"
      : "Something else uses this recipe";
    confirm(title, error.message, "Change it anyway", () => store(true));
  }
}
