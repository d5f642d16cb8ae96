// The list of recipes.

import { deletedCard, importButton } from "../components/library.js";
import { input } from "../components/forms.js";
import { checkButton, healthBadge } from "../components/health.js";
import { badge, empty, heading, lastStatusOf, link, table, toast, withHoles } from "../components/parts.js";
import { teachButton } from "../components/teaching.js";
import { api, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";

/** @import { Page } from "../lib/page.js" */

const PAGE = 25;

/** @type {Page} */
export async function recipesPage(visit) {
  const list = h("div", "stack");
  const search = input("search", visit.query.get("search"), {
    type: "search",
    class: "search",
    placeholder: "Search by name, site or sentence",
    "aria-label": "Search the recipes",
  });

  /** @param {number} offset @returns {Promise<number>} how many match */
  async function load(offset) {
    const words = search.value;
    const { recipes, total } = await api(url`/api/recipes?search=${words}&offset=${offset}&limit=${PAGE}`);
    if (words !== search.value || visit.signal.aborted) return total;
    history.replaceState(
      null,
      "",
      words || offset ? url`#/recipes?search=${words}&offset=${offset}` : "#/recipes",
    );
    /** @param {string} label @param {number} to */
    const turn = (label, to) =>
      to >= 0 && to < total && link(url`#/recipes?search=${words}&offset=${to}`, label, "button");
    const range = `${offset + 1} to ${offset + recipes.length} of ${total.toLocaleString()}`;
    fill(
      list,
      recipes.length
        ? table("Recipes", ["Recipe", "Health", "Last run", "What it does", "Site"], recipes.map(row))
        : empty("search", "No recipe matches", "It looks in names, sites and sentences."),
      total > PAGE &&
        h(
          "div",
          "spread",
          h("span", "muted", range),
          h("div", "row", turn("Previous", offset - PAGE), turn("Next", offset + PAGE)),
        ),
    );
    return total;
  }

  search.addEventListener("input", () => load(0).catch((error) => toast(error.message)));
  const deleted = await deletedCard(visit);
  const about = "A recipe is a task that you have shown once.";
  if ((await load(Number(visit.query.get("offset")) || 0)) || search.value) {
    return [
      heading("Recipes", { about, actions: [checkButton(), importButton(), teachButton()] }),
      search,
      list,
      deleted,
    ];
  }
  const advice =
    "Do the task once in a browser inside this page. Showonce writes down the steps, and can repeat them with new values.";
  const ways = h("div", "row", teachButton(), importButton());
  return [heading("Recipes", { about }), empty("recipes", "No recipes yet", advice, ways), deleted];
}

/** @param {any} recipe */
function row(recipe) {
  return [
    link(url`#/recipes/${recipe.name}`, recipe.name),
    healthBadge(recipe.health),
    lastStatusOf(recipe),
    recipe.error
      ? badge("error", "its file has an error")
      : withHoles(recipe.examples[0] ?? recipe.description ?? ""),
    h("span", "muted", recipe.site && new URL(recipe.site).host),
  ];
}
