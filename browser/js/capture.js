// Turning a person's input into events for the log. It decides nothing that can be decided later.

const DRAG_DISTANCE = 8;
const EDITING_KEYS = /^([acvxzy]|Arrow\w+|Home|End|Backspace|Delete|Insert)$/i;
const PASSIVE_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F11|F12|PageUp|PageDown)$/;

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

/** @type {{el: El, element: object, before: string, sent: string, typed: boolean, replaced: boolean, at: number, entered: boolean} | null} */
let editing = null;
let editTimer = 0;

/** Masks and editors rewrite the text after the key, so it is read a moment later. @param {El} el @param {boolean} typed */
function noteEdit(el, typed) {
  if (editing?.el !== el) {
    endEdit();
    const before = typed ? "" : valueOf(el);
    editing = {
      el,
      element: describe(el),
      before,
      sent: before,
      typed: false,
      replaced: false,
      at: 0,
      entered: false,
    };
  }
  editing.typed ||= typed;
  editing.at = Date.now() / 1000;
  clearTimeout(editTimer);
  editTimer = setTimeout(sendEdit, typed ? 0 : 60);
}

function sendEdit() {
  if (!editing) return;
  const { el, element, before, sent, typed, at, entered } = editing;
  const value = valueOf(el);
  // Enter that adds no line sent the text, and what is left in the box is the page's doing.
  if (entered && value.split("\n").length <= sent.split("\n").length) return void (editing = null);
  editing.replaced ||= !value.startsWith(before) && !value.endsWith(before);
  if (value !== sent || typed)
    emit("input", { at, element, value, before: editing.replaced ? "" : before, had: before });
  Object.assign(editing, { sent: value, typed: false, entered: false });
}

function endEdit() {
  sendEdit();
  editing = null;
}

/** @type {{el: El, element: object, x: number, y: number, slid: number | null, over: {element: object, side: string | null, el: El} | null} | null} */
let pressed = null;
let lastInput = "";
let arrowed = false;

/** @param {El} el @param {object} [how] */
function emitUse(el, how) {
  const element = describe(el);
  reportHover(el);
  if (TOGGLE_ROLES.includes(roleOf(el)))
    emit("check", { element, ticked: roleOf(el) === "radio" || !isTicked(el) });
  else emit("click", { element, day: calendarClick(el), ...how });
  return element;
}

/** @param {PointerEvent} event */
function onPointerDown(event) {
  endEdit();
  lastInput = "pointer";
  const hit = hitOf(event);
  const onScrollbar =
    hit.clientWidth > 0 && hit.scrollHeight > hit.clientHeight && event.offsetX >= hit.clientWidth;
  if (onScrollbar || event.button > 2 || closest(hit, "select")) return;
  const el = intended(hit);
  if (isDisabled(el) || el.type === "range" || el.localName === "select") return;
  const holding = [
    event.altKey && "Alt",
    (event.ctrlKey || event.metaKey || event.button === 1) && "ControlOrMeta",
    event.shiftKey && "Shift",
  ].filter(Boolean);
  const element = emitUse(el, {
    right: event.button === 2,
    holding,
    host: !hit.shadowRoot && !hit.firstChild ? numberOf(hit) : null,
    canvas: hit.localName === "canvas",
  });
  const slides =
    roleOf(el) === "slider" || lineage(hit, 3).some((one) => /\b(slider|range)\b/.test(markupWords(one)));
  pressed =
    event.button || typedInto(el)
      ? null
      : {
          el,
          element,
          x: event.clientX,
          y: event.clientY,
          slid: slides ? sliderValue(el) : null,
          over: null,
        };
}

/** Sorted lists move their items under the pointer, so the last other thing passed over is kept. @param {MouseEvent} event */
function onDragMove({ clientX: x, clientY: y }) {
  if (!pressed || pressed.slid !== null || Math.hypot(x - pressed.x, y - pressed.y) < DRAG_DISTANCE) return;
  const { el, over } = pressed;
  const dragged = itemOf(el);
  const hit = document
    .elementsFromPoint(x, y)
    .find((one) => !holds(dragged, one) && (!dragged.textContent || one.textContent !== dragged.textContent));
  if (!hit || (over && holds(hit, dragged) && holds(hit, over.el)) || hit.matches("html, body")) return;
  const item = lineage(hit, 4).find((one) => alike(one, dragged) && one !== dragged);
  const target =
    item ?? lineage(hit, 4).find((one) => one.matches("[aria-label], [id]") || titleOf(one, el)) ?? hit;
  const [left, top, width, height] = boxOf(target),
    from = boxOf(dragged);
  const sideways = Math.abs(from[1] - top) < 4 && Math.abs(from[0] - left) > 4;
  const sameList = !!item && item.parentElement === dragged.parentElement;
  const later = sameList
    ? sideways
      ? x > pressed.x
      : y > pressed.y
    : sideways
      ? x > left + width / 2
      : y > top + height / 2;
  const named = item ? (leavesIn(item, 1)[0] ?? item) : target;
  pressed.over = {
    el: target,
    side: item ? (later ? "after" : "before") : null,
    element: over?.el === target ? over.element : describe(named),
  };
}

