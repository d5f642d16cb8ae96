// One workflow: its chart and run form, its code, and what it may reach.

import { upload } from "../components/params.js";
import { confirmDeletion } from "../components/runs.js";
import { chartOf, describe, GRANTS } from "../components/drafts.js";
import {
  blaming,
  button,
  confirm,
  dialog,
  editor,
  field,
  form,
  input,
  reloadButton,
  select,
  submit,
} from "../components/forms.js";
import { card, facts, heading, link, message, notice, save, tabs, time, toast } from "../components/parts.js";
import { triggerFields } from "../components/trigger.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Page, Visit } from "../lib/page.js" */

const TABS = { "": "Diagram", files: "Files", code: "Code", access: "Access" };
/** @type {Record<string, (workflow: any, visit: Visit) => Child | Promise<Child>>} */
const CONTENTS = { files: filesTab, code: codeTab, access: accessTab };

/** @type {Page} */
export async function workflowPage(visit) {
  const [name, tab = ""] = visit.path;
  const workflow = await api(url`/api/workflows/${name}`);
  const remove = () =>
    confirmDeletion(
      name,
      "Its earlier versions and its webhook go too. Its past runs stay.",
      workflow.unended,
      (cancel) =>
        api(url`/api/workflows/${name}?cancel_runs=${String(cancel)}`, "DELETE").then(
          () => (location.hash = "#/workflows"),
        ),
    );
  const actions = [
    link(url`#/runs?recipe=${name}`, "Its runs", "button"),
    button("Change it in words", () => describe({ workflow: name })),
    button("Delete", remove, "danger"),
  ];
  return [
    heading(name, { about: workflow.description, back: ["Workflows", "#/workflows"], actions }),
    workflow.trouble && notice("error", message(workflow.trouble)),
    tabs(url`#/workflows/${name}`, TABS, tab),
    h("div", "page-part", await (CONTENTS[tab] ?? diagramTab)(workflow, visit)),
  ];
}

/** @param {any} workflow */
function diagramTab(workflow) {
  const { elements, read } = triggerFields("Input", workflow);
  /** @type {Submit} */
  async function start(_, pressed) {
    const request = { input: await read(), dry_run: pressed === "rehearse" };
    location.hash = url`#/runs/${(await api(url`/api/workflows/${workflow.name}/runs`, "POST", request)).id}`;
  }
  const buttons = [submit([icon("runs"), "Run"]), submit("Rehearse", "rehearse", "")];
  const triggers = workflow.triggers.map((/** @type {string} */ text) => h("li", "", text));
  const side = h(
    "div",
    "page-part",
    workflow.left_off &&
      notice(
        "caution",
        link(url`#/runs/${workflow.left_off}`, "Its last run"),
        " saved a part of its work. Go on from there: a new run would save that part again.",
      ),
    card("Run it", form(start, elements, buttons)),
    triggers.length > 0 && card("Also started by", h("ul", "plain-steps", triggers)),
  );
  return h("div", "columns runnable", card("What it does", chartOf(workflow.chart)), side);
}

/** @param {any} workflow @param {Visit} visit */
async function filesTab(workflow, visit) {
  const address = url`/api/workflows/${workflow.name}/files`;
  const { files, by_name } = await api(address);
  const items = files.map((/** @type {any} */ { name, changed_at }) => {
    const own = `${address}/${encodeURIComponent(name)}`;
    const remove = () =>
      confirm(`Delete ${name}?`, "This cannot be undone.", "Delete", () =>
        api(own, "DELETE").then(visit.refresh),
      );
    return h(
      "li",
      "spread",
      button([icon("download"), name], () => save(own, name), "quiet"),
      h(
        "div",
        "row",
        h("span", "muted small", time(changed_at)),
        button("Delete", remove, "quiet danger", `Delete ${name}`),
      ),
    );
  });
  const control = input("file", null, { type: "file", required: true, class: "drop" });
  const give = async () => {
    await api(address, "POST", {
      file: await blaming("file", upload(/** @type {FileList} */ (control.files)[0])),
    });
    await visit.refresh();
  };
  const hint = "Its code finds the file by this name. One that has the same name is replaced.";
  return h(
    "div",
    "columns",
    card(
      "Its files",
      items.length
        ? h("ul", "list", items)
        : h("p", "muted", "What it is given, and what it writes, is listed here."),
    ),
    by_name
      ? card(
          "Give it a file",
          form(give, field("Drop a file here, or choose one", control, hint), submit("Add the file")),
        )
      : notice(
          "info",
          "It was added outside the console, so its code reads the files of the folder in which that was done.",
        ),
  );
}

