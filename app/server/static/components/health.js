// What the last check or run says of a recipe.

import { url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "./forms.js";
import { badge, link, message, notice, time } from "./parts.js";
import { showMe } from "./runs.js";
import { startSession } from "./sessions.js";

/** @param {any} health */
export function healthBadge(health) {
  if (!health) return h("span", "muted", "Not checked");
  return badge(health.state === "healthy" ? "done" : "error", health.state);
}

/** @param {any} health */
export function healthNotice(health) {
  if (!health) return null;
  const run = link(url`#/runs/${health.run}`, time(health.at));
  if (health.state === "healthy") return h("p", "muted", healthBadge(health), " as of ", run);
  const mend = health.showable && h("div", "row", showMe({ id: health.run }));
  return notice(
    "error",
    h("div", "stack", h("p", "", "Broken as of ", run, ". ", message(health.message)), mend),
  );
}

/** Of one recipe, or of every one. @param {string} [name] */
export function checkButton(name) {
  const start = () => startSession("/api/live/check", { name }, name ? { recipe: name } : undefined);
  return Object.assign(button(name ? "Check" : "Check all", start), {
    title: "Rehearse with the values that last worked. That saves nothing.",
  });
}
