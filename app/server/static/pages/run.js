// One run: how it ended, its values and outputs, and each step beside the demonstration.

import { button } from "../components/forms.js";
import { outputs } from "../components/outputs.js";
import { labelOf } from "../components/params.js";
import {
  badge,
  card,
  facts,
  heading,
  link,
  MEANINGS,
  message,
  notice,
  save,
  shown,
  statusOf,
  stepName,
  table,
  time,
  withHoles,
} from "../components/parts.js";
import { comparison, doneByHand, verdicts, waysOn } from "../components/runs.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { workflowRunPage } from "./workflow-run.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page } from "../lib/page.js" */

/** @type {Page} */
export async function runPage(visit) {
  const run = await api(url`/api/runs/${visit.path[0]}`);
  if (run.workflow) return workflowRunPage(visit);
  const address = url`/api/runs/${run.id}`;
  /** @type {[string, string]} */
  const back = ["Runs", "#/runs"];
  const values = Object.entries(run.params).map(
    ([name, value]) =>
      /** @type {[string, Child]} */ ([
        labelOf(name),
        [shown(value), " ", run.defaults_used?.includes(name) && badge("caution", "default")],
      ]),
  );
  const given = card("Values", facts(values) || h("p", "muted", "It takes none."));
  if (!run.steps) {
    visit.poll(async () => (await api(address)).status !== run.status);
    const cancel = () => api(`${address}/cancel`, "POST").then(visit.refresh);
    const state = run.status === "queued" ? "It waits for a worker." : "A worker has it.";
    return [
      heading(run.recipe, {
        back,
        about: statusOf(run),
        actions: button("Cancel the run", cancel, "danger"),
      }),
      notice(run.status, state),
      given,
    ];
  }
  const actions = [
    waysOn(run),
    button([icon("download"), "Report"], () => save(`${address}/report`, `${run.recipe}-${run.id}.html`)),
  ];
  const about = [
    statusOf(run),
    " ",
    run.checked && badge("plain", "checked"),
    " ",
    time(run.started_at),
    `, in ${run.seconds.toFixed(1)} s`,
  ];
  const details = facts([
    ["Recipe", link(url`#/recipes/${run.recipe}`, run.recipe)],
    ["Site", run.site],
    ["A row of", run.sheet && link(url`#/recipes/${run.recipe}/sheet`, run.sheet)],
    ["Schedule", run.schedule],
    ["Model calls", run.model_calls],
    ["Run", h("code", "", run.id)],
  ]);
  const steps =
    run.steps.length > 0 &&
    card(
      "Steps",
      h(
        "ol",
        "list steps",
        run.steps.map((/** @type {any} */ step) => stepItem(run, step)),
      ),
    );
  const side = [given, card("Details", details)];
  return [
    heading(run.recipe, { back, about, actions }),
    notice(
      run.status,
      h(
        "div",
        "stack",
        h("p", "", message(run.message)),
        run.status !== "done" && h("p", "small", MEANINGS[run.status]),
        run.status === "in_doubt" && verdicts(run, visit),
        ["stopped", "failed"].includes(run.status) && !run.dry_run && doneByHand(run, visit),
      ),
    ),
    Object.keys(run.outputs).length > 0 && card("Outputs", outputs(run)),
    h("div", "columns", steps ? [steps, h("div", "page-part", side)] : side),
  ];
}

/** @param {{field: string, expected: string, sent: string}[]} held */
function heldTable(held) {
  const rows = held.map(({ field, expected, sent }) => [field, expected, sent]);
  return table("What was held back", ["Held back", "Expected", "The page tried to send"], rows, "");
}

/** @param {any} run @param {any} step */
function stepItem(run, step) {
  const name = stepName(step.block, step.number);
  const [demonstrated, today] = [run.taught[step.key], run.pictures[step.picture]];
  const shots = comparison(name, demonstrated, today, step.outline);
  const isPlain = step.outcome === "done";
  return h(
    "li",
    "step",
    h("span", "number", step.block === "login" ? icon("logins") : step.number),
    h(
      "div",
      "stack",
      h("p", "", step.block === "login" ? withHoles(step.words) : step.words),
      step.note && h("p", "muted small", step.outcome === "repaired" && "Now: ", step.note),
      step.held.length > 0 && heldTable(step.held),
      shots &&
        (isPlain
          ? h(
              "details",
              "",
              h("summary", { class: "small", "aria-label": `Pictures of ${name}` }, "Pictures"),
              shots,
            )
          : shots),
    ),
    badge(step.outcome),
  );
}
