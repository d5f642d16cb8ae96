// Whether an element is on screen and in use, and where.

import { all, childrenOf, closest, elementAt, holds, parentOf } from "./tree.js";

/** @import { El } from "./tree.js" */

export const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const PARKED = 500; // pixels to the left
const dialogElements = document.getElementsByTagName("dialog");

/** Laid out and not hidden. Transparent counts: such buttons appear under the mouse. @param {El} el @returns {boolean} */
export function isRendered(el) {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(el);
  return !!parent && getComputedStyle(el).display === "contents" && isRendered(parent);
}

/** @param {El} el */
export function isShown(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) return false;
  const box = el.getBoundingClientRect();
  const parked = box.right + scrollX < -PARKED || box.bottom + scrollY < -5000;
  return !parked && ((box.width > 0 && box.height > 0) || childrenOf(el).some(isShown));
}

/** There only for screen readers, or until the pointer comes: clipped to a dot, parked far away or transparent. @param {El} el */
export function isUnseen(el) {
  const { opacity, position, left, textIndent, clip, clipPath, width, height, overflow } =
    getComputedStyle(el);
  if (opacity === "0" || parseFloat(textIndent) < -PARKED) return true;
  if (position === "static") return false;
  const isDot = parseFloat(width) <= 1 && parseFloat(height) <= 1 && overflow !== "visible";
  return (
    isDot ||
    parseFloat(left) < -PARKED ||
    /^rect\([01]px, [01]px, [01]px/.test(clip) ||
    clipPath === "inset(50%)"
  );
}

/** Behind a modal dialog, or otherwise taken out of use. @param {El} el */
export function isBehind(el) {
  const modal = [...dialogElements].find((dialog) => dialog.matches(":modal"));
  return (
    !!closest(el, "[inert], [aria-hidden=true]") ||
    (!!modal && !holds(modal, el)) ||
    coveredDialogs().some((dialog) => holds(dialog, el))
  );
}

/** @type {El[] | null} */
let covered = null;

/** Those that another dialog was opened over. Worked out once a task. */
function coveredDialogs() {
  if (covered) return covered;
  queueMicrotask(() => (covered = null));
  const dialogs = all(DIALOG).filter(isShown);
  /** @param {El} dialog */
  const isOnTop = (dialog) => {
    const [x, y, width, height] = boxOf(dialog);
    return holds(dialog, elementAt(x + width / 2, Math.min(y + height / 2, innerHeight - 1)));
  };
  const top = dialogs.length > 1 ? dialogs.filter((one) => isModal(one) && isOnTop(one)) : [];
  const isUnder = (/** @type {El} */ one) => !isOnTop(one) && !top.some((other) => holds(other, one));
  return (covered = top.length ? dialogs.filter(isUnder) : []);
}

/** @param {El} dialog */
function isModal(dialog) {
  return dialog.matches(":modal, [aria-modal=true]");
}

/** @param {El} el */
export function isDisabled(el) {
  return el.matches(":disabled") || !!closest(el, "[aria-disabled=true]");
}

/** @param {El} el */
export function boxOf(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  return [x, y, width, height];
}

/** Whether it has more than it shows, and a scroll bar to reach it. @param {El} el */
export function scrolls(el) {
  return el.scrollHeight > el.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(el).overflowY);
}
