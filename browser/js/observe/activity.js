// Whether the page has settled.

import { changesSoFar } from "../dom/changes.js";
import { reaching } from "../dom/events.js";
import { leafText } from "../dom/leaves.js";
import { surfaceOf } from "../dom/surfaces.js";
import { all } from "../dom/tree.js";
import { boxOf, isShown } from "../dom/visibility.js";
import { leavesLike } from "../locate/records.js";

/** @import { El } from "../dom/tree.js" */

const BUSY =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], .loading, .loader";

/** @param {El} el */
export function placeInView(el) {
  const outline = boxOf(surfaceOf(el)).map(
    (length, index) => length / (index % 2 ? innerHeight : innerWidth),
  );
  const { changeCount, lastScroll } = changesSoFar();
  return { outline: outline.map((part) => +part.toFixed(4)), view: `${changeCount} ${lastScroll}` };
}

export function isLoaded() {
  return document.readyState === "complete";
}

export async function isLoadedSoon() {
  await reaching("complete");
  return isLoaded();
}

/** How far each progress bar in view has come. */
export function progress() {
  return all("progress[value], [role=progressbar][aria-valuenow]")
    .filter(isShown)
    .map((bar) => bar.getAttribute("aria-valuenow") ?? String(bar.value));
}

/** @param {boolean} spinnersToo */
export function activity(spinnersToo) {
  const saysLoading = () =>
    leavesLike(["loading"], undefined).some(
      (leaf) => /^(loading|searching)\b.{0,20}$/i.test(leafText(leaf)) && isShown(leaf),
    );
  const { lastChange, changeCount } = changesSoFar();
  const quiet = (performance.now() - lastChange) / 1000;
  /** @param {El} el */
  const visible = (el) =>
    isShown(el) &&
    el.checkVisibility({ opacityProperty: true }) &&
    !el.matches("input, button, body, html") &&
    !el.querySelector("input");
  return {
    loaded: isLoaded(),
    quiet,
    changes: changeCount,
    busy: spinnersToo && (all(BUSY).some(visible) || saysLoading()),
  };
}
