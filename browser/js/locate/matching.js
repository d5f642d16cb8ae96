// Narrowing the page to what has a query's role, name and scope.

import { partsOfRow } from "../dom/grids.js";
import { containersOf, inDialog } from "../dom/containers.js";
import { leafLines, leafText, leavesIn } from "../dom/leaves.js";
import { hintsOf } from "../dom/markup.js";
import { aliasesOf, nameOf } from "../dom/names.js";
import { CONTROL, FIELD, FIELD_ROLES, isControl, roleOf, withRole } from "../dom/roles.js";
import { isUsable, labelsOf } from "../dom/surfaces.js";
import { all, closest, holds, shadowRoots } from "../dom/tree.js";
import { isBehind, isShown } from "../dom/visibility.js";
import { fold, longestWordOf, matcher, plainWordsOf, squash, tidyLabel } from "../text/strings.js";
import { exactly, leavesLike, rowOf, whereRecordsStand } from "./records.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Pattern } from "../text/strings.js" */
/** @import { Query } from "./query.js" */

/** @param {Pattern} pattern @returns {(el: El) => boolean} */
function mightBeHinted(pattern) {
  const has = longestWordOf(pattern);
  return (el) =>
    [...el.attributes].some(({ value }) => has.test(value)) ||
    (el.childElementCount < 4 && has.test(el.innerHTML));
}

/** Saves computing most names on a large page. @param {Pattern} pattern @returns {(el: El) => boolean} */
function mightBeNamed(pattern) {
  const words = plainWordsOf(pattern)
    .slice(0, 8)
    .map((word) => new RegExp(word, "i"));
  const has = { test: (/** @type {string} */ text) => words.every((word) => word.test(text)) };
  return (el) => {
    if (has.test(el.textContent ?? "") || el.hasAttribute("aria-labelledby")) return true;
    if (
      !el.firstElementChild &&
      !el.shadowRoot &&
      !el.hasAttribute("aria-label") &&
      !el.hasAttribute("title") &&
      el.textContent
    )
      return el.matches(FIELD);
    return shadowRoots.size > 0 || el.matches(FIELD) || has.test(el.outerHTML) || el.localName === "input";
  };
}

/** @param {Query} query @param {El | null} [within] @returns {El[]} */
export function poolFor({ role, name, fingerprint }, within) {
  if (role === "css") return all(name[0], within);
  if (role === "element")
    return [
      ...(within ? [within] : []),
      ...all(fingerprint ? CSS.escape(fingerprint.tag) : "*", within),
    ].filter(mightBeHinted(name));
  const { found, fits } =
    role === "text" ? { found: all(CONTROL, within), fits: isControl } : withRole(role, within);
  const mightBe = mightBeNamed(name);
  const controls = found.filter((el) => mightBe(el) && fits(el));
  if (role !== "text") return controls;
  const leaves = withoutEchoes(leavesLike(name, fingerprint?.key?.slot, within));
  return fingerprint
    ? leaves
    : [
        ...leaves,
        ...controls.filter(
          (el) => !leaves.some((leaf) => holds(el, leaf) || labelsOf(el).some((label) => holds(label, leaf))),
        ),
      ];
}

/** A tooltip repeats the label under the pointer, and so does its copy for screen readers. @param {El[]} leaves */
function withoutEchoes(leaves) {
  const echoes = leaves.filter((leaf) => {
    const outer = closest(leaf, "[role=tooltip], [aria-live]");
    if (!outer) return false;
    return outer.matches("[role=tooltip]")
      ? squash(outer.textContent ?? "") === leafText(leaf)
      : outer.getBoundingClientRect().width === 1;
  });
  if (!echoes.length) return leaves;
  const labels = new Set(leaves.filter((leaf) => !echoes.includes(leaf)).map(leafText));
  return leaves.filter((leaf) => !(echoes.includes(leaf) && labels.has(leafText(leaf))));
}

