// Which element a click at a point reaches, and what lies over it.

import { squash } from "../text/strings.js";
import { FIELD, isControl } from "./roles.js";
import { labelsOf, surfaceOf } from "./surfaces.js";
import { all, childrenOf, closest, elementAt, holds, lineage } from "./tree.js";
import { boxOf, isShown } from "./visibility.js";

/** @import { El } from "./tree.js" */

/** A wrapper that shows nothing but one button stands for it. @param {El} inner @param {El} outer */
function fills(inner, outer) {
  return boxOf(inner).every((length, at) => Math.abs(length - boxOf(outer)[at]) < 3);
}

/** @param {El} el @param {El | null} hit */
export function reaches(el, hit) {
  if (!hit) return false;
  const surface = surfaceOf(el);
  if (holds(surface, hit)) {
    // The middle of a row may be its Delete button.
    const between = lineage(hit).slice(0, lineage(hit).indexOf(surface));
    return !between.some(
      (inner) =>
        inner !== el &&
        inner.matches("a[href], button, input, select") &&
        !fills(inner, surface) &&
        squash(inner.textContent ?? "") !== squash(surface.textContent ?? ""),
    );
  }
  if (labelsOf(el).some((label) => holds(label, hit) && !closest(hit, "a[href]"))) return true;
  // A field's own dressing lies over it, and a label may ignore the pointer for its button.
  const dressed =
    el.matches(FIELD) &&
    !isControl(hit) &&
    lineage(el, 4)
      .slice(1)
      .some(
        (outer) =>
          holds(outer, hit) &&
          all(FIELD, outer).filter(isShown).length <= 1 &&
          outer.getBoundingClientRect().height < 80,
      );
  return (
    dressed ||
    (getComputedStyle(surface).pointerEvents === "none" &&
      !isControl(el) &&
      lineage(surface, 4).includes(hit))
  );
}

/** A point of the viewport at which a click reaches the element. @param {El} el */
export function pointOn(el) {
  const surface = surfaceOf(el);
  const boxes = [
    ...surface.getClientRects(),
    ...childrenOf(surface)
      .slice(0, 3)
      .map((child) => child.getBoundingClientRect()),
  ];
  for (const box of boxes) {
    const left = Math.max(box.left, 0),
      top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left,
      height = Math.min(box.bottom, innerHeight) - top;
    if (width < 1 || height < 1) continue;
    for (const [across, down] of [
      [0.5, 0.5],
      [0.15, 0.5],
      [0.85, 0.5],
      [0.5, 0.15],
      [0.5, 0.85],
      [0.03, 0.1],
    ]) {
      const point = { x: left + width * across, y: top + height * down };
      if (reaches(el, elementAt(point.x, point.y))) return point;
    }
  }
  return null;
}

/** @param {El} el */
export function isUncovered(el) {
  return !!pointOn(el);
}

/** What is drawn at its middle. @param {El} el */
export function elementOver(el) {
  const [x, y, width, height] = boxOf(el);
  return elementAt(x + width / 2, y + height / 2);
}

/** No scrolling gets an element out from under a layer that fills the window. @param {El} el */
export function isUnderBackdrop(el) {
  const cover = elementOver(surfaceOf(el)),
    layer = cover && overlayOf(cover, el);
  if (!layer || getComputedStyle(layer).position !== "fixed") return false;
  const box = layer.getBoundingClientRect();
  return box.width > 0.95 * innerWidth && box.height > 0.95 * innerHeight;
}

/** The floating layer that `cover` belongs to and `el` does not. @param {El} cover @param {El | null} el */
export function overlayOf(cover, el) {
  return (
    lineage(cover).findLast(
      (outer) =>
        !holds(outer, el) &&
        !outer.matches("html, body") &&
        /fixed|absolute|sticky/.test(getComputedStyle(outer).position),
    ) ?? null
  );
}
