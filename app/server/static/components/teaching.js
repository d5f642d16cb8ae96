// Starting to teach a recipe.

import { shown } from "./parts.js";
import { ApiError, api, url } from "../lib/api.js";
import { h, icon } from "../lib/dom.js";
import { button, dialog, field, input, submit } from "./forms.js";
import { ADDRESS, NAMING } from "./inputs.js";
import { startSession } from "./sessions.js";

/** @import { Submit } from "./forms.js" */

/** Its first sentence, with the demonstrated values. @param {any} recipe */
export function sentenceOf({ examples, params }) {
  const sentence = /** @type {string | undefined} */ (examples[0]);
  return sentence?.replace(/\{([^{}:]+)[^{}]*\}/g, (_, name) =>
    shown(params[name]?.example ?? params[name]?.default ?? "…"),
  );
}

export function teachButton() {
  return button([icon("plus"), "Teach a task"], () => teach({}), "primary");
}

/**
 * With a name, that recipe is taught anew or, with `also`, gains another example.
 * @param {{ name?: string, site?: string, say?: string }} known
 */
export function teach(known, also = false) {
  const again = Boolean(known.name);
  /** @type {Submit} */
  async function start({ name, url: address, say }) {
    if (!again && (await exists(name))) {
      throw new ApiError("", 409, {
        name: "A recipe has that name. To replace it, open it and choose Teach again.",
      });
    }
    await startSession("/api/live/teach", { name, url: address, say, also });
  }
  const fields = [
    field(
      "The task, in a sentence",
      input("say", known.say),
      "With the values that you will use, which become parameters: “Change the price of Blue Kettle to 19.50”.",
    ),
    field(
      "Where it starts",
      input("url", known.site, ADDRESS),
      "The web address. If the site asks you to sign in, that is learned too.",
    ),
    field(
      "Name",
      input("name", known.name, { ...NAMING, readonly: again }),
      again ? "The present recipe is kept as an earlier version." : "Such as change-price.",
    ),
  ];
  const about =
    "Do the same task with other values. What differs becomes a parameter, and a field that you fill only now becomes optional.";
  const title = also ? "Show another example" : again ? "Teach it again" : "Teach a task";
  dialog(title, start, [also && h("p", "muted", about), fields], submit("Start"));
}

/** @param {string} name */
function exists(name) {
  return api(url`/api/recipes/${name}`).then(
    Boolean,
    (error) => error.status !== 404 && Promise.reject(error),
  );
}