/** @param {any} workflow @param {Visit} visit */
function codeTab(workflow, visit) {
  /** @type {Submit} */
  async function store({ source }) {
    await api(url`/api/workflows/${workflow.name}`, "PUT", { source, revision: workflow.revision });
    toast("Saved.");
    await visit.refresh();
  }
  const text = field("workflow.py", editor("source", workflow.source), "It is checked before it is saved.");
  return h("div", "card", form(store, text, [submit("Save"), reloadButton(visit.refresh)]));
}

/** @param {any} workflow @param {Visit} visit */
function accessTab(workflow, visit) {
  const address = url`/api/workflows/${workflow.name}`;
  /** @param {string} kind @param {string} what @param {boolean} revoke */
  const grant = (kind, what, revoke) =>
    api(`${address}/grants`, "POST", { [kind]: [what], revoke }).then(visit.refresh);
  const ownFolder = new RegExp(`[/\\\\]files[/\\\\]${workflow.name}$`);
  const granted = Object.entries(GRANTS).flatMap(([kind, verb]) =>
    workflow[kind]
      .filter((/** @type {string} */ one) => !ownFolder.test(one))
      .map((/** @type {string} */ one) =>
        h(
          "li",
          "spread",
          h("span", "", `It may ${verb} `, h("code", "", one)),
          button("Revoke", () => grant(kind, one, true), "quiet danger", `Revoke: ${verb} ${one}`),
        ),
      ),
  );
  const fields = [
    field(
      "Kind",
      select("kind", [
        ["hosts", "Reach a web host"],
        ["files", "Read a file or folder on this machine"],
        ["writes", "Write a file or folder on this machine"],
      ]),
    ),
    field("Host or path", input("what", "", { required: true })),
  ];
  const allow = () =>
    dialog(
      "Allow more",
      ({ kind, what }) => blaming("what", grant(kind, what, false)),
      fields,
      submit("Allow"),
    );

  async function newKey() {
    const { path, key } = await api(`${address}/webhook`, "POST");
    const shown = facts([
      ["Address", h("code", "", location.origin + path)],
      ["Header", h("code", "", `Authorization: Bearer ${key}`)],
    ]);
    await visit.refresh();
    dialog(
      "The webhook’s key",
      () => navigator.clipboard.writeText(key),
      [h("p", "", "It is not shown here again."), shown],
      submit("Copy the key"),
      "Close",
    );
  }
  const replace = () => confirm("Replace the key?", "The present one stops working.", "Replace", newKey);
  const close = () =>
    confirm("Close the webhook?", "Its key stops working.", "Close it", () =>
      api(`${address}/webhook`, "DELETE").then(visit.refresh),
    );
  return h(
    "div",
    "columns",
    card(
      "Files and hosts",
      h("p", "muted lead", "Besides its recipes’ sites and what is under Files, it reaches only these."),
      granted.length > 0 && h("ul", "list", granted),
      h("div", "row", button([icon("plus"), "Allow more"], allow)),
    ),
    card(
      "Webhook",
      h(
        "p",
        "muted lead",
        workflow.has_webhook
          ? "Open: a program with its key can start this workflow."
          : "Let another program start this workflow.",
      ),
      h(
        "div",
        "row",
        workflow.has_webhook
          ? [button("Replace the key", replace), button("Close it", close, "danger")]
          : button("Open the webhook", newKey),
      ),
    ),
  );
}
