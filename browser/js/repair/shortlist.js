// Ranking today's controls against a fingerprint, leaving out those known to be something else.

import { candidatesFor, equivalent } from "../dom/controls.js";
import { elementNumbered, numberOf } from "../dom/handles.js";
import { isItem } from "../dom/items.js";
import { hintsOf, likeSiblings } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { CONTROL, FIELD, familyOf, roleOf } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { TABLE_ROW } from "../dom/grids.js";
import { BAR_TAG, all, closest, lineage } from "../dom/tree.js";
import { DIALOG, isBehind, isShown } from "../dom/visibility.js";
import { placeOf, setRecordName, withoutRecordName } from "../locate/fingerprint.js";
import { ACCEPT_MARGIN, NAMING_MARK, convincing, labelsIn, plausible, rank } from "../locate/similarity.js";
import { contradicts, meaning } from "../text/meaning.js";
import { fold, overlap, wordsOf } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Fingerprint, Traits } from "../locate/fingerprint.js" */
/** @import { Query } from "../locate/query.js" */

const MAX_SCORED = 150;
const SHORTLIST = 12;

/** Full traits are costly, so a large page is thinned by name and markup first. @param {Fingerprint} fingerprint @param {El[]} pool */
function likeliest(fingerprint, pool) {
  if (pool.length <= MAX_SCORED) return pool;
  /** @param {El} el */
  const roughly = (el) =>
    meaning(
      fingerprint.name,
      el.getAttribute("aria-label") ||
        el.getAttribute("title") ||
        (el.matches(FIELD) ? nameOf(el) : (el.textContent || el.value || "").slice(0, 200)),
    ) +
    +(!!fingerprint.field && fingerprint.field === el.getAttribute("name")) +
    +(!!fingerprint.id && fingerprint.id === el.getAttribute("id")) +
    +(!!fingerprint.href && !!el.getAttribute("href")?.endsWith(fingerprint.href)) +
    overlap(fingerprint.classes, el.classList) / 2;
  return pool
    .map((el) => ({ el, rough: roughly(el) }))
    .sort((a, b) => b.rough - a.rough)
    .slice(0, MAX_SCORED)
    .map(({ el }) => el);
}

/**
 * @param {Fingerprint} fingerprint @param {El} el @param {Traits} now
 * @param {boolean} inRow where what was seen beside the target was other records'
 * @param {boolean} bold whether a held request will prove the choice
 */
export function knownToDiffer(fingerprint, el, now, inRow, bold = false) {
  const renamed = fold(now.name) !== fold(fingerprint.name);
  if (
    familyOf(now.role) === "press" &&
    contradicts(labelsIn(fingerprint)[0] ?? "", labelsIn(now)[0] ?? "", bold)
  )
    return true;
  if (renamed && fingerprint.marks.some((mark) => NAMING_MARK.test(mark) && namesAnother(mark, now.marks)))
    return true;
  if ((fingerprint.type === "password") !== (now.type === "password") && familyOf(now.role) === "entry")
    return true;
  // "Line 1" is not "Line 2", unless its markup says that the number is a count.
  const sameMarkup = ["field", "href", "id"].some(
    (key) =>
      fingerprint[/** @type {"id"} */ (key)] &&
      fingerprint[/** @type {"id"} */ (key)] === now[/** @type {"id"} */ (key)],
  );
  const digits = [fingerprint.name, now.name].map((name) => name.match(/\d+/g)?.join());
  if (digits[0] && digits[1] && digits[0] !== digits[1] && !sameMarkup && familyOf(now.role) !== "press")
    return true;
  return fingerprint.others.some((other) => {
    if (inRow) return renamed && !!other.name && fold(other.name) === fold(now.name) && !other.ofOtherRow;
    if (!renamed)
      return (
        fold(other.name) === fold(now.name) &&
        (other.context ? other.context === placeOf(el) : true) &&
        !sameMarkup &&
        other.role === now.role
      );
    if (other.name && fold(other.name) === fold(now.name))
      return (
        !(fingerprint.href && fingerprint.href === now.href) &&
        !(fingerprint.field && fingerprint.field === now.field && other.role !== now.role)
      );
    return (
      (!!other.field && other.field === now.field && other.field !== fingerprint.field) ||
      (!!other.href && other.href === now.href && other.href !== fingerprint.href)
    );
  });
}

