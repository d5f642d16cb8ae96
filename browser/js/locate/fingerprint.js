// What is remembered of an element, to know it again after a redesign.

import { containersOf } from "../dom/containers.js";
import { equivalent } from "../dom/controls.js";
import { ITEM, MAX_ROW_DEPTH, isItem, slotOf } from "../dom/items.js";
import { leafText, leavesIn, textOf } from "../dom/leaves.js";
import { addressOf, iconsOf, kindClasses, looksGenerated, routeAt, tagPathOf } from "../dom/markup.js";
import { aliasesOf, nameOf } from "../dom/names.js";
import { FIELD, PRESSABLE, editorOf, familyOf, isControl, roleOf, standsAlone } from "../dom/roles.js";
import { surfaceOf } from "../dom/surfaces.js";
import { TABLE_ROW } from "../dom/grids.js";
import { columnIndexOf, headersOf } from "../dom/tables.js";
import { closest, holds, lineage } from "../dom/tree.js";
import { wordsOf } from "../text/strings.js";

/** @import { Slot } from "../dom/items.js" */
/** @import { El } from "../dom/tree.js" */

const MAX_OTHERS = 40;

/**
 * @typedef {object} Traits
 * @property {string} tag
 * @property {string} role
 * @property {string} name
 * @property {string[]} aliases visible text, tooltip and placeholder
 * @property {string[]} icons
 * @property {string} type
 * @property {string} id
 * @property {string} field the name under which a form sends it
 * @property {string} href
 * @property {string[]} marks data attributes, as name=value
 * @property {string[]} classes
 * @property {string[]} context titles of its containers
 * @property {string[]} neighbours words around it
 * @property {string} path tags from the root
 * @property {number[]} box x, y, width and height on the page
 *
 * @typedef {Pick<Traits, "role" | "name" | "field" | "href" | "id"> & {context: string, ofOtherRow: boolean}} Other
 * @typedef {Traits & {others: Other[], twins: number, twinsSharePath?: boolean, inPopup?: boolean, rowTwins?: number, key?: KeyFingerprint}} Fingerprint
 */

/**
 * How the demonstration saw a record's name.
 * @typedef {{slot: Slot, headers: string[], column: number, depth: number, rowTag: string, rowClasses: string[], route: string}} KeyFingerprint
 */

let recordName = ""; // of the row that is being searched: in a label, it says nothing of what a control does

/** @param {string} name */
export function setRecordName(name) {
  recordName = name;
}

/** @param {string} label */
export function withoutRecordName(label, standIn = "") {
  return label.replace(recordName, recordName && standIn);
}

/** @param {El} el */
export function fieldNameOf(el) {
  // A drawn list stands beside the real one that it fills.
  const real = roleOf(el) === "combobox" ? el.parentElement?.querySelectorAll(":scope > select") : null;
  const name = el.getAttribute("name") ?? (real?.length === 1 ? real[0].getAttribute("name") : null) ?? "";
  return name && el.matches("button, [type=radio], [type=checkbox]") && el.hasAttribute("value")
    ? `${name}=${el.value.replace(/\d+/g, "0")}`
    : name;
}

/** @param {El} el */
function neighbourWords(el) {
  /** @type {string[]} */
  const words = [];
  for (const from of lineage(el, 5)) {
    for (const beside of [from.previousElementSibling, from.nextElementSibling]) {
      if (beside && beside.childElementCount < 12 && !beside.matches(`script, style, ${FIELD}`))
        words.push(...wordsOf(textOf(beside, (child) => child.matches(FIELD))).slice(0, 8));
    }
    if (words.length >= 8) break;
  }
  return words;
}

/** @param {El} el @returns {Traits} */
export function traitsOf(el) {
  const box = surfaceOf(el).getBoundingClientRect();
  const marks = [...el.attributes].filter(
    ({ name, value }) => name.startsWith("data-") && value.length < 60 && !looksGenerated(value),
  );
  return {
    tag: el.localName,
    role: roleOf(el),
    name: nameOf(el).slice(0, 200),
    aliases: aliasesOf(el).map((alias) => alias.slice(0, 200)),
    icons: iconsOf(el),
    type: el.matches("input, button")
      ? el.type
      : el.localName === "textarea" || editorOf(el)
        ? "multiline"
        : "",
    id: el.getAttribute("id") ?? "",
    field: fieldNameOf(el),
    href: addressOf(el),
    marks: marks
      .filter(({ name }) => !/value|token|secret/.test(name))
      .map(({ name, value }) => `${name}=${value}`),
    classes: kindClasses(el).slice(0, 12),
    context: containersOf(el)
      .slice(0, 3)
      .map(({ kind, name }) => (kind === "section" ? name : `${kind} ${name}`.trim())),
    neighbours: neighbourWords(el),
    path: tagPathOf(el),
    box: [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round),
  };
}

/** What tells this control from a twin: its row's name, or its container's. @param {El} el */
export function placeOf(el) {
  const row = closest(el, TABLE_ROW);
  const rowName = row && leavesIn(row, 1).map(leafText)[0];
  return rowName || (containersOf(el)[0]?.name ?? "");
}

/** The controls of the same family nearest to this one: known to be something else. @param {El} el @returns {Other[]} */
function othersBeside(el) {
  const family = familyOf(roleOf(el)),
    name = nameOf(el),
    row = closest(el, TABLE_ROW) ?? lineage(el, MAX_ROW_DEPTH).findLast((outer) => outer.matches(ITEM));
  /** @type {Set<El>} */
  const others = new Set();
  for (const outer of lineage(el).slice(1)) {
    const near = outer.querySelectorAll(family === "press" ? PRESSABLE : FIELD);
    for (let index = 0; index < near.length && index < 4 * MAX_OTHERS && others.size < MAX_OTHERS; index++) {
      const other = near[index];
      if (
        !others.has(other) &&
        isControl(other) &&
        familyOf(roleOf(other)) === family &&
        standsAlone(other) &&
        !equivalent(el, other)
      )
        others.add(other);
    }
    if (others.size >= MAX_OTHERS) break;
  }
  return [...others].map((other) => {
    const own = nameOf(other).slice(0, 200);
    return {
      role: roleOf(other),
      name: own,
      field: fieldNameOf(other),
      href: addressOf(other),
      id: other.getAttribute("id") ?? "",
      context: own === name ? placeOf(other) : "",
      ofOtherRow: !!row && !holds(row, other),
    };
  });
}

/** @param {El} leaf @param {El} row @returns {KeyFingerprint} */
export function keyFingerprintOf(leaf, row) {
  const depth = lineage(leaf).indexOf(row);
  return {
    slot: slotOf(leaf),
    headers: headersOf(leaf),
    column: columnIndexOf(leaf),
    depth,
    rowTag: row.localName,
    rowClasses: kindClasses(row),
    route: routeAt(leaf),
  };
}

/** @param {El} el @param {number} twins how many controls share its name @returns {Fingerprint} */
export function fingerprintOf(el, twins = 1) {
  const item = lineage(el, MAX_ROW_DEPTH).find(isItem);
  const traits = traitsOf(el);
  const labels = {
    name: withoutRecordName(traits.name),
    aliases: traits.aliases.map((alias) => withoutRecordName(alias)),
  };
  return { ...traits, ...labels, others: othersBeside(el), twins, key: keyFingerprintOf(el, item ?? el) };
}
