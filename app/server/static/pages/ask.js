// Ask: a request in words, questions back, the plan to confirm, and then the run.

import { doubtNotice } from "../components/runs.js";
import { area, blaming, button, field, form, submit } from "../components/forms.js";
import { microphone } from "../components/microphone.js";
import { labelOf, upload } from "../components/params.js";
import {
  badge,
  empty,
  facts,
  heading,
  link,
  message,
  notice,
  shown,
  withHoles,
} from "../components/parts.js";
import { sentenceOf, teach, teachButton } from "../components/teaching.js";
import { api, url } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { watch } from "../live/results.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Page, Visit } from "../lib/page.js" */

/** The conversation outlasts a visit to another page. */
const talk = h("div", { class: "stack", role: "log", "aria-label": "Conversation" });
/** The plan that the next words may answer or correct. @type {string | undefined} */
let open;
/** The runs in it that have not ended, each with how to show it again. @type {Set<(visit: Visit) => void>} */
const watched = new Set();
/** @type {Visit} */
let current;

/** @type {Page} */
export async function askPage(visit) {
  const { recipes, total } = await api("/api/recipes?limit=6");
  const top = heading("Ask", { about: "Say what to do. You see the plan before anything runs." });
  if (!total) {
    const advice =
      "Show Showonce a task in the browser once. From then on you can ask for it here, with new values.";
    return [top, empty("ask", "Teach it a first task", advice, teachButton())];
  }
  current = visit;
  watched.forEach((show) => show(visit));
  const text = area("text", "", 2, { required: true, autofocus: true, maxlength: 2000 });

  /** @param {string} sentence @param {any} planned */
  function answer(sentence, planned) {
    talk.querySelectorAll(".choices").forEach((stale) => stale.remove());
    open = planned.plan.status === "no_match" ? undefined : planned.id;
    const { cancelled, confirmed, message: why } = planned.plan;
    const reply = open
      ? replyTo(planned, say, run, cancel)
      : cancelled
        ? h("p", "muted", why)
        : refusal(why, sentence);
    talk.append(h("p", "said", sentence), reply);
    if (confirmed) /** @type {HTMLElement} */ (reply.querySelector(".choices button")).click();
    suggestions.hidden = true;
    text.focus();
    composer.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} words @param {string} [label] */
  async function say(words, label = words) {
    answer(label, await api("/api/plans", "POST", { text: words, after: open }));
  }

  /** @param {string} id @param {boolean} dry_run @param {HTMLElement} choices */
  async function run(id, dry_run, choices) {
    const session = await api(url`/api/plans/${id}/run`, "POST", { dry_run, confirmed: true });
    choices.remove();
    const view = h("div", "stack");
    const ended = () => {
      watched.delete(show);
      if (dry_run && open === id) view.append(choices);
      composer.scrollIntoView({ block: "nearest" });
    };
    const show = (/** @type {Visit} */ now) => fill(view, watch(session.id, now, ended));
    watched.add(show);
    show(current);
    talk.append(view);
    text.focus({ preventScroll: true });
    view.scrollIntoView({ block: "start" });
  }

  /** @param {HTMLElement} choices */
  function cancel(choices) {
    open = undefined;
    choices.replaceWith(h("p", "muted", "Cancelled."));
    text.focus();
  }

  const send = async () => {
    await say(text.value);
    text.value = "";
  };
  const hear = async (/** @type {Blob} */ sound) => {
    const planned = await api(url`/api/speech?after=${open ?? ""}`, "POST", sound);
    answer(planned.heard, planned);
  };
  const asking = form(send, field("What shall I do?", text), [
    submit("Ask"),
    ...microphone(hear, visit.signal),
  ]);
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    asking.requestSubmit();
  });
  const composer = h("div", "card", asking);
  const suggestions = examples(recipes, (example) => {
    text.value = example;
    text.focus();
  });
  suggestions.hidden ||= talk.hasChildNodes();
  return [top, talk, composer, suggestions];
}

/** @param {any[]} recipes @param {(example: string) => void} use */
function examples(recipes, use) {
  const sentences = recipes.flatMap((recipe) => sentenceOf(recipe) ?? []);
  const buttons = sentences.map((sentence) => button(sentence, () => use(sentence), "chip"));
  return h(
    "div",
    { class: "stack", hidden: !buttons.length },
    h("p", "muted", "For example"),
    h("div", "row", buttons),
  );
}

