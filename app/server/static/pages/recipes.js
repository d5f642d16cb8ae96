// The list of recipes, and teaching a new one.

import { ApiError, api, url, withScheme } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { button, dialog, field, input, submit } from "../forms.js";
import { badge, empty, heading, link, table, toast, withHoles } from "../parts.js";
import { startSession } from "./session.js";

const PAGE = 25;
export const NAMING = {
  required: true,
  pattern: String.raw`[\p{L}\p{N}][\p{L}\p{N}_\-]{0,79}`,
  title: "Use up to 80 letters, digits, - and _, with no spaces.",
  change: mending((text) => text.replace(/\s+/g, "-")),
};
export const ADDRESS = {
  type: "url",
  required: true,
  pattern: "https?://.+",
  title: "Give a whole web address, such as https://example.com/admin/",
  change: mending(withScheme),
};

/** Puts right, in the field, what was typed the everyday way. @param {(text: string) => string} mend */
function mending(mend) {
  return (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const text = target.value.trim();
    target.value = text && mend(text);
  };
}

/** @type {import("../console.js").Page} */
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
        ? table("Recipes", ["Recipe", "Last run", "What it does", "Site"], recipes.map(row))
        : empty("search", "No recipe matches", "Try fewer words."),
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
  const about = "A recipe is a task that you have shown once.";
  if ((await load(Number(visit.query.get("offset")) || 0)) || search.value) {
    return [heading("Recipes", { about, actions: teachButton() }), search, list];
  }
  const advice =
    "Do the task once in a browser inside this page. Showonce writes down the steps, and can repeat them with new values.";
  return [heading("Recipes", { about }), empty("recipes", "No recipes yet", advice, teachButton())];
}

/** @param {any} recipe */
function row(recipe) {
  return [
    link(url`#/recipes/${recipe.name}`, recipe.name),
    recipe.last_status ? badge(recipe.last_status) : h("span", "muted", "None yet"),
    recipe.error
      ? badge("error", "its file has an error")
      : withHoles(recipe.examples[0] ?? recipe.description ?? ""),
    h("span", "muted", recipe.site && new URL(recipe.site).host),
  ];
}

export function teachButton() {
  return button([icon("plus"), "Teach a task"], () => teach({}), "primary");
}

/** With a name, that recipe is taught anew. @param {{ name?: string, site?: string, say?: string }} known */
export function teach(known) {
  const again = Boolean(known.name);
  /** @type {import("../forms.js").Submit} */
  async function start({ name, url: address, say }) {
    if (!again && (await exists(name))) {
      throw new ApiError("", 409, {
        name: "A recipe has that name. To replace it, open it and choose Teach again.",
      });
    }
    await startSession("/api/live/teach", { name, url: address, say });
  }
  const fields = [
    field(
      "The task, in a sentence",
      input("say", known.say),
      "With the values that you will use, which become parameters: “Change the price of Blue Kettle to 19.50”.",
    ),
    field(
      "Where it starts",
      input("url", known.site, ADDRESS),
      "The web address. If the site asks you to sign in, that is learned too.",
    ),
    field(
      "Name",
      input("name", known.name, { ...NAMING, readonly: again }),
      again ? "The present recipe is kept as an earlier version." : "Such as change-price.",
    ),
  ];
  dialog(again ? "Teach it again" : "Teach a task", start, fields, submit("Start"));
}

/** @param {string} name */
function exists(name) {
  return api(url`/api/recipes/${name}`).then(
    Boolean,
    (error) => error.status !== 404 && Promise.reject(error),
  );
}
