// A workflow's run: each call, and the reason for each decision.

import { GRANTS } from "../components/drafts.js";
import { dataTable, isTable, outputs } from "../components/outputs.js";
import { decisions } from "../components/approvals.js";
import { button, confirm } from "../components/forms.js";
import {
  badge,
  card,
  facts,
  heading,
  inBrief,
  link,
  message,
  notice,
  save,
  shown,
  statusOf,
  time,
} from "../components/parts.js";
import { verdicts } from "../components/runs.js";
import { startSession } from "../components/sessions.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Page } from "../lib/page.js" */

const CALLS_SHOWN = 300;
const LONGEST = 5000; // characters of one value

/** @type {Page} */
export async function workflowRunPage(visit) {
  const address = url`/api/workflow-runs/${visit.path[0]}`;
  const run = await api(address);
  const goesOn = ["queued", "running", "waiting"].includes(run.status);
  if (goesOn) visit.poll(async () => JSON.stringify(await api(address)) !== JSON.stringify(run));
  const actions = [
    link(url`#/workflows/${run.workflow}`, "The workflow", "button"),
    goesOn &&
      button(
        "Cancel the run",
        () => api(url`/api/runs/${run.id}/cancel`, "POST").then(visit.refresh),
        "danger",
      ),
  ];
  const wanted = run.calls.at(-1)?.wanted;
  const hasRead = run.calls.some(
    (/** @type {any} */ call) => call.action === "read_sheet" && call.status === "done",
  );
  const ways = ["stopped", "failed"].includes(run.status) && [
    h(
      "div",
      "row",
      wanted && allowButton(wanted, () => startSession(`${address}/resume`, {})),
      hasRead &&
        button("Read its files again and go on", () => startSession(`${address}/resume?afresh=true`, {})),
      button("Resume", () => startSession(`${address}/resume`, {})),
    ),
    h(
      "p",
      "small",
      "Nothing that it has saved is saved again.",
      hasRead && " Resume goes on with the rows as it read them.",
    ),
  ];
  const state = run.approval
    ? [h("p", "", run.approval.question), decisions(run.approval, visit)]
    : [h("p", "", message(run.message)), run.status === "in_doubt" && verdicts(run, visit), ...(ways || [])];
  const calls = run.calls.slice(-CALLS_SHOWN).map((/** @type {any} */ call) => callItem(run, call));
  const earlier =
    run.calls.length > calls.length && h("p", "muted", `The last ${calls.length} of ${run.calls.length}.`);
  const written = run.calls
    .filter(
      (/** @type {any} */ call) => call.action === "write_sheet" && call.wrote && call.status === "done",
    )
    .map((/** @type {any} */ call) =>
      button([icon("download"), call.result.split(/[\\/]/).at(-1)], () => save(resultOf(run, call)), "quiet"),
    );
  const side = h(
    "div",
    "page-part",
    card("Input", valueOf(run.input)),
    written.length > 0 && card("Files that it wrote", h("div", "row", written)),
  );
  const returned =
    run.outputs?.constructor === Object ? run.outputs : run.outputs === null ? {} : { result: run.outputs };
  return [
    heading(run.workflow, {
      back: ["Runs", "#/runs"],
      about: [statusOf(run), " ", time(run.started_at)],
      actions,
    }),
    notice(run.status, h("div", "stack", state)),
    Object.keys(returned).length > 0 && card("Outputs", outputs({ ...run, outputs: returned, files: {} })),
    h(
      "div",
      "columns",
      card(
        "Calls and decisions",
        earlier,
        calls.length ? h("ol", "list steps", calls) : h("p", "muted", "None so far."),
      ),
      side,
    ),
  ];
}

/** @param {any} run @param {any} call */
function resultOf(run, call) {
  return url`/api/workflow-runs/${run.id}/calls/${call.position}/result`;
}

/** @param {string[]} wanted the workflow, the kind of grant, and its object @param {() => unknown} then */
function allowButton([workflow, kind, what], then) {
  const grant = () =>
    api(url`/api/workflows/${workflow}/grants`, "POST", { [`${kind}s`]: [what] }).then(then);
  const consequence = `${workflow} may then ${GRANTS[/** @type {keyof GRANTS} */ (`${kind}s`)]} "${what}", also in later runs.`;
  return button("Allow it and go on", () => confirm("Allow it?", consequence, "Allow", grant), "primary");
}

/** @param {any} value */
function valueOf(value) {
  const text = (/** @type {any} */ one) =>
    isTable(one) ? dataTable("Rows", one) : shown(one).slice(0, LONGEST);
  if (isTable(value)) return text(value);
  if (value?.constructor !== Object) return h("p", "prose", text(value) || "Nothing");
  return facts(Object.entries(value).map(([name, one]) => [name, text(one)])) || h("p", "muted", "Nothing");
}

/** @param {any} run @param {any} call */
function callItem(run, call) {
  const isDecision = ["control_agent", "ask_approval"].includes(call.action) && call.status === "done";
  const name = call.run_id
    ? link(url`#/runs/${call.run_id}`, call.action, "name")
    : h("span", "name", call.action);
  const table =
    isTable(call.result) &&
    outputs({ ...run, outputs: { [call.action]: call.result } }, () => resultOf(run, call));
  const result = call.status === "done" && (table || [h("h3", "", "Result"), valueOf(call.result)]);
  const more = h("summary", { class: "small", "aria-label": `Details of call ${call.position}` }, "Details");
  return h(
    "li",
    "step",
    h("span", "number", call.position),
    h(
      "div",
      "stack",
      h(
        "p",
        "",
        name,
        " ",
        h(
          "span",
          "muted",
          inBrief(Object.fromEntries(Object.entries(call.arguments).filter(([, one]) => !isTable(one)))),
        ),
      ),
      (isDecision || call.reason) &&
        notice("info", isDecision && h("strong", "", `Decided: ${shown(call.result)}. `), call.reason),
      call.message && h("p", "small", message(call.message)),
      h("details", "", more, h("div", "stack small", valueOf(call.arguments), ...(result || []))),
    ),
    badge(call.status),
  );
}
