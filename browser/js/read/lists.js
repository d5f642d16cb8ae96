// Reading a table by its headers, or a list of cards, in one pass.

import { scrollerOf } from "../locate/scrolling.js";
import { CHROME } from "../dom/containers.js";
import { numberOf } from "../dom/handles.js";
import { leafText, leavesIn } from "../dom/leaves.js";
import { CELL, TABLE_ROW, ariaNumber, isGrid, layoutOf, rowBox } from "../dom/grids.js";
import { asDrawn, columnNames, dataTables, gridOf, headsOf, rowsOfTable } from "../dom/tables.js";
import { all, closest, holds, lineage, parentOf } from "../dom/tree.js";
import { shownText } from "../dom/values.js";
import { isRendered, isShown } from "../dom/visibility.js";
import { inSection } from "../locate/matching.js";
import { nextPageAt, statedTotal } from "../locate/pagers.js";
import { fold, overlap, wordsOf } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Pattern } from "../text/strings.js" */

const EMPTINESS = /^(?:there (?:are|is) |sorry, )?(no|0|nothing)\b(.{0,60})$/i;
const ANY_ROWS = /\b(results?|records?|rows?|entries|match\w*|data|hits|found|to (show|display))\b/i;

/**
 * @typedef {object} ListQuery
 * @property {string[]} sources headers, or selectors within a card
 * @property {string | null} cards
 * @property {Pattern | null} section
 * @property {string | null} next
 *
 * @typedef {{el: El, rows: El[]}} List
 * @typedef {{count: number, marks: string[], ends: number[]}} Drawn what a list showed when it was last read
 */

/** @param {ListQuery} query @returns {List[]} */
export function listsFor({ sources, cards, section }) {
  if (cards) {
    const rows = asDrawn(inSection(all(cards), section)).filter((card) => !closest(card, CHROME));
    const el = rows.length
      ? lineage(parentOf(rows[0])).find((outer) => holds(outer, rows.at(-1) ?? null))
      : null;
    return el ? [{ el, rows }] : [];
  }
  const lists = dataTables()
    .filter((table) =>
      sources.every((source) => columnNames(table, sources).map(fold).includes(fold(source))),
    )
    .filter((table) => inSection([table.querySelector(CELL) ?? table], section).length)
    .map((el) => ({ el, rows: rowsOfTable(el) }));
  // A sticky header is a table of its own, with no body.
  return lists.length > 1 ? lists.filter(({ el, rows }) => rows.length || el.tBodies?.length) : lists;
}

/** @param {List} list @param {ListQuery} query @param {number} start @returns {(string | null)[][]} */
export function cellTexts({ el, rows }, { sources, cards }, start) {
  if (cards)
    return rows.slice(start).map((card) =>
      sources.map((source) => {
        const parts = source === ":scope" ? [card] : all(source, card).filter(isRendered);
        return parts.length ? parts.map(shownText).join(", ") : null;
      }),
    );
  const names = columnNames(el, sources).map(fold),
    columns = sources.map((source) => names.indexOf(fold(source)));
  return Array.from(gridOf(rows.slice(start)), (cells) =>
    columns.map((column) => (cells[column] ? shownText(cells[column]) : "")),
  );
}

/** What the markup knows a row by, if anything. @param {El} row */
function rowIdentity(row) {
  const own = row.getAttribute("data-id") ?? row.getAttribute("data-key");
  return own ?? row.querySelector("a[href]:not([href^='#'], [href^=javascript])")?.getAttribute("href") ?? "";
}

/** @param {El[]} rows @param {number} count @returns {Drawn} */
function drawnOf(rows, count) {
  const sample = count ? [0, 1, 2, 3, 4].map((part) => rows[Math.round(((count - 1) * part) / 4)]) : [];
  return {
    count,
    marks: sample.map((row) => row.textContent + rowIdentity(row)),
    ends: sample.map(numberOf),
  };
}

/** Whether room is kept for rows that are not drawn. @param {List} list */
export function hasUndrawnRows({ el, rows }) {
  if (!rows.length) return false;
  const last = rowBox(rows[rows.length - 1]);
  const scroller = scrollerOf(rows[0]),
    box = scroller.getBoundingClientRect();
  const end =
    scroller === document.scrollingElement
      ? el.getBoundingClientRect().bottom
      : box.top + scroller.scrollHeight - scroller.scrollTop;
  return end - last.bottom > 2 * last.height;
}

