// What a run read or downloaded.

import { url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { button } from "./forms.js";
import { counted, facts, save, shown, table } from "./parts.js";

const ROWS_SHOWN = 50;

/** @param {any} run @param {(name: string) => string} [addressOf] */
export function outputs(run, addressOf = (name) => url`/api/runs/${run.id}/outputs/${name}`) {
  const day = new Date(run.started_at).toLocaleDateString("sv"); // which writes 2031-03-04
  /** @param {string} name @param {string} label @param {string} file @param {string} [format] */
  const download = (name, label, file, format = "csv") =>
    button([icon("download"), label], () => save(`${addressOf(name)}?format=${format}`, file), "quiet");
  const all = Object.entries(run.outputs);
  const tables = all.filter(([, value]) => isTable(value));
  const others = all.filter(([, value]) => !isTable(value));
  return [
    facts(
      others.map(([name, value]) => [
        name,
        run.files[name] ? download(name, run.files[name], run.files[name]) : shown(value),
      ]),
    ),
    ...tables.map(([name, rows]) => [
      h(
        "div",
        "spread",
        h("strong", "", `${name}: ${counted(rows.length, "row")}`),
        h(
          "div",
          "row",
          download(name, "CSV", `${name} ${day}.csv`),
          download(name, "Excel", `${name} ${day}.xlsx`, "xlsx"),
        ),
      ),
      ...dataTable(name, rows),
    ]),
  ];
}

/** @param {unknown} value */
export function isTable(value) {
  return Array.isArray(value) && value.length > 0 && value.every((row) => row?.constructor === Object);
}

/** @param {string} name @param {Record<string, unknown>[]} rows */
export function dataTable(name, rows) {
  const first = rows.slice(0, ROWS_SHOWN);
  const columns = [...new Set(first.flatMap(Object.keys))];
  const cells = first.map((row) => columns.map((column) => shown(row[column])));
  const rest =
    rows.length > first.length && h("p", "muted small", `The first ${ROWS_SHOWN}. A download has them all.`);
  return [table(name, columns, cells, ""), rest];
}
