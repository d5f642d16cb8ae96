// The text of an element, and the leaves that it is made of.

import { squash } from "../text/strings.js";
import { drawnChildren, parentOf, textNodes } from "./tree.js";
import { isRendered } from "./visibility.js";

/** @import { El } from "./tree.js" */

/** Whether its text joins the text beside it with no gap. @param {El} el */
export function runsInline(el) {
  return el.localName !== "br" && getComputedStyle(el).display === "inline";
}

/** What a person reads in the element. @param {El} el @param {(child: El) => boolean} [skip] @returns {string} */
export function textOf(el, skip) {
  let text = "";
  for (const child of drawnChildren(el)) {
    if (child instanceof Text) text += child.data;
    else if (
      child instanceof Element &&
      !child.matches("select, textarea, svg") &&
      !skip?.(child) &&
      isRendered(child)
    ) {
      const gap = runsInline(child) ? "" : " ";
      text += gap + textOf(child, skip) + gap;
    }
    if (text.length > 600) break;
  }
  return text;
}

/** Markup that only styles part of a text, as a search highlights its match. @param {El} el */
export function isEmphasis(el) {
  if (!el.matches("b, strong, em, i, u, mark, font, span")) return false;
  const style = getComputedStyle(el);
  if (style.display !== "inline") return false;
  if (el.localName !== "span" || /highlight|match/i.test(el.className)) return true;
  const joined = /\S$/.test(inlineText(el.previousSibling)) || /^\S/.test(inlineText(el.nextSibling));
  return (
    joined &&
    !el.className &&
    !el.id &&
    !parseFloat(style.marginLeft) &&
    !parseFloat(style.marginRight) &&
    style.padding === "0px"
  );
}

/** A block is no part of the word beside it. @param {Node | null} node */
function inlineText(node) {
  const isInline =
    node instanceof Element ? getComputedStyle(node).display === "inline" : node instanceof Text;
  return isInline ? (node?.textContent ?? "") : "";
}

/** The element whose own text this node is part of. @param {Node} node */
export function leafOf(node) {
  let el = /** @type {El} */ (node.parentElement ?? parentOf(node));
  while (isEmphasis(el) && el.parentElement) el = el.parentElement;
  return el;
}

/** An element's own text, without badges and buttons inside it. @param {El} el @returns {string} */
export function leafText(el) {
  /** @param {El} part @returns {string} */
  const own = (part) =>
    [...(part.shadowRoot?.childNodes ?? []), ...part.childNodes]
      .map((node) =>
        node instanceof Text ? node.data : node instanceof Element && isEmphasis(node) ? own(node) : " ",
      )
      .join("");
  return squash(own(el));
}

/** Each line of an element's own text, if it has several. @param {El} el @returns {string[]} */
export function leafLines(el) {
  if (!el.querySelector(":scope > br")) return [];
  const lines = [""];
  for (const node of el.childNodes) {
    if (node instanceof Element && node.localName === "br") lines.push("");
    else if (!(node instanceof Element) || isEmphasis(node))
      lines[lines.length - 1] += node.textContent ?? "";
  }
  const written = lines.map(squash).filter(Boolean);
  return written.length > 1 ? written : [];
}

/** @param {El | null} [within] */
export function leavesIn(within, limit = Infinity) {
  /** @type {Set<El>} */
  const leaves = new Set();
  for (const node of textNodes(within)) {
    if (!node.parentElement?.matches("script, style, noscript, textarea, option, title"))
      leaves.add(leafOf(node));
    if (leaves.size >= limit) break;
  }
  return [...leaves];
}
