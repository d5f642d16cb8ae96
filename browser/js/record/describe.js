// Everything that the recorder may want to know about an element, taken while the page is still there.

import { shownText } from "../dom/values.js";
import { CHROME, containersOf, inPopup } from "../dom/containers.js";
import { equivalent } from "../dom/controls.js";
import { numberOf } from "../dom/handles.js";
import { ITEM, MAX_ROW_DEPTH, cardOf, isItem } from "../dom/items.js";
import { isEmphasis, leafLines, leafOf, leafText, leavesIn } from "../dom/leaves.js";
import {
  addressOf,
  alike,
  hintsOf,
  kindClasses,
  likeSiblings,
  tagPathOf,
  withoutIds,
} from "../dom/markup.js";
import { MAX_LABEL, nameOf } from "../dom/names.js";
import { FIELD, editorOf, familyOf, isControl, roleOf, startsPointer, typedInto } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { isUsable, surfaceOf } from "../dom/surfaces.js";
import { CELL, TABLE_ROW, partsOfRow, tableOf } from "../dom/grids.js";
import { columnIndexOf, columnOf, headersOf, isDataCell, rowsOfTable } from "../dom/tables.js";
import { all, childrenOf, closest, holds, lineage, parentOf } from "../dom/tree.js";
import { DIALOG, boxOf, isBehind, isShown } from "../dom/visibility.js";
import { fingerprintOf, keyFingerprintOf } from "../locate/fingerprint.js";
import { inContainers, named, poolFor, primaryNames } from "../locate/matching.js";
import { isPager } from "../locate/pagers.js";
import { emptyRequired } from "../observe/fields.js";
import { opensMenu } from "../repair/detours.js";
import { consentNoticeOf } from "../repair/overlays.js";
import { squash, wordsOf } from "../text/strings.js";
import { cardSelector, partSelector, standingOf } from "./selectors.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Fingerprint, KeyFingerprint } from "../locate/fingerprint.js" */
/** @import { Query } from "../locate/query.js" */

export const MAX_ROW_TEXTS = 40;
const MAX_CELL_TEXT = 2000;
const MAX_LINES = 4; // of one cell
const CHOOSER_DEPTH = 7;
const MAX_CHOOSER = 120; // pixels in height
const HEADER = "thead, [role=columnheader]";
const FEW_TWINS = 2;
const MAX_TWINS = 100;
const PROSE_WORDS = 8;
const DOCUMENT_ID = Math.random().toString(36).slice(2, 8);

/** The thing that a click on `hit` is meant for. @param {El} hit */
export function intended(hit) {
  const editor = editorOf(hit);
  if (editor && !closest(hit, "[contenteditable=false], button")) return editor;
  const line = lineage(hit, 8).filter((el) => !el.matches("body, html"));
  // A chooser shows its value in a box that only looks like a field.
  const control = line.find(
    (el) => (isControl(el) && (roleOf(el) !== "textbox" || typedInto(el))) || el.localName === "label",
  );
  if (control?.localName === "label") return control.control ?? hit;
  const plain = closest(hit, "svg") ?? hit;
  const small =
    control &&
    !control.matches("[role=listbox]") &&
    (roleOf(control) || (control.textContent ?? "").length < MAX_LABEL);
  if (control && small) return roleOf(control) ? control : (leavesIn(control, 1)[0] ?? control);
  const chooser = chooserAround(plain);
  if (chooser) return chooser;
  // A styled checkbox: the drawing sits beside an input that cannot be seen.
  const toggle = line
    .slice(0, 3)
    .flatMap((outer) =>
      outer.childElementCount < 5
        ? [...outer.querySelectorAll(":scope > input:is([type=checkbox], [type=radio])")]
        : [],
    )[0];
  if (
    toggle &&
    (!isShown(toggle) || surfaceOf(toggle) !== toggle || getComputedStyle(toggle).opacity === "0") &&
    holds(/** @type {El} */ (parentOf(toggle)), hit) &&
    !closest(toggle, TABLE_ROW)?.contains(hit.closest("td") === toggle.closest("td") ? null : hit)
  )
    return toggle;
  if (leafText(plain)) return isEmphasis(plain) ? leafOf(/** @type {Node} */ (plain.firstChild)) : plain;
  const texts = plain.childElementCount < 4 ? leavesIn(plain, 2).filter(isShown) : [];
  if (texts.length === 1 && (getComputedStyle(plain).cursor === "pointer" || isItem(plain))) return texts[0];
  return (
    line.slice(0, 3).find((el) => startsPointer(el) && !squash(el.textContent ?? "") && el !== hit) ?? plain
  );
}

