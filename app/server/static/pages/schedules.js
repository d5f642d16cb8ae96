// The schedules, and how each stands.

import { backgroundNotice } from "../settings/background.js";
import { button, dialog, submit } from "../components/forms.js";
import {
  badge,
  empty,
  facts,
  heading,
  inBrief,
  link,
  message,
  notice,
  save,
  statusOf,
  time,
  toast,
} from "../components/parts.js";
import { confirmDeletion } from "../components/runs.js";
import { scheduleDialog } from "../components/schedule-form.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Page, Visit } from "../lib/page.js" */

/** @type {Page} */
export async function schedulesPage(visit) {
  const load = () => Promise.all([api("/api/schedules"), api("/api/machine")]);
  const [schedules, machine] = await load();
  visit.poll(async () => JSON.stringify(await load()) !== JSON.stringify([schedules, machine]));
  const about = "Run recipes and workflows at set times.";
  const add = button([icon("plus"), "Add a schedule"], () => scheduleDialog(visit), "primary");
  if (!schedules.length) {
    const advice = "Choose a recipe and say when, in words such as “weekdays at 9”.";
    return [heading("Schedules", { about }), empty("schedules", "Nothing is scheduled", advice, add)];
  }
  return [
    heading("Schedules", { about, actions: add }),
    backgroundNotice(machine, visit),
    schedules.map((/** @type {any} */ one) => scheduleCard(one, visit)),
  ];
}

/** @param {any} schedule @param {Visit} visit */
function scheduleCard(schedule, visit) {
  const { name, next, delivery } = schedule;
  const address = url`/api/schedules/${name}`;
  const calls = schedule.calls.map((/** @type {any} */ call) =>
    h(
      "p",
      "",
      call.is_check && "A check of ",
      call.recipe
        ? link(url`#/${call.is_workflow ? "workflows" : "recipes"}/${call.recipe}`, call.recipe)
        : "every recipe",
      " ",
      inBrief(call.is_workflow ? (call.params.input ?? {}) : call.params),
      call.rows && ` for each row of ${call.rows}`,
    ),
  );
  const title = h(
    "div",
    "row",
    h("h2", "", name),
    schedule.trouble && badge("error", "broken"),
    !next && badge("plain", "paused"),
    schedule.canary && badge("info", "only rehearses"),
  );
  const download = () => save(`${address}/files/${schedule.files}`);
  return h(
    "section",
    "card",
    h("div", "spread", title, h("div", "row", actionsOf(schedule, visit))),
    schedule.trouble && notice("error", message(schedule.trouble)),
    facts([
      ["Runs", calls],
      ["When", `${schedule.when} (${schedule.tz})`],
      ["Next", nextOf(schedule)],
      ["Last time", lastOf(schedule)],
      [
        "Results",
        schedule.files &&
          button(
            [icon("download"), "Download the latest"],
            download,
            "quiet",
            `Download the latest of ${name}`,
          ),
      ],
      ["Sent to", [delivery.folder, delivery.mail].filter(Boolean).join(" and ") || null],
    ]),
  );
}

/** @param {any} schedule @param {Visit} visit */
function actionsOf(schedule, visit) {
  const { name, next } = schedule;
  const address = url`/api/schedules/${name}`;
  /** @param {string} action @param {string} said */
  const post = async (action, said) => {
    await api(`${address}/${action}`, "POST");
    toast(said);
    await visit.refresh();
  };
  /** @param {string} label @param {() => unknown} work */
  const act = (label, work) => button(label, work, "quiet", `${label}: ${name}`);
  const askAboutRows = () =>
    dialog(
      `Run ${name} now?`,
      (_, repeat) => post(`run?repeat=${repeat}`, `Started ${name}.`),
      h("p", "", "Its spreadsheet may hold rows that it has saved before."),
      [submit("Run only the other rows", "once"), submit("Run every row again", "again", "")],
    );
  const hasOldRows = schedule.calls[0].rows && schedule.last_time && !schedule.repeat;
  const remove = async () => {
    const { unended } =
      (await api("/api/schedules")).find((/** @type {any} */ one) => one.name === name) ?? schedule;
    confirmDeletion(name, "Its past runs stay.", unended, (cancel) =>
      api(`${address}?cancel_runs=${cancel}`, "DELETE").then(visit.refresh),
    );
  };
  return [
    act("Run now", hasOldRows ? askAboutRows : () => post("run", `Started ${name}.`)),
    act("Edit", () => scheduleDialog(visit, schedule)),
    next
      ? act("Pause", () => post("pause", `Paused ${name}.`))
      : act("Resume", () => post("resume", `Resumed ${name}.`)),
    schedule.copies && act("Update", () => post("update", "The workers now have the recipe as it is.")),
    button("Delete", remove, "quiet danger", `Delete ${name}`),
  ];
}

/** @param {any} schedule */
function nextOf({ next, held_by, unended }) {
  if (!held_by) return next && time(next);
  const run = link(url`#/runs/${unended[0]}`, held_by === "waiting" ? "Waiting for you" : "Running now");
  return [run, ". Its later times are held until that run has ended."];
}

/** @param {any} schedule */
function lastOf({ name, last_time: last }) {
  if (!last) return null;
  const counts = Object.entries(last.counts).map(([status, count]) => `${count} ${status.replace("_", " ")}`);
  const isSeveral = Object.values(last.counts).reduce((sum, count) => sum + count) > 1;
  return h(
    "div",
    "row",
    statusOf(last),
    isSeveral && h("span", "", counts.join(", ")),
    link(url`#/runs/${last.run}`, time(last.started_at)),
    link(url`#/runs?schedule=${name}`, "All its runs"),
  );
}
