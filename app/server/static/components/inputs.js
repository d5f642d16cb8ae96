// The rules of the inputs that take a name, a web address or a secret.

import { withScheme } from "../lib/api.js";

export const NAMING = {
  required: true,
  pattern: String.raw`[\p{L}\p{N}][\p{L}\p{N}_\-]{0,79}`,
  title: "Use up to 80 letters, digits, - and _, with no spaces.",
  change: tidying((text) => text.replace(/\s+/g, "-")),
};
export const ADDRESS = {
  type: "url",
  required: true,
  pattern: "https?://.+",
  title: "Give a whole web address, such as https://example.com/admin/",
  change: tidying(withScheme),
};

export const SECRET = { type: "password", autocomplete: "new-password" };

/** Puts right, in the field, what was typed the everyday way. @param {(text: string) => string} tidy */
function tidying(tidy) {
  return (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    const text = target.value.trim();
    target.value = text && tidy(text);
  };
}
