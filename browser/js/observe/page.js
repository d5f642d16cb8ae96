// The state of the page as a whole.

import { leafText, leavesIn } from "../dom/leaves.js";
import { typedInto } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { all, parentOf, textNodes } from "../dom/tree.js";
import { codeBoxes } from "../dom/values.js";
import { boxOf, isShown } from "../dom/visibility.js";

const SHORT = 4; // a secret of fewer characters is one only as a whole word

export function whereAmI() {
  return { origin: self.origin, width: innerWidth };
}

export function profile() {
  return {
    language: navigator.languages[0]?.match(/^[a-z]{2,3}(-[A-Za-z\d]+)*/)?.[0] ?? null,
    zone: Intl.DateTimeFormat().resolvedOptions().timeZone.replace("Etc/Unknown", "UTC"),
    agent: navigator.userAgent,
  };
}

export function storedItems() {
  const web = location.protocol.startsWith("http");
  return {
    origin: self.origin,
    local: web ? Object.entries(localStorage) : [],
    session: web ? Object.entries(sessionStorage) : [],
  };
}

/** Where secrets can be read on screen, to be painted over. @param {string[]} secrets */
export function secretBoxes(secrets) {
  /** @param {string} text */
  const leaks = (text) =>
    secrets.some(
      (secret) =>
        text.includes(secret) && (secret.length >= SHORT || text.split(/[^\p{L}\p{N}]+/u).includes(secret)),
    );
  const fields = all("input, textarea, [contenteditable]").filter(
    (el) => isShown(el) && (leaks(el.value ?? "") || secrecyOf(el) || codeBoxes(el).length),
  );
  const texts = secrets.length
    ? [...textNodes()].filter((node) => leaks(node.data)).flatMap((node) => parentOf(node) ?? [])
    : [];
  return [...fields, ...texts].map(boxOf);
}

/** Whether this looks like a login page: one password, and little else to fill. */
export function asksForLogin() {
  const fields = all("input, textarea").filter((el) => typedInto(el) && isShown(el));
  return (
    fields.length <= 3 &&
    fields.filter((el) => el.type === "password" && secrecyOf(el) !== "new_password").length === 1
  );
}

/** Each text in the main headings: a record's name may stand beside its number. */
export function headingTexts() {
  const headings = all("h1, h2").filter(isShown);
  return headings.flatMap((heading) => leavesIn(heading, 10)).map(leafText);
}