/** A chooser's own field may be a sliver of the box that is drawn round it and its chips. @param {El} hit */
function chooserAround(hit) {
  const outer = lineage(hit, CHOOSER_DEPTH).find((one) => all(FIELD, one).some(isShown));
  const [field, other] = outer ? all(FIELD, outer).filter(isShown) : [];
  if (!field?.matches("input:is([role=combobox], [readonly])") || other || inPopup(hit)) return null;
  const box = lineage(field, CHOOSER_DEPTH).slice(1).find(isOutlined);
  const mayRemoveChip = !squash(hit.textContent ?? "") && !holds(hit, field);
  const isInBox = !!box && (holds(box, hit) || box.parentElement === hit) && boxOf(hit)[3] < MAX_CHOOSER;
  return isInBox && boxOf(box)[3] < MAX_CHOOSER && !mayRemoveChip ? field : null;
}

/** @param {El} el */
function isOutlined(el) {
  const { borderBottomWidth, boxShadow } = getComputedStyle(el);
  return parseFloat(borderBottomWidth) > 0 || boxShadow !== "none";
}

/** @param {El} row @param {El} el */
function hasOneLike(row, el) {
  const telling = /^(div|span)$/.test(el.localName) ? kindClasses(el)[0] : null;
  return !!row.querySelector(CSS.escape(el.localName) + (telling ? `.${CSS.escape(telling)}` : ""));
}

/** @param {El} row @param {El} el */
function isRowOf(row, el) {
  return row.matches(ITEM) || likeSiblings(row).some((other) => hasOneLike(other, el));
}

/** One of several cards that is a control as a whole. @param {El} row @param {El} el */
function isPressableCard(row, el) {
  return row === el && !inPopup(el) && leavesIn(el, 3).length > 2 && likeSiblings(el).length > 1;
}

/** Whether the links of the items beside it differ from this one only in their ids. @param {El} el @param {El} item */
function linksByIdLikeSiblings(el, item) {
  /** @param {El} link */
  const route = (link) => withoutIds(addressOf(link));
  return (
    /\d/.test(addressOf(el)) &&
    likeSiblings(item).some((other) => [other, ...all("a", other)].some((link) => route(link) === route(el)))
  );
}

/** Where the links beside a link lead. @param {El} el */
function neighbourLinks(el) {
  if (!addressOf(el)) return [];
  for (const outer of lineage(el, 4)) {
    const links = likeSiblings(outer).flatMap((other) =>
      other.matches("a") ? other : (all("a", other)[0] ?? []),
    );
    const addresses = links.map(addressOf).filter(Boolean);
    if (addresses.length) return addresses;
  }
  return [];
}

/** A word that stands out in a long sentence names no row. @param {El} leaf */
function standsInProse(leaf) {
  const parent = parentOf(leaf);
  return (
    !!parent && wordsOf(leafText(parent)).length > PROSE_WORDS && getComputedStyle(leaf).display === "inline"
  );
}

