// The page as an agent is shown it: lines of text, with each control in its place.

import { CHROME } from "../dom/containers.js";
import { numberOf } from "../dom/handles.js";
import { ITEM } from "../dom/items.js";
import { leavesIn, textOf } from "../dom/leaves.js";
import { hintsOf } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import {
  CONTROL,
  TOGGLE_ROLES,
  isControl,
  roleOf,
  standsAlone,
  startsPointer,
  typedInto,
} from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { isUsable } from "../dom/surfaces.js";
import { CELL, TABLE_ROW } from "../dom/grids.js";
import { all, closest, drawnChildren } from "../dom/tree.js";
import { NO_TEXT, isTicked, shownText, valueOf } from "../dom/values.js";
import { DIALOG, isDisabled, isRendered, isShown } from "../dom/visibility.js";
import { squash } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */

const MAX_OUTLINE_PARTS = 6000;

/**
 * @typedef {object} Outlined
 * @property {number} number
 * @property {"press" | "entry" | "toggle" | "secret"} kind
 * @property {string} role
 * @property {string} name
 * @property {string} value
 * @property {string[]} options
 * @property {string} href
 * @property {boolean} locked
 * @property {number | null} row
 * @property {string[]} cells the texts of that row
 */

/** @param {El} el @returns {Outlined["kind"] | null} */
function outlineKind(el) {
  const role = roleOf(el);
  if (secrecyOf(el)) return "secret";
  if (TOGGLE_ROLES.includes(role)) return "toggle";
  if (el.localName === "select" || typedInto(el) === el) return standsAlone(el) ? "entry" : null;
  if (role === "file" || role === "listbox" || el.localName === "label") return null;
  if (el.matches("a[href], button, summary, input") && role) return "press";
  return (isControl(el) || startsPointer(el)) && !el.querySelector(CONTROL) ? "press" : null;
}

/** @param {El} el @param {Outlined["kind"]} kind @returns {Outlined} */
function outlined(el, kind) {
  const row = closest(el, closest(el, CHROME) ? TABLE_ROW : ITEM);
  const cells = !row ? [] : row.matches(TABLE_ROW) ? all(CELL, row) : [...leavesIn(row, 8)];
  const name = nameOf(el) || (kind === "press" && squash(textOf(el))) || hintsOf(el)[0] || roleOf(el);
  const isChooser = kind === "press" && roleOf(el) === "combobox";
  return {
    number: numberOf(el),
    kind,
    role: roleOf(el) || "element",
    name,
    value: kind === "toggle" ? String(isTicked(el)) : kind === "entry" || isChooser ? valueOf(el) : "",
    options: el.localName === "select" ? [...el.options].map((option) => squash(option.label)) : [],
    href: el.localName === "a" && !el.getAttribute("href")?.match(/^#?$|^javascript:/) ? el.href : "",
    locked: isDisabled(el) || !!el.readOnly,
    row: row && numberOf(row),
    cells: cells.slice(0, 30).map(shownText).filter(Boolean),
  };
}

/** The site's own frame around a page. @param {El} el */
function surrounds(el) {
  if (el.matches("nav, [role=navigation], [role=banner], [role=contentinfo]")) return true;
  return el.matches("header, footer") && !closest(el, `main, article, section, form, ${DIALOG}`);
}

/** What surrounds the page comes last, a line for each part: a small model is shown only the start. */
export function pageOutline() {
  /** @type {El[]} */
  const around = [];
  /** @type {(string | Outlined)[][]} */
  const lines = [[]];
  let count = 0;
  /** @param {string | Outlined} part */
  const add = (part) => (count++, lines[lines.length - 1].push(part));
  /** @param {El} el @param {boolean} inRow @param {boolean} mute a label's text is its field's name */
  const visit = (el, inRow, mute) => {
    for (const node of drawnChildren(el)) {
      if (count >= MAX_OUTLINE_PARTS) return;
      if (node instanceof Text && !mute) /\S/.test(node.data) ? add(node.data) : lines.at(-1)?.push(" ");
      if (!(node instanceof Element) || node.matches(`${NO_TEXT}, [inert], [aria-hidden=true]`)) continue;
      const child = /** @type {El} */ (node),
        kind = outlineKind(child);
      if (kind ? !isUsable(child) : !isRendered(child)) continue;
      if (!inRow && surrounds(child) && around.push(child)) continue;
      const isBlock = child.localName === "br" || !getComputedStyle(child).display.startsWith("inline");
      const isCell = child.matches(CELL);
      const gap = () => isBlock && (inRow || isCell ? add(" ") : lines.push([]));
      if (isCell && child.previousElementSibling) add(" | ");
      gap();
      if (kind) add(outlined(child, kind));
      else
        visit(child, inRow || child.matches(TABLE_ROW), mute || (child.matches("label") && !!child.control));
      gap();
    }
  };
  const front = all("dialog:modal, [aria-modal=true]").findLast(isShown) ?? document.body;
  if (front) visit(front, false, false);
  for (const part of around) {
    lines.push([]);
    visit(part, true, false);
  }
  return { title: document.title, origin: self.origin, lines, cut: count >= MAX_OUTLINE_PARTS };
}
