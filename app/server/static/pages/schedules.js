// Schedules, and adding one.

import { blaming, button, confirm, dialog, field, input, select, submit, tick } from "../components/forms.js";
import { paramFields, upload } from "../components/params.js";
import { badge, empty, facts, heading, inBrief, link, statusOf, time, toast } from "../components/parts.js";
import { triggerFields } from "../components/trigger.js";
import { api, url } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { SHEETS } from "./sheet.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Page, Visit } from "../lib/page.js" */

const WORKFLOW = "workflow "; // no recipe's name has a space
const CHECK = "check all";
const CATCH_UP = [
  ["one", "Run once to catch up"],
  ["all", "Run every time that was missed"],
  ["none", "Skip what was missed"],
];

/** @type {Page} */
export async function schedulesPage(visit) {
  const schedules = await api("/api/schedules");
  visit.poll(async () => JSON.stringify(await api("/api/schedules")) !== JSON.stringify(schedules));
  const about = "Run recipes at set times, while Showonce is running.";
  const add = button([icon("plus"), "Add a schedule"], () => addSchedule(visit), "primary");
  if (!schedules.length) {
    const advice = "Choose a recipe and say when, in words such as “weekdays at 9”.";
    return [heading("Schedules", { about }), empty("schedules", "Nothing is scheduled", advice, add)];
  }
  return [
    heading("Schedules", { about, actions: add }),
    schedules.map((/** @type {any} */ one) => scheduleCard(one, visit)),
  ];
}

/** @param {any} schedule @param {Visit} visit */
function scheduleCard(schedule, visit) {
  const { name, last, next } = schedule;
  const address = url`/api/schedules/${name}`;
  /** @param {string} label @param {string} action @param {string} message */
  const act = (label, action, message) => {
    const work = async () => {
      await api(`${address}/${action}`, "POST");
      toast(message);
      await visit.refresh();
    };
    return button(label, work, "quiet", `${label}: ${name}`);
  };
  const remove = () =>
    confirm(`Delete ${name}?`, "Its past runs stay.", "Delete", () =>
      api(address, "DELETE").then(visit.refresh),
    );
  const actions = [
    act("Run now", "run", `Queued ${name}.`),
    next ? act("Pause", "pause", `Paused ${name}.`) : act("Resume", "resume", `Resumed ${name}.`),
    schedule.copies && act("Update", "update", "The workers now have the recipe as it is."),
    button("Delete", remove, "quiet danger", `Delete ${name}`),
  ];
  const calls = schedule.calls.map((/** @type {any} */ call) =>
    h(
      "p",
      "",
      call.is_check && "A check of ",
      call.recipe
        ? link(url`#/${call.is_workflow ? "workflows" : "recipes"}/${call.recipe}`, call.recipe)
        : "every recipe",
      " ",
      !call.is_workflow && inBrief(call.params),
      call.rows && ` for each row of ${call.rows}`,
    ),
  );
  const title = h(
    "div",
    "row",
    h("h2", "", name),
    !next && badge("plain", "paused"),
    schedule.canary && badge("info", "only rehearses"),
  );
  return h(
    "section",
    "card",
    h("div", "spread", title, h("div", "row", actions)),
    facts([
      ["Runs", calls],
      ["When", `${schedule.when} (${schedule.tz})`],
      ["Next", next && time(next)],
      [
        "Last run",
        last && [
          statusOf(last),
          " ",
          time(last.started_at),
          " ",
          link(url`#/runs?schedule=${name}`, "All its runs"),
        ],
      ],
    ]),
  );
}

/** @param {Visit} visit */
async function addSchedule(visit) {
  const [names, workflows] = await Promise.all([recipeNames(), api("/api/workflows")]);
  const options = [
    ...names.map((name) => [name]),
    ...workflows.map((/** @type {any} */ { name }) => [`${WORKFLOW}${name}`, `${name} (workflow)`]),
  ];
  if (!options.length) return toast("A schedule runs a recipe, so teach one first.");
  const recipe = select("recipe", [...options, [CHECK, "A check of every recipe"]]);
  const values = h("div", "stack");
  /** @type {{ elements: HTMLElement[], read: () => unknown }} */
  let params = paramFields({});
  async function choose() {
    const wanted = recipe.value;
    params = paramFields({});
    fill(values, h("p", { class: "muted", "aria-busy": "true" }, "Loading…"));
    const loaded = await fieldsOf(wanted);
    if (wanted !== recipe.value) return;
    params = loaded;
    fill(values, params.elements);
  }
  recipe.addEventListener("change", () => choose().catch((error) => toast(error.message)));
  await choose();

  const when = input("when", "", { required: true });
  const zone = input("tz", Intl.DateTimeFormat().resolvedOptions().timeZone, { required: true });
  const advice = "Such as “weekdays at 9”, “every 15 minutes” or “on the 1st at 8:30”. Cron works too.";
  const preview = h("span", "", advice);
  async function foresee() {
    const words = when.value;
    const times = await api(url`/api/times?when=${words}&tz=${zone.value}`).catch(() => null);
    if (words !== when.value) return;
    fill(
      preview,
      times ? ["Next:", times.map((/** @type {string} */ one) => ["\n", time(one)]).flat()] : advice,
    );
  }
  [when, zone].forEach((control) => control.addEventListener("input", foresee));

  const file = input("rows", null, { type: "file", accept: SHEETS });
  /** @type {Submit} */
  async function store({ recipe, when, tz, name, catch_up, canary, again }) {
    const rows = file.files?.[0] && (await blaming("rows", upload(file.files[0])));
    const what = recipe.startsWith(WORKFLOW)
      ? { workflow: recipe.slice(WORKFLOW.length), input: await params.read() }
      : recipe === CHECK
        ? { check: true }
        : { recipe, params: await params.read(), rows, repeat: rows && again ? "again" : null };
    const schedule = { ...what, when, tz, name, catch_up, canary: Boolean(canary) };
    toast(`Added ${(await api("/api/schedules", "POST", schedule)).name}.`);
    await visit.refresh();
  }
  const more = [
    field("Time zone", zone),
    field("Spreadsheet", file, "Each row runs once, from this copy of the file."),
    tick("Save its rows again each time", "again", false, "For a standing list, such as the monthly rents."),
    field("After Showonce was off", select("catch_up", CATCH_UP)),
    field("Name", input("name"), "If left empty: the recipe’s."),
    tick("Only rehearse", "canary", false, "It saves nothing, and stops if the site has changed too much."),
  ];
  const extras = h("details", "", h("summary", "", "More options"), h("div", "stack", more));
  dialog(
    "Add a schedule",
    store,
    [field("What to run", recipe), values, field("When", when, preview), extras],
    submit("Add"),
  );
}

/** @param {string} option */
async function fieldsOf(option) {
  if (option === CHECK) return paramFields({});
  if (!option.startsWith(WORKFLOW))
    return paramFields((await api(url`/api/recipes/${option}`)).params, { scheduled: true });
  return triggerFields(
    "Input",
    (await api(url`/api/workflows/${option.slice(WORKFLOW.length)}`)).input_types,
  );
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