/** @param {MouseEvent} event */
function onRelease(event) {
  onDragMove(event);
  if (!pressed) return;
  const { el, element, slid, over, x, y } = pressed;
  pressed = null;
  if (slid !== null) {
    const at = Date.now() / 1000;
    queueMicrotask(
      () => sliderValue(el) !== slid && emit("slide", { at, element, value: String(sliderValue(el)) }),
    );
  } else if (
    Math.hypot(event.clientX - x, event.clientY - y) >= DRAG_DISTANCE &&
    over &&
    (event.type === "drop" || getSelection()?.isCollapsed !== false)
  ) {
    emit("drag", { element, destination: over.element, side: over.side });
  }
}

/** The suggestion that Enter would take. @param {El} field */
function highlighted(field) {
  const [active] = referenced(field, "aria-activedescendant");
  if (active && isShown(active)) return active;
  if (!arrowed) return null;
  const marked = all(POPUP)
    .filter(isShown)
    .flatMap((popup) =>
      all("[aria-selected=true], [class*=active], [class*=highlight], [class*=focus]", popup),
    );
  return marked.find((el) => isShown(el) && !el.querySelector(FIELD) && squash(el.textContent ?? "")) ?? null;
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { key } = event,
    hit = hitOf(event),
    field = typedInto(hit);
  if (!key || PASSIVE_KEYS.test(key) || event.isComposing || event.keyCode === 229) return;
  lastInput = "key";
  const altGraph =
    event.getModifierState("AltGraph") ||
    (field && event.altKey && key.length === 1 && (event.ctrlKey || !/[a-z\d]/i.test(key)));
  const chord = !altGraph && (event.ctrlKey || event.metaKey || event.altKey);
  const option =
    (key === "Enter" || (key === "Tab" && arrowed)) && !chord && !editorOf(hit) ? highlighted(hit) : null;
  const vertical = /^Arrow(Up|Down)$/.test(key);
  const browsing = vertical && field?.localName === "input" && /^(text|search|email)$/.test(field.type);
  arrowed = vertical;
  if (option) {
    if (editing) editing = editing.typed ? (endEdit(), null) : null;
    return void emitUse(intended(leavesIn(option, 1)[0] ?? option), { keyboard: true });
  }
  if (browsing) return endEdit();
  if (field && (chord ? EDITING_KEYS.test(key) : !/^(Enter|Escape|Tab|F\d+)$/.test(key)))
    return noteEdit(field, false);
  if (hit.matches("select, input[type=radio]") && key !== "Enter") return;
  if (roleOf(hit) === "slider" && key !== "Tab")
    return void setTimeout(() => emit("slide", { element: describe(hit), value: String(sliderValue(hit)) }));
  const activates =
    key === " " ? roleOf(hit) !== "link" : key === "Enter" && !TOGGLE_ROLES.includes(roleOf(hit));
  if (!field && !chord && activates && isControl(hit) && hit.localName !== "select") {
    endEdit();
    return void emitUse(hit, { keyboard: true });
  }
  const newline = !!field && isMultiline(field) && key === "Enter" && !chord;
  if (newline) {
    sendEdit();
    noteEdit(field, false);
  } else endEdit();
  const shift = event.shiftKey && (chord || key.length > 1);
  const keys = [
    (event.ctrlKey || event.metaKey) && chord && "ControlOrMeta",
    event.altKey && chord && "Alt",
    shift && "Shift",
    key === " " ? "Space" : chord && key.length === 1 ? key.toLowerCase() : key,
  ];
  const target = field ?? (isControl(hit) ? hit : null);
  emit("key", {
    key: keys.filter(Boolean).join("+"),
    element: newline ? editing?.element : target && describe(target),
    newline,
  });
  if (newline && editing) Object.assign(editing, { entered: true, at: Date.now() / 1000 });
}

/** @param {Event} event */
function onInput(event) {
  const hit = hitOf(event),
    field = typedInto(hit);
  if (field) {
    noteEdit(field, event.type === "input" && field === hit);
    if (
      event.type === "beforeinput" &&
      editing &&
      hit.selectionEnd - hit.selectionStart === editing.before.length
    )
      editing.replaced = true;
  } else if (event.type === "beforeinput" && !hit.shadowRoot && !hit.matches(FIELD))
    emit("unreachable", { value: hit.localName });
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
  } else if (!takenByBar(event)) HANDLERS[event.type]?.(event);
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
