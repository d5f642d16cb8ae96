// Any month calendar: a run of day numbers under a month's name.

import { numberOf } from "../dom/handles.js";
import { leafText, leavesIn } from "../dom/leaves.js";
import { markupWords } from "../dom/markup.js";
import { accessibleName } from "../dom/names.js";
import { all, closest, holds, lineage } from "../dom/tree.js";
import { valueOf } from "../dom/values.js";
import { isDisabled, isShown } from "../dom/visibility.js";
import { squash, wordsOf } from "../text/strings.js";
import { leavesLike } from "./records.js";

/** @import { El } from "../dom/tree.js" */

/** @type {Map<string, number> | null} */
let monthIndex = null;

/** @param {string} text @returns {{year: number, month: number} | null} */
function monthIn(text) {
  monthIndex ??= new Map(
    [
      "en",
      ...[document.documentElement.lang, navigator.language].filter((tag) =>
        /^[a-z]{2,3}(-[a-z]{2})?$/i.test(tag),
      ),
    ].flatMap((locale) =>
      /** @type {const} */ (["long", "short"]).flatMap((month) =>
        Array.from(
          { length: 12 },
          (_, index) =>
            /** @type {[string, number]} */ ([
              wordsOf(new Date(2001, index, 1).toLocaleString(locale, { month })).join(" "),
              index + 1,
            ]),
        ),
      ),
    ),
  );
  const year = text.match(/(?<!\d)(19|20)\d\d(?!\d)/)?.[0];
  const month =
    text.match(/(\d{1,2})\s*[月월]/)?.[1] ??
    wordsOf(text)
      .map((word) => monthIndex?.get(word))
      .find(Boolean);
  return year && month ? { year: +year, month: +month } : null;
}

/** @typedef {{root: El, year: number, month: number, days: El[]}} Month */

/** By their number, from 1. A day that is drawn as a picture is left out. @param {El[]} numerals */
function daysAmong(numerals) {
  const numbers = numerals.map((leaf) => +leafText(leaf)),
    last = Math.max(...numbers);
  if (new Set(numbers).size === numbers.length && last >= 28 && last <= 31 && numbers.length >= last - 1)
    return Array.from({ length: last }, (_, at) => numerals[numbers.indexOf(at + 1)]);
  // Days of the months before and after stand on either side of the run from 1.
  const run = numerals.slice(Math.max(0, numbers.indexOf(1)));
  const end = run.findIndex((leaf, index) => +leafText(leaf) !== index + 1);
  const month = end < 0 ? run : run.slice(0, end);
  return month.length >= 28 && month.length <= 31 ? month : null;
}

/** The month that is drawn around this element. @param {El} el @returns {Month | null} */
function monthAround(el) {
  /** @type {El[] | null} */
  let days = null;
  for (const outer of lineage(el, 10)) {
    if (outer.matches("body") || outer.getElementsByTagName("*").length > 900) break;
    const leaves = leavesIn(outer).filter(isShown);
    if (!days) {
      const numerals = leaves.filter(
        (leaf) =>
          /^\d\d?$/.test(leafText(leaf)) &&
          !closest(leaf, "[class*=week-n], [class*=weeknum], [class*=week-col], th"),
      );
      const month = daysAmong(numerals);
      if (!month) continue;
      days = month;
    }
    const chosen = all("select, input", outer).filter(isShown).map(valueOf);
    const title = monthIn(
      [...leaves.map(leafText).filter((text) => !/^\d\d?$/.test(text)), ...chosen].join(" "),
    );
    if (title) return { root: outer, ...title, days };
  }
  return null;
}

/** @param {number} year @param {number} month @param {number} day */
function isoDay(year, month, day) {
  return new Date(Date.UTC(year, month - 1, day)).toISOString().slice(0, 10);
}

/** The date that a click here picks; "" for a calendar's other parts; null elsewhere. @param {El} el */
export function calendarClick(el) {
  const text = squash((el.textContent ?? "").slice(0, 200));
  const numeral = /^\d\d?$/.test(text);
  if (!numeral && !turnsMonth(el) && !(el.matches("select, input") && /month|year/.test(markupWords(el))))
    return null;
  const around = monthAround(el);
  if (!around || !numeral) return around && "";
  const own = around.days.some((day) => day && (holds(el, day) || holds(day, el)));
  return isoDay(around.year, around.month + (own ? 0 : +text > 15 ? -1 : 1), +text);
}

/** -1 or 1 if the element turns a calendar's page, else 0. @param {El} el */
function turnsMonth(el) {
  if (el.childElementCount > 3) return 0;
  const name = accessibleName(el),
    words = `${wordsOf(name).join(" ")} ${markupWords(el)}`;
  if (/year|super|decade/.test(words)) return 0;
  if (/\b(prev|previous|earlier)\b/.test(words) || /^[<‹←◀]$/.test(name)) return -1;
  return /\b(next|later)\b/.test(words) || /^[>›→▶]$/.test(name) ? 1 : 0;
}

/** Whatever they are called, a calendar's pair of wordless buttons turn it back and on. @param {El} root @param {number} way */
function arrowByPlace(root, way) {
  const wordless = all("button, [role=button]", root).filter(
    (el) =>
      isShown(el) &&
      !squash(el.textContent ?? "") &&
      !el.matches("[aria-live], [aria-expanded], [aria-haspopup]") &&
      !closest(el, "[role=grid], td"),
  );
  const paired = wordless.filter((el) =>
    wordless.some((one) => one !== el && one.parentNode === el.parentNode),
  );
  const buttons = wordless.length === 2 ? wordless : paired;
  if (buttons.length !== 2) return undefined;
  return buttons.find((_, at) => turnsMonth(buttons[1 - at]) === -way) ?? buttons[way < 0 ? 0 : 1];
}

/** What to click next to reach a date: the day itself, or an arrow. @param {string} date */
export function towardsDay(date) {
  const [year, month, day] = date.split("-").map(Number);
  const months = ["15", "16"]
    .flatMap((day) => leavesLike([day], undefined).filter((leaf) => leafText(leaf) === day && isShown(leaf)))
    .flatMap((leaf) => monthAround(leaf) ?? []);
  const here = months.find((one) => one.year === year && one.month === month);
  if (here) {
    const cell =
      here.days[day - 1] ??
      all("[aria-label], [title]", here.root).find((el) => accessibleName(el) === String(day));
    if (!cell) return { state: "unavailable", shown: "" };
    const off = lineage(cell, 3).some(
      (el) => isDisabled(el) || /\b(disabled|unselectable)\b/.test(markupWords(el)),
    );
    return { state: off ? "unavailable" : "day", number: numberOf(cell), shown: "" };
  }
  if (!months.length) return { state: "no_calendar", shown: "" };
  const way = Math.sign(year * 12 + month - (months[0].year * 12 + months[0].month));
  const arrows = lineage(months[0].root, 4).map((outer) =>
    all("*", outer).filter((el) => !/\d/.test(el.textContent ?? "") && turnsMonth(el) === way && isShown(el)),
  );
  const arrow = arrows.find((found) => found.length)?.[0] ?? arrowByPlace(months[0].root, way);
  const shown = isoDay(months[0].year, months[0].month, 1);
  return arrow && !isDisabled(arrow)
    ? { state: "arrow", number: numberOf(arrow), shown }
    : { state: "unavailable", shown };
}
