// A label passes its click on to its field.

import { closest, holds } from "../dom/tree.js";

/** @import { El } from "../dom/tree.js" */

/** The checkbox or radio button that a click here sets. @param {El} el @returns {El | null} */
function fieldOf(el) {
  const field = el.matches("input") ? el : closest(el, "label")?.control;
  return field?.matches("[type=checkbox], [type=radio]") ? field : null;
}

/** @param {El} el */
export function hasField(el) {
  return !!fieldOf(el);
}

/**
 * Whether a click that was logged on `second` is the one that a click on `first` caused. A box that has no size
 * is logged as what is round it. Any other is logged as itself, and so never by the label's own target.
 * @param {El} first @param {El} second @param {boolean} isSameTarget
 */
export function passesClickTo(first, second, isSameTarget) {
  const box = fieldOf(first);
  if (!box) return false;
  const { width, height } = box.getBoundingClientRect();
  return width && height
    ? !isSameTarget && fieldOf(second) === box
    : fieldOf(second) === box || holds(second, box);
}
