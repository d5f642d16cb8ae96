// Tables: their headers, columns and rows.

import { stackOf, stackedHeads } from "./stacked-rows.js";
import { fold, squash } from "../text/strings.js";
import {
  CELL,
  TABLE,
  TABLE_ROW,
  ariaNumber,
  cellsInGrid,
  columnInGrid,
  isGrid,
  layoutOf,
  tableOf,
} from "./grids.js";
import { leafText, leavesIn, textOf } from "./leaves.js";
import { all, closest, lineage, textNodes } from "./tree.js";
import { isBehind, isRendered, isShown, isUnseen } from "./visibility.js";

/** @import { El } from "./tree.js" */

const COUNTS = [/^(?<count>[\d,.]+) (?<noun>\D+)$/, /^(?<noun>\D+) \((?<count>[\d,.]+)\)$/];

/** @param {El} row @returns {El[]} */
function cellsOf(row) {
  return row.cells ? [...row.children].filter((one) => one.matches(CELL)) : all(CELL, row);
}

/** @param {El} row @returns {El[]} one entry a column */
function spreadCells(row) {
  return cellsOf(row).flatMap((cell) => Array(cell.colSpan ?? 1).fill(cell));
}

/** Without its sorting arrow, and without a count that stands beside it. @param {El} cell @param {(child: El) => boolean} [skip] */
function headerText(cell, skip) {
  const text = textOf(cell, skip),
    first = leavesIn(cell, 3)
      .filter(isShown)
      .map(leafText)
      .find((part) => /\p{L}/u.test(part) && text.includes(part));
  return squash((/\d/.test(text) && first ? first : text).replace(/[▲▼△▽↑↓⇅↕]|\p{Co}/gu, ""));
}

/** @param {El | undefined | null} row */
function isHeaderRow(row) {
  return (
    !!row &&
    spreadCells(row).filter((one) => !one.matches("th:not([scope=row]), [role=columnheader]")).length < 2 &&
    !row.querySelector("td :is(input, select, a)") &&
    spreadCells(row).filter((one) => one.matches("th, [role=columnheader]")).length > 1
  );
}

/** @param {El} row */
function isTitle(row) {
  return row.cells.length === 1 && row.cells[0].colSpan > 1;
}

/** Old pages mark their headers only by making them bold. @param {El | undefined} row @param {El | undefined} next */
function standsOut(row, next) {
  /** @param {El} one */
  const boldness = (one) =>
    [...textNodes(one)].map((node) => +getComputedStyle(node.parentElement ?? one).fontWeight >= 600);
  return (
    !!row &&
    !!next &&
    row.cells.length > 2 &&
    row.cells.length === next.cells.length &&
    !row.querySelector("table, input:not([type=checkbox]), select") &&
    !/\d/.test(row.textContent ?? "") &&
    boldness(row).length > 2 &&
    boldness(row).every(Boolean) &&
    !boldness(next).every(Boolean)
  );
}

/** A sticky header is often a table of its own, just before the body's. @param {El} table */
function headerRowBefore(table) {
  const above = lineage(table, 4).map((outer) =>
    outer.previousElementSibling?.querySelector("table:not(:has(tbody td)) thead tr"),
  );
  const width = table.rows[0] ? spreadCells(table.rows[0]).length : 0;
  // It may have one more cell, over the scroll bar.
  return above.find((row, up) => row && (up === 1 || [0, 1].includes(spreadCells(row).length - width)));
}

/** The header of each column. @param {El} table @returns {El[]} */
export function headsOf(table) {
  if (isGrid(table)) return layoutOf(table).heads;
  if (stackedHeads(table).length) return stackedHeads(table).flatMap(spreadCells);
  const rows = [...table.querySelectorAll(":scope > thead > tr")], // a title may have a head of its own
    named = rows.filter((row) => !isTitle(row) && !row.querySelector("input[type=text]"));
  const own =
    named.findLast((row) => row.querySelector("th")) ?? named[0] ?? rows.find((row) => !isTitle(row));
  // A header that spans two rows stands in the lower one too.
  if (own) return [...gridOf(rows)][rows.indexOf(own)];
  const [first, second] = [...table.rows].slice(0, 4).filter((row) => !isTitle(row));
  const row =
    isHeaderRow(first) || standsOut(first, second) ? first : [headerRowBefore(table)].find(isHeaderRow);
  return row ? spreadCells(row) : [];
}

/** @type {Map<El, {seen: string, heard: string}[]> | null} */
let headerIndex = null;

/**
 * The column headers of the table that holds the element, as a person sees them.
 * A column also answers to all that a screen reader says of it, if that is among `asked`.
 * @param {El} el @param {string[]} [asked] @returns {string[]}
 */
