// A recipe's steps, parameters and sentences, each with the dialog that edits it.

import { namingDependants } from "./changes.js";
import { area, blaming, button, confirm, dialog, field, input, select, submit, tell, tick } from "./forms.js";
import { SECRET } from "./inputs.js";
import { labelOf, linesOf } from "./params.js";
import { badge, card, notice, picture, shown, stepName, toast, withHoles } from "./parts.js";
import { api, url } from "../lib/api.js";
import { h } from "../lib/dom.js";

/** @import { Submit } from "./forms.js" */
/** @import { Visit } from "../lib/page.js" */

/** @typedef {(changes: object | object[], blamed?: string) => Promise<void>} Apply */
/** @typedef {(which: object) => void} Conceal */

const TYPES = {
  text: "Text",
  number: "Number",
  date: "Date",
  choice: "One of some choices",
  boolean: "Yes or no",
  list: "List",
  file: "File",
  ordinal: "Place in a list",
  secret: "Secret",
};
const ROW_NAMES_SHOWN = 6;
/** @type {Record<string, string>} */
const PARTS = { address: "Address", target: "Name on the page", row: "In the row", value: "Value" };

/** @param {any} recipe @param {Visit} visit @returns {Apply} */
function applying(recipe, visit) {
  /** @param {object} change @param {boolean} anyway @param {string} blamed */
  async function patch(change, anyway, blamed) {
    const body = { revision: recipe.revision, change, anyway };
    const saved = await blaming(blamed, api(url`/api/recipes/${recipe.name}`, "PATCH", body)).catch(
      (error) => {
        if (error.status !== 409) throw error;
        visit.refresh();
        error.message += " Cancel to see it as it is now.";
        throw error;
      },
    );
    recipe.revision = saved.revision;
  }
  return (changes, blamed = "") =>
    namingDependants(async (anyway) => {
      for (const change of [changes].flat()) await patch(change, anyway, blamed);
      document.querySelector("dialog")?.close();
      toast("Saved. The earlier recipe is under Versions.");
      await visit.refresh();
    });
}

/** @param {any} recipe @param {Visit} visit @returns {Conceal} */
function concealing(recipe, visit) {
  return (which) => {
    document.querySelector("dialog")?.close();
    confirm(
      "Make this value a secret?",
      "It is taken out of the recipe, its earlier versions and its runs, whose pictures are deleted. This cannot be undone.",
      "Make it a secret",
      async () => {
        const body = { revision: recipe.revision, ...which };
        const [done, ...left] = await api(url`/api/recipes/${recipe.name}/secrets`, "POST", body);
        await visit.refresh();
        if (left.length) tell("It is still in other places", left);
        else toast(done);
      },
    );
  };
}

/** @param {any} recipe @param {Visit} visit */
export function stepsCard(recipe, visit) {
  const apply = applying(recipe, visit);
  /** @param {string} block */
  const list = (block) => {
    const steps = recipe.steps.filter((/** @type {any} */ step) => step.block === block);
    return (
      steps.length > 0 &&
      h(
        "ol",
        "list steps",
        steps.map((/** @type {any} */ step) => stepItem(step, apply, concealing(recipe, visit))),
      )
    );
  };
  const login = list("login");
  return card(
    "Steps",
    recipe.repeat && loopOffer(recipe.repeat, apply),
    login && h("details", "", h("summary", "", "First it signs in, if the site asks"), login),
    list("steps"),
  );
}

/** @param {any} step @param {Apply} apply @param {Conceal} conceal */
function stepItem(step, apply, conceal) {
  const name = stepName(step.block, step.number);
  const item = h(
    "li",
    "step",
    h("span", "number", step.number),
    h(
      "div",
      "stack",
      h(
        "p",
        "",
        step.otherwise && h("strong", "", "Otherwise: "),
        withHoles(step.words),
        " ",
        step.commit && badge("caution", "saves"),
      ),
      step.sends && h("p", "muted small", step.sends),
      step.expect && h("p", "muted small", "Then expects: ", withHoles(step.expect)),
      step.picture && picture(step.picture, `The demonstration of ${name}`),
      step.block === "steps" && corrections(step, name, apply),
    ),
    button("Edit", () => editStep(step, name, apply, conceal), "quiet", `Edit ${name}`),
  );
  item.style.marginLeft = `${22 * step.depth}px`;
  return item;
}

