// Focusing and setting fields and editors.

import { numberOf } from "../dom/handles.js";
import { CODE_EDITOR, RICH_EDITOR, typedInto } from "../dom/roles.js";
import { focused, holds } from "../dom/tree.js";
import { enabledOptions } from "../dom/values.js";
import { isDisabled } from "../dom/visibility.js";

/** @import { El } from "../dom/tree.js" */

/** @param {El} el */
export function selectWhole(el) {
  el.select?.();
}

/**
 * Selects the part that follows `before` in a rich editor. False if its text is not drawn so.
 * @param {El} el @param {string} before @param {string} part
 */
export function selectPart(el, before, part) {
  if (el.matches(CODE_EDITOR) || part !== part.trim()) return false;
  /** @type {[Node, number][]} */
  const places = [];
  let text = "";
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement?.closest("[contenteditable]")?.getAttribute("contenteditable") === "false")
      continue;
    for (const { 0: character, index } of (node.textContent ?? "").matchAll(/[^\s\u200b]/g)) {
      text += character;
      places.push([node, index]);
    }
  }
  const [start, wanted] = [before, part].map((one) => one.replace(/\s/g, ""));
  if (!text.startsWith(start + wanted)) return false;
  const [last, offset] = places[start.length + wanted.length - 1];
  getSelection()?.setBaseAndExtent(...places[start.length], last, offset + 1);
  return true;
}

/** Focuses the field and says whether the focus stayed. @param {El} el */
export function focusOn(el) {
  const input = el.matches(CODE_EDITOR) ? el.querySelector(`${RICH_EDITOR}, [role=textbox], textarea`) : el;
  // A frame's body counts as focused before the frame is.
  if (!holds(el, focused()) || !document.hasFocus()) /** @type {El} */ (input ?? el).focus();
  return holds(el, focused()) && !isDisabled(el);
}

/** The field to which one that is parked out of sight hands the focus on. @param {El} el */
export function forwardedTo(el) {
  el.focus();
  const field = typedInto(focused());
  return field && !holds(el, field) && !holds(field, el) ? numberOf(field) : null;
}

export function blurField() {
  const el = focused();
  if (el && typedInto(el)) el.blur();
}

/** @param {El} el */
function announce(el) {
  for (const type of ["input", "change"])
    el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** For inputs that take no typed text: dates, ranges, colours. @param {El} el @param {string} value */
export function assign(el, value) {
  el.focus();
  el.value = value;
  announce(el);
}

/** @param {El} el @param {number[]} indexes among the enabled options */
export function chooseOptions(el, indexes) {
  const wanted = enabledOptions(el).filter((_, index) => indexes.includes(index));
  el.focus();
  for (const option of el.options) option.selected = wanted.includes(option);
  announce(el);
}

/** Editors take pasted text as it is, without closing brackets or indenting. @param {string} text */
export function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !focused()?.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}
