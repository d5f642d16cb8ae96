// What an element's markup says of it: classes, ids, icons and addresses.

import { overlap, wordsOf } from "../text/strings.js";
import { closest, lineage } from "./tree.js";

/** @import { El } from "./tree.js" */

const STATE_CLASS = /active|select|current|focus|hover|open|check|disabled|odd|even|first|last|unread|\d/i;
const ICON_NOISE =
  /^(icon|icons|svg|fa|fas|far|bi|mdi|btn|ui|glyphicon|octicon|material|outlined|root|png|gif|img)$/;

/** Classes that say what an element is, not what state it is in. @param {El} el */
export function kindClasses(el) {
  return [...el.classList].filter((name) => !STATE_CLASS.test(name));
}

/** Whether a tool made up most of its classes, as those that write CSS from scripts do. @param {El} el */
export function hasHashedClasses(el) {
  const hashed = [...el.classList].filter(
    (name) => /^([a-z]+-)?(?=.*\d)[a-z\d]{6,}$/i.test(name) && !/^[a-z-]+\d$/i.test(name),
  );
  return hashed.length > 0 && 2 * hashed.length >= el.classList.length;
}

/** @param {El} a @param {El} b */
export function alike(a, b) {
  if (a.localName !== b.localName || a.getAttribute("role") !== b.getAttribute("role")) return false;
  const left = kindClasses(a),
    right = kindClasses(b);
  if (left.length && right.length) return overlap(left, right) >= 0.5;
  return a.firstElementChild?.localName === b.firstElementChild?.localName && left.length + right.length < 2;
}

/** A few siblings of the same make. @param {El} el */
export function likeSiblings(el) {
  /** @type {El[]} */
  const found = [];
  for (const way of ["previousElementSibling", "nextElementSibling"]) {
    for (let other = el[way], looked = 0; other && looked < 4; other = other[way], looked++) {
      if (alike(el, other)) found.push(other);
    }
  }
  return found;
}

/** Ids, classes and test ids as words, for telling what an unlabelled thing is. @param {El} el */
export function markupWords(el) {
  return wordsOf(
    ["id", "class", "data-testid", "rel"].map((name) => el.getAttribute(name) ?? "").join(" "),
  ).join(" ");
}

/** @param {string} id */
export function looksGenerated(id) {
  return /\d{3}|^[:«_]r|[-_]\d+$|^(css|sc|jss|ember|mui)[-\d]|(?=[a-f]*\d)[a-f\d]{6}/i.test(id);
}

/** The names of the icons in an element. @param {El} el */
export function iconsOf(el) {
  return [el, ...[...el.querySelectorAll("svg, use, img, i, span")].slice(0, 6)].flatMap((part) => {
    const source = part.matches("use, img")
      ? (part.getAttribute("href") ?? part.getAttribute("xlink:href") ?? part.getAttribute("src"))
      : "";
    const file = source?.startsWith("data:") ? "" : source?.split(/[#/]/).pop();
    const classes = [...part.classList].filter((name) =>
      /^(fa|bi|mdi|octicon|lucide|glyphicon|icon)-|-icon$/.test(name),
    );
    return [
      file,
      part.getAttribute("data-icon"),
      part.matches("svg") ? part.getAttribute("data-testid") : "",
      ...classes,
    ]
      .map((name) =>
        wordsOf(name ?? "")
          .filter((word) => !ICON_NOISE.test(word))
          .join(" "),
      )
      .filter(Boolean);
  });
}

/** What the markup calls an element, most telling first. @param {El} el */
export function hintsOf(el) {
  const marks = [...el.attributes].filter(
    ({ name, value }) => name.startsWith("data-") && /^[\w:. -]{1,40}$/.test(value),
  );
  const hints = [
    el.getAttribute("name"),
    el.getAttribute("id"),
    ...iconsOf(el),
    ...marks.map((mark) => mark.value),
    ...kindClasses(el),
  ];
  return [...new Set(hints.flatMap((hint) => (hint && !looksGenerated(hint) ? hint : [])))];
}

/** @param {El} el */
export function addressOf(el) {
  const link = el.localName === "a" ? el.getAttribute("href") : el.getAttribute("formaction");
  if (!link || /^(#?!?$|javascript:)/.test(link) || !URL.canParse(link, document.baseURI)) return "";
  const url = new URL(link, document.baseURI);
  // A query's long values may be tokens, unless they are only long for being escaped.
  return link.startsWith("#")
    ? link
    : url.pathname + url.search.replace(/=(?![^&]*%[C-F][\dA-F])[^&]{20,}/g, "=") + url.hash;
}

/** @param {El} el */
export function tagPathOf(el) {
  return lineage(el)
    .reverse()
    .map((one) => one.localName)
    .join("/");
}

/** Where the link around an element leads, with its ids left out. @param {El} el */
export function routeAt(el) {
  const link = closest(el, "a[href]");
  return link ? withoutIds(addressOf(link).split("?")[0]) : "";
}

/** An id is a number, or a long run of letters and digits such as a UUID. @param {string} address */
export function withoutIds(address) {
  return address.replace(/\b(?=[a-f-]*\d)[\da-f][\da-f-]{7,}\b|\b(?=[a-z]*\d)[a-z\d]{16,}\b|\d+/gi, "0");
}
