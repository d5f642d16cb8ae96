// The list of workflows, and making one: from words, or as code.

import { api, url } from "../api.js";
import { h, icon } from "../dom.js";
import { area, blaming, button, dialog, editor, field, form, input, submit, tick } from "../forms.js";
import { badge, card, empty, heading, link, message, notice, table } from "../parts.js";
import { triggerFields } from "../trigger.js";
import { NAMING, teachButton } from "./recipes.js";
import { startSession } from "./session.js";

const SKELETON =
  "async def main(trigger):\n    # A recipe such as change-price is: await change_price(product=..., price=...)\n    return {}\n";

/** @type {import("../console.js").Page} */
export async function workflowsPage() {
  const workflows = await api("/api/workflows");
  const about = "Several recipes, with decisions and approvals between them.";
  const actions = h(
    "div",
    "row",
    button([icon("plus"), "Describe a workflow"], () => describe({}), "primary"),
    button("Write the code", write),
  );
  if (!workflows.length) {
    const advice =
      "Say what should happen, such as “for each row of prices.xlsx, change the price, and ask me first if it drops by half”.";
    return [heading("Workflows", { about }), empty("workflows", "No workflows yet", advice, actions)];
  }
  const rows = workflows.map((/** @type {any} */ one) => [
    link(url`#/workflows/${one.name}`, one.name),
    one.last_status ? badge(one.last_status) : h("span", "muted", "None yet"),
    one.error ?? (one.description && h("p", "clipped", one.description)),
  ]);
  return [
    heading("Workflows", { about, actions }),
    table("Workflows", ["Workflow", "Last run", "What it does"], rows),
  ];
}

function write() {
  /** @type {import("../forms.js").Submit} */
  async function store({ name, source }) {
    await api(url`/api/workflows/${name}`, "PUT", { source });
    location.hash = url`#/workflows/${name}`;
  }
  const fields = [field("Name", input("name", "", NAMING)), field("Code", editor("source", SKELETON))];
  dialog("Write a workflow", store, fields, submit("Save"));
}

/** @param {{ workflow?: string, draft?: any }} earlier what the words change */
export async function describe(earlier) {
  if ((await api("/api/model")).model === "none") {
    const why = h("p", "", "A model writes the workflow from your words, and none is chosen yet.");
    const choose = async () => void (location.hash = "#/settings");
    return dialog("This needs a model", choose, why, submit("Choose a model"));
  }
  const sample = triggerFields("An example of its input");
  const isNew = !earlier.workflow && !earlier.draft;
  /** @type {import("../forms.js").Submit} */
  const start = ({ text }) =>
    startSession("/api/drafts", { ...earlier, text, input: sample.read() }, { drafting: "" });
  const question = isNew ? "What should it do?" : earlier.draft?.questions.join(" ") || "What should change?";
  const fields = [
    field(
      question,
      area("text", "", 5, { required: true }),
      "A model writes it and tests it on sample data. You see it before it is saved.",
    ),
    isNew && sample.elements,
  ];
  dialog(isNew ? "Describe a workflow" : "Change it in words", start, fields, submit("Draft it"));
}

/** A picture, so that nothing in it can run, as a mask over the text's colour. @param {{ svg: string, text: string }} chart */
export function chartOf({ svg, text }) {
  if (!svg) return notice("caution", "There is no chart until the code is mended.");
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = h("span", "inked", h("img", { src, alt: "Flow chart, also given as text below" }));
  image.style.maskImage = `url("${src}")`;
  return [
    h("div", { class: "scroll chart", tabindex: 0, role: "group", "aria-label": "Flow chart" }, image),
    h("details", "", h("summary", "small", "As text"), preformatted(text, "The chart as text")),
  ];
}

/** @param {string} text @param {string} name */
function preformatted(text, name) {
  return h("pre", { class: "scroll source", tabindex: 0, role: "group", "aria-label": name }, text);
}

/** What the model made of a description, to accept or to change. @param {any} drafted */
export function draftOf({ draft, chart }) {
  const change = button(draft.questions.length ? "Answer" : "Change it in words", () => describe({ draft }));
  if (draft.status !== "ready") {
    return card(
      "It is not ready",
      h("p", "prose", message(draft.message)),
      h("div", "row", change, draft.teach.length > 0 && teachButton()),
    );
  }
  /** @type {import("../forms.js").Submit} */
  async function accept({ name, ...ticked }) {
    /** @param {"files" | "hosts"} kind */
    const allowed = (kind) =>
      draft.wanted[kind].filter((/** @type {string} */ one) => `${kind} ${one}` in ticked);
    const grant = { files: allowed("files"), hosts: allowed("hosts") };
    const saved = await blaming("name", api("/api/drafts/accept", "POST", { draft, name, grant }));
    location.hash = url`#/workflows/${saved.name}`;
  }
  const wishes = ["files", "hosts"].flatMap((kind) =>
    draft.wanted[kind].map((/** @type {string} */ one) => tick(`Let it use ${one}`, `${kind} ${one}`, false)),
  );
  const effects = h(
    "ul",
    "plain-steps",
    draft.effects.map((/** @type {string} */ text) => h("li", "", text)),
  );
  const side = h(
    "div",
    "page-part",
    draft.effects.length > 0 && card("With the sample, it would have", effects),
    draft.warnings.map((/** @type {string} */ text) => notice("caution", text)),
    card(
      "Keep it",
      form(accept, [field("Name", input("name", draft.name, NAMING)), wishes], [submit("Save"), change]),
    ),
  );
  const code = h("details", "", h("summary", "small", "The code"), preformatted(draft.source, "The code"));
  return h("div", "columns", card("The draft", chartOf(chart), code), side);
}
