// Everything that needs a person.

import { approvalItem } from "../components/approvals.js";
import { button } from "../components/forms.js";
import { withoutAdvice, startLogin, storeSecret } from "../components/logins.js";
import { card, empty, heading, inBrief, link, message, time } from "../components/parts.js";
import { repairItem } from "../components/repairs.js";
import { showMe, verdicts } from "../components/runs.js";
import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @import { Page } from "../lib/page.js" */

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
      "A commit was sent, and its outcome is unknown. Look in the app, then say what you found.",
      inbox.in_doubt,
      (run) => h("li", "stack", runLine(run), h("p", "", message(run.message)), verdicts(run, visit)),
    ],
    [
      "Stopped runs",
      "If the site has changed, show the way on. The run goes back to that step with its values, and repeats nothing that it saved.",
      inbox.stops,
      (run) =>
        h(
          "li",
          "stack",
          runLine(run),
          h("p", "", message(withoutAdvice(run))),
          h(
            "div",
            "row",
            showMe(run),
            button("Dismiss", () => dismiss(run.id)),
          ),
        ),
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
  const what = h("p", "", link(url`#/runs/${run.id}`, run.recipe, "name"), " ", inBrief(run.params));
  return h("div", "spread", what, h("span", "muted small", time(run.started_at)));
}

/** @param {any} login @param {() => unknown} dismiss */
function loginItem(login, dismiss) {
  return h(
    "li",
    "stack",
    h("h3", "", login.account ? `${login.account} on ${login.site}` : login.site),
    runLine(login.run),
    h("p", "muted", message(withoutAdvice(login.run))),
    h(
      "div",
      "row",
      button("Sign in", () => startLogin(login), "primary"),
      button("Store a new password", () => storeSecret({ ...login, name: "password" }, dismiss)),
      button("Dismiss", dismiss),
    ),
  );
}
