// Ways to a control that moved: what reveals it, and what leads on to its page.

import VOCABULARY from "../../vocabulary.json" with { type: "json" };
import { HEADING } from "../dom/containers.js";
import { pressables } from "../dom/controls.js";
import { elementNumbered, numberOf } from "../dom/handles.js";
import { addressOf, iconsOf, markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { CONTROL, FIELD, PRESSABLE, isControl, startsPointer } from "../dom/roles.js";
import { all, closest, holds, lineage, referenced } from "../dom/tree.js";
import { isBehind, isShown } from "../dom/visibility.js";
import { traitsOf } from "../locate/fingerprint.js";
import { actionsIn, meaning, reading } from "../text/meaning.js";
import { fold, overlap, wordsOf } from "../text/strings.js";
import { bareFingerprint, repeatsByRow, summaryOf } from "./shortlist.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Query } from "../locate/query.js" */

const OPENER =
  "[aria-haspopup]:not([aria-haspopup=false], [aria-expanded=true]), [aria-expanded=false], details:not([open]) > summary, [role=tab]:not([aria-selected=true]), [popovertarget], [data-toggle], [data-bs-toggle]";

/** What to hover over, and what to click, to bring a hidden element into view. @param {El} el */
export function revealers(el) {
  const line = lineage(el);
  const shownAt = line.findIndex(
    (outer, depth) => depth > 0 && isShown(outer) && outer.getBoundingClientRect().height > 4,
  );
  if (shownAt < 0) return { hover: null, click: [] };
  const hidden = line.slice(0, shownAt + 2),
    ids = hidden.map((outer) => outer.getAttribute("id")).filter(Boolean);
  /** @param {El} one */
  const pointsAtIt = (one) =>
    ["aria-controls", "aria-owns", "popovertarget", "href", "data-target", "data-bs-target", "data-tab"].some(
      (name) => ids.includes(one.getAttribute(name)?.replace(/^#/, "") ?? null),
    );
  const named = [
    ...all(PRESSABLE).filter(pointsAtIt),
    ...hidden.flatMap((outer) =>
      outer.matches("[role=tabpanel], [role=menu], [role=region]")
        ? referenced(outer, "aria-labelledby")
        : [],
    ),
  ];
  const near = line
    .slice(shownAt, shownAt + 2)
    .flatMap((outer) => (outer.matches("body, html") ? [] : openersIn(outer).slice(0, 3)));
  const before = line[shownAt - 1].previousElementSibling;
  const header =
    before &&
    !before.querySelector(CONTROL) &&
    (isControl(before) || before.matches(HEADING) || startsPointer(before)) &&
    writesNothing(before)
      ? [before]
      : [];
  const click = [...new Set([...named, ...header, ...near])].filter(
    (one) => !holds(one, el) && !one.matches(FIELD) && one.getAttribute("aria-expanded") !== "true",
  );
  const hover = line[shownAt].matches("body, html") ? null : (header.find(isShown) ?? line[shownAt]);
  return {
    hover: hover && numberOf(hover),
    click: click.map((one) => ({ number: numberOf(one), summary: summaryOf(one), hidden: !isShown(one) })),
  };
}

/** @param {El} el */
function writesNothing(el) {
  const submits = el.form && el.type === "submit" && !el.matches(OPENER);
  return (
    !submits &&
    (el.matches(OPENER) ||
      !actionsIn(nameOf(el)).some(
        (action) => VOCABULARY.writes.includes(action) || VOCABULARY.grave.includes(action),
      ))
  );
}

/** Whether all that a click does is to bring up a menu, tab or fold. @param {El} el */
export function opensMenu(el) {
  const saysMore =
    reading(nameOf(el)).concepts.includes("more") ||
    (!nameOf(el) && /\b(dropdown|menu|caret)\b/.test(markupWords(el)));
  return (
    saysMore ||
    (el.matches(`${OPENER}, [aria-expanded], [role=tab]`) && el.getAttribute("aria-haspopup") !== "listbox")
  );
}

/** Controls that only open something. @param {El | null} within */
function openersIn(within) {
  /** @param {El} el */
  const opens = (el) => {
    if (el.matches(OPENER))
      return (
        el.getAttribute("aria-haspopup") !== "listbox" &&
        !actionsIn(nameOf(el)).some((action) => VOCABULARY.grave.includes(action))
      );
    const label = nameOf(el) || iconsOf(el)[0] || "";
    const folds =
      reading(label).concepts.includes("more") ||
      /advanced|show|expand|[▾▼⌄]/i.test(label) ||
      /\b(dropdown|toggle|tab|accordion|collapse)\b/.test(markupWords(el));
    return folds && writesNothing(el) && (!addressOf(el) || addressOf(el).startsWith("#"));
  };
  return pressables(within).filter((el) => opens(el) && !isBehind(el));
}

/**
 * Openers worth trying for a control that is nowhere in the page, nearest to where it was first.
 * @param {Query} query @param {number | null} row @param {boolean} mayChangeTab
 */
export function openersFor(query, row, mayChangeTab) {
  const fingerprint = query.fingerprint ?? bareFingerprint(query);
  const known = new Set(fingerprint.others.map((other) => fold(other.name)));
  /** @param {El} el */
  const promise = (el) => {
    const { box, name, context } = traitsOf(el);
    const related = Math.max(
      meaning(name, fingerprint.name),
      ...fingerprint.context.map((title) => meaning(name, title)),
    );
    return (
      +!known.has(fold(name)) +
      +reading(name).concepts.includes("more") +
      2 * related +
      overlap(context, fingerprint.context) +
      Math.exp(-Math.hypot(box[0] - fingerprint.box[0], box[1] - fingerprint.box[1]) / 400)
    );
  };
  const pool = openersIn(row === null ? null : elementNumbered(row))
    .filter((el) => row !== null || query.record || !closest(el, "tbody tr, [role=row]"))
    .filter((el) => mayChangeTab || !el.matches("[role=tab]"))
    .slice(0, 60);
  return pool
    .map((el) => ({ number: numberOf(el), summary: summaryOf(el), hidden: false, promise: promise(el) }))
    .sort((a, b) => b.promise - a.promise);
}

/** Whether an opener's menu is still out. A tab stays as it is. @param {El} el */
export function leftOpen(el) {
  return !el.matches("[role=tab], summary") && el.getAttribute("aria-expanded") !== "false";
}

/**
 * What may lead on to the page that holds a target, best first.
 * @param {Query} query @param {string} path where the demonstration was @param {boolean} onRecord whether this is one record's page
 * @param {boolean} adding whether the target is in a form for something new
 */
export function waysOnward(query, path, onRecord, adding) {
  const wanted = wordsOf(path).filter((word) => !/\d/.test(word));
  /** @param {El} el */
  const promise = (el) => {
    const does = actionsIn(nameOf(el)).join(),
      ids = /** @type {string[]} */ (location.href.match(/\d+/g) ?? []),
      address = addressOf(el).split("?")[0];
    // On a record's page only its own links keep to the record.
    const own =
      !address.startsWith("/") ||
      address.startsWith(location.pathname.replace(/\/$/, "")) ||
      ids.slice(-1).every((id) => wordsOf(addressOf(el)).includes(id));
    if (does === "edit" && adding) return 0;
    if (does === "edit" || does === "next") return own || !onRecord ? 1.5 : 0;
    if (onRecord || !address.startsWith("/") || address === location.pathname) return 0;
    return (
      meaning(nameOf(el), query.name.join(" ")) +
      +(path.startsWith(address) && address.length > 1) +
      overlap(wordsOf(address), wanted)
    );
  };
  return pressables(null)
    .filter(
      (el) =>
        (el.localName !== "a" || el.origin === location.origin) &&
        !isBehind(el) &&
        !closest(el, "tbody tr") &&
        !repeatsByRow(el),
    )
    .filter(
      (el) => writesNothing(el) || (el.form?.method === "get" && actionsIn(nameOf(el)).join() === "next"),
    )
    .map((el) => ({ number: numberOf(el), summary: summaryOf(el), promise: promise(el) }))
    .sort((a, b) => b.promise - a.promise);
}
