// One recipe: its steps and run form, its spreadsheets, its YAML, and its versions and repairs.

import { copy, exportRecipe, remove, rename } from "../components/library.js";
import { doubtNotice } from "../components/runs.js";
import { changesOf, namingDependants } from "../components/changes.js";
import { checkButton, healthNotice } from "../components/health.js";
import { button, dialog, editor, field, form, input, reloadButton, submit } from "../components/forms.js";
import { paramFields } from "../components/params.js";
import {
  badge,
  card,
  empty,
  heading,
  link,
  message,
  notice,
  tabs,
  time,
  toast,
} from "../components/parts.js";
import { repairItem } from "../components/repairs.js";
import { startSession } from "../components/sessions.js";
import { sentenceOf, teach } from "../components/teaching.js";
import { api, url } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { paramsCard, stepsCard, wordsCard } from "../components/recipe-editing.js";
import { sheetTab } from "./sheet.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Page, Visit } from "../lib/page.js" */

const VERSIONS_OPEN = 3;
const TABS = { "": "Steps", sheet: "Spreadsheet", yaml: "YAML", versions: "Versions", repairs: "Repairs" };
/** @type {Record<string, (recipe: any, visit: Visit) => Promise<Child>>} */
const CONTENTS = { sheet: sheetTab, yaml: yamlTab, versions: versionsTab, repairs: repairsTab };

/** @type {Page} */
export async function recipePage(visit) {
  const recipe = await api(url`/api/recipes/${visit.path[0]}`);
  const { name, error } = recipe;
  const tab = error && visit.path[1] !== "versions" ? "yaml" : (visit.path[1] ?? "");
  const actions = [
    link(url`#/runs?recipe=${name}`, "Its runs", "button"),
    !error && checkButton(name),
    !error && button("Show another example", () => teach({ name, site: recipe.start }, true)),
    button("Teach again", () => teach({ name, site: recipe.start, say: sentenceOf(recipe) })),
  ];
  const keeping = [
    !error && [
      button("Rename", () => rename(name), "quiet"),
      button("Copy", () => copy(name), "quiet"),
      button("Export", () => exportRecipe(name), "quiet"),
    ],
    button("Delete", () => remove(name), "quiet danger"),
  ];
  const where = recipe.site && `On ${recipe.site}${recipe.account ? `, as ${recipe.account}` : ""}`;
  return [
    heading(name, { about: where, back: ["Recipes", "#/recipes"], actions }),
    error && notice("error", "This recipe cannot run until its file is mended.\n", message(error)),
    healthNotice(recipe.health),
    h("div", "row", keeping),
    tabs(url`#/recipes/${name}`, error ? { yaml: TABS.yaml, versions: TABS.versions } : TABS, tab),
    h("div", "page-part", await (CONTENTS[tab] ?? stepsTab)(recipe, visit)),
  ];
}

/** @param {any} recipe @param {Visit} visit */
async function stepsTab(recipe, visit) {
  const earlier = visit.query.get("like");
  const run = earlier && (await api(url`/api/runs/${earlier}`));
  const given = Object.entries(run ? run.params : {}).filter(([name]) => !run.defaults_used.includes(name));
  const { elements, read } = paramFields(recipe.params, { given: Object.fromEntries(given) });
  /** @type {Submit} */
  async function start({ account }, pressed) {
    const request = { params: await read(), dry_run: pressed === "rehearse", account: account || null };
    await api("/api/runs/check", "POST", { recipe: recipe.name, ...request });
    const run = () =>
      startSession("/api/live/run", { name: recipe.name, ...request }, { recipe: recipe.name });
    const doubts = request.dry_run
      ? []
      : await api("/api/runs/doubts", "POST", { recipe: recipe.name, ...request });
    if (doubts.length) dialog("This may be saved already", run, doubtNotice(doubts), submit("Run it anyway"));
    else await run();
  }
  const account =
    recipe.yaml.includes("{login.account}") && field("Account", input("account", recipe.account));
  const running = card(
    "Run it",
    form(start, [elements, account], [submit([icon("runs"), "Run"]), submit("Rehearse", "rehearse", "")]),
    recipe.commits && h("p", "muted small", "A rehearsal stops before the first step that saves."),
  );
  const side = h("div", "page-part", running, paramsCard(recipe, visit), wordsCard(recipe, visit));
  return h("div", "columns runnable", stepsCard(recipe, visit), side);
}

/** @param {any} recipe @param {Visit} visit */
async function yamlTab(recipe, visit) {
  /** @type {Submit} */
  async function store({ yaml }) {
    await namingDependants(async (anyway) => {
      await api(url`/api/recipes/${recipe.name}`, "PUT", { revision: recipe.revision, yaml, anyway });
      toast("Saved. The earlier text is under Versions.");
      await visit.refresh();
    });
  }
  const text = field(
    "recipe.yaml",
    editor("yaml", recipe.yaml),
    "This text is what runs. It is checked before it is saved.",
  );
  return h("div", "card", form(store, text, [submit("Save"), reloadButton(visit.refresh)]));
}

/** @param {any} recipe @param {Visit} visit */
async function versionsTab(recipe, visit) {
  const items = Object.entries(recipe.versions)
    .reverse()
    .map(([number, saved], place) => {
      const address = url`/api/recipes/${recipe.name}/versions/${number}`;
      const steps = h("div");
      const load = () =>
        api(`${address}/changes`).then(
          (/** @type {any[]} */ all) => {
            const changes = all.filter(({ kind }) => kind !== "same");
            fill(
              steps,
              changes.length ? changesOf(changes) : h("p", "muted", "Nothing in its steps or wording."),
            );
          },
          (error) => fill(steps, notice("error", message(error.message))),
        );
      const restore = () =>
        namingDependants(async (anyway) => {
          await api(`${address}/restore?anyway=${anyway}`, "POST");
          toast(`Restored version ${number}. What it replaced is kept too.`);
          await visit.refresh();
        });
      const title = h("div", "row", h("strong", "", `Version ${number}`), h("span", "muted", time(saved)));
      return h(
        "li",
        "",
        h("div", "spread", title, button("Restore", restore, "quiet", `Restore version ${number}`)),
        h(
          "details",
          { toggle: load, open: place < VERSIONS_OPEN },
          h("summary", "small", "What changed after it"),
          steps,
        ),
      );
    });
  const advice = "Each time you edit this recipe or teach it again, the earlier one is kept here.";
  return items.length
    ? h("div", "card", h("ul", "list", items))
    : empty("recipes", "No earlier versions", advice);
}

/** @param {any} recipe @param {Visit} visit */
async function repairsTab(recipe, visit) {
  const repairs = await api(url`/api/repairs?recipe=${recipe.name}`);
  const items = repairs.map((/** @type {any} */ one) =>
    repairItem(one, visit, badge(one.rejected ? "plain" : "done", one.rejected ? "rejected" : "in use")),
  );
  const advice = "When the site changes and a run finds a control in another way, the repair is listed here.";
  return items.length ? h("div", "card", h("ul", "list", items)) : empty("check", "No repairs", advice);
}
