// The controls that turn a list's pages.

import { pressables } from "../dom/controls.js";
import { numberOf } from "../dom/handles.js";
import { cardOf } from "../dom/items.js";
import { leafText, leavesIn, textOf } from "../dom/leaves.js";
import { addressOf, hintsOf, markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { FIELD, PRESSABLE, familyOf, isControl, roleOf } from "../dom/roles.js";
import { TABLE_ROW, tableOf } from "../dom/grids.js";
import { dataTables, headersOf } from "../dom/tables.js";
import { all, holds, lineage } from "../dom/tree.js";
import { wholeText } from "../dom/values.js";
import { isBehind, isDisabled, isShown } from "../dom/visibility.js";
import { fold, squash } from "../text/strings.js";
import { recordMates } from "./records.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Query } from "./query.js" */

const NEXT_PAGE =
  /^((go to )?(the )?next( page)?|older( \w+)?|(load|show|see|view) more( \w+)?|more results|weiter|nächste( seite)?|(page )?suivante?|siguiente|successiv[ao]|próxim[ao]|volgende|下一[页頁]|次(へ|のページ|の ?\d+ ?件)|다음)$/i;
const STATED_TOTAL = /\b\d[\d,.]* ?(?:[-–—]|to) ?\d[\d,.]* (?:of|von|sur|de) (\d+(?:[,.]\d{3})*)(?![\d+])/i;
const RANGE = /(\d+) ?[-–—~〜～] ?(\d+)/;
const CURSOR = /^(page_?from|after|starting_after|continue)$/i; // names the row to go on from
const FAR = 5; // ancestors of a list, in which its count may stand
const MAX_TEXTS = 300;
const PLACE = /^(page|paged|page_?(no|num|number)|offset|start|skip|pos)$/i;
const BACKWARD = /^((go to )?(the )?(prev(ious)?|first)( page)?|newer( \w+)?|zurück|[‹«<←]+)$/i;

/** Whether a click here only turns a list's page. @param {El} el */
export function isPager(el) {
  const name = nameOf(el).replace(/^[\s«‹<←]+|[\s»›>→]+$/g, "");
  if (
    el.matches("[rel~=next]") ||
    (NEXT_PAGE.test(name) && !(el.form && el.type === "submit" && el.form.method === "post"))
  )
    return true;
  if (placeSentBy(el) !== null && (NEXT_PAGE.test(name) || /^[‹«<←\d]*$/.test(name) || BACKWARD.test(name)))
    return true;
  const inPager = lineage(el, 5).some((outer) =>
    /\bpag(er|ing|inat\w+)\b/.test(
      `${markupWords(outer)} ${outer.getAttribute("aria-label")?.toLowerCase()}`,
    ),
  );
  if (pageStep(el) > 0 || (inPager && /\bnext\b/.test(markupWords(el)))) return true;
  return /^((go to )?page )?\d*$|^prev/i.test(name) && (inPager || /[?&](p|page)=\d/.test(addressOf(el)));
}

/** The page or offset that a form's button asks for, if the form is good for nothing else. @param {El} el */
function placeSentBy(el) {
  if (!el.form || el.type !== "submit") return null;
  const isBare = !all(FIELD, el.form).some(isShown);
  const place = [el, ...(isBare ? all("input[type=hidden]", el.form) : [])].find(
    (one) => PLACE.test(one.name) && /^\d+$/.test(one.value),
  );
  return place ? +place.value : null;
}

/** Whether pages can be chosen by number beside a pager, or the rows' range stands there. @param {El} pager */
export function numbersPages(pager) {
  const bar = lineage(pager, FAR).findLast((outer) => outer.querySelectorAll(TABLE_ROW).length < 2);
  const choices = bar ? [pager, ...all(`${PRESSABLE}, option`, bar)] : [];
  return (
    choices.some((el) => /^\d+$/.test(nameOf(el) || squash(el.textContent ?? ""))) ||
    (!!bar && RANGE.test(wholeText(bar)))
  );
}

/** How far on a link's address is, if it is this page's but for its place in a list. @param {El} el */
function pageStep(el) {
  if (!addressOf(el) || el.localName !== "a") return 0;
  const [here, there] = [location.href, el.href].map((address) => new URL(address));
  const [now, then] = [here, there].map((url) => url.searchParams);
  const [key, ...others] = [...new Set([...now.keys(), ...then.keys()])].filter(
    (one) => (now.get(one) ?? "") !== (then.get(one) ?? ""),
  );
  if (here.pathname !== there.pathname || !key || others.length) return 0;
  if (!PLACE.test(key)) return +(CURSOR.test(key) && !!then.get(key));
  return Number(then.get(key)) - Number(now.get(key) ?? Number(/^page/.test(key))) || 0;
}

/** What leads to the next page of a list. */
export function nextPage() {
  const pagers = pressables(null).filter((el) => isPager(el) && !isBehind(el) && !looksDisabled(el));
  return nextAmong(pagers);
}

/** @param {El[]} pagers */
function nextAmong(pagers) {
  /** @param {El} el */
  const forward = (el) =>
    el.matches("[rel~=next]") ||
    NEXT_PAGE.test(nameOf(el).replace(/[\s»›>→]+$/, "")) ||
    /^[›>→]$/.test(nameOf(el)) ||
    /\bnext\b/.test(markupWords(el));
  const numbers = pagers.filter((el) => /^\d+$/.test(squash(textOf(el))));
  const around = numbers.length
    ? (lineage(numbers[0], 4)
        .slice(1)
        .map((outer) => leavesIn(outer, 40).filter((leaf) => /^\d+$/.test(leafText(leaf))))
        .find((found) => found.length > 1) ?? [])
    : [];
  /** @param {El} leaf */
  const isCurrent = (leaf) =>
    lineage(leaf, 3).some(
      (el) => el.matches("[aria-current]") || /\b(active|current|selected|this)\b/.test(markupWords(el)),
    ) || !numbers.some((el) => holds(el, leaf));
  const current = around.find(isCurrent);
  const next =
    pagers.find(forward) ??
    (current && numbers.find((el) => +squash(textOf(el)) === +leafText(current) + 1)) ??
    pagers.find((el) => nameOf(el) === "»") ??
    pagers.filter((el) => pageStep(el) > 0).sort((a, b) => pageStep(a) - pageStep(b))[0];
  return next ? numberOf(next) : null;
}

/** @param {El} el */
function looksDisabled(el) {
  return lineage(el, 2).some((one) => one.classList.contains("disabled"));
}

/** Whether something beside a list is its own: no other table is closer to it. @param {El} list @returns {(el: El) => boolean} */
function belongsTo(list) {
  const rivals = dataTables().filter(
    (table) => !holds(table, list) && !holds(list, table) && table.querySelector("td, [role*=cell]"),
  );
  /** @param {El} el @param {El} table */
  const distance = (el, table) =>
    lineage(el).findIndex((outer) => holds(outer, table)) +
    (table.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING ? 0 : 0.5);
  /** @param {El} el @param {El} rival */
  const isCloser = (el, rival) =>
    distance(el, rival) < distance(el, list) ||
    (distance(el, rival) === distance(el, list) &&
      list.compareDocumentPosition(rival) === rival.compareDocumentPosition(el));
  return (el) => !rivals.some((rival) => isCloser(el, rival));
}

/** The controls round a list that can be pressed, without those in its rows. @param {El} list */
function controlsAround(list) {
  const isOwn = belongsTo(list);
  const outsideRows = all(
    `:is(${PRESSABLE}):not(tbody > tr > :not([colspan]) *, [role=gridcell] *, [role=gridcell], [role=row])`,
  );
  // Old pages lay their pagers out in tables of one row.
  const bars = all("table").filter(
    (table) => table.rows.length === 1 && !holds(table, list) && !holds(list, table),
  );
  return [...new Set([...outsideRows, ...bars.flatMap((bar) => all(PRESSABLE, bar))])].filter(
    (el) =>
      isControl(el) &&
      familyOf(roleOf(el)) === "press" &&
      isShown(el) &&
      !isDisabled(el) &&
      !isBehind(el) &&
      !looksDisabled(el) &&
      isOwn(el),
  );
}

/** What shows more of the list at this element. @param {El} at @param {string | null} [name] */
export function nextPageAt(at, name = null) {
  const controls = controlsAround(tableOf(at) ?? at);
  const demonstrated = name
    ? controls.filter((el) => fold(nameOf(el)) === fold(name) || hintsOf(el).includes(name))
    : [];
  if (demonstrated.length) return numberOf(demonstrated[demonstrated.length - 1]);
  // Each card may have a "Show more" of its own.
  const pagers = controls.filter(
    (el) => isPager(el) && (!holds(at, el) || !cardOf(el) || /^\W*\d*$/.test(nameOf(el))),
  );
  return nextAmong(pagers);
}

/** What leads back towards the start of the list that was searched. @param {Query} query */
export function earlierPage(query) {
  // Deleting its last row may leave the list on a page with none.
  const mate =
    recordMates(query)[0] ??
    dataTables().find((table) => query.column && headersOf(table).includes(query.column));
  const controls = mate ? controlsAround(tableOf(mate) ?? mate).filter(isPagerOrBack) : [];
  /** @param {El} el */
  const isCurrent = (el) => lineage(el, 2).some((one) => one.matches("[aria-current], .active, .current"));
  const back =
    controls.find((el) => /^((go to )?page )?1$/i.test(nameOf(el)) && !isCurrent(el)) ??
    controls.find(
      (el) => el.matches("[rel~=prev]") || BACKWARD.test(nameOf(el).replace(/^[‹«<←]+ (?=\w)/, "")),
    );
  return back ? numberOf(back) : null;
}

/** @param {El} el */
function isPagerOrBack(el) {
  return isPager(el) || (BACKWARD.test(nameOf(el)) && el.form?.method !== "post");
}

/** In any language, the one other number beside a range that is as long as the list. @param {string} text @param {number} count */
function totalBesideRange(text, count) {
  const plain = text.replace(/(\d)[,.](?=\d{3}\b)/g, "$1").replace(/\d+[.,]\d+/g, "");
  const [range, first, last] = plain.match(RANGE) ?? [];
  const others = range ? (plain.replace(range, " ").match(/\d+\+?/g) ?? []) : [];
  const fits =
    others.length === 1 && +last - +first + 1 === count && +others[0] >= +last && plain.length < 80;
  return fits ? others[0] : undefined;
}

/** The number in "1–10 of 37". @param {El} list @param {number} count of the rows that it shows */
export function statedTotal(list, count) {
  const isOwn = belongsTo(list);
  for (const outer of lineage(list, 4)) {
    const beside = [
      outer.nextElementSibling,
      outer.nextElementSibling?.nextElementSibling,
      outer.previousElementSibling,
      outer.tFoot,
    ];
    for (const el of beside) {
      const text =
        el && (el.textContent ?? "").length < 400 && isShown(el) && isOwn(el) ? squash(wholeText(el)) : "";
      const total = text.match(STATED_TOTAL)?.[1] ?? totalBesideRange(text, count);
      if (total) return +total.replace(/\D/g, "");
    }
  }
  // Further off, only a range that is as long as the list can be about it.
  const far = leavesIn(lineage(list, FAR).at(-1), MAX_TEXTS).filter(
    (leaf) => RANGE.test(leafText(leaf)) && !holds(list, leaf),
  );
  const totals = far
    .filter((leaf) => isShown(leaf) && isOwn(leaf))
    .flatMap((leaf) => totalBesideRange(leafText(leaf), count) ?? []);
  return count > 1 && totals.length ? parseInt(totals[0]) : null;
}
