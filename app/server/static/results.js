// How a run looks while it is under way, and once it has ended.

import { api, url } from "./api.js";
import { h, icon } from "./dom.js";
import { button } from "./forms.js";
import { mountLive } from "./live.js";
import { LOGIN_ADVICE } from "./pages/logins.js";
import { waysOn } from "./pages/run.js";
import { draftOf } from "./pages/workflows.js";
import { badge, counted, facts, link, message, notice, save, shown, statusOf, table } from "./parts.js";

const ROWS_SHOWN = 50;

/**
 * A live session, which gives way to its result.
 * @param {string} id @param {import("./console.js").Visit} visit @param {() => void} [onEnd]
 */
export function watch(id, visit, onEnd) {
  const element = h("div", "stack");
  const unmount = mountLive(element, id, async (session) => {
    const result = await resultOf(session).catch((error) => notice("error", error.message));
    if (session.kind === "run" && !session.error) unmount();
    element.append(h("div", "stack", result));
    visit.recount();
    onEnd?.();
  });
  visit.signal.addEventListener("abort", unmount);
  return element;
}

/** The live view itself tells of an error, and of what was taught. @param {any} session */
async function resultOf({ result, kind }) {
  if (!result) return null;
  if (kind === "teach")
    return h("div", "row", link(url`#/recipes/${result.recipe}`, "Open the recipe", "button primary"));
  if (kind === "login") return h("div", "row", link("#/logins", "See the logins", "button"));
  if (result.draft) return draftOf(result);
  if (result.counts) return job(result);
  if (result.calls)
    return notice(
      result.status,
      message(result.message),
      " ",
      link(url`#/runs/${result.id}`, "Open the run"),
    );
  const ended = (result.runs ?? [result]).map((/** @type {any} */ run) => api(url`/api/runs/${run.id}`));
  const cards = (await Promise.all(ended)).map(runCard);
  const addsToThem = result.answer && (cards.length > 1 || result.runs[0].status === "done");
  return [addsToThem && h("p", "answer prose", result.answer), cards];
}

/** @param {any} run */
function runCard(run) {
  return h(
    "div",
    { class: "card", role: "status" },
    h(
      "div",
      "spread",
      h("div", "row", statusOf(run), h("strong", "", run.recipe)),
      link(url`#/runs/${run.id}`, "See each step"),
    ),
    h("p", "prose", message(run.message.replace(LOGIN_ADVICE, ""))),
    run.repairs.length > 0 &&
      notice(
        "info",
        `The site had changed, so it made ${counted(run.repairs.length, "repair")}. `,
        link("#/inbox", "Review"),
      ),
    outputs(run),
    h(
      "div",
      "row",
      run.status === "in_doubt"
        ? link(url`#/runs/${run.id}`, "Say what you found", "button primary")
        : waysOn(run),
    ),
  );
}

/** What a run read or downloaded. @param {any} run */
export function outputs(run) {
  /** @param {string} name @param {string} label @param {string} file @param {string} [format] */
  const download = (name, label, file, format = "csv") =>
    button(
      [icon("download"), label],
      () => save(url`/api/runs/${run.id}/outputs/${name}?format=${format}`, file),
      "quiet",
    );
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
          download(name, "CSV", `${name}.csv`),
          download(name, "Excel", `${name}.xlsx`, "xlsx"),
        ),
      ),
      ...dataTable(name, rows),
    ]),
  ];
}

/** @param {unknown} value */
function isTable(value) {
  return Array.isArray(value) && value.length > 0 && value.every((row) => row?.constructor === Object);
}

/** @param {string} name @param {Record<string, unknown>[]} rows */
function dataTable(name, rows) {
  const first = rows.slice(0, ROWS_SHOWN);
  const columns = [...new Set(first.flatMap(Object.keys))];
  const cells = first.map((row) => columns.map((column) => shown(row[column])));
  const rest =
    rows.length > first.length && h("p", "muted small", `The first ${ROWS_SHOWN}. A download has them all.`);
  return [table(name, columns, cells, ""), rest];
}

/** @param {any} result */
function job(result) {
  const [sheet, file] = result.out.split(/[\\/]/).slice(-2);
  const counts = Object.entries(result.counts).filter(([, count]) => count);
  const rows = result.rows.map((/** @type {any} */ row) => [
    row.id ? link(url`#/runs/${row.id}`, `Row ${row.row}`) : `Row ${row.row}`,
    badge(row.status),
    message(row.message),
  ]);
  const address = url`/api/recipes/${result.recipe}/results/${sheet}/${file}`;
  return h(
    "div",
    { class: "card", role: "status" },
    h(
      "div",
      "row",
      counts.map(([status, count]) => badge(status, `${count} ${status.replace("_", " ")}`)),
    ),
    h(
      "p",
      "prose",
      result.message
        .replace("The same command", "A file of this name")
        .replace("Add --again to start over", "To repeat them, tick Start over"),
    ),
    rows.length > 0 && table("Rows that are not done", ["Row", "Status", "What happened"], rows),
    h(
      "div",
      "row",
      button([icon("download"), "Download the results"], () => save(address, file), "primary"),
      link(url`#/recipes/${result.recipe}/sheet`, "Run a file again", "button"),
    ),
  );
}
