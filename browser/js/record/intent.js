// Which element a click is meant for: it often lands on a part, a label or a drawing.

import { inPopup } from "../dom/containers.js";
import { isItem } from "../dom/items.js";
import { isEmphasis, leafOf, leafText, leavesIn } from "../dom/leaves.js";
import { MAX_LABEL } from "../dom/names.js";
import { FIELD, editorOf, isControl, roleOf, startsPointer, typedInto } from "../dom/roles.js";
import { surfaceOf } from "../dom/surfaces.js";
import { TABLE_ROW } from "../dom/grids.js";
import { all, closest, holds, lineage, parentOf } from "../dom/tree.js";
import { boxOf, isShown } from "../dom/visibility.js";
import { squash } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */

const CHOOSER_DEPTH = 7;
const MAX_CHOOSER = 120; // pixels in height

/** The thing that a click on `hit` is meant for. @param {El} hit */
export function intended(hit) {
  const editor = editorOf(hit);
  if (editor && !closest(hit, "[contenteditable=false], button")) return editor;
  const line = lineage(hit, 8).filter((el) => !el.matches("body, html"));
  // A chooser shows its value in a box that only looks like a field.
  const control = line.find(
    (el) => (isControl(el) && (roleOf(el) !== "textbox" || typedInto(el))) || el.localName === "label",
  );
  if (control?.localName === "label") return control.control ?? hit;
  const plain = closest(hit, "svg") ?? hit;
  const small =
    control &&
    !control.matches("[role=listbox]") &&
    (roleOf(control) || (control.textContent ?? "").length < MAX_LABEL);
  if (control && small) return roleOf(control) ? control : (leavesIn(control, 1)[0] ?? control);
  const chooser = chooserAround(plain);
  if (chooser) return chooser;
  // A styled checkbox: the drawing sits beside an input that cannot be seen.
  const toggle = line
    .slice(0, 3)
    .flatMap((outer) =>
      outer.childElementCount < 5
        ? [...outer.querySelectorAll(":scope > input:is([type=checkbox], [type=radio])")]
        : [],
    )[0];
  if (
    toggle &&
    (!isShown(toggle) || surfaceOf(toggle) !== toggle || getComputedStyle(toggle).opacity === "0") &&
    holds(/** @type {El} */ (parentOf(toggle)), hit) &&
    !closest(toggle, TABLE_ROW)?.contains(hit.closest("td") === toggle.closest("td") ? null : hit)
  )
    return toggle;
  if (leafText(plain)) return isEmphasis(plain) ? leafOf(/** @type {Node} */ (plain.firstChild)) : plain;
  const texts = plain.childElementCount < 4 ? leavesIn(plain, 2).filter(isShown) : [];
  if (texts.length === 1 && (getComputedStyle(plain).cursor === "pointer" || isItem(plain))) return texts[0];
  return (
    line.slice(0, 3).find((el) => startsPointer(el) && !squash(el.textContent ?? "") && el !== hit) ?? plain
  );
}

/** A chooser's own field may be a sliver of the box that is drawn round it and its chips. @param {El} hit */
function chooserAround(hit) {
  const outer = lineage(hit, CHOOSER_DEPTH).find((one) => all(FIELD, one).some(isShown));
  const [field, other] = outer ? all(FIELD, outer).filter(isShown) : [];
  if (!field?.matches("input:is([role=combobox], [readonly])") || other || inPopup(hit)) return null;
  const box = lineage(field, CHOOSER_DEPTH).slice(1).find(isOutlined);
  const mayRemoveChip = !squash(hit.textContent ?? "") && !holds(hit, field);
  const isInBox = !!box && (holds(box, hit) || box.parentElement === hit) && boxOf(hit)[3] < MAX_CHOOSER;
  return isInBox && boxOf(box)[3] < MAX_CHOOSER && !mayRemoveChip ? field : null;
}

/** @param {El} el */
function isOutlined(el) {
  const { borderBottomWidth, boxShadow } = getComputedStyle(el);
  return parseFloat(borderBottomWidth) > 0 || boxShadow !== "none";
}