/** What a person can say of a step with one click. @param {any} step @param {string} name @param {Apply} apply */
function corrections(step, name, apply) {
  const { number } = step;
  /** @param {string} label @param {object} change */
  const say = (label, change) =>
    button(label, () => apply({ number, ...change }), "quiet small", `${label} (${name})`);
  const skip = () =>
    confirm(
      `Remove ${name}?`,
      "A value that no other step uses goes with it. Versions keeps the earlier recipe.",
      "Remove",
      () => apply({ number, edit: "remove_step" }),
    );
  const acts = !("address" in step.parts && number === 1);
  const ways = [
    step.fixed && say("This should vary", { edit: "vary" }),
    step.varies && say("This is always the same", { edit: "same" }),
    step.can_save &&
      say(step.commit ? "This does not save" : "This step saves", { edit: "step", commit: !step.commit }),
    acts && button("Skip this", skip, "quiet small", `Skip this (${name})`),
  ];
  const rows = step.row_names.map((/** @type {string} */ text) =>
    say(`Find the row by “${text}”`, { edit: "row_name", column: text }),
  );
  return acts && h("div", "row corrections", ways, rows.slice(0, ROW_NAMES_SHOWN));
}

/** @param {any} step @param {string} name @param {Apply} apply @param {Conceal} conceal */
function editStep(step, name, apply, conceal) {
  const { number, block } = step;
  /** @type {Submit} */
  function store(values, pressed) {
    const changed = Object.keys(step.parts).filter(
      (part) => values[part] !== (part === "value" && step.secret ? "" : step.parts[part]),
    );
    const parts = Object.fromEntries(changed.map((part) => [part, values[part]]));
    const marks = { commit: "commit" in values, optional: "optional" in values, expect: values.expect };
    const move = pressed ? [{ edit: "move_step", number, by: Number(pressed) }] : [];
    return apply([{ edit: "step", number, block, parts, ...marks }, ...move], changed.at(-1) ?? "expect");
  }
  const remove = () => {
    document.querySelector("dialog")?.close();
    confirm(
      `Remove ${name}?`,
      "A parameter that no other step uses goes too, with the sentences that name it. The recipe as it is now is kept under Versions.",
      "Remove",
      () => apply({ edit: "remove_step", number, block }),
    );
  };
  const hint = "Write {name} for a parameter. A new name makes a new one.";
  const parts = Object.entries(step.parts).map(([part, text], place, all) => {
    if (part === "value" && step.secret) {
      const secret = input(part, "", SECRET);
      return field(
        `New ${step.secret}`,
        secret,
        "It is stored as a secret. Leave it empty to keep the present one.",
      );
    }
    const needs = { required: part !== "value" && text !== "" };
    const control = text.includes("\n") ? area(part, text, 4, needs) : input(part, text, needs);
    return field(PARTS[part], control, place === all.length - 1 && hint);
  });
  const moves = block === "steps" && [submit("Move up", "-1", ""), submit("Move down", "1", "")];
  const fields = [
    h("p", "muted", withHoles(step.words)),
    parts,
    field(
      "Message to expect",
      input("expect", step.expect),
      "Part of what the page says once this step has worked.",
    ),
    tick(
      "This step saves",
      "commit",
      step.commit,
      "Its request is then checked before it leaves, sent once, and never sent in a rehearsal.",
    ),
    tick("Skip it if it is not on the page", "optional", step.optional),
  ];
  const hide = step.types_plainly && button("Make it a secret", () => conceal({ number, block }));
  dialog(`Edit ${name}`, store, fields, [submit("Save"), moves, hide, button("Remove", remove, "danger")]);
}

