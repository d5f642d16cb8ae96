// Cutting short the animations that only decorate, since a run would have to wait for each.

import { nextFrame } from "../dom/events.js";
import { elementOver, overlayOf } from "../dom/hit-testing.js";
import { all, closest } from "../dom/tree.js";

/** @import { El } from "../dom/tree.js" */

const BRIEF = 1000; // milliseconds; one that lasts longer may be a timer, such as a message's

function briefAnimations() {
  return document
    .getAnimations()
    .filter((animation) => +(animation.effect?.getComputedTiming().endTime ?? Infinity) <= BRIEF);
}

/** They still end with their events, so a page that waits for those goes on. */
function finishBriefAnimations() {
  for (const animation of briefAnimations()) {
    if (animation.playState === "running" && animation.playbackRate > 0) animation.finish();
  }
}

export function hurryAnimations() {
  for (const type of ["transitionrun", "animationstart"]) addEventListener(type, finishBriefAnimations, true);
}

/** A script starts some with no event. */
export async function animationsDone() {
  await nextFrame();
  await Promise.allSettled(briefAnimations().map((animation) => animation.finished));
}

/**
 * A closed menu stays over the page until a timer ends its fade. Until the next click or key, which may
 * open it again, the pointer goes through it. A bare sheet is left: it may be there to keep a form from use.
 * @param {El} el
 */
export function passFadedMenu(el) {
  const cover = elementOver(el),
    layer = cover && overlayOf(cover, el);
  if (!layer?.querySelector("[role=option], [role^=menuitem]")) return;
  const parts = [layer, ...all("*", layer)];
  if (closest(el, "[aria-hidden=true], [inert]") || !parts.every(drawsNothing)) return;
  // An animation changes no markup, and ends by itself.
  const passing = layer.animate({ pointerEvents: ["none", "none"] }, 2 * BRIEF);
  for (const type of ["click", "keydown"])
    addEventListener(type, () => passing.cancel(), { capture: true, once: true });
}

/** @param {El} el */
function drawsNothing(el) {
  if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return true;
  const { backgroundColor, backgroundImage } = getComputedStyle(el);
  const hasText = [...el.childNodes].some((node) => node instanceof Text && node.data.trim());
  const isBlank = backgroundColor === "rgba(0, 0, 0, 0)" && backgroundImage === "none";
  return el.localName === "div" && isBlank && !hasText;
}
