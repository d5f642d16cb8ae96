// The dialogs, menus and sections that an element is in.

import { DIALOG } from "./visibility.js";
import { squash, tidyLabel } from "../text/strings.js";
import { textOf } from "./leaves.js";
import { MAX_LABEL, contentName } from "./names.js";
import { FIELD, typedInto } from "./roles.js";
import { TABLE } from "./grids.js";
import { closest, focused, holds, lineage, referenced } from "./tree.js";

/** @import { El } from "./tree.js" */

export const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]";
export const POPUP =
  "[role=listbox], [role=menu], [class*=autocomplete i], [class*=suggest i], [class*=dropdown i], [class*=results i]";
export const CHROME =
  "nav, header, footer, [role=navigation], [role=menu], [role=menubar], [role=toolbar], [role=tablist]";
const LIST_DEPTH = 14;
const SUGGESTION_GAP = 20; // pixels
/** @type {Record<string, string>} */
const CONTAINER_KINDS = {
  dialog: DIALOG,
  navigation: "nav, [role=navigation]",
  menu: "[role=menu], [role=menubar]",
};

/** @typedef {{kind: string, name: string, el: El}} Container */

/** @param {El} el */
export function inDialog(el) {
  return !!closest(el, DIALOG);
}

/** In a list or menu that floats over the page. @param {El} el */
export function inPopup(el) {
  if (el.matches(FIELD)) return false;
  const popup = closest(el, POPUP);
  return (
    (!!popup && (popup.hasAttribute("role") || (!closest(el, TABLE) && lineage(popup, 3).some(floats)))) ||
    isSuggested(el) ||
    isInFloatingList(el)
  );
}

/** @param {El} el */
function floats(el) {
  return /absolute|fixed/.test(getComputedStyle(el).position);
}

/** A small box that holds a list and nothing else, and lies over other things. @param {El} el */
function isInFloatingList(el) {
  const line = lineage(el, LIST_DEPTH),
    box = line.slice(1).find(floats),
    item = box && line.slice(0, line.indexOf(box)).findLast((one) => one.localName === "li");
  if (!item || !box || squash(box.textContent ?? "") !== squash(item.parentElement?.textContent ?? ""))
    return false;
  const { left, top, width, height } = box.getBoundingClientRect();
  const isSmall = width < 0.7 * innerWidth && height < 0.7 * innerHeight;
  const under = isSmall ? document.elementsFromPoint(left + width / 2, top + Math.min(height / 2, 20)) : [];
  return under.some((one) => !holds(box, one) && !holds(one, box));
}

/** In a list with no telling markup, which floats right beside the field that is being typed in. @param {El} el */
function isSuggested(el) {
  const field = focused(),
    line = lineage(el, 6),
    list = line.find(floats);
  if (!list || !field?.matches("input") || !typedInto(field) || !field.value || holds(list, field))
    return false;
  const [own, box] = [field, list].map((one) => one.getBoundingClientRect());
  const gap = Math.min(Math.abs(box.top - own.bottom), Math.abs(own.top - box.bottom));
  const isItem = line.slice(0, line.indexOf(list)).some((one) => one.matches("li, div"));
  return (
    isItem && !el.matches("button") && gap < SUGGESTION_GAP && box.left < own.right && own.left < box.right
  );
}

/** The label or the leading heading of a container. @param {El} el @param {El} inner */
export function titleOf(el, inner) {
  const label =
    el.getAttribute("aria-label") ??
    referenced(el, "aria-labelledby")
      .map((other) => contentName(other))
      .join(" ");
  if (squash(label)) return squash(label);
  let first = el.firstElementChild;
  for (
    let looked = 0;
    first && looked < 3 && !holds(first, inner);
    first = first.nextElementSibling, looked++
  ) {
    const heading = first.matches(HEADING)
      ? first
      : first.childElementCount < 6 && first.querySelector(`:scope > :is(${HEADING})`);
    if (heading) return tidyLabel(textOf(heading));
  }
  return "";
}

/** Innermost first. @param {El} el @returns {Container[]} */
export function containersOf(el) {
  return lineage(el).flatMap((outer, depth, line) => {
    if (!depth) return [];
    const kind = Object.keys(CONTAINER_KINDS).find((key) => outer.matches(CONTAINER_KINDS[key])) ?? "section";
    // In a flat page a heading stands for everything up to the next one.
    let heading = line[depth - 1].previousElementSibling;
    for (let looked = 0; heading && !heading.matches(HEADING); looked++)
      heading = looked < 12 ? heading.previousElementSibling : null;
    const name = kind === "section" && heading ? tidyLabel(textOf(heading)) : titleOf(outer, el);
    return kind !== "section" || (name && name.length <= MAX_LABEL) ? [{ kind, name, el: outer }] : [];
  });
}