/** The texts of the rows around an element, nearest row first. @param {El} el @param {El | null} card @param {El[]} [twins] */
function rowTexts(el, card, twins = []) {
  /** @type {{text: string, column: string | null, inside: boolean, level: number, twins: number, inList: boolean, repeats: boolean, isLabel: boolean, key: KeyFingerprint, part: string | null}[]} */
  const texts = [];
  const seen = new Set(),
    line = lineage(el, MAX_ROW_DEPTH + 2);
  // However deep a card is built, the card beside it has the same control.
  const cardOfTwins =
    line.find(
      (one) =>
        !el.matches(FIELD) &&
        likeSiblings(one).some((other) => twins.some((twin) => twin !== el && holds(other, twin))),
    ) ?? el;
  for (const [level, outer] of line.entries()) {
    if (outer.matches("body, html")) break;
    const found = partsOfRow(outer).flatMap((part) => leavesIn(part, MAX_ROW_TEXTS + 1));
    if (found.length > MAX_ROW_TEXTS && !(outer.matches(TABLE_ROW) && columnOf(el))) break;
    const leaves = found.slice(0, MAX_ROW_TEXTS + 1);
    const inner = line[level - 1],
      item = line.slice(level, level + 3).find((one) => one !== el && isItem(one)),
      twinned = line.indexOf(cardOfTwins) > level ? cardOfTwins : null;
    // A card's head and body may be alike, and are no list.
    const row =
      line.slice(level, level + 4).find((one) => one.matches(TABLE_ROW)) ??
      (item && (!twinned || isRowOf(item, el)) ? item : (twinned ?? outer));
    // A sibling that has such a control too is another row.
    const rivals = inner
      ? childrenOf(outer).filter(
          (other) =>
            other !== inner &&
            alike(other, inner) &&
            !inner.matches(CELL) &&
            (inner === el ? el.matches(ITEM) || isControl(el) : hasOneLike(other, el)),
        )
      : [];
    const inList =
      !closest(row, CHROME) &&
      !holds(row, closest(el, DIALOG)) &&
      (isRowOf(row, el) || isPressableCard(row, el));
    const neighbours = new Set(
      inList && leaves.length > seen.size
        ? likeSiblings(row)
            .slice(0, 4)
            .flatMap(partsOfRow)
            .flatMap((other) => leavesIn(other, MAX_ROW_TEXTS))
            .flatMap((leaf) => [leafText(leaf), ...leafLines(leaf)])
        : [],
    );
    for (const leaf of leaves) {
      if (!inList && !holds(el, leaf) && standsInProse(leaf)) continue;
      if ((!inList || twins.length === 1) && inTableBeside(leaf, el)) continue;
      if (isInOtherMenu(leaf, el) || (el.matches(FIELD) && closest(leaf, "[role=option]"))) continue;
      if (seen.has(leaf) || !isShown(leaf) || editorOf(leaf)) continue;
      seen.add(leaf);
      if (rivals.some((rival) => holds(rival, leaf))) continue;
      const bold = childrenOf(leaf).filter(
        (part) => part.matches("b, strong") && leafText(part) !== leafText(leaf),
      );
      const lines = leafLines(leaf).slice(0, MAX_LINES);
      for (const { part, text } of [
        ...[leaf, ...bold].map((one) => ({ part: one, text: leafText(one) })),
        ...lines.map((one) => ({ part: leaf, text: one })),
      ])
        texts.push({
          text: text.slice(0, 200),
          repeats: neighbours.has(text),
          isLabel: !!closest(part, `label, legend, button, ${HEADER}`),
          column: closest(part, HEADER) ? null : columnOf(part),
          inside: holds(el, part),
          level,
          twins: twins.filter((twin) => holds(outer, twin)).length,
          inList,
          key: keyFingerprintOf(part, partsOfRow(row).find((one) => holds(one, part)) ?? row),
          part: card && holds(card, part) ? partSelector(card, part) : null,
        });
    }
    if (outer.matches(TABLE_ROW) || (rivals.length && inner !== el && texts.some((one) => !one.inside)))
      break;
  }
  return texts;
}

/** A text that stands by a twin too, as in a toolbar above and below a list, names no row. @param {ReturnType<typeof rowTexts>} texts @param {El[]} twins */
function withTwinsTexts(texts, twins) {
  const others = twins.length > FEW_TWINS ? [] : twins.flatMap((twin) => rowTexts(twin, null));
  const shared = new Set(others.map(({ text }) => text));
  const rows = new Set(
    twins.slice(0, MAX_TWINS).flatMap((twin) => (twin.matches(FIELD) && closest(twin, TABLE_ROW)) || []),
  );
  const labels = [...rows].flatMap((row) => leavesIn(row, 1).map(leafText));
  return texts.map((one) => ({
    ...one,
    repeats: one.repeats || (!one.inside && shared.has(one.text)),
    namesakes: 1 + labels.filter((label) => label === one.text).length,
  }));
}

/** What a menu offers names no record of the control that opens it. @param {El} leaf @param {El} el */
function isInOtherMenu(leaf, el) {
  const menu = closest(leaf, "ul, [role=menu]");
  return !!menu && !holds(menu, el) && /absolute|fixed/.test(getComputedStyle(menu).position);
}

/** A control outside a table belongs to none of its several rows. @param {El} leaf @param {El} el */
function inTableBeside(leaf, el) {
  const table = columnOf(leaf) ? tableOf(leaf) : null;
  return !!table && !holds(table, el) && !holds(el, table) && rowsOfTable(table).length > 1;
}

/** @param {El} el */
function cellAround(el) {
  const cell = closest(el, CELL);
  return cell && isDataCell(cell)
    ? {
        box: boxOf(cell),
        text: shownText(cell).slice(0, MAX_CELL_TEXT),
        inGrid: cell.matches("[role=gridcell]"),
      }
    : null;
}

