// The list of workflows, and writing one as code.

import { describe } from "../components/drafts.js";
import { button, dialog, editor, field, input, submit } from "../components/forms.js";
import { NAMING } from "../components/inputs.js";
import { badge, empty, heading, lastStatusOf, link, message, table } from "../components/parts.js";
import { api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";

/** @import { Submit } from "../components/forms.js" */
/** @import { Page } from "../lib/page.js" */

const SKELETON =
  "async def main(trigger):\n    # A recipe such as change-price is: await change_price(product=..., price=...)\n    return {}\n";

/** @type {Page} */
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
    lastStatusOf(one),
    [
      (one.error || one.trouble) && badge("error", "broken"),
      h("p", "clipped", message(one.error ?? one.trouble ?? "") || one.description),
    ],
  ]);
  return [
    heading("Workflows", { about, actions }),
    table("Workflows", ["Workflow", "Last run", "What it does"], rows),
  ];
}

function write() {
  /** @type {Submit} */
  async function store({ name, source }) {
    await api(url`/api/workflows/${name}`, "PUT", { source });
    location.hash = url`#/workflows/${name}`;
  }
  const fields = [field("Name", input("name", "", NAMING)), field("Code", editor("source", SKELETON))];
  dialog("Write a workflow", store, fields, submit("Save"));
}
