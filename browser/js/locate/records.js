// Finding a record: by its exact text, in the demonstrated column, and never by position.

import { ITEM, MAX_ROW_DEPTH, inSlot, isItem, slotOf } from "../dom/items.js";
import { leafOf, leafText, leavesIn } from "../dom/leaves.js";
import { alike, hasHashedClasses, kindClasses, routeAt } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { isControl, withRole } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { CELL, TABLE, TABLE_ROW, partsOfRow } from "../dom/grids.js";
import { columnIndexOf, headersOf } from "../dom/tables.js";
import { all, closest, holds, lineage, textNodes } from "../dom/tree.js";
import { isShown } from "../dom/visibility.js";
import { meaning } from "../text/meaning.js";
import { fold, longestOf, matcher, overlap, squash } from "../text/strings.js";

/** @import { Slot } from "../dom/items.js" */
/** @import { El } from "../dom/tree.js" */
/** @import { Pattern } from "../text/strings.js" */
/** @import { KeyFingerprint } from "./fingerprint.js" */
/** @import { Query } from "./query.js" */

const MAX_NAMES = 200;
const MIN_MENU = 4; // items; fewer may differ by chance, as a heading, a record and an archived one do

/** Elements whose own text may be the pattern. @param {Pattern} pattern @param {Slot | undefined} slot @param {El | null} [within] */
export function leavesLike(pattern, slot, within) {
  const longest = fold(longestOf(pattern));
  /** @type {Set<El>} */
  const leaves = new Set();
  for (const node of textNodes(within)) {
    const text = fold(node.data),
      parent = node.parentElement;
    if (
      !(longest.includes(text) || text.includes(longest)) ||
      parent?.matches("script, style, textarea, option")
    )
      continue;
    // A bold name beside plain details counts alone only where the demonstration had it so.
    leaves.add(parent && slot && inSlot(parent, slot) ? parent : leafOf(node));
  }
  return [...leaves];
}

/** The same text or, failing that, the same but for case and spacing. @param {El[]} pool @param {Pattern} pattern @param {(el: El) => string[]} textsOf */
export function exactly(pool, pattern, textsOf) {
  const folded = matcher(pattern, fold),
    same = matcher(pattern, squash);
  const loosely = pool.filter((el) => textsOf(el).some(folded));
  const strictly = loosely.filter((el) => textsOf(el).some(same));
  return strictly.length ? strictly : loosely;
}

/** Whether the element is under that header, or under the header that took its place. @param {El} el @param {string} column @param {KeyFingerprint | undefined} key */
function inColumn(el, column, key) {
  const headers = headersOf(el, [column, ...(key?.headers ?? [])]).map(fold),
    index = columnIndexOf(el),
    wanted = fold(column);
  if (index < 0 || closest(el, "thead, [role=columnheader]")) return false;
  if (headers.includes(wanted)) return headers[index] === wanted;
  if (!key) return false;
  const known = key.headers.map(fold),
    fresh = headers.filter((header) => header && !known.includes(header));
  if (!fresh.includes(headers[index])) return false;
  const successors = fresh.filter(
    (header) => meaning(header, wanted) >= 0.6 || header.startsWith(`${wanted} `),
  );
  if (successors.length) return successors.length === 1 && successors[0] === headers[index];
  // A renamed or translated column keeps its place, and its markup or the kind of page that it links to.
  const sameMarkup =
    headers.length === known.length &&
    inSlot(el, key.slot) &&
    (key.slot.classes.length > 0 || fresh.length > 1);
  return index === key.column && (sameMarkup || (!!key.route && routeAt(el) === key.route));
}

/**
 * The part of `pool` that stands where records stand. `loose` means that no such place is left on the page.
 * @param {El[]} pool @param {string | null} column @param {KeyFingerprint | undefined} key
 */
export function whereRecordsStand(pool, column, key) {
  if (column !== null) {
    const under = pool.filter((el) => inColumn(el, column, key));
    // A table that became a list of cards has no columns left.
    if (
      under.length ||
      !pool.length ||
      !key ||
      all(TABLE).some((table) => isShown(table) && headersOf(table).length)
    )
      return { placed: under, loose: false };
  } else if (!key) return { placed: pool, loose: false };
  const { slot } = /** @type {KeyFingerprint} */ (key);
  /** Radio buttons of one name are one list, however each is dressed. @param {El} el */
  const inGroup = (el) =>
    el.matches("input[type=radio][name]") && slotMates(slot).some((mate) => mate.name === el.name);
  const placed = pool.filter(
    (el) =>
      inSlot(el, slot) ||
      (el.parentElement?.childNodes.length === 1 && inSlot(el.parentElement, slot)) ||
      inGroup(el) ||
      isNamedByClass(el, slot) ||
      isDressedApart(el, /** @type {KeyFingerprint} */ (key)),
  );
  if (placed.length || !pool.length || slotMates(slot).length) return { placed, loose: false };
  const listed = pool.filter((el) => lineage(el, MAX_ROW_DEPTH).some(isItem));
  const sameTag = listed.filter((el) => slot.path.startsWith(`${el.localName}<`));
  return { placed: sameTag.length ? sameTag : listed, loose: true };
}