/** What the message advises for a terminal is a button here. @param {string} why @param {string} sentence */
function refusal(why, sentence) {
  const lines = message(why).split("\n").map(withHoles);
  const ways = [
    button("Teach it this", () => teach({ say: sentence })),
    why.includes("SHOWONCE_MODEL") && link("#/settings", "Choose a model, for freer wordings", "button"),
  ];
  const text = h(
    "div",
    "",
    lines.map((line) => h("p", "", line)),
  );
  return h("div", "card", text, h("div", "row choices", ways));
}

/**
 * @param {any} planned @param {(words: string, label?: string) => Promise<void>} say
 * @param {(id: string, dry: boolean, choices: HTMLElement) => unknown} run
 * @param {(choices: HTMLElement) => void} cancel
 */
function replyTo({ id, plan, recipes, problems, unsure, in_doubt }, say, run, cancel) {
  const choices = h("div", "row choices");
  const quit = button("Cancel", () => cancel(choices));
  const doubt = [in_doubt.length > 0 && doubtNotice(in_doubt), unsure && notice("caution", unsure)];
  if (plan.options.length) {
    const options = plan.options.map((/** @type {any} */ option, /** @type {number} */ place) => {
      const label = plan.options.length > 1 ? `Number ${place + 1}` : "Yes";
      choices.append(button(label, () => say(`${place + 1}`, label), "primary"));
      return h("li", "stack", plan.options.length > 1 && h("p", "muted", label), calls(option, recipes));
    });
    choices.append(quit);
    return h(
      "div",
      "card",
      h("h2", "", plan.message.split("\n")[0]),
      doubt,
      h("ol", "list", options),
      choices,
    );
  }
  if (plan.status === "planned") {
    fill(
      choices,
      button([icon("runs"), "Run"], () => run(id, false, choices), "primary"),
      button("Rehearse", () => run(id, true, choices)),
      quit,
    );
    return h("div", "card", h("h2", "", "The plan"), doubt, calls(plan, recipes), choices);
  }
  const place = problems.findIndex((/** @type {object} */ one) => Object.keys(one).length);
  const [[name, why]] = Object.entries(problems[place]);
  const param = recipes[plan.calls[place].recipe].params[name];
  /** @type {string[]} */
  const answers = param.type === "boolean" ? ["yes", "no"] : param.choices.slice(0, 12);
  fill(
    choices,
    answers.map((one) => button(one, () => say(one))),
    param.type === "file" && chooser(say),
    quit,
  );
  const example = param.example && !answers.length ? ` For example: ${shown(param.example)}` : "";
  const question = [
    h("h2", "", `Which ${labelOf(name).toLowerCase()}?`),
    h("p", "muted", `${labelOf(`${why}`)}.${example}`),
  ];
  return h("div", "card", h("div", "", question), doubt, calls(plan, recipes), choices);
}

/** @param {(words: string, label?: string) => Promise<void>} say */
function chooser(say) {
  const control = h("input", { type: "file", name: "file", required: true });
  const send = async () => {
    const [file] = control.files ?? [];
    await say(await blaming("file", upload(file)), file.name);
  };
  return form(send, field("File", control), submit("Use this file"));
}

/** @param {any} plan @param {Record<string, any>} recipes @returns {HTMLElement[]} */
function calls(plan, recipes) {
  return plan.calls.map((/** @type {any} */ call) => {
    const recipe = recipes[call.recipe];
    const values = Object.entries(recipe.params).map(([name, param]) => {
      const [source, isDefault] = [call.inputs[name], call.defaults_used.includes(name)];
      const value =
        (source && `the ${source.output} that recipe ${source.call} of this plan reads`) ||
        (param.type === "secret" && "••••••") ||
        (isDefault && [shown(param.default), " ", badge("caution", "default")]) ||
        (name in call.params && h("strong", "", shown(call.params[name])));
      return /** @type {[string, Child]} */ ([labelOf(name), value]);
    });
    const effect = recipe.commits ? badge("caution", "changes something") : badge("plain", "only reads");
    const name = link(url`#/recipes/${call.recipe}`, call.recipe, "name");
    return h(
      "div",
      "stack call",
      h("div", "row", name, h("span", "muted", `on ${recipe.site}`), effect),
      facts(values),
    );
  });
}
