// Finding a target by its meaning: role, name and scope.

import { inPopup } from "../dom/containers.js";
import { fieldNameOf, setRecordName } from "./fingerprint.js";
import { candidatesFor, distinct } from "../dom/controls.js";
import { numberOf } from "../dom/handles.js";
import { isUncovered } from "../dom/hit-testing.js";
import { addressOf, looksGenerated, tagPathOf } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { familyOf, roleOf, withRole } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { closestTexts, fold } from "../text/strings.js";
import { findRows, frontmost, inContainers, named, outsideNewDialogs, poolFor } from "./matching.js";
import { findPlace, isPlace, nearPlaces } from "./places.js";
import { ownedBy, recordMates, recordNamer, rowOf, whereRecordsStand } from "./records.js";
import { TWIN_MARGIN, rank } from "./similarity.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Found, Query } from "./query.js" */

/** Chooses among controls of one name. @param {El[]} matches @param {Query} query @returns {El[]} */
function oneControl(matches, { nth, fingerprint, role }) {
  const placed =
    fingerprint?.inPopup && role !== "element" && matches.some(inPopup) ? matches.filter(inPopup) : matches;
  const exact = placed.filter((el) => roleOf(el) === role);
  const pool = exact.length ? exact : placed;
  if (!nth && distinct(pool).length === 1) return [pool.find(isUncovered) ?? distinct(pool)[0]];
  if (!fingerprint) return nth ? pool.slice(nth - 1, nth) : pool;
  // A twin that is left alone is not thereby the target.
  if (nth && pool.length < fingerprint.twins) return [];
  const [best, second] = rank(fingerprint, pool.slice(0, 200));
  if (best && (!second || best.score - second.score >= (nth ? TWIN_MARGIN * 2 : TWIN_MARGIN)))
    return [best.el];
  // Further twins elsewhere in the markup, such as one for each comment, do not move the count.
  const hasMore = pool.length > fingerprint.twins && fingerprint.twinsSharePath;
  const counted = hasMore ? pool.filter((el) => tagPathOf(el) === fingerprint.path) : pool;
  return nth && counted.length === fingerprint.twins ? [counted[nth - 1]] : pool;
}

/** "Inbox 3" is "Inbox 4" tomorrow, and its address or id says that it is the same control. @param {Query} query */
function recounted({ role, fingerprint }) {
  if (
    !fingerprint ||
    !/\d/.test(fingerprint.name) ||
    !/\p{L}/u.test(fingerprint.name) ||
    familyOf(role) !== "press"
  )
    return [];
  const { found, fits } = withRole(role),
    bare = (/** @type {string} */ name) => fold(name.replace(/\d[\d,.]*/g, "0"));
  const same = (/** @type {El} */ el) =>
    fingerprint.href
      ? addressOf(el) === fingerprint.href
      : !!fingerprint.id && el.getAttribute("id") === fingerprint.id && !looksGenerated(fingerprint.id);
  return found.filter((el) => same(el) && fits(el) && bare(nameOf(el)) === bare(fingerprint.name));
}

/** @param {Query} query @returns {Found} */
export function find(query) {
  if (!query.row) setRecordName(""); // an earlier step's
  if (isPlace(query)) return findPlace(query);
  const key = query.fingerprint?.key;
  if (query.record) {
    const pool = inContainers(poolFor(query), query.containers).filter((el) => named([el], query).length);
    const { placed, loose } = whereRecordsStand(pool, query.column, key);
    return { ...foundAmong(distinct(frontmost(placed, (part) => named(part, query)))), loose };
  }
  /** @param {El[]} pool */
  const choose = (pool) => frontmost(outsideNewDialogs(pool, query), (part) => named(part, query));
  if (!query.row) {
    const matches = choose(inContainers(poolFor(query), query.containers));
    return foundAmong(matches.length ? oneControl(matches, query) : distinct(recounted(query)));
  }
  const { leaves, loose } = findRows(query);
  const owned = leaves.map((leaf) => ({
    leaf,
    controls: ownedBy(leaf, key, (within) => choose(poolFor(query, within))),
  }));
  // Without evidence any text could be the name, and only those with the control beside them are rows.
  let rows =
    key || query.column !== null || owned.length < 2
      ? owned
      : owned.filter(({ controls }) => controls.length);
  // A form that is drawn twice has each label twice, and the demonstration saw that too.
  if (rows.length > 1 && rows.length === query.fingerprint?.rowTwins)
    rows = rows.filter(({ controls }) => controls.some((el) => fieldNameOf(el) === query.fingerprint?.field));
  const sameThing =
    rows.length > 1 &&
    rows.every(({ controls }) => controls.length) &&
    distinct(rows.flatMap(({ controls }) => controls)).length === 1;
  if (rows.length !== 1 && !sameThing)
    return { state: rows.length ? "many_rows" : "no_row", count: rows.length };
  const [{ leaf, controls }] = rows;
  return {
    ...foundAmong(controls.length ? oneControl(controls, query) : []),
    row: numberOf(rowOf(leaf, key)),
    loose,
  };
}

/** @param {El[]} matches @returns {Found} */
function foundAmong(matches) {
  if (matches.length > 1 && matches.some(isUsable)) return { state: "ambiguous", count: matches.length };
  if (matches.length !== 1) return { state: "absent" };
  const usable = isUsable(matches[0]) || roleOf(matches[0]) === "file";
  return { state: usable ? "found" : "hidden", number: numberOf(matches[0]) };
}

/** The texts closest to what was not found. @param {Query} query @param {boolean} ofRecord */
export function nearMisses(query, ofRecord) {
  if (!ofRecord && isPlace(query)) return nearPlaces(query);
  if (!ofRecord)
    return closestTexts(
      query.name.join(" "),
      candidatesFor(query.role, null).filter(isUsable).slice(0, 2000).map(nameOf),
    );
  return closestTexts((query.row ?? query.name).join(" "), recordMates(query).map(recordNamer(query)));
}
