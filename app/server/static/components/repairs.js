// A repair, to look at and perhaps reject.

import { api, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, confirm } from "./forms.js";
import { facts, link, stepName, time, toast } from "./parts.js";
import { comparison } from "./runs.js";

/** @import { Visit } from "../lib/page.js" */

/** @param {any} repair @param {Visit} visit @param {HTMLElement} beside the Reject button */
export function repairItem(repair, visit, beside) {
  const step = stepName(repair.block, repair.step);
  const shots = h("div", "stack repair");
  api(url`/api/repairs/${repair.id}/pictures`).then(
    ({ before, after, outline }) =>
      fill(shots, comparison(`${step} of ${repair.recipe}`, before, after, outline)),
    (error) => fill(shots, h("p", "muted", error.message)),
  );
  const reject = () =>
    confirm(
      "Reject this repair?",
      "It is never tried again. The next run looks for another way, or stops.",
      "Reject",
      async () => {
        await api(url`/api/repairs/${repair.id}/reject`, "POST");
        toast("Rejected.");
        await visit.refresh();
      },
    );
  const what = h("p", "", link(url`#/recipes/${repair.recipe}`, repair.recipe, "name"), `, ${step}`);
  return h(
    "li",
    "stack",
    h("div", "spread", what, h("span", "muted small", time(repair.kept_at))),
    facts([
      ["Before", repair.before],
      ["After", repair.after],
    ]),
    shots,
    h("div", "row", beside, !repair.rejected && button("Reject", reject, "danger")),
  );
}
