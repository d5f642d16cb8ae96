// Hearing a person's input and sending it to the log. It decides nothing that can be decided later.

import { changeListeners } from "../dom/changes.js";
import { GESTURE } from "../dom/events.js";
import { typedInto } from "../dom/roles.js";
import { isUsable } from "../dom/surfaces.js";
import { focused, shadowRoots } from "../dom/tree.js";
import { selectedLabels, valueOf } from "../dom/values.js";
import { calendarClick } from "../locate/calendar.js";
import { describe, prepareDescriptions } from "./ahead.js";
import { takenByBar } from "./bar.js";
import { onCopy } from "./copying.js";
import { intended } from "./intent.js";
import { onPointerOver, reportEffects } from "./effects.js";
import { endEdit, isEditing, noteEdit, onInput, onKeyDown, sendEdit } from "./keys.js";
import { asSynthetic, emit, hitOf, lastInputWasKey } from "./log.js";
import { takenByPicking } from "./picking.js";
import { onDragEnd, onDragMove, onDrop, onPointerDown, onRelease } from "./pointer.js";

/** @import { El } from "../dom/tree.js" */

/**
 * A password manager or an automation tool sets values for the person, with events as untrusted as
 * the page's own. Only DevTools can see whose script is on the stack, so it is asked through the console.
 * @param {Event} event
 */
function onSyntheticEvent(event) {
  const hit = hitOf(event);
  if (isEditing(hit)) return noteEdit(hit, true);
  if (!isUsable(hit) && hit.type !== "file") return;
  sendEdit();
  console.debug("showonce: whose event?");
  asSynthetic(() => {
    if (event.type !== "input") HANDLERS[event.type](event);
    else if (typedInto(hit) === hit) emit("input", { element: describe(hit), value: valueOf(hit) });
  });
}

/** @param {Event} event */
function onChange(event) {
  const el = hitOf(event);
  if (el.localName === "select") {
    if (event.isTrusted) endEdit();
    emit("select", {
      element: describe(el),
      values: selectedLabels(el),
      day: calendarClick(el),
    });
  } else if (el.type === "file") emitFiles(el);
  else if (el.type === "radio" && lastInputWasKey() && el === focused())
    emit("check", { element: describe(el), ticked: true });
}

/** @param {El} input */
function emitFiles(input) {
  const values = [...(input.files ?? [])].map((file) => file.name);
  if (values.length) emit("upload", { element: input.isConnected ? describe(input) : null, values });
}

/** An input that is not in the page, or leaves it once it has its files, sends its events nowhere else. @param {El} input */
export function watchChooser(input) {
  input.addEventListener("cancel", () => emit("chooser_cancelled"), { once: true });
  input.addEventListener("change", () => input.isConnected || emitFiles(input), {
    once: true,
    capture: true,
  });
  if (!input.isConnected) emitFiles(input);
}

/** @type {Record<string, (event: any) => void>} */
const HANDLERS = {
  pointerdown: onPointerDown,
  pointermove: onDragMove,
  dragover: onDragMove,
  pointerup: onRelease,
  drop: onDrop,
  dragend: onDragEnd,
  pointerover: onPointerOver,
  keydown: onKeyDown,
  beforeinput: onInput,
  input: onInput,
  paste: onInput,
  cut: onInput,
  copy: onCopy,
  keyup: () => {}, // listened for because picking follows the Shift key
  compositionend: onInput,
  change: onChange,
  focusout: endEdit,
  pagehide: endEdit,
  dblclick: (event) => emit("double", { element: describe(intended(hitOf(event))) }),
};
const TOOL_EVENTS = ["input", "change", "drop"];

/** @param {Event} event */
function onEvent(event) {
  if (!event.isTrusted) {
    if (TOOL_EVENTS.includes(event.type)) onSyntheticEvent(event);
  } else if (!takenByBar(event) && !takenByPicking(event)) HANDLERS[event.type]?.(event);
}

export function startCapture() {
  const listen = () => {
    for (const type of new Set([...GESTURE, ...Object.keys(HANDLERS)])) addEventListener(type, onEvent, true);
    // A change event does not leave its shadow root.
    for (const root of shadowRoots) root.addEventListener("change", onEvent, true);
  };
  listen();
  changeListeners.push(listen); // document.write drops every listener
  for (const type of ["focusin", "pointerover"])
    addEventListener(type, (event) => (hitOf(event), listen()), true);
  /** @type {any} */ (window).navigation?.addEventListener(
    "navigate",
    (/** @type {any} */ event) =>
      event.userInitiated || event.navigationType !== "traverse" || emit("scripted_navigation"),
  );
  reportEffects();
  prepareDescriptions();
}