/** @param {any} repeat @param {Apply} apply */
function loopOffer(repeat, apply) {
  /** @param {string} label @param {object} how */
  const way = (label, how) => button(label, () => apply({ edit: "loop", ...how }), "quiet");
  const ways = [
    repeat.over_list && way("For each item of a list", { over: "list" }),
    ...Object.entries(repeat.shared).map(([column, text]) =>
      way(`For each row with “${text}”`, { over: "rows", alike_in: [column] }),
    ),
    repeat.over_rows && way("For every row", { over: "rows" }),
  ];
  const offer = `Some steps do the same for ${repeat.items.join(" and ")}. Make them a loop?`;
  return notice("info", h("div", "stack", offer, h("div", "row", ways)));
}

/** @param {any} recipe @param {Visit} visit */
export function paramsCard(recipe, visit) {
  const apply = applying(recipe, visit);
  const items = Object.entries(recipe.params).map(([name, param]) => {
    const without = param.optional ? "left alone unless it is given" : "required";
    const need = param.default === null ? without : `default “${shown(param.default)}”`;
    const about = h("p", "", h("var", "", name), " ", h("span", "muted small", `${param.type}, ${need}`));
    return h(
      "li",
      "spread",
      about,
      button("Edit", () => editParam(name, param, apply), "quiet", `Edit ${name}`),
    );
  });
  const none =
    "None, so every run does the same. To add one, say of a step that it should vary, or show another example.";
  return card("Parameters", items.length ? h("ul", "list", items) : h("p", "muted", none));
}

/** @param {string} name @param {any} param @param {Apply} apply */
function editParam(name, param, apply) {
  const type = select("type", Object.entries(TYPES), param.type);
  const choices = field("Choices", area("choices", param.choices.join("\n"), 3), "One on each line.");
  const adapt = () => (choices.hidden = !["choice", "list"].includes(type.value));
  type.addEventListener("change", adapt);
  adapt();
  const text = shown(param.default);
  const control = text.includes("\n") ? area("default", text, 3) : input("default", text);
  /** @type {Submit} */
  function store(values, pressed) {
    const given = values.default === text ? param.default : values.default || null;
    if (pressed) return apply({ edit: "fix_param", name, value: values.default || null }, "default");
    const listed = choices.hidden ? [] : linesOf(values.choices);
    const change = { new_name: values.name, type: values.type, description: values.description || null };
    const isTaken = values.name !== name && given === param.default;
    const blamed = type.value === "choice" && !listed.length ? "choices" : isTaken ? "name" : "default";
    return apply({ edit: "param", name, ...change, choices: listed, default: given }, blamed);
  }
  const naming = {
    required: true,
    pattern: String.raw`[\p{L}_][\p{L}\p{N}_]*`,
    title: "Use letters, digits and _, with a letter first.",
  };
  const fields = [
    field(
      "Name",
      input("name", name, naming),
      "Schedules and workflows follow a new name. A spreadsheet’s heading must match it.",
    ),
    field("Kind", type),
    choices,
    field("Default", control, "Used when a run gives no value. Leave it empty to require one."),
    field("Description", input("description", param.description)),
  ];
  const always = shown(param.default ?? param.example);
  const fix = always && submit("Always use one value", "fix", "");
  if (fix) fix.title = `The default above, or else “${always}”. It is then no longer a parameter.`;
  dialog(`Edit ${labelOf(name).toLowerCase()}`, store, fields, [submit("Save"), fix]);
}

/** @param {any} recipe @param {Visit} visit */
export function wordsCard(recipe, visit) {
  /** @type {Submit} */
  const store = ({ description, examples }) =>
    applying(recipe, visit)({ edit: "describe", description, examples: linesOf(examples) }, "examples");
  const edit = () => {
    const fields = [
      field("Description", input("description", recipe.description)),
      field(
        "Ways to ask for it",
        area("examples", recipe.examples.join("\n"), 4),
        "One on each line, with {name} for a parameter.",
      ),
    ];
    dialog("Edit the wording", store, fields, submit("Save"));
  };
  const examples = recipe.examples.map((/** @type {string} */ text) => h("p", "", withHoles(text)));
  return h(
    "section",
    "card",
    h("div", "spread", h("h2", "", "Ways to ask for it"), button("Edit", edit, "quiet", "Edit the wording")),
    recipe.description && h("p", "muted", recipe.description),
    examples.length ? examples : h("p", "muted", "Add a sentence, so that you can ask for it in words."),
  );
}
