// Where a drag goes, and whether it arrived.

import { elementNumbered, isThere } from "../dom/handles.js";
import { itemOf } from "../dom/items.js";
import { likeSiblings } from "../dom/markup.js";
import { lineage } from "../dom/tree.js";
import { boxOf } from "../dom/visibility.js";

/** @import { El } from "../dom/tree.js" */

/** The track that a slider's handle runs on, in viewport points. @param {El} el */
export function trackOf(el) {
  const [, , width, height] = boxOf(el);
  const long = (/** @type {El} */ outer) => boxOf(outer)[2] > 2.5 * width || boxOf(outer)[3] > 2.5 * height;
  return boxOf(
    Math.max(width, height) > 3 * Math.min(width, height) ? el : (lineage(el, 4).find(long) ?? el),
  );
}

/** @param {El} el @param {"before" | "after" | null} side */
export function dropPoint(el, side) {
  const item = side ? itemOf(el) : el;
  const [x, y, width, height] = boxOf(item),
    share = side === "before" ? 0.2 : side === "after" ? 0.8 : 0.5;
  const sideways = likeSiblings(item).some((other) => Math.abs(boxOf(other)[1] - y) < 4);
  return sideways ? [x + width * share, y + height / 2] : [x + width / 2, y + height * share];
}

/** Null if the list was drawn anew, so that it cannot be told. @param {number} moved @param {number} fixed @param {"before" | "after"} side */
export function standsBeside(moved, fixed, side) {
  if (!isThere(moved) || !isThere(fixed)) return null;
  const [item, other] = [moved, fixed].map((number) => itemOf(elementNumbered(number)));
  return item[side === "before" ? "nextElementSibling" : "previousElementSibling"] === other;
}
