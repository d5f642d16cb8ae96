// What a person can do about a run, and its pictures beside the demonstration's.

import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, confirm, dialog, submit, tick } from "./forms.js";
import { newPassword, startLogin } from "./logins.js";
import { link, notice, picture, toast } from "./parts.js";
import { startSession } from "./sessions.js";

/** @import { Visit } from "../lib/page.js" */

const COUNTS_AS_DONE = "The run then counts as done, and is never sent again.";

/** It goes back to that step with the run's values, and hands the page over. @param {{id: string}} run */
export function showMe(run) {
  return button("Show me", () => startSession("/api/live/show-me", { run: run.id }), "primary");
}

/** What a person does next about a recipe's run. One in doubt must be settled first. @param {any} run */
export function waysOn(run) {
  if (run.status === "in_doubt") return [];
  if (run.workflow) return [link(url`#/runs/${run.id}`, "Open the run", "button")];
  const again = url`#/recipes/${run.recipe}?like=${run.id}`;
  const owner = { site: run.site, start: run.start, account: run.account };
  const onlyReads = () =>
    confirm(
      "Does that request only read?",
      `Say so only if ${run.suspect} searches or looks something up, and saves nothing. Runs and rehearsals on this site then let it through.`,
      "It only reads",
      () => api(url`/api/runs/${run.id}/only-reads`, "POST").then(() => (location.hash = again)),
    );
  return [
    run.cause === "login" && [
      button("Store a new password", () => newPassword(owner, () => (location.hash = again)), "primary"),
      button("Sign in", () => startLogin(owner)),
    ],
    run.showable && showMe(run),
    run.suspect && button("That request only reads…", onlyReads),
    run.schedule && !run.steps.length
      ? link("#/schedules", "Its schedule", "button")
      : link(again, "Run again…", "button"),
  ];
}

/** @param {string[]} ids of runs in doubt that had the same values */
export function doubtNotice(ids) {
  const run = link(url`#/runs/${ids[0]}`, "An earlier run with these values");
  run.addEventListener("click", () => run.closest("dialog")?.close());
  return notice(
    "caution",
    run,
    " is in doubt. If it saved them, this would save them twice. Look in the app first.",
  );
}

/** @param {any} run @param {Visit} visit @param {boolean} saved @param {string} label @param {string} consequence */
function verdict(run, visit, saved, label, consequence) {
  const resolve = async () => {
    toast((await api(url`/api/runs/${run.id}/resolve`, "POST", { saved })).message);
    await visit.refresh();
  };
  return button(label, () => dialog(`${label}?`, resolve, h("p", "", consequence), submit("Yes, I looked")));
}

/** For a run that stopped or failed. @param {any} run @param {Visit} visit */
export function doneByHand(run, visit) {
  return h("div", "row", verdict(run, visit, true, "I did it by hand", COUNTS_AS_DONE));
}

/** The two things that a person can find about a run in doubt. @param {any} run @param {Visit} visit */
export function verdicts(run, visit) {
  return h(
    "div",
    "row",
    /^https?:/.test(run.site) &&
      h(
        "a",
        { href: run.start ?? run.site, class: "button", target: "_blank", rel: "noreferrer" },
        "Open the app ↗",
      ),
    verdict(run, visit, true, "It was saved", COUNTS_AS_DONE),
    verdict(
      run,
      visit,
      false,
      "It was not saved",
      "It may then be run again. If the app does have it, that would save it twice.",
    ),
  );
}

/** @param {string} name @param {string?} demonstrated @param {string?} today @param {number[]?} outline */
export function comparison(name, demonstrated, today, outline) {
  /** @param {string} caption @param {string?} address @param {number[]?} [marked] */
  const figure = (caption, address, marked) =>
    address &&
    h("figure", "", h("figcaption", "muted small", caption), picture(address, `${caption}: ${name}`, marked));
  return (
    (demonstrated || today) &&
    h("div", "pictures", figure("Demonstration", demonstrated), figure("This run", today, outline))
  );
}

/**
 * For a schedule or a workflow, whose runs that have not ended would otherwise go on.
 * @param {string} name @param {string} consequence @param {string[]} unended @param {(cancel: boolean) => unknown} work
 */
export function confirmDeletion(name, consequence, unended, work) {
  const run = link(url`#/runs/${unended[0]}`, unended.length > 1 ? "Some of its runs" : "One of its runs");
  const offer = unended.length > 0 && [
    notice("caution", run, unended.length > 1 ? " have" : " has", " not ended, and may still save."),
    tick("Cancel what has not ended", "cancel", true),
  ];
  const remove = async (/** @type {object} */ values) => void (await work(!offer || "cancel" in values));
  dialog(`Delete ${name}?`, remove, [h("p", "", consequence), offer], submit("Delete", "", "primary danger"));
}
