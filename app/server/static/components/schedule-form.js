// The dialog that adds or edits a schedule.

import { ApiError, api, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { blaming, dialog, field, input, select, submit, tick } from "./forms.js";
import { paramFields, upload } from "./params.js";
import { toast } from "./parts.js";
import { optionsFor, SHEETS } from "./sheet-help.js";
import { triggerFields } from "./trigger.js";

/** @import { Submit } from "./forms.js" */
/** @import { Visit } from "../lib/page.js" */

const WORKFLOW = "workflow "; // no recipe's name has a space
const CHECK = "check all";
const CATCH_UP = [
  ["one", "Run once to catch up"],
  ["all", "Run every time that was missed"],
  ["none", "Skip what was missed"],
];

const REPEATS = [
  ["", "Stop, and tell me"],
  ["once", "Skip them"],
  ["again", "Save them again each time, as for monthly rents"],
];
const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
];

/** @param {Visit} visit @param {any} [old] the one to edit */
export async function scheduleDialog(visit, old) {
  const call = old?.calls[0];
  const kept = call && (call.is_workflow ? WORKFLOW + call.recipe : call.is_check ? CHECK : call.recipe);
  const options = old ? [[kept, call.recipe || "A check of every recipe"]] : await whatCanRun();
  if (!old && options.length < 2) return toast("A schedule runs a recipe, so teach one first.");
  const recipe = select("recipe", options);
  const values = h("div", "stack");
  const file = input("rows", null, { type: "file", accept: SHEETS });
  const sheet = h(
    "div",
    "stack",
    field(
      "Spreadsheet",
      file,
      call?.rows
        ? `Leave it empty to keep ${call.rows}.`
        : "To run once for each row, from this copy of the file.",
    ),
    field("Rows that it has saved before", select("repeat", REPEATS, old?.repeat ?? "")),
  );
  /** @type {{ elements: HTMLElement[], read: () => Promise<any>, params?: any }} */
  let form = paramFields({});
  async function choose() {
    const wanted = recipe.value;
    const typed = new Map([...values.querySelectorAll("input")].map((one) => [one.name, one.value]));
    form = paramFields({});
    sheet.hidden = wanted === CHECK || wanted.startsWith(WORKFLOW) || old?.calls.length > 1;
    fill(values, h("p", { class: "muted", "aria-busy": "true" }, "Loading…"));
    const loaded = old?.calls.length > 1 ? form : await fieldsOf(wanted, call?.params);
    if (wanted !== recipe.value) return;
    form = loaded;
    fill(values, form.elements);
    for (const one of values.querySelectorAll("input"))
      if (!["file", "checkbox"].includes(one.type)) one.value = typed.get(one.name) || one.value;
  }
  recipe.addEventListener("change", () => choose().catch((error) => toast(error.message)));
  await choose();

  /** @param {string} option @returns {Promise<object | null>} */
  async function task(option) {
    if (option.startsWith(WORKFLOW))
      return { workflow: option.slice(WORKFLOW.length), input: await form.read() };
    if (option === CHECK) return { check: true, recipe: call?.recipe ?? "" };
    const params = await form.read();
    if (!file.files?.[0]) return { recipe: option, params };
    const rows = await blaming("rows", upload(file.files[0]));
    const reading = await optionsFor({ recipe: option, file: rows, params }, form.params, false);
    return reading && { recipe: option, params, rows, options: reading };
  }

  /** @type {Submit} */
  async function store({ recipe, when, tz, name, catch_up, canary, repeat, folder, mail, format }) {
    const what = await task(recipe);
    if (!what) throw new ApiError("The spreadsheet was not used, so nothing was changed.", 422);
    const hasSheet = "rows" in what || call?.rows;
    const delivery = { folder: folder.trim() || null, mail: mail.trim() || null, format };
    const schedule = {
      ...what,
      when,
      tz,
      name,
      catch_up,
      canary: Boolean(canary),
      repeat: (hasSheet && repeat) || null,
      delivery,
    };
    const saved = await (old
      ? api(url`/api/schedules/${old.name}`, "PUT", schedule)
      : api("/api/schedules", "POST", schedule));
    toast(`${old ? "Changed" : "Added"} ${saved.name}.`);
    await visit.refresh();
  }
  const { when, zone } = timeFields(old);
  const delivery = [
    field(
      "Put them in this folder",
      input("folder", old?.delivery.folder),
      "One on this computer, or a shared drive. Each file’s name has its date.",
    ),
    field("Mail them to", input("mail", old?.delivery.mail), "Through the mail server under Settings."),
    field("As", select("format", FORMATS, old?.delivery.format)),
  ];
  const more = [
    zone,
    sheet,
    field("After Showonce was off", select("catch_up", CATCH_UP, old?.catch_up)),
    !old && field("Name", input("name"), "If left empty: the recipe’s."),
    tick(
      "Only rehearse",
      "canary",
      Boolean(old?.canary),
      "It saves nothing, and stops if the site has changed too much.",
    ),
  ];
  const isDelivered = Boolean(old?.delivery.folder || old?.delivery.mail);
  const fields = [
    field("What to run", recipe),
    values,
    when,
    h(
      "details",
      { open: isDelivered },
      h("summary", "", "Send me its tables and downloads"),
      h("div", "stack", delivery),
    ),
    h("details", "", h("summary", "", "More options"), h("div", "stack", more)),
  ];
  dialog(old ? `Edit ${old.name}` : "Add a schedule", store, fields, submit(old ? "Save" : "Add"));
}

/** @param {any} old */
function timeFields(old) {
  const when = input("when", old?.when, { required: true });
  const zone = input("tz", old?.tz ?? Intl.DateTimeFormat().resolvedOptions().timeZone, { required: true });
  const advice = "Such as “weekdays at 9”, “every 15 minutes” or “on the 1st at 8:30”.";
  const preview = h("span", "", advice);
  async function foresee() {
    const words = when.value;
    const times = await api(url`/api/times?when=${words}&tz=${zone.value}`).catch(() => null);
    if (words !== when.value) return;
    fill(preview, times ? [`Next, in ${zone.value} time:`, ...times.map(inItsZone)].join("\n") : advice);
  }
  [when, zone].forEach((control) => control.addEventListener("input", foresee));
  if (old) foresee();
  return { when: field("When", when, preview), zone: field("Time zone", zone) };
}

/** @param {string} moment with its zone's offset */
function inItsZone(moment) {
  return new Date(moment.slice(0, 19)).toLocaleString([], { dateStyle: "full", timeStyle: "short" });
}

/** @param {string} option @param {any} [given] */
async function fieldsOf(option, given) {
  if (option === CHECK) return paramFields({});
  if (option.startsWith(WORKFLOW))
    return triggerFields(
      "Input",
      await api(url`/api/workflows/${option.slice(WORKFLOW.length)}`),
      given?.input,
    );
  const { params } = await api(url`/api/recipes/${option}`);
  return { ...paramFields(params, { scheduled: true, given }), params };
}

async function whatCanRun() {
  const [names, workflows] = await Promise.all([recipeNames(), api("/api/workflows")]);
  return [
    ...names.map((name) => [name]),
    ...workflows.map((/** @type {any} */ { name }) => [`${WORKFLOW}${name}`, `${name} (workflow)`]),
    [CHECK, "A check of every recipe"],
  ];
}

async function recipeNames() {
  /** @type {string[]} */
  const names = [];
  for (let total = Infinity; names.length < total; ) {
    const page = await api(url`/api/recipes?limit=500&offset=${names.length}`);
    names.push(...page.recipes.map((/** @type {any} */ one) => one.name));
    total = page.total;
  }
  return names;
}