/** Whether the attribute that named the command names another, and nothing of the old. @param {string} mark @param {string[]} marks */
function namesAnother(mark, marks) {
  const [attribute, value] = mark.replace(/\d+/g, "").split("=");
  const now = marks
    .find((one) => one.startsWith(`${attribute}=`))
    ?.replace(/\d+/g, "")
    .split("=")[1];
  return (
    /command|cmd|action$/.test(attribute) && now !== undefined && overlap(wordsOf(value), wordsOf(now)) < 0.6
  );
}

/** A control that has a twin in the next row belongs to a record. @param {El} el */
export function repeatsByRow(el) {
  const row = closest(el, TABLE_ROW) ?? lineage(el, 5).slice(1).find(isItem),
    name = nameOf(el);
  return (
    !!row &&
    !!name &&
    likeSiblings(row).some((other) =>
      all(CONTROL, other).some((twin) => nameOf(twin) === name && !equivalent(el, twin)),
    )
  );
}

/**
 * @param {Query} query with a fingerprint, if only one made from its name
 * @param {number | null} row the record that the control must be inside
 * @param {boolean} commit
 * @param {string[]} rejected labels of repairs that the user turned down
 * @param {boolean} bold whether a held request will prove the choice
 */
export function shortlist(query, row, commit, rejected, bold = false) {
  const known = query.fingerprint ?? bareFingerprint(query);
  // One of several "Add" buttons is often renamed after its section.
  const qualified = query.containers.flatMap(({ kind, name }) =>
    kind === "section" && known.name ? `${known.name} ${name.join(" ")}` : [],
  );
  const fingerprint = { ...known, aliases: [...known.aliases, ...qualified] };
  setRecordName(query.row?.join(" ") ?? "");
  const within = row === null ? null : elementNumbered(row);
  const wantsDialog = query.containers.some(({ kind }) => kind === "dialog");
  const pool = likeliest(fingerprint, candidatesFor(query.role, within)).filter(
    (el) => !closest(el, BAR_TAG) && !(isUsable(el) && isBehind(el)),
  );
  const ranked = rank(fingerprint, pool)
    .slice(0, 3 * SHORTLIST)
    .filter(
      ({ el, traits }) =>
        !knownToDiffer(fingerprint, el, traits, !!within, bold) && !rejected.includes(summaryOf(el)),
    )
    .filter(
      ({ el, traits }) =>
        !!within || (!!fingerprint.href && fingerprint.href === traits.href) || !repeatsByRow(el),
    )
    // The button that opens a confirmation often has the name of the one that confirms.
    .filter(({ el }) => !wantsDialog || !commit || !!closest(el, DIALOG) || !all(DIALOG).some(isShown));
  /** @param {typeof ranked} part */
  const clearOf = (part) => {
    const [best] = part;
    const rival = part.find(({ el }) => !equivalent(el, best.el));
    if (!best || !query.fingerprint) return null;
    const isLikely =
      bold && best.traits.role === fingerprint.role && plausible(best.score, rival?.score ?? 0);
    return isLikely || convincing(fingerprint, best, rival?.score ?? 0, commit) ? best : null;
  };
  const shown = ranked.filter(({ el }) => isUsable(el) || roleOf(el) === "file");
  const overall = clearOf(ranked),
    visible = clearOf(shown);
  const clear = overall && (!visible || overall.score - visible.score >= ACCEPT_MARGIN) ? overall : visible;
  /** @param {typeof ranked[0]} entry */
  const report = ({ el, traits, score }) => ({
    number: numberOf(el),
    summary: summaryOf(el),
    role: traits.role || "text",
    name: traits.name || (labelsIn(traits)[0] ?? hintsOf(el)[0] ?? ""),
    context: traits.context[0] ?? "",
    score,
    hidden: !shown.some((one) => one.el === el),
  });
  return { clear: clear && report(clear), candidates: shown.slice(0, SHORTLIST).map(report) };
}

/** How a repair names the element it chose. @param {El} el */
export function summaryOf(el) {
  return `${roleOf(el) || "text"} "${(withoutRecordName(nameOf(el), "…") || hintsOf(el)[0] || el.localName).slice(0, 80)}"`;
}

/** For a step without evidence: enough to order a shortlist, never enough to decide. @param {Query} query @returns {Fingerprint} */
export function bareFingerprint({ role, name }) {
  const blank = { aliases: [], icons: [], marks: [], classes: [], context: [], neighbours: [], others: [] };
  return {
    ...blank,
    tag: "",
    role,
    name: name.join(" "),
    type: /password/i.test(name.join()) ? "password" : "",
    id: "",
    field: "",
    href: "",
    path: "",
    box: [-1e4, -1e4, 0, 0],
    twins: 1,
  };
}
