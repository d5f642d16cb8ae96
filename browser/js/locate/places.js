// Finding a target by its place: beside a label, in a column or by count. Never by what it said before.

import { numberOf } from "../dom/handles.js";
import { MAX_ROW_DEPTH, cardOf } from "../dom/items.js";
import { leafText, leavesIn } from "../dom/leaves.js";
import { alike } from "../dom/markup.js";
import { FIELD, roleOf } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { CELL, TABLE_ROW, cellsInGrid, isGrid, tableOf } from "../dom/grids.js";
import { columnOf, dataTables, headersOf, isDataCell, rowsOfTable } from "../dom/tables.js";
import { all, childrenOf, holds, lineage, parentOf } from "../dom/tree.js";
import { isBehind, isShown } from "../dom/visibility.js";
import { closestTexts, fold, matcher, tidyLabel } from "../text/strings.js";
import { labelledValues } from "./labelled.js";
import { findRows, inContainers, named, poolFor } from "./matching.js";
import { nextPageAt } from "./pagers.js";
import { rowOf } from "./records.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Found, Place } from "./query.js" */

/** Whether a target is found here, and not by its role and name. @param {Place} query */
export function isPlace({ role, counted }) {
  return !!counted || role === "beside" || role === "cell";
}

/** @param {El | null} row */
function cellsIn(row) {
  const table = tableOf(row);
  return row && table && isGrid(table) ? cellsInGrid(row, table).filter(Boolean) : all(CELL, row);
}

/** All that the query could mean, in the page's order. @param {Place} query @param {El | null} row */
function placesFor(query, row) {
  const { role, name, column, containers, side = "after" } = query;
  if (role === "beside") {
    const values = labelledValues(name, side, row);
    return values.filter(({ el }) => inContainers([el], containers).length);
  }
  const isHeader = matcher(name, fold);
  const pool =
    role === "cell"
      ? cellsIn(row).filter((cell) => isHeader(columnOf(cell, name) ?? "") && isDataCell(cell))
      : named(poolFor(query, row), query).filter(
          (el) =>
            (role === "css" || roleOf(el) === role || role === "text" || role === "element") &&
            (column === null ||
              !!row ||
              (fold(columnOf(el, [column]) ?? "") === fold(column) && isDataCell(el))),
        );
  return inContainers(pool, containers)
    .filter((el) => isUsable(el) && !isBehind(el))
    .map((el) => ({ el, text: /** @type {string | null} */ (null) }));
}

/** The third row's button is not the third button, if a row before it has none. @param {El[]} found @param {string} role */
function itemsHolding(found, role) {
  const first = found.length ? cardOf(found[0]) : null,
    table = first?.matches(TABLE_ROW) ? tableOf(first) : null;
  if (!first || (!table && found[0].matches(FIELD)) || role === "beside") return null;
  const items = table
    ? rowsOfTable(table)
    : childrenOf(/** @type {El} */ (parentOf(first))).filter((el) => alike(el, first) && isShown(el));
  const known = new Set(items);
  return found.every((el) => lineage(el, MAX_ROW_DEPTH).some((outer) => known.has(outer))) ? items : null;
}

/** @param {Place} query @returns {Found & {text?: string | null}} */
export function findPlace(query) {
  let row = null;
  if (query.row) {
    const { leaves } = findRows(query);
    if (leaves.length !== 1) return { state: leaves.length ? "many_rows" : "no_row", count: leaves.length };
    row = rowOf(leaves[0], query.fingerprint?.key);
  }
  const places = placesFor(query, row),
    items = query.counted
      ? itemsHolding(
          places.map(({ el }) => el),
          query.role,
        )
      : null;
  const count = (items ?? places).length,
    nth = query.nth ?? 1;
  if (!query.nth && count > 1) return { state: "ambiguous", count };
  const index = nth > 0 ? nth - 1 : count && nextPageAt(places[0].el) === null ? count + nth : -1;
  const place = items ? items[index] && places.find(({ el }) => holds(items[index], el)) : places[index];
  const inRow = row ? { row: numberOf(row) } : {};
  if (!place) return { state: "absent", count, ...inRow };
  // Loose, because a list that is still being drawn has another third item.
  return { state: "found", number: numberOf(place.el), text: place.text, loose: !!query.counted, ...inRow };
}

/** How far a counted list goes on this page, and what leads on. @param {Place} query */
export function countPlaces(query) {
  const places = placesFor(query, null).map(({ el }) => el);
  const texts = (itemsHolding(places, query.role) ?? places).map((el) => el.textContent);
  return { texts, next: places.length ? nextPageAt(places[0]) : null };
}

/** The labels or headers closest to the one that is missing. @param {Place} query */
export function nearPlaces({ role, name, counted }) {
  const texts =
    role === "cell"
      ? dataTables().flatMap((table) => headersOf(table))
      : leavesIn(null, 2000).filter(isShown).map(leafText);
  return counted ? [] : closestTexts(name.join(" "), texts.map(tidyLabel));
}
