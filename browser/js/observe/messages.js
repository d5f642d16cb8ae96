// What the page newly says: the evidence that a commit worked or was refused.

import { reaching } from "../dom/events.js";
import VOCABULARY from "../../vocabulary.json" with { type: "json" };
import { markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { TABLE_ROW } from "../dom/grids.js";
import { headersOf } from "../dom/tables.js";
import { all, closest, lineage, parentOf, shadowRoots, textNodes } from "../dom/tree.js";
import { valueOf } from "../dom/values.js";
import { mentions, squash } from "../text/strings.js";
import { viewLines } from "./context.js";
import { asksForLogin } from "./page.js";

/** @import { El } from "../dom/tree.js" */

const MAX_MESSAGES = 400;
const [NOTICE_WORDS, ERROR_WORDS, SUCCESS_WORDS] = [
  VOCABULARY.signs.notice_markup,
  VOCABULARY.signs.error_markup,
  VOCABULARY.signs.success_markup,
].map((patterns) => new RegExp(patterns.join("|") || "(?!)"));

/** @typedef {{text: string, notice: boolean, tone: "error" | "success" | "", hint?: boolean}} Message */

/** The text that each node had when it was last seen on screen. @type {WeakMap<Text, string>} */
let seenText = new WeakMap();

/** Whether the text was not on screen at the last look. @param {Text} node */
export function isFresh(node) {
  return seenText.get(node) !== node.data;
}

/** @param {El} root */
export function forgetText(root) {
  for (const node of textNodes(root)) seenText.delete(node);
}

/** @param {El} block @returns {Omit<Message, "text">} */
function toneOf(block) {
  const line = lineage(block, 5).filter(
    (el) =>
      !el.matches("body, html, main, form") &&
      (el.textContent ?? "").length < 1000 &&
      !el.querySelector("input:not([type=hidden]), select, textarea"),
  );
  const announced = line.some((el) =>
    el.matches("[role=alert], [role=status], [role=alertdialog], [aria-live]:not([aria-live=off]), output"),
  );
  // A list may well hold a record whose status is "failed".
  const row = closest(block, TABLE_ROW);
  if (
    (row &&
      headersOf(row).length &&
      !announced &&
      !row.querySelector("input[type=text], input[type=number]")) ||
    closest(block, "a[href], button, label, legend, [role=menu]")
  )
    return { notice: false, tone: "" };
  const words = line.map(markupWords);
  const toned = words.find((one) => ERROR_WORDS.test(one) || SUCCESS_WORDS.test(one));
  // A green "Paid" is a record's status, and was there before the commit.
  if (toned && !announced && !ERROR_WORDS.test(toned) && /\b(badge|chip|label|pill|tag)\b/.test(toned))
    return { notice: false, tone: "" };
  const tone = !toned ? "" : ERROR_WORDS.test(toned) ? "error" : "success";
  // A drop zone's "message" only invites a click.
  const invites = getComputedStyle(block).cursor === "pointer" && !!closest(block, "form");
  return { notice: announced || !!tone || (!invites && words.some((one) => NOTICE_WORDS.test(one))), tone };
}

/** @param {Node} node */
function spaceFollows(node) {
  while (!node.nextSibling && node.parentNode) node = node.parentNode;
  return !/^\S/.test(node.nextSibling?.textContent ?? "");
}

/** @param {El} el */
function isInline(el) {
  const { display } = getComputedStyle(el);
  return display === "inline" || (display === "contents" && [...el.children].every(isInline));
}

/** A name between quotation marks is also part of its sentence, however it is dressed. @param {El} el @returns {El | null} */
function sentenceQuoting(el) {
  while (el.parentElement?.childNodes.length === 1) el = el.parentElement;
  const { previousSibling: before, nextSibling: after } = el;
  const isQuoted =
    before instanceof Text &&
    after instanceof Text &&
    /["“„«]$/.test(before.data) &&
    /^["”“»]/.test(after.data) &&
    isInline(el);
  return isQuoted && el.parentElement ? blockOf(el.parentElement) : null;
}

/** What a text is read with: the nearest thing round it that is more than emphasis. @param {El} el */
function blockOf(el) {
  while (el.parentElement && !el.matches("[class], [role], [id]") && isInline(el)) el = el.parentElement;
  return el;
}

/** A tooltip, or its copy for screen readers, says only where the pointer rests. @param {El} block @param {string} text */
function isHint(block, text) {
  const tooltip = closest(block, "[role=tooltip]");
  if (tooltip) return !tooltip.querySelector("a[href], button");
  return (
    !!closest(block, "[aria-live]") &&
    all("[role=tooltip], [title]").some(
      (el) =>
        squash(el.getAttribute("title") || (el.matches("[role=tooltip]") && el.textContent) || "") === text,
    )
  );
}

/** Text on screen that was not there at the last look. @param {(El | null)[]} roots @returns {Message[]} */
export function freshText(roots = [null], remember = false) {
  /** @type {Map<El, string>} */
  const blocks = new Map();
  for (const root of roots) {
    for (const node of textNodes(root)) {
      let block = parentOf(node);
      if (
        !block ||
        !block.checkVisibility({ visibilityProperty: true }) ||
        block.isContentEditable ||
        block.localName === "textarea"
      ) {
        seenText.delete(node);
        continue;
      }
      if (!isFresh(node)) continue;
      if (remember) seenText.set(node, node.data);
      if (blocks.size > 5 * MAX_MESSAGES) continue;
      block = blockOf(block);
      for (const one of [block, sentenceQuoting(block)])
        if (one) blocks.set(one, (blocks.get(one) ?? "") + node.data + (spaceFollows(node) ? " " : ""));
    }
  }
  const messages = [...blocks].map(([block, whole]) => {
    const text = squash(whole).slice(0, 300),
      said = toneOf(block);
    return !said.tone && isHint(block, text)
      ? { text, ...said, notice: false, hint: true }
      : { text, ...said };
  });
  return [...messages.filter((one) => one.notice), ...messages.filter((one) => !one.notice)].slice(
    0,
    MAX_MESSAGES,
  );
}

/** @type {string[]} */
let refusedFields = [];

/** @param {Event} event */
function noteRefusedField({ target }) {
  const field = /** @type {El} */ (target);
  refusedFields.push(`${nameOf(field)}: ${field.validationMessage}`);
}

/** Makes all that is on screen old, and returns it. */
export function markSeen() {
  seenText = new WeakMap();
  refusedFields = [];
  addEventListener("invalid", noteRefusedField, true);
  return freshText([null], true);
}

export async function messages() {
  await reaching("interactive", "complete");
  return {
    messages: freshText().filter((one) => !one.hint),
    lines: viewLines(),
    refusedFields,
    asksForLogin: asksForLogin(),
    parsed: document.readyState !== "loading",
  };
}

/** For each value, how many lines and fields mention it. @param {string[]} values */
export function mentionCounts(values) {
  const lines = [
    ...(document.body?.innerText ?? "").split("\n"),
    ...[...shadowRoots].map((root) => root.textContent ?? ""),
    ...all("input:not([type=password]), textarea, select").map(valueOf),
  ];
  return values.map((value) => lines.filter((line) => mentions(line, value)).length);
}

/** Which of the values the page shows, in its text or its fields. @param {string[]} values */
export function showing(values) {
  const fields = all("input:not([type=password], [type=hidden]), textarea, select").map(valueOf);
  const text = [
    document.title,
    document.body?.innerText ?? "",
    ...[...shadowRoots].map((root) => root.textContent),
    ...fields,
  ].join("\n");
  return values.filter((value) => mentions(text, value));
}
