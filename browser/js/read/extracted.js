// Comparing the rows that a model extracted with the page's own.

import { CHROME } from "../dom/containers.js";
import { ITEM, isItem } from "../dom/items.js";
import { alike, tagPathOf } from "../dom/markup.js";
import { CELL, TABLE_ROW, tableOf } from "../dom/grids.js";
import { dataTables, gridOf, headersOf, rowsOfTable } from "../dom/tables.js";
import { all, closest, lineage, parentOf } from "../dom/tree.js";
import { shownText } from "../dom/values.js";
import { isShown } from "../dom/visibility.js";
import { inSection } from "../locate/matching.js";
import { nextPageAt, statedTotal } from "../locate/pagers.js";
import { mentions } from "../text/strings.js";
import { emptinessNotes, hasUndrawnRows } from "./lists.js";
import { frontPart } from "./values.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Pattern } from "../text/strings.js" */

/** @param {string} text @param {string[]} row */
function hasAll(text, row) {
  return row.every((cell) => !cell || mentions(text, cell));
}

/** The elements in what the model was shown. @param {Pattern | null} section */
function elementsShown(section) {
  const elements = all("*", section ? null : (frontPart() ?? document.body));
  return inSection(elements, section).filter((el) => isShown(el) && !closest(el, "nav"));
}

/** The rows of its list, and of each other group of that list. @param {El} item @param {El[]} shown */
function itemsLike(item, shown) {
  if (!item.matches(TABLE_ROW)) {
    const path = tagPathOf(item);
    return shown.filter((el) => alike(el, item) && tagPathOf(el) === path);
  }
  const headers = String(headersOf(item)),
    own = tableOf(item);
  const tables = [...new Set(shown.filter((el) => el.matches(TABLE_ROW)).map((el) => tableOf(el)))];
  return tables.flatMap((table) =>
    table && (table === own || (headers && String(headersOf(table)) === headers)) ? rowsOfTable(table) : [],
  );
}

/** For each row an item of its own that has all its cells, or null. @param {string[][]} rows @param {El[]} items */
function matched(rows, items) {
  const free = new Map(items.map((item) => [item, shownText(item)]));
  const found = [];
  for (const row of rows) {
    const [item] = [...free].find(([, text]) => hasAll(text, row)) ?? [];
    if (!item) return null;
    free.delete(item);
    found.push(item);
  }
  return found;
}

/** A cell that the model left blank, in a column from which it took other rows'. @param {string[][]} rows @param {El[]} items */
function skippedCell(rows, items) {
  const grid = Array.from(gridOf(items), (cells) => cells.map(shownText));
  for (const field of rows[0].keys()) {
    const given = [...rows.keys()].filter((at) => rows[at][field]);
    const column = grid[0].findIndex((_, place) =>
      given.every((at) => mentions(grid[at][place] ?? "", rows[at][field])),
    );
    const texts = given.length ? grid.filter((_, at) => !rows[at][field]).map((cells) => cells[column]) : [];
    const text = texts.find((one) => /[\p{L}\d]/u.test(one ?? ""));
    if (text) return text;
  }
  return null;
}

/** As a list of one tag is, in one card of several. @param {El} item @param {El[]} shown */
function isPartOfRow(item, shown) {
  const row = closest(parentOf(item), ITEM);
  return !!row && itemsLike(row, shown).length > 1;
}

/** A sum's label spans the columns that a row has values in. @param {El} item @param {El[]} taken */
function isSum(item, taken) {
  const spans = (/** @type {El} */ row) => all(CELL, row).some((cell) => cell.colSpan > 1);
  return spans(item) && !taken.some(spans);
}

/**
 * What the page has beyond these rows. Null if they are not the rows of any list. It scrolls to the last one,
 * which makes an endless list grow.
 * @param {Pattern | null} section @param {string[][]} rows
 */
export function beyondRows(section, rows) {
  const shown = elementsShown(section);
  const holders = shown.filter((el) => isItem(el) && hasAll(shownText(el), rows[0]));
  // The innermost first, since what holds a whole list may itself be one of several alike.
  holders.sort((a, b) => lineage(b).length - lineage(a).length);
  for (const holder of holders) {
    const items = itemsLike(holder, shown).filter(shownText);
    const taken = items.length === 1 && isPartOfRow(holder, shown) ? null : matched(rows, items);
    if (!taken) continue;
    const last = items[items.length - 1],
      el = (last.matches(TABLE_ROW) ? tableOf(last) : parentOf(last)) ?? last;
    last.scrollIntoView({ behavior: "instant" });
    return {
      missing: items.filter((item) => !taken.includes(item) && !isSum(item, taken)).map(shownText),
      skipped: holder.matches(TABLE_ROW) ? skippedCell(rows, taken) : null,
      goesOn: nextPageAt(el) !== null || hasUndrawnRows({ el, rows: items }),
      total: statedTotal(el, items.length),
    };
  }
  return null;
}

/** Whether the page shows a table with no rows, or says that it has none. @param {Pattern | null} section @param {string[]} nouns */
export function showsNoRows(section, nouns) {
  const shown = new Set(elementsShown(section).filter((el) => !closest(el, CHROME)));
  const tables = dataTables().filter((table) => shown.has(table.querySelector(CELL) ?? table));
  return tables.length
    ? !tables.some((table) => rowsOfTable(table).length)
    : emptinessNotes(nouns).length > 0;
}
