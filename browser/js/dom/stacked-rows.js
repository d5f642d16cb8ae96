// Tables that draw each record in several rows, under as many rows of headers.

/** @import { El } from "./tree.js" */

const MOST = 3;

/** @param {El} cell */
function isBlank(cell) {
  return !/\S/.test(cell.textContent ?? "");
}

/** @param {El} row */
function onlyHeads(row) {
  const cells = [...row.cells];
  return (
    cells.every((cell) => cell.localName === "th" && cell.colSpan === 1 && cell.rowSpan === 1) &&
    cells.filter((cell) => !isBlank(cell)).length > 1 &&
    !row.querySelector("select, input[type=text]")
  );
}

/** Its rows of headers, or none if a record takes one row. @param {El | null} table @returns {El[]} */
export function stackedHeads(table) {
  if (!table?.rows || table.rows.length < 2 || !onlyHeads(table.rows[1]) || !onlyHeads(table.rows[0]))
    return [];
  const heads = [
    table.rows[0],
    table.rows[1],
    ...[table.rows[MOST - 1]].filter((row) => row && onlyHeads(row)),
  ];
  const [first, second] = [0, 1].map((line) => table.rows[heads.length + line]);
  // A row of units under the names looks the same, but its table has no such groups.
  const isGroup = (/** @type {El} */ body) => body.rows.length === heads.length;
  const isGrouped = table.tBodies.length > 2 && [...table.tBodies].slice(0, 5).every(isGroup);
  const isIndented =
    isBlank(heads[1].cells[0]) && (!second || (isBlank(second.cells[0]) && !isBlank(first.cells[0])));
  return isGrouped || isIndented ? heads : [];
}

/** All the rows of the record that this one is part of. @param {El} row @returns {El[]} */
export function stackOf(row) {
  const table = row.localName === "tr" ? /** @type {El} */ (row.closest("table")) : null,
    count = stackedHeads(table).length;
  if (!table || !count) return [row];
  const start = row.rowIndex - (row.rowIndex % count);
  return Array.from({ length: count }, (_, line) => table.rows[start + line]).filter(Boolean);
}
