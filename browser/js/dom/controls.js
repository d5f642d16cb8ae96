// The page's controls, and which of them do the same.

import {
  CONTROL,
  FIELD,
  PRESSABLE,
  familyOf,
  isControl,
  roleOf,
  standsAlone,
  startsPointer,
} from "./roles.js";
import { TABLE_ROW } from "./grids.js";
import { all, closest, holds } from "./tree.js";
import { isDisabled, isShown } from "./visibility.js";

/** @import { El } from "./tree.js" */

/** Everything that could play this role after a redesign. @param {string} role @param {El | null} within */
export function candidatesFor(role, within) {
  const family = familyOf(role);
  if (family !== "press")
    return all(`${FIELD}, button`, within).filter((el) => familyOf(roleOf(el)) === family && standsAlone(el));
  const controls = all(PRESSABLE, within).filter((el) => isControl(el) && familyOf(roleOf(el)) === "press");
  const plain = all("span, div, li, i, img, svg, label, a:not([href])", within);
  return plain.length > 4000
    ? controls
    : [
        ...controls,
        ...plain.filter(
          (el) =>
            el.childElementCount < 4 &&
            startsPointer(el) &&
            !closest(el, "a[href], button") &&
            !el.querySelector(CONTROL) &&
            !isControl(el),
        ),
      ];
}

/** @param {El | null} within */
export function pressables(within) {
  return candidatesFor("button", within).filter((el) => isShown(el) && !isDisabled(el));
}

/** Whether using either does the same. @param {El} a @param {El} b */
export function equivalent(a, b) {
  if (holds(a, b) || holds(b, a)) return true;
  const [left, right] = [a, b].map((el) => closest(el, "a[href], button, input"));
  if (!left || !right) return false;
  if (left.localName === "a")
    return (
      left.href === right.href &&
      /^https?:/.test(left.href) &&
      !/^#?!?$/.test(left.getAttribute("href") ?? "")
    );
  const submits = left.type === "submit" && right.type === "submit" && left.form && left.form === right.form;
  const inRows = closest(left, TABLE_ROW) || closest(right, TABLE_ROW);
  return (
    !!submits &&
    !inRows &&
    ["name", "value", "formaction", "onclick", "class"].every(
      (key) => left.getAttribute(key) === right.getAttribute(key),
    )
  );
}

/** One element for each thing that the matches do. @param {El[]} matches */
export function distinct(matches) {
  /** @type {El[]} */
  const kept = [];
  for (const el of matches) {
    const same = kept.length > 20 ? -1 : kept.findIndex((other) => equivalent(el, other));
    if (same < 0) kept.push(el);
    else if (holds(kept[same], el)) kept[same] = el;
  }
  return kept;
}
