// The history.

import { input, select, submit } from "../components/forms.js";
import {
  badge,
  counted,
  empty,
  facts,
  heading,
  MEANINGS,
  inBrief,
  link,
  message,
  statusOf,
  table,
  time,
} from "../components/parts.js";
import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @import { Page } from "../lib/page.js" */

const STATUSES = [
  ["", "Any status"],
  ["done", "Done"],
  ["stopped", "Stopped"],
  ["failed", "Failed"],
  ["in_doubt", "In doubt"],
];

/** @type {Page} */
export async function runsPage(visit) {
  const { query } = visit;
  const asked = new URLSearchParams(query);
  if (query.get("from")) asked.set("since", startOf(query.get("from"), 0));
  if (query.get("to")) asked.set("before", startOf(query.get("to"), 1));
  const load = () => api(`/api/runs?${asked}`);
  const page = await load();
  visit.poll(async () => JSON.stringify(await load()) !== JSON.stringify(page));

  /** The first page, with these filters changed. @param {Record<string, string>} changes */
  function address(changes) {
    const all = Object.entries({ ...Object.fromEntries(query), after: "", ...changes });
    return `#/runs?${new URLSearchParams(all.filter(([, value]) => value))}`;
  }

  const top = heading("Runs", { about: "What ran, newest first, and how each ended." });
  const rows = [...page.unended, ...page.runs].map((run) => row(run));
  if (!rows.length && !query.size) {
    const advice = "Each run is listed here with its values, what it read, and a picture of every step.";
    return [
      top,
      empty("runs", "Nothing has run yet", advice, link("#/recipes", "Choose a recipe", "button primary")),
    ];
  }
  const status = select("status", STATUSES, query.get("status") ?? "");
  status.ariaLabel = "Status";
  status.addEventListener("change", () => (location.hash = address({ status: status.value })));
  const words = input("search", query.get("search"), {
    type: "search",
    class: "search",
    placeholder: "A name or value",
    "aria-label": "Search the runs",
  });
  const [from, to] = ["from", "to"].map((name) => input(name, query.get(name), { type: "date" }));
  const search = (/** @type {Event} */ event) => {
    event.preventDefault();
    location.hash = address({ search: words.value, from: from.value, to: to.value });
  };
  const days = [h("label", "row", "From", from), h("label", "row", "To", to)];
  const searching = h(
    "form",
    { class: "row", role: "search", submit: search },
    words,
    days,
    status,
    submit("Search", "", ""),
  );
  const filters = ["recipe", "schedule"]
    .filter((name) => query.has(name))
    .map((name) => {
      const label = `Only the ${name} ${query.get(name)}`;
      return h(
        "a",
        { class: "button chip", href: address({ [name]: "" }), "aria-label": `${label}: show all` },
        `${label} ×`,
      );
    });
  const waiting =
    page.unended_total > 0 && h("span", "muted", `${counted(page.unended_total, "run")} with the workers`);
  return [
    top,
    searching,
    (filters.length > 0 || waiting) && h("div", "spread", h("div", "row", filters), waiting),
    rows.length
      ? table("Runs", ["Recipe", "Status", "Values", "Started"], rows)
      : empty(
          "search",
          "No run matches",
          "Try other words, days or statuses.",
          link("#/runs", "Show all runs", "button"),
        ),
    h(
      "div",
      "row",
      query.has("after") && link(address({}), "Newest", "button"),
      page.next && link(address({ after: page.next }), "Older", "button"),
    ),
    h(
      "details",
      "",
      h("summary", "", "What the statuses mean"),
      facts(STATUSES.slice(1).map(([key, label]) => [label, MEANINGS[key]])),
    ),
  ];
}

/** In the browser's time zone. @param {string | null} day @param {number} later days */
function startOf(day, later) {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + later);
  return start.toJSON() ?? "";
}

/** @param {any} run */
function row(run) {
  const why = run.message && run.status !== "done" && h("p", "muted small clipped", message(run.message));
  return [
    link(url`#/runs/${run.id}`, run.recipe),
    statusOf(run),
    [run.workflow ? badge("plain", "workflow") : inBrief(run.params), why],
    h("span", "muted", time(run.started_at ?? run.queued_at)),
  ];
}
