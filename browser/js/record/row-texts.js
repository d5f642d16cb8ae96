// The texts around an element that may name its record.

import { CHROME, inPopup } from "../dom/containers.js";
import { ITEM, MAX_ROW_DEPTH, isItem } from "../dom/items.js";
import { leafLines, leafText, leavesIn } from "../dom/leaves.js";
import { alike, kindClasses, likeSiblings } from "../dom/markup.js";
import { FIELD, editorOf, isControl } from "../dom/roles.js";
import { CELL, TABLE_ROW, partsOfRow, tableOf } from "../dom/grids.js";
import { columnOf, rowsOfTable } from "../dom/tables.js";
import { childrenOf, closest, holds, lineage, parentOf } from "../dom/tree.js";
import { DIALOG, isShown } from "../dom/visibility.js";
import { keyFingerprintOf } from "../locate/fingerprint.js";
import { wordsOf } from "../text/strings.js";
import { partSelector } from "./selectors.js";

/** @import { El } from "../dom/tree.js" */
/** @import { KeyFingerprint } from "../locate/fingerprint.js" */

export const MAX_ROW_TEXTS = 40;
export const HEADER = "thead, [role=columnheader]";
const MAX_LINES = 4; // of one cell
const FEW_TWINS = 2;
const MAX_TWINS = 100;
const PROSE_WORDS = 8;

/** @param {El} el @param {El | null} card @param {El[]} twins all that answer to its role and name */
export function rowTextsOf(el, card, twins) {
  return withTwinsTexts(
    rowTexts(el, card, twins.slice(0, MAX_TWINS)),
    twins.filter((twin) => twin !== el),
  );
}

/** @param {El} row @param {El} el */
function hasOneLike(row, el) {
  const telling = /^(div|span)$/.test(el.localName) ? kindClasses(el)[0] : null;
  return !!row.querySelector(CSS.escape(el.localName) + (telling ? `.${CSS.escape(telling)}` : ""));
}

/** @param {El} row @param {El} el */
function isRowOf(row, el) {
  return row.matches(ITEM) || likeSiblings(row).some((other) => hasOneLike(other, el));
}

/** One of several cards that is a control as a whole. @param {El} row @param {El} el */
function isPressableCard(row, el) {
  return row === el && !inPopup(el) && leavesIn(el, 3).length > 2 && likeSiblings(el).length > 1;
}

/** A word that stands out in a long sentence names no row. @param {El} leaf */
function standsInProse(leaf) {
  const parent = parentOf(leaf);
  return (
    !!parent && wordsOf(leafText(parent)).length > PROSE_WORDS && getComputedStyle(leaf).display === "inline"
  );
}