/** A cell may hold a name on one line, and its details on another. @param {El} el */
function textsOf(el) {
  return [leafText(el), ...leafLines(el)];
}

/** @param {El} el @param {string} role */
export function primaryNames(el, role) {
  if (role === "text") return [...textsOf(el), ...(isControl(el) ? [nameOf(el)] : [])];
  return [
    role === "element" ? squash(el.getAttribute("aria-label") ?? el.getAttribute("title") ?? "") : nameOf(el),
  ];
}

/** The best-named part of the pool. @param {El[]} pool @param {Query} query */
export function named(pool, { role, name, record, fingerprint }) {
  if (role === "css" || (name.length > 1 && !name.join(""))) return pool;
  if (!name.join("")) return pool.filter((el) => role === "element" || roleOf(el) === role);
  const wanted = FIELD_ROLES.includes(role) && !record ? tidyLabel(name.join("\0")).split("\0") : name;
  const loosely = matcher(wanted, fold);
  const tiers = [
    () => exactly(pool, wanted, (el) => primaryNames(el, role)),
    () => (role === "text" || role === "element" ? [] : pool.filter((el) => aliasesOf(el).some(loosely))),
    () =>
      pool.filter(
        (el) =>
          (role === "element" || fingerprint?.name === "" || !primaryNames(el, role)[0]) &&
          hintsOf(el).some(loosely),
      ),
  ];
  for (const tier of tiers) {
    const found = tier();
    if (found.length) return found;
  }
  return [];
}

/** @param {El[]} pool @param {Query["containers"]} wanted */
export function inContainers(pool, wanted) {
  if (!wanted.length) return pool;
  return pool.filter((el) => {
    const around = containersOf(el);
    return wanted.every(({ kind, name }) =>
      around.some((one) => one.kind === kind && (!name.join("") || matcher(name, fold)(one.name))),
    );
  });
}

/** @param {El[]} pool @param {Pattern | null} section with none, all of the pool */
export function inSection(pool, section) {
  return inContainers(pool, section ? [{ kind: "section", name: section }] : []);
}

/** What is in use before what is behind a dialog, and that before what is hidden. @param {El[]} pool @param {(part: El[]) => El[]} narrow */
export function frontmost(pool, narrow) {
  const matching = pool.filter((el) => narrow([el]).length);
  const shown = matching.filter(isUsable),
    front = shown.filter((el) => !isBehind(el));
  return narrow(front.length ? front : shown.length ? shown : matching);
}

/** A newsletter popup has an "Email" too. @param {El[]} pool @param {Query} query */
export function outsideNewDialogs(pool, query) {
  if (
    !query.fingerprint ||
    query.fingerprint.context.some((title) => title.startsWith("dialog")) ||
    query.containers.length
  )
    return pool;
  const outside = pool.filter((el) => !inDialog(el));
  return outside.length < pool.length && named(outside, query).some(isUsable) ? outside : pool;
}

/** The names of the rows that the query means. @param {Query} query */
export function findRows({ row, also, column, fingerprint, containers }) {
  const pattern = /** @type {Pattern} */ (row),
    key = fingerprint?.key;
  const pool = leavesLike(pattern, key?.slot).filter(
    (el) => textsOf(el).some(matcher(pattern, fold)) && isShown(el),
  );
  const { placed, loose } = whereRecordsStand(inContainers(pool, containers), column, key);
  /** @param {El} leaf */
  const hasTheRest = (leaf) =>
    also.every((text) =>
      partsOfRow(rowOf(leaf, key))
        .flatMap((part) => leavesIn(part))
        .flatMap(textsOf)
        .some(matcher(text, fold)),
    );
  const leaves = frontmost(placed.filter(hasTheRest), (part) => exactly(part, pattern, textsOf));
  return { leaves: [...new Map(leaves.reverse().map((leaf) => [rowOf(leaf, key), leaf])).values()], loose };
}
