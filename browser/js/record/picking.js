// Pointing at something to read, with the bar's Read button or an Alt-click.

import { GESTURE, swallow } from "../dom/events.js";
import { cardOf } from "../dom/items.js";
import { leafText, leavesIn } from "../dom/leaves.js";
import { nameOf } from "../dom/names.js";
import { FIELD, editorOf } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { CELL, hasUndrawnColumns, tableOf, widen } from "../dom/grids.js";
import { columnOf, dataTables, headersOf, isDataCell, rowsOfTable } from "../dom/tables.js";
import { BAR_TAG, childrenOf, closest, lineage, parentOf } from "../dom/tree.js";
import { listsFor } from "../read/lists.js";
import { endEdit } from "./keys.js";
import { emit, hitOf, timestamp } from "./log.js";
import { describeList, describeValue, labelOf } from "./outputs.js";
import { buildOverlay } from "./overlay.js";
import { MAX_ROW_TEXTS } from "./row-texts.js";
import { cardSelector } from "./selectors.js";

/** @import { El } from "../dom/tree.js" */
/** @import { List } from "../read/lists.js" */

const MARK_STYLE = `
  div { position: fixed; box-sizing: border-box; border: 2px solid #2b6de8; border-radius: 4px; background: #2b6de81f; }
  span { position: fixed; padding: 1px 8px; border-radius: 4px; background: #2b6de8; color: #fff; white-space: nowrap;
    font: 12px/20px system-ui, sans-serif; }`;

const REDRAW = 200; // milliseconds

let picking = false;
let asked = 0; // which press of the Read button it last heard of
let answered = 0; // and the last that a click has used up
let swallowing = false; // the rest of the click that picked
/** @type {{host: HTMLElement, box: HTMLElement, tag: HTMLElement} | null} */
let mark = null;
/** @type {{hit: El, whole: boolean} | null} */
let marked = null;

export function isPicking() {
  return picking;
}

/** Word of a press may come again after its click, and must not take the next. @param {number} press 0 for none */
export function setPicking(press) {
  picking = press > answered;
  asked = press || asked;
  if (!picking) unmark();
}

function endPicking() {
  answered = asked;
  setPicking(0);
}

function unmark() {
  mark?.host.remove();
  marked = null;
}

/** @typedef {{el: El, list: (List & {cards: string | null}) | null}} Picked */

/** A text is a value. A header, the space between texts, or anything with Shift held is its list. @param {El} hit @param {boolean} whole @returns {Picked} */
function pickedAt(hit, whole) {
  const table = tableOf(hit),
    texts = leavesIn(hit, 2);
  if (table && headersOf(table).some(Boolean)) {
    if (!whole && closest(hit, CELL) && isDataCell(hit))
      return { el: /** @type {El} */ (closest(hit, CELL)), list: null };
    const body = dataTables().find(
      (other) => String(headersOf(other)) === String(headersOf(table)) && rowsOfTable(other).length,
    );
    const el = rowsOfTable(table).length || table.tBodies?.length ? table : (body ?? table);
    return { el, list: { el, rows: rowsOfTable(el), cards: null } };
  }
  const isText = hit.matches(FIELD) || !!editorOf(hit) || !!leafText(hit) || texts.length === 1;
  const inner = childrenOf(hit).find((child) => cardOf(child) === child);
  const card = whole || !isText ? (cardOf(hit) ?? inner ?? (whole ? loneCard(hit) : null)) : null;
  if (!card) return { el: editorOf(hit) ?? wholeValue(hit), list: null };
  const cards = cardSelector(card),
    [list] = listsFor({ sources: [], cards, section: null, next: null });
  return list ? { el: list.el, list: { ...list, cards } } : { el: hit, list: null };
}

/** The only result of a search has no sibling to tell that it is one. @param {El} hit */
function loneCard(hit) {
  return lineage(hit, 4).find((el) => !el.matches("body, html") && leavesIn(el, 2).length > 1) ?? null;
}

/** A text that is drawn letter by letter is one value. @param {El} hit */
function wholeValue(hit) {
  const parent = parentOf(hit);
  const isLetter = (/** @type {Node} */ node) => (node.textContent ?? "").trim().length < 2;
  return parent &&
    parent.childElementCount > 1 &&
    !hit.matches(FIELD) &&
    [...parent.childNodes].every(isLetter)
    ? parent
    : hit;
}

/** @param {PointerEvent | KeyboardEvent} event */
function markPicked(event) {
  const hit = event instanceof PointerEvent ? hitOf(event) : marked?.hit;
  if (!hit || hit.matches(`html, body, ${BAR_TAG}`)) return unmark();
  if (marked?.hit === hit && marked.whole === event.shiftKey) return;
  marked = { hit, whole: event.shiftKey };
  const { el, list } = pickedAt(hit, event.shiftKey);
  if (!mark) {
    const { host, add, root } = buildOverlay(MARK_STYLE, "pointer-events: none");
    mark = { host, box: add(root, "div"), tag: add(root, "span") };
  }
  if (!mark.host.isConnected) document.documentElement.appendChild(mark.host).showPopover();
  const { left, top, width, height } = el.getBoundingClientRect();
  mark.box.style.cssText = `left: ${left - 2}px; top: ${top - 2}px; width: ${width + 4}px; height: ${height + 4}px`;
  mark.tag.style.cssText = `left: ${Math.max(0, left - 2)}px; top: ${Math.max(0, top - 25)}px`;
  const label = list ? "" : (columnOf(el) ?? (el.matches(FIELD) ? nameOf(el) : labelOf(el)?.name));
  mark.tag.textContent = list
    ? `${list.cards ? "List" : "Table"} · ${list.rows.length} ${list.rows.length === 1 ? "row" : "rows"}`
    : (label || "Value") + (cardOf(el) ? " · hold Shift for all rows" : "");
}

/** @param {Event} event */
export function takenByPicking(event) {
  if (picking && event instanceof KeyboardEvent && event.key === "Escape") {
    endPicking();
    emit("bar", { value: "read" });
  } else if (event instanceof MouseEvent && GESTURE.includes(event.type)) {
    if (event.type === "pointerdown") {
      swallowing = picking || (event.altKey && !event.ctrlKey && !event.metaKey && !event.button);
      if (swallowing) pick(hitOf(event), event.shiftKey);
    }
    if (!swallowing || (event.type === "click" && !event.detail)) return false;
  } else {
    if (picking && (event.type === "pointermove" || event instanceof KeyboardEvent))
      markPicked(/** @type {PointerEvent} */ (event));
    return false;
  }
  swallow(event);
  return true;
}

/** @param {El} grid */
function pickWidened(grid) {
  const at = timestamp(),
    undo = widen(grid);
  setTimeout(() => {
    emit("read_list", { at, listing: describeList({ el: grid, rows: rowsOfTable(grid), cards: null }) });
    undo();
  }, REDRAW);
}

/** @param {El} hit @param {boolean} whole */
function pick(hit, whole) {
  endEdit();
  endPicking();
  const { el, list } = pickedAt(hit, whole);
  if (list && hasUndrawnColumns(el)) return pickWidened(el);
  const listing = list && describeList(list);
  if (listing?.sources.length) emit("read_list", { listing });
  else if (
    listing ||
    secrecyOf(el) ||
    (!el.matches(FIELD) && leavesIn(el, MAX_ROW_TEXTS + 1).length > MAX_ROW_TEXTS)
  )
    emit("unreadable");
  else emit("read", describeValue(el, null));
}
