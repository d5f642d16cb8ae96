// What an element is called: its accessible name, else the text beside it.

import { squash, tidyLabel } from "../text/strings.js";
import { runsInline, textOf } from "./leaves.js";
import { likeSiblings } from "./markup.js";
import { CODE_EDITOR, FIELD, FIELD_ROLES, TOGGLE_ROLES, isControl, roleOf } from "./roles.js";
import { labelsOf } from "./surfaces.js";
import { CELL } from "./grids.js";
import { columnOf, headersOf } from "./tables.js";
import { all, closest, drawnChildren, holds, lineage, referenced } from "./tree.js";
import { isBehind, isRendered, isShown, isUnseen } from "./visibility.js";

/** @import { El } from "./tree.js" */

export const MAX_LABEL = 80;
const COUNT = /\d\D+\d+\D+\d/; // as a pager's is, which changes with the data

/** @param {El} el @param {boolean} hiddenToo @returns {string} */
export function contentName(el, hiddenToo = !isRendered(el)) {
  let text = "";
  for (const child of drawnChildren(el)) {
    if (child instanceof Text) text += child.data;
    if (
      !(child instanceof Element) ||
      child.matches(`[aria-hidden=true], script, style, [role=group], [role=menu], ${FIELD}`)
    )
      continue;
    const svgTitle = child.localName === "title";
    const hidden = hiddenToo ? getComputedStyle(child).display === "none" : !isRendered(child);
    if (hidden && !svgTitle) continue;
    const own = child.getAttribute("aria-label") ?? child.getAttribute("alt");
    const gap = own === null && runsInline(child) ? "" : " ";
    text += gap + (own ?? contentName(child, hiddenToo)) + gap;
    if (text.length > 600) break;
  }
  return text;
}

/** @param {El} el */
export function accessibleName(el) {
  const isField = FIELD_ROLES.includes(roleOf(el));
  // A chooser is often "labelled" by its own current value, which is no name.
  const labellers = referenced(el, "aria-labelledby").filter((other) => !(isField && holds(el, other)));
  const sources = [
    () => labellers.map((other) => other.getAttribute("aria-label") ?? contentName(other)).join(" "),
    () => el.getAttribute("aria-label"),
    () =>
      isField
        ? labelsOf(el)
            .map((label) => contentName(label))
            .join(" ")
        : "",
    () => el.getAttribute("alt"),
    () => (el.matches("input[type=submit]") ? (el.getAttribute("value") ?? "Submit") : ""),
    () => (el.matches("input[type=button], input[type=reset]") ? el.value : ""),
    () => (isField && !TOGGLE_ROLES.includes(roleOf(el)) ? "" : contentName(el)),
    () =>
      isField && squash(el.title ?? "") === squash(el.textContent ?? "") ? "" : el.getAttribute("title"),
    () => el.getAttribute("placeholder") ?? el.getAttribute("aria-placeholder"),
  ];
  for (const source of sources) {
    const name = squash(source() ?? "");
    if (name) return name;
  }
  return "";
}

/** The text that a person would take for the label of a field that has none. @param {El} el */
function nearbyLabel(el) {
  const cell = closest(el, CELL);
  if (cell && headersOf(cell).length) return columnOf(el) ?? "";
  // A box for editing one item in place stands among that item's data.
  const item = closest(el, "li, [role=listitem], [role=treeitem]"),
    rest = item ? likeSiblings(item) : [];
  if (rest.length && !rest.some((other) => other.querySelector(FIELD))) return "";
  /** @param {Node} node */
  const read = (node) => {
    if (node instanceof Text) return tidyLabel(node.data);
    return node instanceof Element && isRendered(node) && !isControl(node)
      ? tidyLabel(textOf(node, isControl))
      : "";
  };
  /** @param {El} other */
  const isRival = (other) =>
    !holds(el, other) &&
    !holds(other, el) &&
    isShown(other) &&
    !isBehind(other) &&
    !(other.localName === "select" && isUnseen(other));
  /** @param {Node} node */
  const hasRival = (node) =>
    node instanceof Element && ((node.matches(FIELD) && isRival(node)) || all(FIELD, node).some(isRival));
  /** @param {El} from @param {"previousSibling" | "nextSibling"} way */
  const beside = (from, way) => {
    for (
      let node = from[way], looked = 0;
      node && looked < 8 && !hasRival(node);
      node = node[way], looked++
    ) {
      const text = read(node);
      if (/[\p{L}\d]/u.test(text)) return text.length <= MAX_LABEL && !COUNT.test(text) ? text : "";
    }
    return "";
  };
  // The wrappers that hold this field and no other.
  const line = lineage(el, 14);
  const shared = line.findIndex(
    (outer, depth) => depth > 0 && (outer.matches("body, form") || hasRival(outer)),
  );
  const own = shared < 0 ? line : line.slice(0, shared);
  const label = own
    .slice(1)
    .map((wrapper) => all("label, legend", wrapper).map(read).find(Boolean))
    .find(Boolean);
  if (label) return label;
  /** @type {("previousSibling" | "nextSibling")[]} */
  const ways = TOGGLE_ROLES.includes(roleOf(el))
    ? ["nextSibling", "previousSibling"]
    : ["previousSibling", "nextSibling"];
  for (const from of own.slice(0, 5)) {
    const text = beside(from, ways[0]) || (from === own.at(-1) ? "" : beside(from, ways[1]));
    if (text) return text;
  }
  return "";
}

/** The name that a recipe uses. @param {El} el */
export function nameOf(el) {
  if (el.matches(CODE_EDITOR)) return "Code editor";
  const name = accessibleName(el);
  if (FIELD_ROLES.includes(roleOf(el))) return tidyLabel(name) || nearbyLabel(el);
  return name || squash(el.querySelector("[title]")?.getAttribute("title") ?? "");
}

/** What else a person might call it. @param {El} el */
export function aliasesOf(el) {
  const isField = FIELD_ROLES.includes(roleOf(el));
  const shown = !isField
    ? textOf(el)
    : labelsOf(el)
        .map((label) => textOf(label))
        .join(" ") || nearbyLabel(el);
  return [shown, el.getAttribute("title") ?? "", el.getAttribute("placeholder") ?? ""]
    .map(tidyLabel)
    .filter(Boolean);
}
