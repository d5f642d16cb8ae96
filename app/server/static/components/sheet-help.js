// Getting a spreadsheet past what stands in its way: its encoding, its headings and its bad cells.

import { ApiError, api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dialog, field, input, select, submit } from "./forms.js";
import { labelOf } from "./params.js";
import { counted, message, notice } from "./parts.js";

/** @import { Child } from "../lib/dom.js" */

export const SHEETS = ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.json,.jsonl";

/**
 * Asks until the file can be read, and gives the options for that. Null if the person gives up.
 * @param {{ recipe: string, file: string, params: object }} sheet
 * @param {Record<string, any>} params the recipe's
 * @param {boolean} once it is read only now, so its cells can be mended here
 */
export async function optionsFor(sheet, params, once) {
  /** @type {any} */
  let options = {};
  for (let obstacle; (obstacle = await api("/api/jobs/check", "POST", { ...sheet, options })); ) {
    if (obstacle.bad && !once)
      throw new ApiError("", 422, { rows: `Mend the file first. ${problemsOf(obstacle).join(" ")}` });
    const wanted = Object.entries(params).filter(([name]) => !(name in sheet.params));
    const more = await (obstacle.bad
      ? askForCells(obstacle, options.cells)
      : obstacle.encodings.length
        ? askForEncoding(obstacle)
        : askForColumns(obstacle, wanted));
    if (!more) return null;
    options = { ...options, ...more };
  }
  return options;
}

/**
 * @param {string} title @param {Child} fields @param {Child} buttons
 * @param {(values: Record<string, string>, pressed: string) => object} read @returns {Promise<object | null>}
 */
function ask(title, fields, buttons, read) {
  return new Promise((answer) => {
    const box = dialog(title, async (values, pressed) => answer(read(values, pressed)), fields, buttons);
    box.addEventListener("close", () => answer(null));
  });
}

/** @param {any} obstacle */
function askForEncoding({ encodings }) {
  const choice = select(
    "encoding",
    encodings.map((/** @type {any} */ one) => [one.encoding, one.title]),
  );
  const sample = h("p", { class: "notice info", role: "status" });
  const preview = () => (sample.textContent = encodings[choice.selectedIndex].sample);
  choice.addEventListener("change", preview);
  preview();
  const fields = [
    h(
      "p",
      "",
      "The file does not say which alphabet it is in. Choose the one in which this line of it reads rightly.",
    ),
    field("Alphabet", choice),
    sample,
  ];
  return ask("Which letters are these?", fields, submit("That is right"), ({ encoding }) => ({ encoding }));
}

/** @param {any} obstacle @param {[string, any][]} params */
function askForColumns({ columns, likely }, params) {
  const fields = params.map(([name, param]) => {
    const required = param.default === null && !param.optional && param.type !== "secret";
    const choice = select(
      name,
      [["", required ? "Choose…" : "None"], ...columns.map((/** @type {string} */ one) => [one])],
      likely[name],
    );
    choice.required = required;
    return field(labelOf(name), choice);
  });
  const about = h(
    "p",
    "",
    "The file’s headings are not those of the recipe. Say which column holds each value.",
  );
  return ask("Which column is which?", [about, fields], submit("Use these columns"), (chosen) => ({
    columns: chosen,
  }));
}

/** @param {any} obstacle @returns {string[]} */
function problemsOf({ rows }) {
  return rows
    .slice(0, 5)
    .flatMap((/** @type {any} */ { row, problems }) =>
      Object.entries(problems).map(([column, cause]) => `Row ${row}${column && `, ${column}`}: ${cause}.`),
    );
}

/** @param {any} obstacle @param {Record<number, Record<string, string>>} [earlier] */
function askForCells({ rows, bad, good }, earlier = {}) {
  /** @type {[number, string, HTMLInputElement][]} */
  const controls = [];
  const fields = rows.flatMap((/** @type {any} */ { row, problems, cells }) =>
    Object.entries(problems).map(([column, cause]) => {
      if (!column) return notice("caution", `Row ${row} ${message(`${cause}`)}.`);
      const control = input(`cell-${controls.length}`, cells[column]);
      controls.push([row, column, control]);
      return field(`Row ${row}, ${column}`, control, `${labelOf(message(`${cause}`))}.`);
    }),
  );
  /** @param {Record<string, string>} _ @param {string} pressed */
  function read(_, pressed) {
    const cells = structuredClone(earlier);
    for (const [row, column, control] of controls) {
      if (control.value !== control.defaultValue) cells[row] = { ...cells[row], [column]: control.value };
    }
    return { cells, skip_bad_rows: pressed === "skip" };
  }
  const about = `Nothing has run yet. Mend ${bad > rows.length ? "the first of them" : "them"} here, which does not change your own file.`;
  return ask(
    `${counted(bad, "row")} cannot run`,
    [h("p", "", about), fields],
    [submit("Use these values"), good > 0 && submit("Skip what is still bad", "skip", "")],
    read,
  );
}
