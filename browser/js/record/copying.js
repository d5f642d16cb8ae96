// Copying from the page, as events for the log.

import { leavesIn } from "../dom/leaves.js";
import { markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { typedInto } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { CELL } from "../dom/grids.js";
import { columnOf } from "../dom/tables.js";
import { all, closest, holds, lineage, parentOf } from "../dom/tree.js";
import { shownText, wholeText } from "../dom/values.js";
import { isShown } from "../dom/visibility.js";
import { fold, squash, wordsOf } from "../text/strings.js";
import { emit, hitOf } from "./log.js";
import { describeValue } from "./outputs.js";

/** @import { El } from "../dom/tree.js" */

const COPYING = /\b(copy|clipboard|kopieren|copier|copiar)\b/;
const MAX_OFFERED = 4;

let copyButtonAt = -Infinity;

/** What a Copy button puts on the clipboard cannot be seen, so a later paste tells which of these it was. @param {El} button */
export function offerCopied(button) {
  if (typedInto(button)) return; // a field that is named for copying is no button
  if (!COPYING.test(`${wordsOf(nameOf(button)).join(" ")} ${markupWords(button)}`)) return;
  copyButtonAt = performance.now();
  const near = lineage(button, 4)
    .slice(1)
    .flatMap((outer) => [...all("input, textarea", outer), ...leavesIn(outer, 2 * MAX_OFFERED)]);
  const values = [...new Set(near)].filter((el) => !holds(button, el) && isShown(el) && shownText(el));
  for (const el of values.slice(0, MAX_OFFERED))
    emit("read", { ...describeValue(el, shownText(el)), copied: true, offered: true });
}

/** @param {ClipboardEvent} event */
export function onCopy(event) {
  if (performance.now() - copyButtonAt < 1000) return; // from a field that the page made for the moment
  const field = typedInto(hitOf(event)),
    selection = getSelection();
  const text = field?.matches("input, textarea")
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined)
    : squash(String(selection));
  if (!text.trim() || (field && secrecyOf(field))) return;
  const range = field ? null : selection?.getRangeAt(0),
    start =
      range &&
      (range.startContainer instanceof Element ? range.startContainer : parentOf(range.startContainer));
  // A triple click's selection reaches into the next block, so its start says more than its extent.
  const el = field ?? lineage(start ?? null).find((outer) => fold(wholeText(outer)).includes(fold(text)));
  if (el)
    emit("read", {
      ...describeValue((columnOf(el) && !field && closest(el, CELL)) || el, text),
      copied: true,
    });
}
