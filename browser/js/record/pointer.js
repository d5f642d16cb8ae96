// Clicks and drags, as events for the log.

import { titleOf } from "../dom/containers.js";
import { numberOf } from "../dom/handles.js";
import { itemOf } from "../dom/items.js";
import { leavesIn } from "../dom/leaves.js";
import { alike, markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { roleOf, typedInto } from "../dom/roles.js";
import { all, closest, holds, lineage } from "../dom/tree.js";
import { sliderValue } from "../dom/values.js";
import { boxOf, isDisabled } from "../dom/visibility.js";
import { emitUse } from "./activation.js";
import { describe } from "./ahead.js";
import { intended } from "./intent.js";
import { endEdit } from "./keys.js";
import { emit, hitOf, noteInput, timestamp } from "./log.js";

/** @import { El } from "../dom/tree.js" */

const DRAG_DISTANCE = 8;

/** @type {{el: El, element: object, x: number, y: number, slid: number | null, moved?: boolean, over: {element: object, side: string | null, el: El} | null} | null} */
let pressed = null;

/** @param {PointerEvent} event */
export function onPointerDown(event) {
  endEdit();
  noteInput("pointer");
  const hit = hitOf(event);
  const onScrollbar =
    hit.clientWidth > 0 && hit.scrollHeight > hit.clientHeight && event.offsetX >= hit.clientWidth;
  if (onScrollbar || event.button > 2 || closest(hit, "select")) return;
  const el = intended(hit);
  if (isDisabled(el) || el.type === "range" || el.localName === "select") return;
  const holding = [
    event.altKey && "Alt",
    (event.ctrlKey || event.metaKey || event.button === 1) && "ControlOrMeta",
    event.shiftKey && "Shift",
  ].filter(Boolean);
  const element = emitUse(el, {
    right: event.button === 2,
    holding,
    host: !hit.shadowRoot && !hit.firstChild ? numberOf(hit) : null,
    canvas: hit.localName === "canvas",
  });
  const slides =
    roleOf(el) === "slider" || lineage(hit, 3).some((one) => /\b(slider|range)\b/.test(markupWords(one)));
  pressed =
    event.button || typedInto(el)
      ? null
      : {
          el,
          element,
          x: event.clientX,
          y: event.clientY,
          slid: slides ? sliderValue(el) : null,
          over: null,
        };
}

/** Sorted lists move their items under the pointer, so the last other thing passed over is kept. @param {MouseEvent} event */
export function onDragMove({ clientX: x, clientY: y }) {
  if (!pressed || Math.hypot(x - pressed.x, y - pressed.y) < DRAG_DISTANCE) return;
  pressed.moved = true;
  if (pressed.slid !== null) return;
  const { el, over } = pressed;
  const dragged = itemOf(el);
  const hit = document
    .elementsFromPoint(x, y)
    .find((one) => !holds(dragged, one) && (!dragged.textContent || one.textContent !== dragged.textContent));
  if (!hit || (over && holds(hit, dragged) && holds(hit, over.el)) || hit.matches("html, body")) return;
  const item = lineage(hit, 4).find((one) => alike(one, dragged) && one !== dragged);
  const target =
    item ?? lineage(hit, 4).find((one) => one.matches("[aria-label], [id]") || titleOf(one, el)) ?? hit;
  const [left, top, width, height] = boxOf(target),
    from = boxOf(dragged);
  const sideways = Math.abs(from[1] - top) < 4 && Math.abs(from[0] - left) > 4;
  const sameList = !!item && item.parentElement === dragged.parentElement;
  const later = sameList
    ? sideways
      ? x > pressed.x
      : y > pressed.y
    : sideways
      ? x > left + width / 2
      : y > top + height / 2;
  const named = item ? (leavesIn(item, 1)[0] ?? item) : target;
  pressed.over = {
    el: target,
    side: item ? (later ? "after" : "before") : null,
    element: over?.el === target ? over.element : describe(named),
  };
}

/** The number that a field's own arrow led to. @param {El} el */
function reportStepping(el) {
  const [field, other] =
    lineage(el, 3)
      .map((outer) => all("input:is([role=spinbutton], [type=number])", outer))
      .find((found) => found.length) ?? [];
  if (field && !other && /^\P{L}*$|increase|decrease|increment|decrement/iu.test(nameOf(el)))
    setTimeout(() => emit("stepped", { element: describe(field), value: field.value }));
}

/** @param {MouseEvent} event */
export function onRelease(event) {
  onDragMove(event);
  if (!pressed) return;
  const { el, element, slid, moved, over, x, y } = pressed;
  pressed = null;
  reportStepping(el);
  if (slid !== null) {
    const at = timestamp();
    queueMicrotask(
      () =>
        (moved || sliderValue(el) !== slid) && emit("slide", { at, element, value: String(sliderValue(el)) }),
    );
  } else if (
    Math.hypot(event.clientX - x, event.clientY - y) >= DRAG_DISTANCE &&
    over &&
    (event.type === "drop" || getSelection()?.isCollapsed !== false)
  ) {
    emit("drag", { element, destination: over.element, side: over.side });
  }
}

/** @param {DragEvent} event */
export function onDrop(event) {
  const values = [...(event.dataTransfer?.files ?? [])].map((file) => file.name);
  if (values.length && !pressed)
    emit("upload", { element: describe(intended(hitOf(event))), values, drop: true });
  else if (event.isTrusted) onRelease(event);
}

export function onDragEnd() {
  pressed = null;
}
