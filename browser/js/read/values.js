// Reading one value, or the page's text.

import { nameOf } from "../dom/names.js";
import { FIELD } from "../dom/roles.js";
import { CELL, TABLE_ROW } from "../dom/grids.js";
import { all, closest, lineage, parentOf, textNodes } from "../dom/tree.js";
import { NO_TEXT, shownText } from "../dom/values.js";
import { DIALOG, isShown } from "../dom/visibility.js";
import { inSection } from "../locate/matching.js";
import { findPlace } from "../locate/places.js";
import { squash } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Place } from "../locate/query.js" */
/** @import { Pattern } from "../text/strings.js" */

/** @param {El} el @param {Place} query */
export function readValue(el, query) {
  return query.role === "beside" ? (findPlace(query).text ?? null) : shownText(el);
}

/** The open dialog, or else the main part of the page. */
export function frontPart() {
  return all(DIALOG).findLast(isShown) ?? all("main, [role=main]").find(isShown) ?? null;
}

/** The lines that a model is shown. @param {Pattern | null} section @returns {string[] | null} */
export function pageLines(section) {
  const front = frontPart();
  /** @type {Map<El, string>} */
  const lines = new Map();
  for (const node of textNodes(section ? null : front)) {
    const parent = /** @type {El} */ (parentOf(node));
    if (closest(parent, `${NO_TEXT}, nav, select, textarea`) || !isShown(parent)) continue;
    if (!inSection([parent], section).length) continue;
    const cell = closest(parent, CELL),
      block = lineage(parent).find((el) => !getComputedStyle(el).display.startsWith("inline")) ?? parent;
    const line = closest(parent, TABLE_ROW) ?? block,
      joined = node.previousSibling || (parent !== block && parent.previousSibling);
    const gap = !lines.has(line) ? "" : joined ? "" : cell ? " | " : " ";
    const broken = (node.previousSibling ?? parent.previousSibling)?.nodeName === "BR" ? " " : "";
    lines.set(line, (lines.get(line) ?? "") + gap + broken + node.data);
  }
  const fields = inSection(all(FIELD, section ? null : front), section).filter(isShown);
  const filled = fields.filter(shownText).map((el) => `${nameOf(el)}: ${shownText(el)}`);
  return lines.size || !section ? [...lines.values(), ...filled].map(squash) : null;
}
