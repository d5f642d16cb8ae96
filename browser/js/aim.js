// Choosing the point to click, and making sure that the click lands on the target.

const GESTURE = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

const SCROLL_REST = 500;

/** @param {El} el @param {El | null} hit */
function reaches(el, hit) {
  if (!hit) return false;
  const surface = surfaceOf(el);
  if (holds(surface, hit)) {
    // The middle of a row may be its Delete button.
    const between = lineage(hit).slice(0, lineage(hit).indexOf(surface));
    return !between.some(
      (inner) =>
        inner !== el &&
        inner.matches("a[href], button, input, select") &&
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
function pointOn(el) {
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
function isUncovered(el) {
  return !!pointOn(el);
}

/** Hidden tabs draw no frames. @returns {Promise<unknown>} */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 50);
  });
}

/** @param {El} el */
async function isMoving(el) {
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
  if (document.getAnimations().some(movesIt)) return true;
  if (performance.now() - lastChange > 60) return false;
  const before = boxOf(el).join();
  await nextFrame();
  return before !== boxOf(el).join();
}

/** @param {El} el */
async function aim(el) {
  const surface = surfaceOf(el);
  if (isDisabled(el)) {
    const cover = elementOver(surface);
    return { state: "disabled", cover: cover && overlayOf(cover, el) && numberOf(cover) };
  }
  if (await isMoving(surface)) return { state: "moving" };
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
    if (point) return { state: "ready", ...point };
    if (isUnderBackdrop(el)) break;
    // A virtual list ignores the pointer while it scrolls, so more scrolling would never reach it.
    if (block && getComputedStyle(surface).pointerEvents === "none") {
      if (performance.now() - lastScroll < SCROLL_REST) return { state: "moving" };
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

/** What is drawn at its middle. @param {El} el */
function elementOver(el) {
  const [x, y, width, height] = boxOf(el);
  return elementAt(x + width / 2, y + height / 2);
}

/** No scrolling gets an element out from under a layer that fills the window. @param {El} el */
function isUnderBackdrop(el) {
  const cover = elementOver(surfaceOf(el)),
    layer = cover && overlayOf(cover, el);
  if (!layer || getComputedStyle(layer).position !== "fixed") return false;
  const box = layer.getBoundingClientRect();
  return box.width > 0.95 * innerWidth && box.height > 0.95 * innerHeight;
}

/** The floating layer that `cover` belongs to and `el` does not. @param {El} cover @param {El | null} el */
function overlayOf(cover, el) {
  return (
    lineage(cover).findLast(
      (outer) =>
        !holds(outer, el) &&
        !outer.matches("html, body") &&
        /fixed|absolute|sticky/.test(getComputedStyle(outer).position),
    ) ?? null
  );
}

/** What lies over a frame at this point of the top page, if anything. @param {number} x @param {number} y */
function coverOfFrame(x, y) {
  const el = elementAt(x, y);
  return !el || el.matches("iframe, frame") ? null : numberOf(el);
}

/** @type {{el: El | null, state: "armed" | "landed" | "missed", hit?: El} | null} */
let guarded = null;

/** Registered before the page's own listeners, so a stray click reaches none of them. */
function guardClicks() {
  /** @param {Event} event */
  const check = (event) => {
    if (!guarded || !event.isTrusted) return;
    const hit = /** @type {El} */ (event.composedPath()[0]);
    if (guarded.state === "armed")
      guarded.state = guarded.el && reaches(guarded.el, hit) ? "landed" : "missed";
    if (event.type === "click") guarded.hit = hit;
    if (guarded.state !== "missed") return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of GESTURE) addEventListener(type, check, true);
}

/** @param {El | null} el with none, no click gets through, as in the frames beside the target's */
function guard(el) {
  guarded = { el, state: "armed" };
}

/** The control at the click that was held back: a person's answer to "which one?". */
function pointedAt() {
  const hit = guarded?.hit;
  if (!hit) return null;
  const control = lineage(hit, 6).find((el) => isControl(el) || el.localName === "label");
  return numberOf(editorOf(hit) ?? control?.control ?? control ?? hit);
}

/** What became of the guarded click. */
function unguard() {
  const state = guarded?.state ?? "landed";
  guarded = null;
  return state;
}