/** The texts of the rows around an element, nearest row first. @param {El} el @param {El | null} card @param {El[]} [twins] */
function rowTexts(el, card, twins = []) {
  /** @type {{text: string, column: string | null, inside: boolean, level: number, twins: number, inList: boolean, repeats: boolean, isLabel: boolean, key: KeyFingerprint, part: string | null}[]} */
  const texts = [];
  const seen = new Set(),
    line = lineage(el, MAX_ROW_DEPTH + 2);
  // However deep a card is built, the card beside it has the same control.
  const cardOfTwins =
    line.find(
      (one) =>
        !el.matches(FIELD) &&
        likeSiblings(one).some((other) => twins.some((twin) => twin !== el && holds(other, twin))),
    ) ?? el;
  for (const [level, outer] of line.entries()) {
    if (outer.matches("body, html")) break;
    const found = partsOfRow(outer).flatMap((part) => leavesIn(part, MAX_ROW_TEXTS + 1));
    if (found.length > MAX_ROW_TEXTS && !(outer.matches(TABLE_ROW) && columnOf(el))) break;
    const leaves = found.slice(0, MAX_ROW_TEXTS + 1);
    const inner = line[level - 1],
      item = line.slice(level, level + 3).find((one) => one !== el && isItem(one)),
      twinned = line.indexOf(cardOfTwins) > level ? cardOfTwins : null;
    // A card's head and body may be alike, and are no list.
    const row =
      line.slice(level, level + 4).find((one) => one.matches(TABLE_ROW)) ??
      (item && (!twinned || isRowOf(item, el)) ? item : (twinned ?? outer));
    // A sibling that has such a control too is another row.
    const rivals = inner
      ? childrenOf(outer).filter(
          (other) =>
            other !== inner &&
            alike(other, inner) &&
            !inner.matches(CELL) &&
            (inner === el ? el.matches(ITEM) || isControl(el) : hasOneLike(other, el)),
        )
      : [];
    const inList =
      !closest(row, CHROME) &&
      !holds(row, closest(el, DIALOG)) &&
      (isRowOf(row, el) || isPressableCard(row, el));
    const neighbours = new Set(
      inList && leaves.length > seen.size
        ? likeSiblings(row)
            .slice(0, 4)
            .flatMap(partsOfRow)
            .flatMap((other) => leavesIn(other, MAX_ROW_TEXTS))
            .flatMap((leaf) => [leafText(leaf), ...leafLines(leaf)])
        : [],
    );
    for (const leaf of leaves) {
      if (!inList && !holds(el, leaf) && standsInProse(leaf)) continue;
      if ((!inList || twins.length === 1) && inTableBeside(leaf, el)) continue;
      if (isInOtherMenu(leaf, el) || (el.matches(FIELD) && closest(leaf, "[role=option]"))) continue;
      if (seen.has(leaf) || !isShown(leaf) || editorOf(leaf)) continue;
      seen.add(leaf);
      if (rivals.some((rival) => holds(rival, leaf))) continue;
      const bold = childrenOf(leaf).filter(
        (part) => part.matches("b, strong") && leafText(part) !== leafText(leaf),
      );
      const lines = leafLines(leaf).slice(0, MAX_LINES);
      for (const { part, text } of [
        ...[leaf, ...bold].map((one) => ({ part: one, text: leafText(one) })),
        ...lines.map((one) => ({ part: leaf, text: one })),
      ])
        texts.push({
          text: text.slice(0, 200),
          repeats: neighbours.has(text),
          isLabel: !!closest(part, `label, legend, button, ${HEADER}`),
          column: closest(part, HEADER) ? null : columnOf(part),
          inside: holds(el, part),
          level,
          twins: twins.filter((twin) => holds(outer, twin)).length,
          inList,
          key: keyFingerprintOf(part, partsOfRow(row).find((one) => holds(one, part)) ?? row),
          part: card && holds(card, part) ? partSelector(card, part) : null,
        });
    }
    if (outer.matches(TABLE_ROW) || (rivals.length && inner !== el && texts.some((one) => !one.inside)))
      break;
  }
  return texts;
}

/** A text that stands by a twin too, as in a toolbar above and below a list, names no row. @param {ReturnType<typeof rowTexts>} texts @param {El[]} twins */
function withTwinsTexts(texts, twins) {
  const others = twins.length > FEW_TWINS ? [] : twins.flatMap((twin) => rowTexts(twin, null));
  const shared = new Set(others.map(({ text }) => text));
  const rows = new Set(
    twins.slice(0, MAX_TWINS).flatMap((twin) => (twin.matches(FIELD) && closest(twin, TABLE_ROW)) || []),
  );
  const labels = [...rows].flatMap((row) => leavesIn(row, 1).map(leafText));
  return texts.map((one) => ({
    ...one,
    repeats: one.repeats || (!one.inside && shared.has(one.text)),
    namesakes: 1 + labels.filter((label) => label === one.text).length,
  }));
}

/** What a menu offers names no record of the control that opens it. @param {El} leaf @param {El} el */
function isInOtherMenu(leaf, el) {
  const menu = closest(leaf, "ul, [role=menu]");
  return !!menu && !holds(menu, el) && /absolute|fixed/.test(getComputedStyle(menu).position);
}

/** A control outside a table belongs to none of its several rows. @param {El} leaf @param {El} el */
function inTableBeside(leaf, el) {
  const table = columnOf(leaf) ? tableOf(leaf) : null;
  return !!table && !holds(table, el) && !holds(el, table) && rowsOfTable(table).length > 1;
}
