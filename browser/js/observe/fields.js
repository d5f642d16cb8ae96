// The state of a field, and of its form.

import { leafText, leavesIn } from "../dom/leaves.js";
import { numberOf } from "../dom/handles.js";
import { nameOf } from "../dom/names.js";
import { CODE_EDITOR, FIELD, editorOf, typedInto } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { isUsable } from "../dom/surfaces.js";
import { all, closest, lineage } from "../dom/tree.js";
import { codeBoxes, enabledOptions, isTicked, valueOf } from "../dom/values.js";
import { DIALOG, isBehind, isDisabled, isShown, isUnseen } from "../dom/visibility.js";
import { squash } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */

const CHIP_DEPTH = 5;
const MAX_CHIPS = 200;

/** What the executor needs to know to set a field, and to check it afterwards. @param {El} el */
export function fieldState(el) {
  const boxes = codeBoxes(el);
  return {
    kind:
      el.localName === "select"
        ? "select"
        : el.matches(CODE_EDITOR)
          ? "code"
          : editorOf(el)
            ? "rich"
            : el.matches("input, textarea")
              ? el.type
              : "other",
    value: boxes.length ? boxes.map((box) => box.value).join("") : valueOf(el),
    boxes: boxes.map(numberOf),
    beside: el.localName === "input" && !secrecyOf(el) ? textsBeside(el) : [],
    ticked: isTicked(el),
    unseen: !!typedInto(el) && isUnseen(el),
    locked: isDisabled(el) || !!el.readOnly,
    secrecy: secrecyOf(el),
    options:
      el.localName === "select"
        ? enabledOptions(el).map((option) => [squash(option.label), option.value])
        : [],
  };
}

/** What stands in the box round a field, where one that makes chips puts its text. @param {El} el */
function textsBeside(el) {
  const box = lineage(el, CHIP_DEPTH).findLast(
    (outer) =>
      !outer.matches("body, html, form") &&
      all(FIELD, outer).every((other) => other === el || !isShown(other) || isUnseen(other)),
  );
  if (!box || box === el) return [];
  const parked = all("input, textarea", box).filter((other) => other !== el && !secrecyOf(other));
  const chips = leavesIn(box, MAX_CHIPS).filter(
    (leaf) => isShown(leaf) && !closest(leaf, "[role=option], [role=alert]"),
  );
  return [...chips.map(leafText), ...parked.map((other) => other.value)];
}

/** Whether the caret is at the very end of a rich editor. @param {El} el */
export function caretAtEnd(el) {
  const selection = getSelection();
  if (!selection?.isCollapsed || !selection.focusNode || !el.contains(selection.focusNode)) return false;
  const rest = document.createRange();
  rest.selectNodeContents(el);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return !squash(rest.toString());
}

/** Names of the required fields that the button's form has empty. @param {El} el @param {number[]} except */
export function emptyRequired(el, except = []) {
  const form = el.form ?? closest(el, `form, ${DIALOG}`);
  if (!form || el.formNoValidate) return [];
  /** @param {El} field */
  const empty = (field) =>
    field.validity && field.required
      ? field.validity.valueMissing
      : field.matches("input, textarea, select") && !field.value;
  return all("[required], [aria-required=true]", form)
    .filter(
      (field) =>
        empty(field) &&
        !except.includes(numberOf(field)) &&
        !isDisabled(field) &&
        isUsable(field) &&
        !isBehind(field),
    )
    .map(nameOf);
}
