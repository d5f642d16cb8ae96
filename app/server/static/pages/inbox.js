// Everything that needs a person.

import { approvalItem } from "../components/approvals.js";
import { button, confirm, tell } from "../components/forms.js";
import { newPassword, startLogin } from "../components/logins.js";
import {
  card,
  counted,
  empty,
  heading,
  inBrief,
  link,
  message,
  statusOf,
  time,
} from "../components/parts.js";
import { repairItem } from "../components/repairs.js";
import { showMe, verdicts } from "../components/runs.js";
import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @import { Page, Visit } from "../lib/page.js" */

/** @type {Page} */
export async function inboxPage(visit) {
  const inbox = await api("/api/inbox");
  visit.poll(async () => JSON.stringify(await api("/api/inbox")) !== JSON.stringify(inbox));
  const top = heading("Inbox", { about: "What Showonce cannot settle by itself." });
  if (!inbox.count) {
    const advice =
      "Runs that stopped or are in doubt, approvals, expired logins and new repairs appear here.";
    return [top, empty("check", "Nothing needs you", advice)];
  }
  /** @param {string} id */
  const dismiss = (id) => api("/api/inbox/dismiss", "POST", { id }).then(visit.refresh);
  /** @type {[string, string, any[], (item: any) => HTMLElement][]} */
  const kinds = [
    [
      "Waiting for you now",
      "A page is open, and needs an answer or your hands.",
      inbox.live.filter((/** @type {any} */ one) => one.needs_person),
      (one) =>
        h("li", "spread", h("strong", "", one.title), link(url`#/live/${one.id}`, "Open", "button primary")),
    ],
    [
      "Runs in doubt",
      "Each tried to save, and could not tell whether that worked. Look in the app, then say what you found.",
      inbox.in_doubt,
      (run) => h("li", "stack", runLine(run), h("p", "", message(run.message)), verdicts(run, visit)),
    ],
    [
      "Stopped runs",
      "If a value was wrong, open the run or edit its schedule. If the site has changed, show the way on: the run goes back to that step, and repeats nothing that it saved.",
      inbox.stops,
      (run) =>
        h(
          "li",
          "stack",
          runLine(run),
          h("p", "", message(run.message)),
          h(
            "div",
            "row",
            showMe(run),
            run.schedule && link("#/schedules", `Its schedule, ${run.schedule}`, "button"),
            button("Dismiss", () => dismiss(run.id)),
          ),
        ),
    ],
    [
      "Went wrong with nobody there",
      "Schedules and workflows whose work was not done. Each stays here until you dismiss it.",
      inbox.failures,
      (one) => failureItem(one, () => dismiss(one.run.id)),
    ],
    [
      "Unfinished teaching",
      "The page was left before you pressed Done. What you had shown is kept.",
      inbox.teachings,
      (one) => teachingItem(one, visit),
    ],
    ["Approvals", "A workflow waits for your answer.", inbox.approvals, (one) => approvalItem(one, visit)],
    [
      "Expired logins",
      "Runs on these sites stop until they can sign in.",
      inbox.logins,
      (one) => loginItem(one, () => dismiss(one.run.id)),
    ],
    [
      "New repairs",
      "The site changed, and a run found another way. Each is in use unless you reject it.",
      inbox.repairs,
      (one) =>
        repairItem(
          one,
          visit,
          button("Looks right", () => dismiss(one.id), "primary"),
        ),
    ],
  ];
  const rest = inbox.count - kinds.reduce((sum, [, , items]) => sum + items.length, 0);
  return [
    top,
    kinds.map(
      ([title, about, items, draw]) =>
        items.length > 0 && card(title, h("p", "muted lead", about), h("ul", "list", items.map(draw))),
    ),
    rest > 0 && h("p", "muted", `${rest.toLocaleString()} more appear as you deal with these.`),
  ];
}

/** @param {any} run */
function runLine(run) {
  const what = h(
    "p",
    "",
    link(url`#/runs/${run.id}`, run.schedule ?? run.recipe, "name"),
    " ",
    !run.workflow && inBrief(run.params),
  );
  return h("div", "spread", what, h("span", "muted small", time(run.started_at)));
}

/** @param {any} failure @param {() => unknown} dismiss */
function failureItem({ run, count }, dismiss) {
  const all = run.schedule ? url`#/runs?schedule=${run.schedule}` : url`#/runs?recipe=${run.recipe}`;
  return h(
    "li",
    "stack",
    runLine(run),
    h("p", "", statusOf(run), " ", message(run.message)),
    h(
      "div",
      "row",
      link(url`#/runs/${run.id}`, "Open the run", "button primary"),
      run.schedule && link("#/schedules", "Its schedule", "button"),
      count > 1 && link(all, `See all ${counted(count, "run")}`, "button"),
      button("Dismiss", dismiss),
    ),
  );
}

/** @param {any} teaching @param {Visit} visit */
function teachingItem({ name, at }, visit) {
  const address = url`/api/teachings/${name}`;
  const recover = async () => {
    const warnings = await api(`${address}/recover`, "POST");
    await visit.refresh();
    tell(`Saved ${name}`, [...warnings, "It is under Recipes. Look at its steps before you run it."]);
  };
  const discard = () =>
    confirm(`Discard what was shown of ${name}?`, "This cannot be undone.", "Discard", () =>
      api(address, "DELETE").then(visit.refresh),
    );
  return h(
    "li",
    "spread",
    h("p", "", h("strong", "", name), " ", h("span", "muted small", time(at))),
    h("div", "row", button("Save what was shown", recover, "primary"), button("Discard", discard)),
  );
}

/** @param {any} login @param {() => unknown} dismiss */
function loginItem(login, dismiss) {
  return h(
    "li",
    "stack",
    h("h3", "", login.account ? `${login.account} on ${login.site}` : login.site),
    runLine(login.run),
    h("p", "muted", message(login.run.message)),
    h(
      "div",
      "row",
      button("Sign in", () => startLogin(login), "primary"),
      button("Store a new password", () => newPassword(login, dismiss)),
      button("Dismiss", dismiss),
    ),
  );
}
