// Finding a value by the label beside it.

import { isEmphasis } from "../dom/leaves.js";
import { markupWords } from "../dom/markup.js";
import { FIELD } from "../dom/roles.js";
import { TABLE_ROW } from "../dom/grids.js";
import { closest, parentOf, textNodes } from "../dom/tree.js";
import { NO_TEXT, shownText, wholeText } from "../dom/values.js";
import { isBehind, isRendered, isShown } from "../dom/visibility.js";
import { fold, longestWordOf, matcher, squash, tidyLabel } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Pattern } from "../text/strings.js" */

const LABEL_MARKUP = "dt, th, td, label, [role=term], [role=rowheader]";

/** @typedef {{el: El, text: string, marked: boolean}} Labelled `marked`: markup or a colon says that it is a label */

/** The value that a label stands beside. @param {Text} label @param {string} side @returns {Labelled | null} */
function valueBeside(label, side) {
  const way = side === "before" ? "previousSibling" : "nextSibling",
    name = tidyLabel(label.data);
  let marked = /[:：]\s*$/.test(label.data);
  /** @param {Node} node */
  const isFiller = (node) =>
    node instanceof Element
      ? node.matches(`${NO_TEXT}, br, hr, img, i:empty, input[type=hidden]`) ||
        !isRendered(node) ||
        /^\s*[:：*]\s*$/.test(node.textContent ?? "")
      : !(node instanceof Text) || !tidyLabel(node.data);
  /** @type {Node | null} */
  let from = label;
  for (let depth = 0; from && depth < 5; depth++, from = parentOf(from)) {
    if (from instanceof Element) {
      if (tidyLabel(wholeText(from)) !== name || from.matches(`${TABLE_ROW}, li`)) return null;
      marked ||= from.matches(LABEL_MARKUP) || /\b(label|key|term|caption)\b/.test(markupWords(from));
    }
    let next = from[way];
    while (next && isFiller(next)) next = next[way];
    if (!next) continue;
    if (next instanceof Element) {
      // A label straight after a label: the first has no value.
      const isLabel = next.matches("dt, label") || /[:：]$/.test(squash(next.textContent ?? ""));
      const rest = next[way];
      if (isLabel) return { el: next, text: "", marked };
      if (!(rest instanceof Text && squash(rest.data) && isEmphasis(next)))
        return { el: next, text: shownText(next), marked };
    }
    const run = [];
    for (let part = /** @type {Node | null} */ (next); part; part = part[way]) {
      const ends =
        part instanceof Element &&
        (part.matches(`br, button, ${FIELD}`) ||
          getComputedStyle(part).display !== "inline" ||
          /[:：]\s*$/.test(part.textContent ?? ""));
      if (ends) break;
      run.push(wholeText(part));
    }
    const text = squash((side === "before" ? run.reverse() : run).join("")).replace(/^[:：]\s*/, "");
    return { el: /** @type {El} */ (parentOf(next)), text, marked };
  }
  return null;
}

/** The values that have this label. @param {Pattern} name @param {string} side @param {El | null} within */
export function labelledValues(name, side, within) {
  const isName = matcher(name, (text) => fold(tidyLabel(text))),
    mightBe = longestWordOf(name);
  /** @type {Labelled[]} */
  const found = [];
  for (const node of textNodes(within)) {
    const parent = /** @type {El} */ (parentOf(node));
    if (!mightBe.test(node.data) || closest(parent, `${NO_TEXT}, thead, nav, button, select, textarea`))
      continue;
    const [, label, rest] = node.data.match(/^([^:：]+)[:：]\s*(\S[^]*)$/) ?? [];
    if (!isName(label ?? node.data) || !isShown(parent)) continue;
    const alone = parent.firstChild === node && !parent.querySelector("br, button");
    const text = rest && squash(alone ? wholeText(parent).replace(/^[^:：]+[:：]/, "") : rest);
    const value = rest ? { el: parent, text, marked: true } : valueBeside(node, side);
    if (value) found.push(value);
  }
  const front = found.some(({ el }) => !isBehind(el)) ? found.filter(({ el }) => !isBehind(el)) : found;
  return front.some(({ marked }) => marked) ? front.filter(({ marked }) => marked) : front;
}
