// How a run looks while it is under way, and once it has ended.

import { newPassword } from "../components/logins.js";
import { draftOf } from "../components/drafts.js";
import { button } from "../components/forms.js";
import { outputs } from "../components/outputs.js";
import {
  badge,
  card,
  counted,
  inBrief,
  link,
  message,
  notice,
  save,
  statusOf,
  table,
} from "../components/parts.js";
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
    const result = await resultOf(session, visit).catch((error) => notice("error", message(error.message)));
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
  if (kind === "login") return afterSigningIn(result);
  if (result.installed)
    return notice("done", "It is installed. ", link("#/settings", "Choose it under Settings"));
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
  return [
    addsToThem && h("p", "answer prose", message(result.answer)),
    cards,
    result.rest && restOf(result.rest, visit),
  ];
}

/** A session by hand ends some day, and runs then type the stored password. @param {any} login */
async function afterSigningIn(login) {
  const secrets = await api("/api/secrets");
  const stored = secrets.find(
    (/** @type {any} */ one) =>
      one.site === login.site && one.name === "password" && (!login.account || one.account === login.account),
  );
  const offer = stored && button("Store a new password", () => newPassword(stored, () => {}), "primary");
  return [
    offer &&
      notice(
        "info",
        "When this login expires, runs type the stored password. If yours has changed, store the new one.",
      ),
    h("div", "row", offer, link("#/logins", "See the logins", "button")),
  ];
}

/** The part of a plan that was not reached. @param {any} planned @param {Visit} visit */
function restOf({ id, plan }, visit) {
  const goOn = button("Go on with these", async () => {
    const session = await api(url`/api/plans/${id}/run`, "POST", { confirmed: true });
    goOn.replaceWith(watch(session.id, visit));
  });
  const left = plan.calls.map((/** @type {any} */ call) =>
    h("li", "", `${call.recipe}: ${inBrief(call.params)}`),
  );
  return card("Not run", h("ul", "plain-steps", left), h("div", "", goOn));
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
    h("p", "prose", message(run.message)),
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
    h("p", "prose", message(result.message)),
    rows.length > 0 && table("Rows that are not done", ["Row", "Status", "What happened"], rows),
    h(
      "div",
      "row",
      button([icon("download"), "Download the results"], () => save(address, file), "primary"),
      link(url`#/recipes/${result.recipe}/sheet`, "Run a file again", "button"),
    ),
  );
}
