// The field that a table opens in a cell, or lays over it, while that cell is edited.

import { CELL, TABLE_ROW, partsOfRow, tableOf } from "./grids.js";
import { numberOf } from "./handles.js";
import { FIELD, typedInto } from "./roles.js";
import { columnIndexOf, columnOf, gridOf, isDataCell, rowsOfTable } from "./tables.js";
import { all, closest, focused } from "./tree.js";
import { boxOf, isShown } from "./visibility.js";

/** @import { El } from "./tree.js" */

const ALIGNED = 12; // pixels between the corner of a cell and that of an editor over it

/** @param {El} field @param {number[]} box */
function liesOver(field, [x, y, width, height]) {
  const [left, top] = boxOf(field);
  const isNear = (/** @type {number} */ offset, /** @type {number} */ length) =>
    Math.abs(offset) <= Math.min(ALIGNED, length / 2);
  return isShown(field) && isNear(left - x, width) && isNear(top - y, height);
}

/** @param {El} el */
function fieldsIn(el) {
  return all(FIELD, el).filter((field) => typedInto(field) === field && isShown(field));
}

/** The cell that a field is the editor of. One that the other rows or cells have too is an ordinary field. @param {El} field */
export function editedCell(field) {
  const [left, top, width, height] = boxOf(field);
  const beneath = document.elementsFromPoint(
    left + Math.min(width / 2, ALIGNED + 2),
    top + Math.min(height / 2, ALIGNED),
  );
  const cell = [
    closest(field, CELL),
    ...beneath.filter((el) => el.matches(CELL) && liesOver(field, boxOf(el))),
  ].find((one) => one && isDataCell(one) && columnOf(one));
  const row = closest(cell ?? null, TABLE_ROW),
    table = tableOf(row);
  if (!cell || !row || !table) return null;
  const column = [...gridOf(rowsOfTable(table).slice(0, 5))].flatMap(
    (cells) => cells[columnIndexOf(cell)] ?? [],
  );
  return [...partsOfRow(row), ...column].flatMap(fieldsIn).every((other) => other === field) ? cell : null;
}

/** The editor that is open for a cell, which was last seen in that box. @param {El | null} cell @param {number[]} box */
export function openEditor(cell, box) {
  const [inside] = cell?.isConnected ? fieldsIn(cell) : [];
  const field = typedInto(focused()),
    around = closest(field, CELL);
  // A grid may draw a new cell in the old one's place, to hold the editor.
  const isOver =
    field && liesOver(around && isDataCell(around) ? around : field, cell?.isConnected ? boxOf(cell) : box);
  const editor = inside ?? (isOver ? field : null);
  return editor ? numberOf(editor) : null;
}