export function headersOf(el, asked = []) {
  const table = tableOf(el);
  if (!table) return [];
  if (!headerIndex) queueMicrotask(() => (headerIndex = null));
  headerIndex ??= new Map();
  if (!headerIndex.has(table))
    headerIndex.set(
      table,
      Array.from(headsOf(table), (head) =>
        !head ? { seen: "", heard: "" } : { seen: headerText(head, isUnseen), heard: headerText(head) },
      ),
    );
  return (headerIndex.get(table) ?? []).map(({ seen, heard }) =>
    withoutCount(
      !seen || (seen !== heard && asked.map(fold).includes(fold(heard))) ? heard : seen,
      table,
      asked,
    ),
  );
}

/** @param {El} el */
export function columnIndexOf(el) {
  const cell = closest(el, CELL),
    row = closest(cell, TABLE_ROW),
    table = tableOf(row);
  if (!cell || !row) return -1;
  return table && isGrid(table) ? columnInGrid(cell, table) : stackOf(row).flatMap(spreadCells).indexOf(cell);
}

/** @param {El} el @param {string[]} [asked] */
export function columnOf(el, asked) {
  return headersOf(el, asked)[columnIndexOf(el)] || null;
}

export function dataTables() {
  return all(TABLE).filter(
    (table) =>
      tableOf(table) === table && headersOf(table).some(Boolean) && isShown(table) && !isBehind(table),
  );
}

/** A header may count the rows, as "4 members" does. @param {string} header @param {El} table @param {string[]} asked */
function withoutCount(header, table, asked) {
  const { count, noun } = COUNTS.map((form) => form.exec(header)).find(Boolean)?.groups ?? {};
  if (!noun || asked.includes(header)) return header;
  const singular = (/** @type {string} */ text) => fold(text).replace(/s$/, "");
  const known = asked.find((one) => singular(one) === singular(noun));
  return known ?? (Number(count) === rowsOfTable(table).length ? noun : header);
}

/** Its headers, with a number after one that repeats. @param {El} table @param {string[]} [asked] */
export function columnNames(table, asked) {
  return headersOf(table, asked).map((header, index, headers) => {
    const earlier = headers.slice(0, index).filter((other) => other === header).length;
    return header && earlier ? `${header} (${earlier + 1})` : header;
  });
}

/** Not a header, a total, a group's title or the note that there are no rows. @param {El} row */
function isDataRow(row) {
  const cells = cellsOf(row);
  if (!cells.length || row.parentElement?.matches("thead, tfoot")) return false;
  if (cells.length === 1 && (cells[0].colSpan > 1 || ariaNumber(cells[0], "colspan") > 1)) return false;
  const table = tableOf(row);
  if (table && row.rowIndex < 4 && headsOf(table).includes(cells[0])) return false;
  return !cells.every((cell) => !cell.firstChild || cell.matches("th, [role=columnheader]"));
}

/** @param {El} el */
export function isDataCell(el) {
  const row = closest(el, TABLE_ROW);
  return !!row && isDataRow(row);
}

/** In the order drawn: a virtual list reuses its elements in any. @param {El[]} rows */
export function asDrawn(rows) {
  const shown = rows.filter(isRendered);
  if (!shown.length || getComputedStyle(shown[0]).position !== "absolute") return shown;
  const tops = new Map(shown.map((row) => [row, row.getBoundingClientRect().top]));
  return shown.sort((a, b) => (tops.get(a) ?? 0) - (tops.get(b) ?? 0));
}

/** Of a grid's row that is in several parts, the widest stands for all. @param {El} table */
export function rowsOfTable(table) {
  if (!isGrid(table))
    return asDrawn([...table.rows].filter((row) => isDataRow(row) && stackOf(row)[0] === row));
  return withoutStrays(layoutOf(table).rows.map(([row]) => row)).filter(isDataRow);
}

/** A grid keeps the row that has the focus drawn, however far it is scrolled from that. @param {El[]} rows */
function withoutStrays(rows) {
  const numbers = rows.map((row) => ariaNumber(row, "rowindex"));
  const last = numbers.length - 1;
  if (last < 3 || !numbers[0]) return rows;
  /** @param {number} at */
  const followsOn = (at) => numbers[at] - numbers[at - 1] === 1;
  return rows.slice(
    !followsOn(1) && followsOn(2) ? 1 : 0,
    !followsOn(last) && followsOn(last - 1) ? last : undefined,
  );
}

/** The cells of each row by column, a spanning cell in every place that it covers. @param {El[]} rows */
export function* gridOf(rows) {
  /** @type {{cell: El, left: number}[]} */
  const above = [];
  const table = tableOf(rows[0] ?? null);
  for (const row of rows) {
    if (table && isGrid(table)) {
      yield cellsInGrid(row, table);
      continue;
    }
    if (stackedHeads(table).length) {
      yield stackOf(row).flatMap(spreadCells);
      continue;
    }
    /** @type {El[]} */
    const cells = [];
    above.forEach((span, column) => span.left-- > 0 && (cells[column] = span.cell));
    let column = 0;
    for (const cell of spreadCells(row)) {
      while (cells[column]) column++;
      cells[column] = cell;
      if (cell.rowSpan > 1) above[column] = { cell, left: cell.rowSpan - 1 };
    }
    yield cells;
  }
}
