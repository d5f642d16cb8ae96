// One run: how it ended, its values and outputs, and each step beside the demonstration.

import { api, url } from "../api.js";
import { h, icon } from "../dom.js";
import { button, dialog, submit } from "../forms.js";
import { labelOf } from "../params.js";
import {
  badge,
  card,
  facts,
  heading,
  link,
  message,
  notice,
  picture,
  save,
  shown,
  statusOf,
  time,
  toast,
  withHoles,
} from "../parts.js";
import { outputs } from "../results.js";
import { LOGIN_ADVICE, signIn } from "./logins.js";
import { workflowRunPage } from "./workflow-run.js";

/** @typedef {import("../console.js").Visit} Visit */

/** @type {import("../console.js").Page} */
export async function runPage(visit) {
  const run = await api(url`/api/runs/${visit.path[0]}`);
  if (run.workflow) return workflowRunPage(visit);
  const address = url`/api/runs/${run.id}`;
  /** @type {[string, string]} */
  const back = ["Runs", "#/runs"];
  const values = Object.entries(run.params).map(
    ([name, value]) =>
      /** @type {[string, import("../dom.js").Child]} */ ([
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
        h("p", "", message(run.message.replace(LOGIN_ADVICE, ""))),
        run.status === "in_doubt" && verdicts(run, visit),
      ),
    ),
    Object.keys(run.outputs).length > 0 && card("Outputs", outputs(run)),
    h("div", "columns", steps ? [steps, h("div", "page-part", side)] : side),
  ];
}

/** What a person does next about a recipe's run. One in doubt must be settled first. @param {any} run */
export function waysOn(run) {
  if (run.status === "in_doubt") return [];
  const signInFor = async () => signIn({ ...(await api(url`/api/recipes/${run.recipe}`)), site: run.site });
  return [
    run.message.includes("`showonce login ") && button("Sign in", signInFor, "primary"),
    link(url`#/recipes/${run.recipe}?like=${run.id}`, "Run again…", "button"),
  ];
}

/** The two things that a person can find about a run in doubt. @param {any} run @param {Visit} visit */
export function verdicts(run, visit) {
  /** @param {boolean} saved @param {string} label @param {string} consequence */
  const verdict = (saved, label, consequence) => {
    const resolve = async () => {
      toast((await api(url`/api/runs/${run.id}/resolve`, "POST", { saved })).message);
      await visit.refresh();
    };
    return button(label, () =>
      dialog(`${label}?`, resolve, h("p", "", consequence), submit("Yes, I looked")),
    );
  };
  return h(
    "div",
    "row",
    /^https?:/.test(run.site) &&
      h("a", { href: run.site, class: "button", target: "_blank", rel: "noreferrer" }, "Open the app ↗"),
    verdict(true, "It was saved", "The run then counts as done, and is never sent again."),
    verdict(
      false,
      "It was not saved",
      "It may then be run again. If the app does have it, that would save it twice.",
    ),
  );
}

/** @param {any} run @param {any} step */
function stepItem(run, step) {
  const name = `${step.block === "login" ? "login step" : "step"} ${step.number}`;
  const [taught, today] = [run.taught[step.key], run.pictures[step.picture]];
  const shots = comparison(name, taught, today, step.outline);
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

/** @param {string} name @param {string?} taught @param {string?} today @param {number[]?} outline */
export function comparison(name, taught, today, outline) {
  /** @param {string} caption @param {string?} address @param {number[]?} [marked] */
  const figure = (caption, address, marked) =>
    address &&
    h("figure", "", h("figcaption", "muted small", caption), picture(address, `${caption}: ${name}`, marked));
  return (
    (taught || today) &&
    h("div", "pictures", figure("Demonstration", taught), figure("This run", today, outline))
  );
}
