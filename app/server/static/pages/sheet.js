// Running a recipe for each row of a spreadsheet, and the result files of earlier times.

import { optionsFor, SHEETS } from "../components/sheet-help.js";
import { blaming, button, dialog, field, form, input, submit, tick } from "../components/forms.js";
import { paramFields, upload } from "../components/params.js";
import { card, empty, save, shown, table, time } from "../components/parts.js";
import { startSession } from "../components/sessions.js";
import { ApiError, api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Submit } from "../components/forms.js" */

/** @param {any} recipe */
export async function sheetTab(recipe) {
  const params = Object.entries(recipe.params).filter(([, param]) => param.type !== "secret");
  if (!params.length) {
    return empty(
      "recipes",
      "It has no parameters",
      "Every row would do the same. Add a parameter under Steps.",
    );
  }
  const file = input("file", null, { type: "file", accept: SHEETS, required: true, class: "drop" });
  const constants = paramFields(recipe.params);
  /** @type {Submit} */
  async function start(values, pressed) {
    const [chosen] = file.files ?? [];
    const job = {
      recipe: recipe.name,
      file: await blaming("file", upload(chosen)),
      params: await constants.read(),
    };
    const options = await optionsFor(job, recipe.params, true);
    if (!options) return;
    /** @param {{again?: boolean, once?: boolean}} repeat */
    const run = (repeat) =>
      startSession(
        "/api/jobs",
        { ...job, options, ...repeat, dry_run: pressed === "rehearse" },
        { recipe: recipe.name },
      );
    await run({ again: "again" in values }).catch((error) => {
      if (!(error instanceof ApiError && error.fields.once)) throw error;
      askAboutRepeats(error.fields.once, run);
    });
  }
  const fields = [
    field(
      "Drop a spreadsheet here, or choose one",
      file,
      "CSV or Excel. Every row is checked before any runs.",
    ),
    h("details", "", h("summary", "", "Use one value for every row"), h("div", "stack", constants.elements)),
    tick("Start over", "again", false, "Runs every row, also those that were saved before."),
  ];
  const buttons = [submit([icon("runs"), "Run each row"]), submit("Rehearse", "rehearse", "")];
  const example = [params.map(([, param]) => shown(param.example ?? param.default ?? "…"))];
  const layout = card(
    "What the file looks like",
    h("p", "muted", "The first row names the columns. Each other row is one run."),
    table(
      "An example",
      params.map(([name]) => name),
      example,
      "",
    ),
  );
  const side = h("div", "page-part", layout, await earlierResults(recipe.name));
  return h("div", "columns", card("One run for each row", form(start, fields, buttons)), side);
}

/** @param {string} question @param {(repeat: {again?: boolean, once?: boolean}) => Promise<void>} run */
function askAboutRepeats(question, run) {
  dialog("Save these rows again?", (_, pressed) => run({ [pressed]: true }), h("p", "prose", question), [
    submit("Skip them and run the rest", "once"),
    submit("Run every row again", "again", ""),
  ]);
}

/** @param {string} recipe */
async function earlierResults(recipe) {
  const files = await api(url`/api/recipes/${recipe}/results`);
  const items = files.slice(0, 20).map((/** @type {any} */ { sheet, name, written_at }) => {
    const download = () => save(url`/api/recipes/${recipe}/results/${sheet}/${name}`, name);
    return h(
      "li",
      "spread",
      button([icon("download"), name], download, "quiet"),
      h("span", "muted small", time(written_at)),
    );
  });
  return items.length > 0 && card("Results", h("ul", "list", items));
}
