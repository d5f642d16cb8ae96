// Telling the recorder what the page did in answer: new text, and what a hover brought up.

import { changeListeners, refreshRoots } from "../dom/changes.js";
import { addressOf } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { FIELD, isControl, typedInto } from "../dom/roles.js";
import { BAR_TAG, all, closest, focused, holds, lineage, parentOf } from "../dom/tree.js";
import { boxOf } from "../dom/visibility.js";
import { isLoaded } from "../observe/activity.js";
import { lookOf, stateOf, viewLines } from "../observe/context.js";
import { forgetText, freshText } from "../observe/messages.js";
import { profile } from "../observe/page.js";
import { describe } from "./ahead.js";
import { intended } from "./intent.js";
import { emit, hitOf, timestamp } from "./log.js";
import { LARGE_PAGE, everyElement } from "./page-size.js";

/** @import { El } from "../dom/tree.js" */

const EFFECT_DELAY = 40;
const HOVER_WINDOW = 1000;
const MAX_LINKS = 300;

/** @type {Set<El>} */
const changedRoots = new Set();
/** Newly attached. A menu or toast that comes back is new, though its nodes were seen before. @type {Set<El>} */
const returned = new Set();
let firstChangeAt = 0,
  effectTimer = 0,
  touchedPressed = false;
/** @type {El | null} */
let lastPressed = null;
/** @type {El | null} */
let pressedIn = null;
let pressedPlace = 0,
  pressedAmong = 0;

/** Where the pointer came to rest since the last click or key, and what changed while it was there. @type {{el: El, at: number, changed: Set<Node>}[]} */
let hovers = [];
let actedAt = 0,
  pointerAt = "";

/** @param {PointerEvent} event */
export function onPointerOver(event) {
  const el = hitOf(event),
    [, , width, height] = boxOf(el);
  // A page that appears under a resting pointer is not being pointed at.
  const aimed =
    isLoaded() &&
    !el.matches("html, body") &&
    width * height < 0.15 * innerWidth * innerHeight &&
    pointerAt !== `${event.screenX},${event.screenY}`;
  pointerAt = `${event.screenX},${event.screenY}`;
  hovers = [
    ...hovers.filter(({ changed }) => changed.size).slice(-20),
    { el, at: aimed ? performance.now() : -Infinity, changed: new Set() },
  ];
}

/** Whether an attribute's change can have brought the element on screen. @param {MutationRecord} record */
function unhides({ attributeName, oldValue, target }) {
  const el = /** @type {El} */ (target);
  if (attributeName === "style")
    return /display: none|visibility: hidden/.test(oldValue ?? "") || (!oldValue && !!el.style.display);
  return (
    attributeName === "hidden" ||
    (attributeName === "class" &&
      /\b(open|show|shown|visible|expanded)\b/.test(el.className) &&
      !/\b(open|show|shown|visible|expanded)\b/.test(oldValue ?? "")) ||
    (attributeName === "class" && /\bhidden\b/.test(oldValue ?? ""))
  );
}

/** Logs the hovers without which this element would not be there. @param {El} el */
export function reportHover(el) {
  const needed = [];
  for (let wanted = el, earlier = hovers; ; ) {
    const index = earlier.findLastIndex(
      (hover) =>
        [...hover.changed].some((node) => node instanceof Element && holds(node, wanted)) &&
        !holds(wanted, hover.el) &&
        hover.el.isConnected,
    );
    if (index < 0) break;
    needed.unshift((wanted = intended(earlier[index].el)));
    earlier = earlier.slice(0, index);
  }
  for (const one of needed) emit("hover", { element: describe(one) });
  lastPressed = el;
  pressedIn = parentOf(el);
  const among = pressedIn ? all(el.localName, pressedIn) : [];
  [pressedPlace, pressedAmong] = [among.indexOf(el), among.length];
}

