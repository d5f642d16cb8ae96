// Describing an element searches the whole page. On a large one that is done ahead, while the pointer
// or the focus rests on the element, so that the click or key is not held up.

import { changeListeners } from "../dom/changes.js";
import { surfaceOf } from "../dom/surfaces.js";
import { boxOf } from "../dom/visibility.js";
import { contextOf } from "../observe/context.js";
import { describeAnew } from "./describe.js";
import { intended } from "./intent.js";
import { hitOf } from "./log.js";
import { LARGE_PAGE, everyElement } from "./page-size.js";

/** @import { El } from "../dom/tree.js" */

const REST = 50; // milliseconds

/** @type {{el: El, description: ReturnType<typeof describeAnew>} | null} */
let prepared = null;
let restTimer = 0;

/** @param {El} el */
export function describe(el) {
  const known = prepared?.el === el && { ...prepared.description, box: boxOf(surfaceOf(el)) };
  return { ...(known || describeAnew(el)), context: contextOf(el, true) };
}

export function prepareDescriptions() {
  /** @param {Event} event */
  const onRest = (event) => {
    const hit = hitOf(event);
    clearTimeout(restTimer);
    restTimer = setTimeout(() => {
      const el = everyElement.length > LARGE_PAGE && hit.isConnected ? intended(hit) : null;
      if (el && prepared?.el !== el) prepared = { el, description: describeAnew(el) };
    }, REST);
  };
  for (const type of ["pointerover", "focusin"]) addEventListener(type, onRest, true);
  // A description also holds which required fields are empty.
  addEventListener("change", () => (prepared = null), true);
  changeListeners.push((records) => {
    if (records.some((record) => record.attributeName !== "class")) prepared = null;
  });
}
