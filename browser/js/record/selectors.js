// CSS selectors for what has neither a header nor a label: a card, a part of one, a lone value.

import { ITEM, cardOf } from "../dom/items.js";
import { kindClasses, likeSiblings, looksGenerated } from "../dom/markup.js";
import { FIELD_ROLES, roleOf, withRole } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { tableOf } from "../dom/grids.js";
import { columnOf, isDataCell, rowsOfTable } from "../dom/tables.js";
import { all, childrenOf, lineage, parentOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { LARGE_PAGE } from "./page-size.js";

/** @import { El } from "../dom/tree.js" */

/** An element's kind, without its state or what a build tool made up. @param {El} el */
export function kindSelector(el) {
  const classes = kindClasses(el).filter((name) => !looksGenerated(name) && /^[\w-]+$/.test(name));
  const testId = el.getAttribute("data-testid") ?? "";
  if (/^[a-z_-]+$/i.test(testId)) return `[data-testid=${testId}]`;
  const role = el.getAttribute("role") ?? "";
  const twins = likeSiblings(el);
  const shared = classes.filter((name) => twins.every((twin) => twin.classList.contains(name)));
  const tail = (shared.length ? shared : classes).slice(0, 2).map((name) => `.${CSS.escape(name)}`);
  return CSS.escape(el.localName) + (tail.join("") || (/^\w+$/.test(role) ? `[role=${role}]` : ""));
}

/** @param {El} el */
export function ownSelector(el) {
  const id = el.getAttribute("id");
  return id && !/\d/.test(id) && !looksGenerated(id) ? `#${CSS.escape(id)}` : kindSelector(el);
}

/** The shortest chain of ancestors that finds nothing else. @param {El} el @param {string} own @param {(other: El) => boolean} belongs */
export function chainTo(el, own, belongs) {
  let selector = own;
  for (const outer of lineage(el, 6).slice(1)) {
    if (all(selector).every((other) => belongs(other) || !isRendered(other))) return selector;
    selector = `${ownSelector(outer)} > ${selector}`;
  }
  return selector;
}

/** Finds the card and those like it. @param {El} card */
export function cardSelector(card) {
  const parent = /** @type {El} */ (parentOf(card));
  /** @param {El} other */
  const belongs = (other) =>
    parentOf(other) === parent || likeSiblings(parent).includes(/** @type {El} */ (parentOf(other)));
  const own = kindSelector(card),
    holder = ownSelector(parent);
  return /[#.]/.test(holder) ? chainTo(parent, `${holder} > ${own}`, belongs) : chainTo(card, own, belongs);
}

/** Finds a part within its card. @param {El} card @param {El} part */
export function partSelector(card, part) {
  if (part === card) return ":scope";
  const line = lineage(part),
    path = line.slice(0, line.indexOf(card)).reverse(),
    own = kindSelector(part);
  const isOnly = (/** @type {string} */ selector) => all(selector, card).length === 1;
  // Tags and the like are several of a kind, and one column.
  const isSeries =
    own.includes(".") &&
    likeSiblings(card).some((other) => all(own, other).length !== all(own, card).length) &&
    all(own, card).every((other) => parentOf(other) === parentOf(part));
  /** @param {El} el */
  const placed = (el) => {
    const kin = childrenOf(/** @type {El} */ (parentOf(el))).filter((one) => one.localName === el.localName);
    return (
      kindSelector(el) +
      (kin.filter((one) => one.matches(kindSelector(el))).length > 1
        ? `:nth-of-type(${kin.indexOf(el) + 1})`
        : "")
    );
  };
  const short = [own, path.slice(-2).map(kindSelector).join(" > ")].find(isOnly);
  return isSeries ? own : (short ?? `:scope > ${path.map(placed).join(" > ")}`);
}

/** Where an element stands among its like, for "the third result". @param {El} el @param {string} role */
export function standingOf(el, role) {
  const card = cardOf(el),
    column = card && isDataCell(el) ? columnOf(el) : null;
  const part = card && partSelector(card, el);
  const selector =
    column || (FIELD_ROLES.includes(role) && !card?.matches(ITEM))
      ? null
      : card && part
        ? `${cardSelector(card)} ${part.replace(":scope", "")}`.trim()
        : null;
  const ofRole = FIELD_ROLES.includes(role) || !!column;
  if (!selector && !ofRole) return null;
  const peers = column
    ? []
    : selector
      ? all(selector)
      : withRole(role).found.filter((one) => roleOf(one) === role && one.localName === el.localName);
  if (peers.length > LARGE_PAGE) return null;
  const shown = column ? rowsBeside(/** @type {El} */ (card)) : peers.filter(isUsable);
  return {
    selector: selector ?? (column || role !== "textbox" || el.localName !== "textarea" ? null : "textarea"),
    nth: shown.indexOf(column ? /** @type {El} */ (card) : el) + 1,
    count: shown.length,
  };
}

/** @param {El} row */
function rowsBeside(row) {
  const table = /** @type {El} */ (tableOf(row));
  return (table.rows?.length ?? 0) > LARGE_PAGE / 10
    ? [...(row.parentElement?.children ?? [])]
    : rowsOfTable(table);
}
