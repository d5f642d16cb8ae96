// Watching the page change, to know when it has settled.

const RESTLESS = 8; // a node that changes this often with no action between is a clock or an animation
const BUSY =
  "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], .loading, .loader";

let lastChange = performance.now();
let lastScroll = -Infinity;
let changeCount = 0;
/** @type {WeakMap<Node, number>} */
let timesChanged = new WeakMap();
/** @type {((records: MutationRecord[]) => void)[]} */
const changeListeners = [];

const observer = new MutationObserver((records) => {
  for (const { attributeName, oldValue, target } of records) {
    if (attributeName === "type" && oldValue === "password") masked.add(/** @type {El} */ (target));
  }
  if (records.some((record) => record.type === "childList")) rootsFoundAt = -Infinity;
  const targets = new Set(records.map((record) => record.target));
  for (const target of targets) timesChanged.set(target, (timesChanged.get(target) ?? 0) + 1);
  const telling = records.filter(
    ({ target }) => (timesChanged.get(target) ?? 0) < RESTLESS && target.nodeName.toLowerCase() !== BAR_TAG,
  );
  if (telling.length) {
    lastChange = performance.now();
    changeCount++;
  }
  for (const listener of changeListeners) listener(telling);
});

/** @param {Node} root */
function watchRoot(root) {
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
}

function watchChanges() {
  watchRoot(document);
  addEventListener("scroll", () => (lastScroll = performance.now()), { capture: true, passive: true });
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (timesChanged = new WeakMap()), true);
}

/** By the page's own clock, so after any of its timers that were due sooner. @returns {Promise<unknown>} */
function nextTask(milliseconds = 0) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @param {El} el */
function placeInView(el) {
  const outline = boxOf(surfaceOf(el)).map(
    (length, index) => length / (index % 2 ? innerHeight : innerWidth),
  );
  return { outline: outline.map((part) => +part.toFixed(4)), view: `${changeCount} ${lastScroll}` };
}

function isLoaded() {
  return document.readyState === "complete";
}

/** @param {boolean} spinnersToo */
function activity(spinnersToo) {
  const saysLoading = () =>
    leavesLike(["loading"], undefined).some(
      (leaf) => /^(loading|searching)\b.{0,20}$/i.test(leafText(leaf)) && isShown(leaf),
    );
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
