// What a field, an editor or any other element holds.

import { squash } from "../text/strings.js";
import { leafText, leavesIn, textOf } from "./leaves.js";
import { kindClasses } from "./markup.js";
import { CODE_EDITOR, FIELD, editorOf, typedInto } from "./roles.js";
import { secrecyOf } from "./secrets.js";
import { all, drawnChildren, lineage } from "./tree.js";
import { isRendered, isShown, isUnseen } from "./visibility.js";

/** @import { El } from "./tree.js" */

const CODE_LINE = ".cm-line, .CodeMirror-line, .view-line, .ace_line";
const ICON_FONT = /^"?[\w ]*\b(icons?|awesome|material symbols)\b/i;
export const NO_TEXT = "script, style, noscript, template, svg";

/** @param {El} el */
export function isMultiline(el) {
  return el.localName !== "input";
}

/** An editor ends a block with a break that is none, and may keep an empty text after it. @param {Node} node */
function isFollowed(node) {
  let next = node.nextSibling;
  while (next instanceof Text && !next.data.replace(/[\u200b\ufeff]/g, "")) next = next.nextSibling;
  return !!next;
}

/** One line a block, whatever margins the editor draws. @param {El} root */
function richText(root) {
  const lines = [""];
  /** @param {El} el */
  const visit = (el) => {
    for (const node of el.childNodes) {
      if (node instanceof Text)
        lines[lines.length - 1] += /^\s*\n\s*$/.test(node.data) && node.nextSibling ? "" : node.data;
      if (
        !(node instanceof Element) ||
        node.matches("[contenteditable=false], script, style") ||
        !isRendered(node)
      )
        continue;
      if (node.localName === "br") {
        if (isFollowed(node)) lines.push("");
      } else if (getComputedStyle(node).display.startsWith("inline")) visit(node);
      else {
        if (lines.at(-1) || (node.previousElementSibling && node.previousElementSibling.localName !== "br"))
          lines.push("");
        visit(node);
      }
    }
  };
  visit(root);
  return lines.join("\n");
}

/** @param {El} select */
export function enabledOptions(select) {
  return [...select.options].filter((option) => !option.disabled);
}

/** @param {El} select */
export function selectedLabels(select) {
  return [...select.selectedOptions].map((option) => squash(option.label));
}

/** @param {El} el @returns {string} */
export function valueOf(el) {
  if (el.localName === "select") return selectedLabels(el).join("\n");
  if (el.matches("input, textarea")) return el.value;
  if (!editorOf(el)) return squash(textOf(el));
  /** @type {El[]} */
  const lines = [...el.querySelectorAll(CODE_LINE)].filter((line) => !line.closest(".CodeMirror-measure"));
  // Some editors reuse their line elements in any order.
  lines.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  const text = el.matches(CODE_EDITOR)
    ? lines.map((line) => (line.querySelector(".cm-placeholder") ? "" : line.textContent)).join("\n")
    : richText(el);
  return text.replace(/\u00a0/g, " ").replace(/[\u200b\ufeff]/g, "");
}

/** @param {El} el */
export function isTicked(el) {
  return el.localName === "input"
    ? !!el.checked
    : (el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed")) === "true";
}

/** The boxes of a code that is typed one character to a box, from this one on. @param {El} el */
export function codeBoxes(el) {
  if (el.maxLength !== 1) return [];
  const boxes =
    lineage(el, 4)
      .map((outer) => all("input[maxlength='1']", outer))
      .find((found) => found.length > 1) ?? [];
  return boxes.slice(boxes.indexOf(el));
}

/** A slider's value: its own, or the number shown beside it. @param {El} el @returns {number | null} */
export function sliderValue(el) {
  const own = el.getAttribute("aria-valuenow") ?? (el.type === "range" ? el.value : null);
  if (own !== null) return Number(own);
  for (const outer of lineage(el, 4)) {
    const shown = [
      ...leavesIn(outer, 12).map(leafText),
      ...all("input", outer)
        .filter(isShown)
        .map((input) => input.value),
    ];
    const readouts = shown.flatMap((text) => text.match(/^\D{0,20}?(-?\d+(?:\.\d+)?)\D{0,8}$/)?.[1] ?? []);
    // Several sliders side by side have their numbers in the same order.
    const handles = kindClasses(el).length ? all(`.${CSS.escape(kindClasses(el)[0])}`, outer) : [];
    if (readouts.length > 1 && handles.length === readouts.length && handles.includes(el))
      return Number(readouts[handles.indexOf(el)]);
    if (readouts.length) return new Set(readouts).size === 1 ? Number(readouts[0]) : null;
  }
  return null;
}

/** An icon font draws a picture for a word. @param {El} el */
function isUnread(el) {
  return (
    !el.matches("input, select, textarea") &&
    (isUnseen(el) || ICON_FONT.test(getComputedStyle(el).fontFamily))
  );
}

/** All that a person reads in a node, with what its fields hold. @param {Node} node @param {(child: El) => boolean} [skip] @returns {string} */
export function wholeText(node, skip = isUnread) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  const el = /** @type {El} */ (node);
  if (el.matches("input, select, textarea")) {
    if (el.matches("[type=checkbox], [type=radio]")) return ` ${el.checked} `;
    return !el.matches(FIELD) || secrecyOf(el) ? "" : ` ${valueOf(el)} `;
  }
  let text = "";
  for (const child of drawnChildren(el)) {
    if (!(child instanceof Element)) text += wholeText(child);
    else if (!child.matches(NO_TEXT) && isRendered(child) && !skip(child)) {
      const { display } = getComputedStyle(child),
        isLetter = display === "inline-block" && child.textContent?.length === 1;
      const gap = child.localName !== "br" && (display === "inline" || isLetter) ? "" : " ";
      text += gap + wholeText(child, skip) + gap;
    }
  }
  return text;
}

/** As `wholeText`, but a field's own text is kept exactly, and an icon stands for its description. @param {El} el */
export function shownText(el) {
  if (typedInto(el) === el) return secrecyOf(el) ? "" : valueOf(el);
  if (!el.firstElementChild && !el.shadowRoot && el.firstChild) return squash(el.textContent ?? "");
  // A column that a narrow window hides still has its data.
  const text = isRendered(el)
    ? squash(wholeText(el)) || squash(wholeText(el, () => false))
    : squash(el.textContent ?? "");
  if (text) return text;
  const icon = el.querySelector("[aria-checked], img[alt], [role=img][aria-label]");
  return icon?.getAttribute("aria-checked") ?? icon?.getAttribute("alt") ?? icon?.ariaLabel ?? "";
}