/** @param {MutationRecord[]} records */
function onChanges(records) {
  if (document.readyState === "loading") return;
  const hover = hovers.at(-1),
    now = performance.now();
  // What follows a click closely is the click's doing, wherever the pointer is.
  const hovering =
    hover &&
    (now - hover.at < HOVER_WINDOW || (!!closest(hover.el, "[aria-haspopup]") && hover.at > 0)) &&
    hover.at > actedAt &&
    (now - actedAt > HOVER_WINDOW || now - hover.at < 50);
  const pressedLine = lineage(lastPressed, 4).filter((el) => !el.matches("body, html"));
  for (const record of records) {
    const el = record.target instanceof Element ? record.target : parentOf(record.target);
    if (
      !el ||
      closest(el, "head") ||
      [...record.addedNodes].some((node) => node.nodeName.toLowerCase() === BAR_TAG)
    )
      continue;
    const added = [...record.addedNodes].filter((node) => node instanceof Element);
    for (const root of added) returned.add(root);
    for (const root of added.length && added.length === record.addedNodes.length ? added : [el])
      changedRoots.add(root);
    touchedPressed ||=
      pressedLine.includes(el) &&
      (record.type !== "attributes" || el.getAttribute(record.attributeName ?? "") !== record.oldValue);
    if (hovering)
      for (const node of record.type === "attributes" ? (unhides(record) ? [el] : []) : added)
        hover.changed.add(node);
  }
  if (!changedRoots.size || effectTimer) return;
  firstChangeAt = timestamp();
  effectTimer = setTimeout(sendEffects, EFFECT_DELAY);
}

/** An app's own navigation is known by being there on the next page too. */
function linksOfPage() {
  return [...document.links].slice(0, MAX_LINKS).map(addressOf).filter(Boolean);
}

/** What has become of the control that was last pressed, or of the one drawn in its place. */
function leftAs() {
  if (!lastPressed || !isControl(lastPressed) || lastPressed.matches(FIELD)) return null;
  const { localName } = lastPressed;
  const el = lastPressed.isConnected
    ? lastPressed
    : pressedIn?.isConnected && all(localName, pressedIn).length === pressedAmong
      ? all(localName, pressedIn)[pressedPlace]
      : null;
  return el ? { name: nameOf(el), look: lookOf(el), state: stateOf(el) } : null;
}

function sendEffects() {
  clearTimeout(effectTimer);
  effectTimer = 0;
  if (document.readyState === "loading" || !changedRoots.size) return;
  const roots = [...changedRoots].filter(
    (el) => el.isConnected && !lineage(parentOf(el)).some((outer) => changedRoots.has(outer)),
  );
  changedRoots.clear();
  for (const root of returned) forgetText(root);
  returned.clear();
  if (roots.some((el) => el.shadowRoot || el.localName.includes("-") || el.childElementCount)) refreshRoots();
  const links = lastPressed?.matches("a") && performance.now() - actedAt < HOVER_WINDOW ? linksOfPage() : [];
  const messages = freshText(roots, true);
  const lines = messages.length || !typedInto(focused()) ? viewLines() : null;
  emit("change", { at: firstChangeAt, messages, touched: touchedPressed, links, lines, left: leftAs() });
  touchedPressed = false;
}

export function reportEffects() {
  changeListeners.push(onChanges);
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(
      type,
      (event) => {
        if (event instanceof PointerEvent) pointerAt = `${event.screenX},${event.screenY}`;
        // Kept apart from what this action will change, unless reading it now would hold the action up.
        if (changedRoots.size && everyElement.length < LARGE_PAGE) sendEffects();
        actedAt = performance.now();
        hovers = [];
      },
      true,
    );
  }
  addEventListener("pagehide", sendEffects, true);
  const loaded = () => {
    refreshRoots();
    changedRoots.clear();
    returned.clear();
    emit("loaded", {
      messages: freshText([null], true),
      value: document.title,
      links: linksOfPage(),
      lines: viewLines(),
      profile: profile(),
    });
  };
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", loaded, { once: true });
  else loaded();
}
