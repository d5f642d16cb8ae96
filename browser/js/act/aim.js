// Choosing the point to click.

import { changesSoFar } from "../dom/changes.js";
import { nextFrame } from "../dom/events.js";
import { numberOf } from "../dom/handles.js";
import { elementOver, isUnderBackdrop, overlayOf, pointOn } from "../dom/hit-testing.js";
import { textOf } from "../dom/leaves.js";
import { isUsable, surfaceOf } from "../dom/surfaces.js";
import { elementAt, holds } from "../dom/tree.js";
import { boxOf, isDisabled } from "../dom/visibility.js";
import { squash } from "../text/strings.js";
import { passFadedMenu } from "./animations.js";

/** @import { El } from "../dom/tree.js" */

const SCROLL_REST = 500;

/** @param {El} el */
function isAnimated(el) {
  /** @param {Animation} animation */
  const movesIt = (animation) => {
    const effect = /** @type {KeyframeEffect} */ (animation.effect);
    const shifts = effect
      .getKeyframes()
      .some((frame) =>
        Object.keys(frame).some((key) =>
          /transform|translate|scale|^(max)?(height|width)|^(top|left|right|bottom)|margin/i.test(key),
        ),
      );
    return (
      animation.playState === "running" &&
      shifts &&
      !!effect.target &&
      holds(effect.target, el) &&
      +(effect.getComputedTiming().endTime ?? 0) < 3000
    );
  };
  return document.getAnimations().some(movesIt);
}

/** By a script, which takes a frame to tell. @param {El} el */
async function isBeingMoved(el) {
  if (performance.now() - changesSoFar().lastChange > 60) return false;
  const before = boxOf(el).join();
  await nextFrame();
  return before !== boxOf(el).join();
}

/** @param {El} el @param {boolean} atRest whether it must also be known to stand still, as for a click */
export async function aim(el, atRest = true) {
  const surface = surfaceOf(el);
  if (isDisabled(el)) {
    const cover = elementOver(surface);
    return { state: "disabled", cover: cover && overlayOf(cover, el) && numberOf(cover) };
  }
  if (isAnimated(surface)) return { state: "moving" };
  passFadedMenu(surface);
  const inReach = !atRest && window === top && pointOn(el);
  if (inReach) return { state: "ready", scrolled: false, ...inReach };
  if (await isBeingMoved(surface)) return { state: "moving" };
  for (const block of [null, "center", "start", "end"]) {
    if (block)
      surface.scrollIntoView({
        block: /** @type {ScrollLogicalPosition} */ (block),
        inline: "nearest",
        behavior: "instant",
      });
    else if (window !== top) surface.scrollIntoView({ block: "nearest", behavior: "instant" });
    // The browser routes input by what it last drew.
    if (block || window !== top) await nextFrame().then(nextFrame);
    const point = pointOn(el);
    if (point) return { state: "ready", scrolled: !!block, ...point };
    if (isUnderBackdrop(el)) break;
    // A virtual list ignores the pointer while it scrolls, so more scrolling would never reach it.
    if (block && getComputedStyle(surface).pointerEvents === "none") {
      if (performance.now() - changesSoFar().lastScroll < SCROLL_REST) return { state: "moving" };
      break;
    }
  }
  const cover = elementOver(surface);
  // Nothing lies over it: it is clipped, as in a menu that is folded up.
  if (!cover || !isUsable(el) || !overlayOf(cover, el)) return { state: "hidden" };
  return {
    state: "covered",
    cover: numberOf(cover),
    by: squash(textOf(overlayOf(cover, el) ?? cover)).slice(0, 80),
  };
}

/** What lies over a frame at this point of the top page, if anything. @param {number} x @param {number} y */
export function coverOfFrame(x, y) {
  const el = elementAt(x, y);
  return !el || el.matches("iframe, frame") ? null : numberOf(el);
}
