// Bringing more of a list's records into the page, by scrolling or by opening its folds.

import { TABLE_ROW, partsOfRow } from "../dom/grids.js";
import { numberOf } from "../dom/handles.js";
import { textOf } from "../dom/leaves.js";
import { addressOf } from "../dom/markup.js";
import { all, closest, lineage } from "../dom/tree.js";
import { isShown, scrolls } from "../dom/visibility.js";
import { fold, matcher } from "../text/strings.js";
import { nextPage } from "./pagers.js";
import { recordMates, rowOf, slotMates } from "./records.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Query } from "./query.js" */

const SORTED_ROWS = 4; // fewer may be in order by chance

/** Otherwise the window takes the body's scroll bar over. */
function bodyScrolls() {
  return scrolls(document.body) && getComputedStyle(document.documentElement).overflowY !== "visible";
}

/** The box that scrolls a list. A grid's frozen columns follow the rest of their rows. @param {El | null} el */
export function scrollerOf(el) {
  const row = closest(el, TABLE_ROW);
  return (
    lineage(row ? partsOfRow(row)[0] : el).find((one) => one !== document.body && scrolls(one)) ??
    /** @type {El} */ (bodyScrolls() ? document.body : document.scrollingElement)
  );
}

/** What the list shows now, and scrolls it a screen on. Says whether it moved. @param {Query} query @param {boolean} fromTop */
export function scrollList(query, fromTop) {
  const mates = recordMates(query),
    last = mates.at(-1);
  const scroller = scrollerOf(last ?? null);
  const before = scroller.scrollTop,
    shown = listState(query);
  // All that is drawn has been searched, so the last of it can go to the top.
  const drawnBelow = last
    ? last.getBoundingClientRect().top - Math.max(0, scroller.getBoundingClientRect().top)
    : 0;
  scroller.scrollTo({
    top: fromTop ? 0 : before + Math.max(drawnBelow, scroller.clientHeight * 0.8),
    behavior: "instant",
  });
  return {
    moved: Math.abs(scroller.scrollTop - before) > 1,
    shown,
    scrolls: scroller.scrollTop > 0,
    atEnd: scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2,
  };
}

/** @param {string} typed */
export function optionsAllHold(typed) {
  // Another field's list may still be there, faded out.
  const options = all("[role=option]").filter(
    (el) => isShown(el) && el.checkVisibility({ opacityProperty: true }),
  );
  return !!typed && options.length > 0 && options.every((el) => fold(textOf(el)).includes(fold(typed)));
}

/** @param {Query} query */
export function countRecords(query) {
  return new Set(recordMates(query).map((el) => rowOf(el, query.fingerprint?.key))).size;
}

/** Differs when the list shows other records. @param {Query} query */
export function listState(query) {
  const mates = recordMates(query);
  return [mates.length, ...[...mates.slice(0, 3), ...mates.slice(-3)].map((el) => el.textContent)].join("|");
}

/** On how many more pages a namesake of the record could be. A sorted list has it only right after. @param {Query} query @param {number} most */
export function pagesForNamesakes(query, most) {
  if (nextPage() === null) return 0;
  const names = recordMates(query).map((el) => fold(textOf(el)));
  /** @param {number} direction @param {boolean} numeric */
  const isSorted = (direction, numeric) =>
    names.every(
      (name, at) => !at || direction * name.localeCompare(names[at - 1], undefined, { numeric }) >= 0,
    );
  if (names.length < SORTED_ROWS || ![1, -1].some((way) => isSorted(way, true) || isSorted(way, false)))
    return most;
  return matcher(query.row ?? query.name, fold)(names[names.length - 1]) ? 1 : 0;
}

/** Closed tabs and folds beside the list that was searched. @param {Query} query */
export function foldsOfList(query) {
  const [mate] =
    query.column === null && query.fingerprint?.key
      ? slotMates(query.fingerprint.key.slot)
      : recordMates(query);
  const around = lineage(closest(mate ?? null, "[role=tabpanel]"), 3).filter(
    (el) => !el.matches("body, html"),
  );
  const folds = around.map((outer) =>
    all("[role=tab]:not([aria-selected=true])", outer).filter(
      (tab) => isShown(tab) && !addressOf(tab).startsWith("/"),
    ),
  );
  return (folds.find((found) => found.length) ?? []).map(numberOf);
}
