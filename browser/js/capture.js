// Hearing a person's input and sending it to the log. It decides nothing that can be decided later.

/** @param {string} kind @param {object} [details] */
function emit(kind, details) {
  showonceEmit(JSON.stringify({ kind, at: Date.now() / 1000, url: location.href, synthetic, ...details }));
}

let synthetic = false;

/**
 * A password manager or an automation tool sets values for the person, with events as untrusted as
 * the page's own. Only DevTools can see whose script is on the stack, so it is asked through the console.
 * @param {Event} event
 */
function onSyntheticEvent(event) {
  const hit = hitOf(event);
  if (editing?.el === hit) return noteEdit(hit, true);
  if (!isUsable(hit) && hit.type !== "file") return;
  sendEdit();
  console.debug("showonce: whose event?");
  synthetic = true;
  try {
    if (event.type !== "input") HANDLERS[event.type](event);
    else if (typedInto(hit) === hit) emit("input", { element: describe(hit), value: valueOf(hit) });
  } finally {
    synthetic = false;
  }
}

/** @param {Event} event @returns {El} */
function hitOf(event) {
  const path = event.composedPath();
  for (const node of path) if (node instanceof ShadowRoot) shadowRoots.add(node);
  return /** @type {El} */ (path.find((node) => node instanceof Element) ?? document.documentElement);
}

/** @param {Event} event */
function onChange(event) {
  const el = hitOf(event);
  if (el.localName === "select") {
    if (event.isTrusted) endEdit();
    emit("select", {
      element: describe(el),
      values: [...el.selectedOptions].map((option) => squash(option.label)),
      day: calendarClick(el),
    });
  } else if (el.type === "file") emitFiles(el);
  else if (el.type === "radio" && lastInput === "key" && el === focused())
    emit("check", { element: describe(el), ticked: true });
}

/** @param {El} input */
function emitFiles(input) {
  const values = [...(input.files ?? [])].map((file) => file.name);
  if (values.length) emit("upload", { element: input.isConnected ? describe(input) : null, values });
}

/** An input that is not in the page sends its events nowhere else. @param {El} input */
function watchChooser(input) {
  input.addEventListener("cancel", () => emit("chooser_cancelled"), { once: true });
  if (input.isConnected) return;
  input.addEventListener("change", () => emitFiles(input), { once: true, capture: true });
  emitFiles(input);
}

/** @param {DragEvent} event */
function onDrop(event) {
  const values = [...(event.dataTransfer?.files ?? [])].map((file) => file.name);
  if (values.length && !pressed)
    emit("upload", { element: describe(intended(hitOf(event))), values, drop: true });
  else if (event.isTrusted) onRelease(event);
}

/** @type {Record<string, (event: any) => void>} */
const HANDLERS = {
  pointerdown: onPointerDown,
  pointermove: onDragMove,
  dragover: onDragMove,
  pointerup: onRelease,
  drop: onDrop,
  dragend: () => (pressed = null),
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

function startCapture() {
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
