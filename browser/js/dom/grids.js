// Data grids that a script draws. Their headers stand apart from their rows, a row may be in several
// elements (one for each group of frozen columns), and the markup's order says little.

import { stackOf } from "./stacked-rows.js";
import { all, closest, holds, parentOf } from "./tree.js";
import { isRendered } from "./visibility.js";

/** @import { El } from "./tree.js" */

// A script may put a link where a cell belongs.
export const CELL =
  "td, th, tr > :is(a, div), [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
export const TABLE_ROW = "tr, [role=row]";
const GRID = "[role=table], [role=grid], [role=treegrid]";
export const TABLE = `table, ${GRID}`;
const HEADER = "[role=columnheader], thead th";

/** A grid may lay its parts out in tables of their own. @param {El | null} el @returns {El | null} */
export function tableOf(el) {
  const table = closest(el, TABLE),
    outer = table && closest(parentOf(table), `${GRID}, ${CELL}`);
  return outer?.matches(GRID) ? tableOf(outer) : table;
}

/** @param {El | null} table */
export function isGrid(table) {
  return !!table && table.localName !== "table";
}

/** @type {Map<El, Layout> | null} */
let layouts = null;

/** @typedef {{heads: El[], rows: El[][], partsOf: Map<El, El[]>}} Layout each row as its parts, the widest first */

/** Worked out once a task. @param {El} grid @returns {Layout} */
export function layoutOf(grid) {
  if (!layouts) queueMicrotask(() => (layouts = null));
  layouts ??= new Map();
  let layout = layouts.get(grid);
  if (!layout) {
    const rows = rowsIn(grid);
    const partsOf = new Map(rows.flatMap((parts) => parts.map((part) => [part, parts])));
    layouts.set(grid, (layout = { heads: headsIn(grid), rows, partsOf }));
  }
  return layout;
}

/** 0 if the markup does not say. @param {El} el @param {"colindex" | "rowindex" | "colspan" | "colcount" | "rowcount"} name */
export function ariaNumber(el, name) {
  return Number(el.getAttribute(`aria-${name}`));
}

/** One for each column, from the left. A header over several columns is none of theirs. @param {El} grid */
function headsIn(grid) {
  const heads = all(HEADER, grid).filter(
    (head) =>
      tableOf(head) === grid &&
      !head.querySelector(HEADER) &&
      Math.max(ariaNumber(head, "colspan"), head.colSpan ?? 1) === 1,
  );
  const isNumbered = heads.every((head) => ariaNumber(head, "colindex"));
  if (!isNumbered && new Set(heads.map((head) => closest(head, TABLE_ROW))).size === 1) return heads;
  /** @type {Map<number, El>} */
  const byPlace = new Map();
  for (const head of isNumbered ? heads : heads.filter(isRendered)) {
    const place = isNumbered ? ariaNumber(head, "colindex") : Math.round(head.getBoundingClientRect().left);
    // A row of filters may follow the names, and a copy of them be drawn over the first.
    if (!byPlace.has(place) || (/\S/.test(head.textContent ?? "") && !head.querySelector("select")))
      byPlace.set(place, head);
  }
  return [...byPlace].sort(([a], [b]) => a - b).map(([, head]) => head);
}

/** @param {El} grid */
function rowsIn(grid) {
  const rows = all(TABLE_ROW, grid).filter((row) => tableOf(row) === grid && isRendered(row));
  const body = rows.filter((row) => !row.querySelector(HEADER));
  const isNumbered = body.every((row) => ariaNumber(row, "rowindex"));
  const isPlaced = new Set(body.map(parentOf)).size > 1 || body.slice(0, 1).some(floats);
  /** @type {Map<number, El[]>} */
  const byPlace = new Map();
  body.forEach((row, index) => {
    const place = isNumbered ? ariaNumber(row, "rowindex") : isPlaced ? Math.round(rowBox(row).top) : index;
    byPlace.set(place, [...(byPlace.get(place) ?? []), row]);
  });
  return [...byPlace]
    .sort(([a], [b]) => a - b)
    .map(([, parts]) => parts.sort((a, b) => b.childElementCount - a.childElementCount));
}

