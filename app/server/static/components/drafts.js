// Drafting a workflow from words, and showing the draft and its chart.

import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { area, blaming, button, dialog, field, form, input, submit, tick } from "./forms.js";
import { NAMING } from "./inputs.js";
import { card, message, notice } from "./parts.js";
import { startSession } from "./sessions.js";
import { teachButton } from "./teaching.js";
import { triggerFields } from "./trigger.js";

/** @import { Submit } from "./forms.js" */

/** What each kind of grant lets a workflow do. */
export const GRANTS = { files: "read", writes: "write", hosts: "reach" };

/** @param {{ workflow?: string, draft?: any }} earlier what the words change */
export async function describe(earlier) {
  if ((await api("/api/model")).model === "none") {
    const why = h("p", "", "A model writes the workflow from your words, and none is chosen yet.");
    const choose = async () => void (location.hash = "#/settings");
    return dialog("This needs a model", choose, why, submit("Choose a model"));
  }
  const sample = triggerFields("An example of its input");
  const isNew = !earlier.workflow && !earlier.draft;
  /** @type {Submit} */
  const start = async ({ text }) =>
    startSession("/api/drafts", { ...earlier, text, input: await sample.read() }, { drafting: "" });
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
  /** @type {Submit} */
  async function accept({ name, ...ticked }) {
    /** @param {keyof GRANTS} kind */
    const allowed = (kind) =>
      draft.wanted[kind].filter((/** @type {string} */ one) => `${kind} ${one}` in ticked);
    const grant = { files: allowed("files"), writes: allowed("writes"), hosts: allowed("hosts") };
    const saved = await blaming("name", api("/api/drafts/accept", "POST", { draft, name, grant }));
    location.hash = url`#/workflows/${saved.name}`;
  }
  const wishes = Object.entries(GRANTS).flatMap(([kind, verb]) =>
    draft.wanted[kind].map((/** @type {string} */ one) =>
      tick(`Let it ${verb} ${message(one)}`, `${kind} ${one}`, false),
    ),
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