/**
 * A name that only its own row wraps in something, as an unread one is made bold, or styles by classes that say nothing.
 * @param {El} el @param {KeyFingerprint} key
 */
function isDressedApart(el, key) {
  const { path, classes } = key.slot;
  if (!path.startsWith(`${el.localName}<`) || !classes.length) return false;
  const isRestyled = slotOf(el).path === path && hasHashedClasses(el);
  if (!isRestyled && overlap(kindClasses(el), classes) < 1) return false;
  const row = rowOf(el, key),
    mates = slotMates(key.slot);
  return (
    !mates.some((mate) => holds(row, mate)) &&
    mates.some((mate) => rowOf(mate, key).parentElement === row.parentElement)
  );
}

/** In a menu whose items each have a class of their own, a class says which item it is, and not what kind. @param {El} el @param {Slot} slot */
function isNamedByClass(el, slot) {
  if (!el.matches(ITEM) || slotOf(el).path !== slot.path) return false;
  const items = [...(el.parentElement?.children ?? [])].filter((one) => one.matches(ITEM));
  if (items.length < MIN_MENU) return false;
  const classes = items.map(kindClasses);
  return (
    classes.every((own) => own.length) &&
    new Set(classes.flat()).size === classes.flat().length &&
    items.some((one) => inSlot(one, slot))
  );
}

/** @param {Slot} slot */
export function slotMates(slot) {
  return all(CSS.escape(slot.path.split("<")[0])).filter(
    (el) => inSlot(el, slot) && (leafText(el) || isControl(el)) && isUsable(el),
  );
}

/** What stands where the record was looked for. @param {Query} query @returns {El[]} */
export function recordMates({ column, fingerprint, role, row }) {
  if (column !== null)
    return all(CELL)
      .filter((cell) => isShown(cell))
      .flatMap((cell) => leavesIn(cell, 3))
      .filter((el) => inColumn(el, column, fingerprint?.key));
  const mates = fingerprint?.key ? slotMates(fingerprint.key.slot) : [];
  if (mates.length) return mates;
  const pool = withRole(role);
  return (row || role === "text" ? leavesIn(null, 5000) : pool.found.filter(pool.fits)).filter(isUsable);
}

/** What reads a record's name: its text, or else its control's name. @param {Query} query */
export function recordNamer({ row, role, column }) {
  return row || role === "text" || column !== null ? leafText : nameOf;
}

/** The names in the list that a record would stand in, if that can be told. @param {Query} query */
export function recordNames(query) {
  const isKnown =
    query.column !== null || (query.fingerprint?.key && slotMates(query.fingerprint.key.slot).length);
  return (isKnown ? recordMates(query) : []).slice(0, MAX_NAMES).map(recordNamer(query)).filter(Boolean);
}

/** The row that a name belongs to. @param {El} leaf @param {KeyFingerprint | undefined} key @returns {El} */
export function rowOf(leaf, key) {
  const line = lineage(leaf, MAX_ROW_DEPTH + 4);
  /** @param {El} el */
  const asShown = (el) =>
    !!key && el.localName === key.rowTag && overlap(kindClasses(el), key.rowClasses) >= 0.5;
  const sameDepth =
    key && line[key.depth]?.localName === key.rowTag && isItem(line[key.depth]) ? line[key.depth] : null;
  const inTable = line.find((el) => el.matches(TABLE_ROW));
  return (
    (inTable && partsOfRow(inTable)[0]) ??
    line.find(asShown) ??
    sameDepth ??
    line.find((el) => el.matches(ITEM)) ??
    line.slice(1).find(isItem) ??
    line[1]
  );
}

/**
 * The candidates that belong to the record named by `leaf`. Climbs from the name, and stops
 * below any level at which a sibling of the same make could own what is found.
 * @param {El} leaf @param {KeyFingerprint | undefined} key @param {(within: El) => El[]} candidatesIn
 */
export function ownedBy(leaf, key, candidatesIn) {
  const row = rowOf(leaf, key),
    line = lineage(leaf, key ? key.depth + 4 : MAX_ROW_DEPTH);
  if (partsOfRow(row).length > 1) return partsOfRow(row).flatMap(candidatesIn);
  for (const [depth, outer] of line.entries()) {
    const inner = line[depth - 1];
    const beyondRow = inner && holds(inner, row);
    if (beyondRow && (key || inner.matches(TABLE_ROW) || outer.matches("body"))) break;
    const found = candidatesIn(outer).filter((el) => {
      const below = lineage(el).slice(0, lineage(el).indexOf(outer));
      return !below.some(
        (one) =>
          !line.includes(one) &&
          one !== el &&
          ((beyondRow && alike(one, inner)) || (row.matches(ITEM) && alike(one, row))),
      );
    });
    if (found.length) return found;
  }
  return [];
}