/** How many rows a grid says that it has after those drawn. It may or may not count its headers. @param {List} list */
function rowsBelow({ el, rows }) {
  if (!isGrid(el) || !rows.length || !ariaNumber(rows[0], "rowindex")) return 0;
  const last = layoutOf(el).rows.at(-1)?.[0] ?? rows[0];
  const headerRows = new Set(
    headsOf(el).map((head) => ariaNumber(closest(head, TABLE_ROW) ?? head, "rowindex")),
  );
  return Math.max(0, ariaNumber(el, "rowcount") - Math.max(1, ...headerRows) - ariaNumber(last, "rowindex"));
}

/** Whether a table with no rows of cells still shows data, in markup of some other kind. @param {El} table */
function hasUnknownRows(table) {
  const rows = [...(table.tBodies ?? [])].flatMap((body) => [...body.children]);
  return rows.some((row) => !row.querySelector(CELL) && leavesIn(row, 3).filter(isShown).length > 1);
}

/** Those whose headers are there, though no row has a cell for them. @param {List} list @param {ListQuery} query */
function undrawnColumns({ el, rows }, { sources }) {
  const names = columnNames(el, sources).map(fold),
    cells = isGrid(el) ? [...gridOf(rows)] : [];
  return sources.filter((source) => cells.length && !cells.some((row) => row[names.indexOf(fold(source))]));
}

/**
 * The list's rows: only the new ones if it has grown since `before`.
 * @param {ListQuery} query @param {Drawn | null} before @param {boolean} scrolled
 */
export function readList(query, before, scrolled) {
  const lists = listsFor(query);
  if (lists.length !== 1) return { lists: lists.length };
  const [list] = lists,
    { el, rows } = list;
  const now = before?.count && rows.length >= before.count ? drawnOf(rows, before.count) : null;
  const kept =
    !!before &&
    !!now &&
    (String(now.marks) === String(before.marks) ||
      (rows.length > before.count &&
        String(now.ends) === String(before.ends) &&
        !(scrolled && hasUndrawnRows(list))));
  const start = kept ? before.count : 0,
    scroller = rows.length ? scrollerOf(rows[0]) : el,
    fresh = rows.slice(start);
  return {
    lists: 1,
    kept,
    rows: cellTexts(list, query, start),
    identities: fresh.map(rowIdentity),
    tops: fresh.map((row) => Math.round(rowBox(row).top + scroller.scrollTop)),
    drawn: drawnOf(rows, rows.length),
    virtual: hasUndrawnRows(list),
    next: nextPageAt(el, query.next),
    total: statedTotal(el, rows.length),
    unreached: rowsBelow(list),
    unread: !rows.length && hasUnknownRows(el),
    undrawn: query.cards ? [] : undrawnColumns(list, query),
  };
}

/** To its start, or until the last row drawn is at the top. Says whether it moved. @param {ListQuery} query @param {boolean} toStart */
export function scrollRows(query, toStart) {
  const last = listsFor(query)[0]?.rows.at(-1);
  if (!last) return false;
  const scroller = scrollerOf(last),
    before = scroller.scrollTop;
  const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const { top: rowTop, height } = rowBox(last);
  const onward = Math.max(rowTop - top - height, Math.min(height, scroller.clientHeight / 2));
  scroller.scrollTo({ top: toStart ? 0 : before + onward, behavior: "instant" });
  return Math.abs(scroller.scrollTop - before) > 1;
}

/** The page's own words for having nothing to list. @param {string[]} nouns what its rows may be called */
export function emptinessNotes(nouns) {
  const known = [...nouns, ...wordsOf(`${location.pathname} ${location.hash}`)].filter(
    (word) => word.length > 3,
  );
  return leavesIn(null, 3000)
    .filter((leaf) => {
      const [, word, rest] = leafText(leaf).match(EMPTINESS) ?? [];
      const fits =
        word && (ANY_ROWS.test(rest) || known.some((noun) => fold(rest).includes(noun.slice(0, -1))));
      return fits && isShown(leaf) && !closest(leaf, `${CHROME}, aside, button, label`);
    })
    .map(leafText);
}

/** Why a list was not found. @param {ListQuery} query @param {string[]} nouns */
export function missingList({ sources, cards }, nouns) {
  const holder = cards?.match(/^(.*[#.].*) > [^>]+$/)?.[1];
  const wanted = sources.map(fold);
  return {
    notes: emptinessNotes(nouns),
    bare: !!holder && all(holder).some((el) => isRendered(el) && !el.firstElementChild),
    headers:
      dataTables()
        .map((table) => columnNames(table, sources))
        .filter((names) => !cards && names.some((name) => wanted.includes(fold(name))))
        .sort((a, b) => overlap(b.map(fold), wanted) - overlap(a.map(fold), wanted))[0] ?? null,
  };
}
