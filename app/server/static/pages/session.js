// One live session: a run, a job, a demonstration or a sign-in.

import { api, url } from "../api.js";
import { heading } from "../parts.js";
import { watch } from "../results.js";

/** @type {import("../console.js").Page} */
export async function sessionPage(visit) {
  const session = await api(url`/api/live/${visit.path[0]}`);
  const recipe = visit.query.get("recipe");
  const back = recipe ? /** @type {[string, string]} */ ([recipe, url`#/recipes/${recipe}`]) : undefined;
  const view = watch(session.id, visit);
  view.classList.toggle("drafting", visit.query.has("drafting"));
  return [heading(session.title, { back }), view];
}

/** Starts one, and goes to its page. @param {string} path @param {object} body @param {Record<string, string>} [query] */
export async function startSession(path, body, query) {
  const { id } = await api(path, "POST", body);
  location.hash = `#/live/${id}${query ? `?${new URLSearchParams(query)}` : ""}`;
}
