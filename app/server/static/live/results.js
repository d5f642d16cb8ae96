// How a run looks while it is under way, and once it has ended.

import { draftOf } from "../components/drafts.js";
import { button } from "../components/forms.js";
import { withoutAdvice } from "../components/logins.js";
import { outputs } from "../components/outputs.js";
import { badge, counted, link, message, notice, save, statusOf, table } from "../components/parts.js";
import { waysOn } from "../components/runs.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { paramsCard, stepsCard } from "../components/recipe-editing.js";
import { mountLive } from "./view.js";

/** @import { Visit } from "../lib/page.js" */

/**
 * A live session, which gives way to its result.
 * @param {string} id @param {Visit} visit @param {() => void} [onEnd]
 */
export function watch(id, visit, onEnd) {
  const element = h("div", "stack");
  const unmount = mountLive(element, id, async (session) => {
    const result = await resultOf(session, visit).catch((error) => notice("error", error.message));
    if (session.kind === "run" && !session.error) unmount();
    element.append(h("div", "stack", result));
    visit.recount();
    onEnd?.();
  });
  visit.signal.addEventListener("abort", unmount);
  return element;
}

/** The live view itself tells of an error, and of what was taught. @param {any} session @param {Visit} visit */
async function resultOf({ result, kind }, visit) {
  if (!result) return null;
  if (kind === "teach") {
    const recipe = await api(url`/api/recipes/${result.recipe}`);
    const open = link(url`#/recipes/${result.recipe}`, "Open the recipe", "button primary");
    return [stepsCard(recipe, visit), paramsCard(recipe, visit), h("div", "row", open)];
  }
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
    h("p", "prose", message(withoutAdvice(run))),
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
        .replace("The same command", "The same file")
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