/** @param {El} row */
function floats(row) {
  return getComputedStyle(row).position === "absolute";
}

/** A row may have no box of its own, and leave that to its cells. @param {El} row */
export function rowBox(row) {
  const box = row.getBoundingClientRect();
  return box.height || !row.firstElementChild ? box : row.firstElementChild.getBoundingClientRect();
}

/** All the elements that draw a row, the widest first. @param {El} row */
export function partsOfRow(row) {
  const table = row.matches(TABLE_ROW) ? tableOf(row) : null;
  return (table && isGrid(table) && layoutOf(table).partsOf.get(row)) || stackOf(row);
}

/** @param {El} row */
function ownCells(row) {
  return all(CELL, row).filter((cell) => closest(parentOf(cell), `${CELL}, ${TABLE_ROW}`) === row);
}

/** By its number, else by its place in a whole row, else by the header that stands over it. @param {El} cell @param {El} grid */
export function columnInGrid(cell, grid) {
  const { heads } = layoutOf(grid),
    number = ariaNumber(cell, "colindex"),
    row = closest(cell, TABLE_ROW);
  if (number && heads.length && ariaNumber(heads[0], "colindex"))
    return heads.findIndex((head) => ariaNumber(head, "colindex") === number);
  const cells = row ? ownCells(row) : [];
  if (!heads.length || cells.length === heads.length) return cells.indexOf(cell);
  const { left, width } = cell.getBoundingClientRect(),
    start = left + Math.min(width / 2, 10);
  return heads.findIndex((head) => {
    const box = head.getBoundingClientRect();
    return width > 0 && box.left <= start && start < box.right;
  });
}

/** By column. Of a frozen cell and the copy that it covers, the former. @param {El} row @param {El} grid */
export function cellsInGrid(row, grid) {
  /** @type {El[]} */
  const cells = [];
  for (const cell of partsOfRow(row).flatMap(ownCells)) {
    const column = columnInGrid(cell, grid);
    if (column >= 0) cells[column] = cell;
  }
  return cells;
}

/** Whether some of its columns are drawn only once they are scrolled to. @param {El} table */
export function hasUndrawnColumns(table) {
  if (!isGrid(table)) return false;
  const { heads, rows } = layoutOf(table);
  const drawn = Math.max(
    0,
    ...rows.slice(0, 5).map(([row]) => cellsInGrid(row, table).filter(Boolean).length),
  );
  const lacksSome = ariaNumber(table, "colcount") > heads.length || (rows.length > 0 && drawn < heads.length);
  return lacksSome && overflowOf(table) > 0;
}

/** How far it can be scrolled sideways. @param {El} grid */
function overflowOf(grid) {
  const [row] = layoutOf(grid).rows[0] ?? [];
  let most = 0;
  for (let el = row ? parentOf(row) : null; el && holds(grid, el); el = parentOf(el))
    if (/auto|scroll/.test(getComputedStyle(el).overflowX))
      most = Math.max(most, el.scrollWidth - el.clientWidth);
  return most;
}

/** Gives it room for all its columns, which it then draws. Returns what undoes that. @param {El} grid */
export function widen(grid) {
  const before = grid.style.minWidth;
  grid.style.minWidth = `${grid.getBoundingClientRect().width + overflowOf(grid) + 20}px`;
  return () => void (grid.style.minWidth = before);
}

/** Widens the grids that draw only some of their columns, and says whether there were any. */
export function drawAllColumns() {
  const narrow = all(GRID).filter((grid) => tableOf(grid) === grid && hasUndrawnColumns(grid));
  narrow.forEach(widen);
  return narrow.length > 0;
}
