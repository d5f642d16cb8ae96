// Walking the page as it is drawn: through open shadow roots and slots.

/** @typedef {Element & Record<string, any>} El */

const BAR_TAG = "showonce-bar";
const STATE_CLASS = /active|select|current|focus|hover|open|check|disabled|odd|even|first|last|unread|\d/i;

const dialogElements = document.getElementsByTagName("dialog");

/** @type {Set<ShadowRoot>} */
const shadowRoots = new Set();

/** Finding roots walks the whole page, so the recorder does it between events. */
function refreshRoots() {
  shadowRoots.clear();
  /** @param {Document | ShadowRoot} root */
  const visit = (root) => {
    for (const el of root.querySelectorAll("*")) {
      if (!el.shadowRoot) continue;
      shadowRoots.add(el.shadowRoot);
      watchRoot(el.shadowRoot);
      visit(el.shadowRoot);
    }
  };
  visit(document);
}

const ROOTS_KEEP = 250; // milliseconds: an element can gain a root with no change that is observed
let rootsFoundAt = -Infinity;

function refreshStaleRoots() {
  if (performance.now() - rootsFoundAt < ROOTS_KEEP) return;
  refreshRoots();
  rootsFoundAt = performance.now();
}

/** @param {Node} node @returns {El | null} */
function parentOf(node) {
  const { assignedSlot, parentElement, parentNode } = /** @type {El} */ (node);
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}

/** The element, then its ancestors. @param {El | null} el */
function lineage(el, limit = Infinity) {
  /** @type {El[]} */
  const line = [];
  for (; el && line.length < limit; el = parentOf(el)) line.push(el);
  return line;
}

/** @param {El | null} el @param {string} selector */
function closest(el, selector) {
  while (el && !el.matches(selector)) el = parentOf(el);
  return el;
}

/** @param {El} outer @param {El | null} inner */
function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** A form with a field named "children" hides the usual property. @param {El} el @returns {El[]} */
function childrenOf(el) {
  return [...el.querySelectorAll(":scope > *")];
}

/** @param {El} el @returns {Iterable<Node>} */
function drawnChildren(el) {
  const slotted = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return slotted.length ? slotted : (el.shadowRoot ?? el).childNodes;
}

/** @param {string} selector @param {El | null} [within] @returns {El[]} */
function all(selector, within) {
  const found = [...(within ?? document).querySelectorAll(selector)];
  for (const root of shadowRoots) {
    if (!within || holds(within, root.host)) found.push(...root.querySelectorAll(selector));
  }
  return found;
}

/** Text nodes with something in them. @param {El | null} [within] @returns {Generator<Text>} */
function* textNodes(within) {
  const roots = [...shadowRoots].filter((root) => !within || holds(within, root.host));
  for (const root of [within ?? document.body ?? document, ...roots]) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      if (/\S/.test(node.data)) yield node;
    }
  }
}

/** Laid out and not hidden. Transparent counts: such buttons appear under the mouse. @param {El} el @returns {boolean} */
function isRendered(el) {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(el);
  return !!parent && getComputedStyle(el).display === "contents" && isRendered(parent);
}

/** @param {El} el */
function isShown(el) {
  if (!el.checkVisibility({ visibilityProperty: true })) return false;
  const box = el.getBoundingClientRect();
  const parked = box.right + scrollX < -500 || box.bottom + scrollY < -5000;
  return !parked && ((box.width > 0 && box.height > 0) || childrenOf(el).some(isShown));
}

/** Behind a modal dialog, or otherwise taken out of use. @param {El} el */
function isBehind(el) {
  const modal = [...dialogElements].find((dialog) => dialog.matches(":modal"));
  return !!closest(el, "[inert], [aria-hidden=true]") || (!!modal && !holds(modal, el));
}

/** @param {El} el */
function isDisabled(el) {
  return el.matches(":disabled") || !!closest(el, "[aria-disabled=true]");
}

/** @param {El} el */
function boxOf(el) {
  const { x, y, width, height } = el.getBoundingClientRect();
  return [x, y, width, height];
}

/** Whether it has more than it shows, and a scroll bar to reach it. @param {El} el */
function scrolls(el) {
  return el.scrollHeight > el.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(el).overflowY);
}

/** What a person reads in the element. @param {El} el @param {(child: El) => boolean} [skip] @returns {string} */
function textOf(el, skip) {
  let text = "";
  for (const child of drawnChildren(el)) {
    if (child instanceof Text) text += child.data;
    else if (
      child instanceof Element &&
      !child.matches("select, textarea, svg") &&
      !skip?.(child) &&
      isRendered(child)
    ) {
      const gap = child.localName !== "br" && getComputedStyle(child).display === "inline" ? "" : " ";
      text += gap + textOf(child, skip) + gap;
    }
    if (text.length > 600) break;
  }
  return text;
}

/** Classes that say what an element is, not what state it is in. @param {El} el */
function kindClasses(el) {
  return [...el.classList].filter((name) => !STATE_CLASS.test(name));
}

/** @param {El} a @param {El} b */
function alike(a, b) {
  if (a.localName !== b.localName || a.getAttribute("role") !== b.getAttribute("role")) return false;
  const left = kindClasses(a),
    right = kindClasses(b);
  if (left.length && right.length) return overlap(left, right) >= 0.5;
  return a.firstElementChild?.localName === b.firstElementChild?.localName && left.length + right.length < 2;
}

/** A few siblings of the same make. @param {El} el */
function likeSiblings(el) {
  /** @type {El[]} */
  const found = [];
  for (const way of ["previousElementSibling", "nextElementSibling"]) {
    for (let other = el[way], looked = 0; other && looked < 4; other = other[way], looked++) {
      if (alike(el, other)) found.push(other);
    }
  }
  return found;
}

/** @param {number} x @param {number} y @returns {El | null} */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner; (inner = el?.shadowRoot?.elementFromPoint(x, y)) && inner !== el; ) el = inner;
  return el;
}

/** @returns {El | null} */
function focused() {
  let el = document.activeElement;
  while (el?.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  return el;
}

/** Ids, classes and test ids as words, for telling what an unlabelled thing is. @param {El} el */
function markupWords(el) {
  return wordsOf(
    ["id", "class", "data-testid", "rel"].map((name) => el.getAttribute(name) ?? "").join(" "),
  ).join(" ");
}

// Python refers to elements by number.
/** @type {WeakRef<El>[]} */
const numbered = [];
/** @type {WeakMap<El, number>} */
const numbers = new WeakMap();

/** @param {El} el */
function numberOf(el) {
  if (!numbers.has(el)) numbers.set(el, numbered.push(new WeakRef(el)) - 1);
  return /** @type {number} */ (numbers.get(el));
}

/** @param {number} number */
function elementNumbered(number) {
  const el = numbered[number]?.deref();
  if (!el?.isConnected) throw new Error("element is gone");
  return el;
}

/** @param {number} number */
function isThere(number) {
  return !!numbered[number]?.deref()?.isConnected;
}

function whereAmI() {
  return { origin: self.origin, width: innerWidth };
}

function storedItems() {
  const web = location.protocol.startsWith("http");
  return {
    origin: self.origin,
    local: web ? Object.entries(localStorage) : [],
    session: web ? Object.entries(sessionStorage) : [],
  };
}
