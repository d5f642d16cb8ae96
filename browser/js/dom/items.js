// The items of a list, and where in an item a text stands.

import { overlap } from "../text/strings.js";
import { CHROME } from "./containers.js";
import { leavesIn } from "./leaves.js";
import { kindClasses, likeSiblings } from "./markup.js";
import { isControl } from "./roles.js";
import { CELL, TABLE_ROW } from "./grids.js";
import { columnIndexOf } from "./tables.js";
import { childrenOf, closest, lineage } from "./tree.js";

/** @import { El } from "./tree.js" */

export const ITEM = `${TABLE_ROW}, li, article, [role=listitem], [role=option], [role=treeitem]`;
export const MAX_ROW_DEPTH = 8;

/** One of a list's entries. @param {El} el */
export function isItem(el) {
  return el.matches(ITEM) || (!el.matches(CELL) && likeSiblings(el).length > 0);
}

/** @param {El} el */
export function itemOf(el) {
  return lineage(el, 4).find((one) => one.matches("[draggable=true]") || isItem(one)) ?? el;
}

/** The row or card that an element is part of. @param {El} el @returns {El | null} */
export function cardOf(el) {
  const line = lineage(el, MAX_ROW_DEPTH).filter(
    (one) => !one.matches("body, html") && !closest(one, CHROME),
  );
  /** @param {El} one */
  const build = (one) => childrenOf(one).map((part) => [part.localName, ...kindClasses(part)].join("."));
  /** @param {El} one */
  const hasTwin = (one) => likeSiblings(one).some((other) => overlap(build(one), build(other)) >= 0.6);
  return (
    line.find((one) => one.matches(TABLE_ROW)) ??
    line.find((one) => one.matches(ITEM) && leavesIn(one, 2).length > 1) ??
    line.find((one) => hasTwin(one) && leavesIn(one, 2).length > 1) ??
    line.find((one) => one.matches(ITEM)) ??
    line.find((one) => likeSiblings(one).length > 1 && leavesIn(one, 1).length) ??
    null
  );
}

/**
 * A list's stand-in for a column: where in an item a text stands.
 * @typedef {{path: string, classes: string[], position: number}} Slot
 */

/** @param {El} el @returns {Slot} */
export function slotOf(el) {
  const line = lineage(el, 3),
    cell = columnIndexOf(el);
  const classes = line.slice(0, kindClasses(el).length ? 1 : 2).flatMap(kindClasses);
  // Unmarked fields of one item differ only by their order.
  const parent = line[1],
    field =
      !kindClasses(el).length &&
      !el.matches(ITEM) &&
      parent &&
      parent.childElementCount < 9 &&
      isItem(parent) &&
      !isControl(el);
  const position =
    cell >= 0 && !closest(el, "[role=grid]") ? cell : field ? childrenOf(parent).indexOf(el) : -1;
  return { path: line.map((one) => one.localName).join("<"), classes, position };
}

/** @param {El} el @param {Slot} slot */
export function inSlot(el, slot) {
  if (!slot.path.startsWith(`${el.localName}<`)) return false;
  const own = slotOf(el);
  const sameClasses =
    overlap(own.classes, slot.classes) >= 0.5 || own.classes.length + slot.classes.length === 0;
  return own.path === slot.path && sameClasses && own.position === slot.position;
}
