// What a person can do about a run, and its pictures beside the demonstration's.

import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button, dialog, submit } from "./forms.js";
import { startLogin } from "./logins.js";
import { link, picture, toast } from "./parts.js";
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
  const logIn = async () => startLogin({ ...(await api(url`/api/recipes/${run.recipe}`)), site: run.site });
  return [
    run.cause === "login" && button("Sign in", logIn, "primary"),
    run.showable && showMe(run),
    link(url`#/recipes/${run.recipe}?like=${run.id}`, "Run again…", "button"),
  ];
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
      h("a", { href: run.site, class: "button", target: "_blank", rel: "noreferrer" }, "Open the app ↗"),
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