/** Role and name, and the other elements that answer to them. @param {El} el */
function identify(el) {
  const role =
    roleOf(el) && (roleOf(el) !== "img" || nameOf(el)) ? roleOf(el) : leafText(el) ? "text" : "element";
  const [label] = primaryNames(el, role);
  /** @param {string} name @returns {Query} */
  const queryFor = (name) => ({
    role,
    name: [name],
    record: false,
    row: null,
    also: [],
    column: null,
    containers: [],
    nth: null,
    fingerprint: /** @type {Fingerprint} */ ({ tag: el.localName }),
  });
  /** @param {string} name @param {El | null} [within] */
  const answering = (name, within) => {
    const pool = poolFor(queryFor(name), within);
    const sample = pool.length > 60 ? [el, ...pool.filter((other) => other !== el).slice(0, 60)] : pool;
    return named(sample, queryFor(name)).filter(
      (other) =>
        other === el ||
        (roleOf(other) === roleOf(el) &&
          isUsable(other) &&
          isBehind(other) === isBehind(el) &&
          (role === "element" || !inPopup(el) || inPopup(other)) &&
          !equivalent(el, other)),
    );
  };
  const row =
    lineage(el, MAX_ROW_DEPTH)
      .slice(1)
      .find((outer) => outer.matches(ITEM)) ?? null;
  const hints = label
    ? []
    : hintsOf(el)
        .slice(0, 5)
        .filter((hint) => !(row && hint === el.getAttribute("id")));
  // In a row, a name that every row has serves for any record.
  const general = hints.filter((hint) => !/\d/.test(hint));
  const name =
    label || (general.find((hint) => answering(hint, row).length === 1) ?? general[0] ?? hints[0] ?? "");
  return { role, name, labelled: !!label, twins: answering(name) };
}

/** @param {El} el */
export function describeAnew(el) {
  const { role, name, labelled, twins } = identify(el);
  const [, , width, height] = boxOf(el);
  const line = lineage(el, MAX_ROW_DEPTH),
    item = line.find(isItem);
  const around = containersOf(el);
  const reacts =
    isControl(el) ||
    getComputedStyle(el).cursor === "pointer" ||
    line.slice(0, 3).some((one) => one.matches("[onclick], [draggable=true]"));
  const group =
    role === "radio" && el.name ? all("input[type=radio]").filter((other) => other.name === el.name) : [];
  const pressed = familyOf(role) === "press";
  const card = columnIndexOf(el) >= 0 && headersOf(el).length ? null : cardOf(el);
  return {
    id: `${DOCUMENT_ID}-${numberOf(el)}`,
    role,
    name,
    labelled,
    reacts,
    twins: twins.length,
    twinsInColumn: columnOf(el) ? twins.filter((twin) => columnOf(twin) === columnOf(el)).length : null,
    nth: twins.indexOf(el) + 1,
    containers: around.map(({ kind, name: title }) => {
      const inside =
        twins.length > 1 ? inContainers(twins, [{ kind, name: [kind === "dialog" ? "" : title] }]) : twins;
      return { kind, name: title, twins: inside.length, nth: inside.indexOf(el) + 1 };
    }),
    column: closest(el, HEADER) ? null : columnOf(el),
    cell: cellAround(el),
    rowTexts: withTwinsTexts(
      rowTexts(el, card, twins.slice(0, MAX_TWINS)),
      twins.filter((twin) => twin !== el),
    ),
    cards: card && cardSelector(card),
    standing: standingOf(el, role),
    listed: !!item && likeSiblings(item).length > 0 && !closest(el, CHROME),
    linksById: line.filter(isItem).some((one) => linksByIdLikeSiblings(el, one)),
    neighbourLinks: neighbourLinks(el),
    opens: pressed && opensMenu(el),
    inPopup: inPopup(el),
    backdrop: !reacts && role === "element" && width * height > 0.1 * innerWidth * innerHeight,
    consent: pressed && !!consentNoticeOf(el),
    pager: pressed && isPager(el),
    secrecy: secrecyOf(el),
    inputType:
      el.localName === "input"
        ? el.type
        : el.localName === "select"
          ? "select"
          : typedInto(el)
            ? "multiline"
            : "",
    numeric: el.type === "number" || el.inputMode === "decimal",
    boxed: el.maxLength === 1,
    multiple: !!el.multiple,
    options: (el.localName === "select"
      ? [...el.options].filter((option) => option.value).map((option) => squash(option.label))
      : group.map(nameOf)
    ).slice(0, 100),
    group: group.length
      ? around[0]?.el.matches("fieldset, [role=radiogroup]")
        ? around[0].name
        : el.name
      : "",
    passwords: el.form ? el.form.querySelectorAll("input[type=password]").length : 0,
    emptyRequired: role === "button" || el.form ? emptyRequired(el) : [],
    box: boxOf(surfaceOf(el)),
    fingerprint: {
      ...fingerprintOf(el, twins.length),
      inPopup: inPopup(el),
      twinsSharePath: twins.every((twin) => tagPathOf(twin) === tagPathOf(el)),
    },
  };
}
