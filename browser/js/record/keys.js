// Typing and keys, as events for the log.

import { tableOf } from "../dom/grids.js";
import { editedCell } from "../dom/cell-editors.js";
import { POPUP } from "../dom/containers.js";
import { leavesIn } from "../dom/leaves.js";
import { FIELD, TOGGLE_ROLES, editorOf, isControl, roleOf, typedInto } from "../dom/roles.js";
import { all, focused, referenced } from "../dom/tree.js";
import { isMultiline, sliderValue, valueOf } from "../dom/values.js";
import { isShown } from "../dom/visibility.js";
import { squash } from "../text/strings.js";
import { emitUse } from "./activation.js";
import { describe } from "./ahead.js";
import { intended } from "./intent.js";
import { emit, hitOf, noteInput, timestamp } from "./log.js";

/** @import { El } from "../dom/tree.js" */

const EDITING_KEYS = /^([acvxzy]|Arrow\w+|Home|End|Backspace|Delete|Insert)$/i;
const EDITOR_OPENS = 20; // milliseconds
const PASSIVE_KEYS =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified|F5|F11|F12|PageUp|PageDown)$/;

/** @type {{el: El, element: object, cell?: object | null, before: string, sent: string, typed: boolean, replaced: boolean, retyped: boolean, at: number, entered: boolean} | null} */
let editing = null;
let editTimer = 0;
let arrowed = false;

/** @param {El} el */
export function isEditing(el) {
  return editing?.el === el;
}

/** Masks and editors rewrite the text after the key, so it is read a moment later. @param {El} el @param {boolean} typed */
export function noteEdit(el, typed) {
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
      retyped: false,
      at: 0,
      entered: false,
    };
  }
  editing.typed ||= typed;
  editing.at = timestamp();
  clearTimeout(editTimer);
  editTimer = setTimeout(sendEdit, typed ? 0 : 60);
}

export function sendEdit() {
  if (!editing) return;
  const { el, element, before, sent, typed, at, entered } = editing;
  const value = valueOf(el);
  // Enter that adds no line sent the text, and what is left in the box is the page's doing.
  if (entered && value.split("\n").length <= sent.split("\n").length) return void (editing = null);
  editing.retyped ||= !value.trim();
  editing.replaced ||= !value.startsWith(before) && !value.endsWith(before);
  // An editor may be parked out of sight until the first key.
  if (editing.cell === undefined && value !== sent) {
    const cell = el.isConnected ? editedCell(el) : null;
    editing.cell = cell && describe(cell);
  }
  if (value !== sent || typed)
    emit("input", {
      at,
      element,
      cell: editing.cell,
      value,
      before: editing.replaced ? "" : before,
      had: before,
      retyped: editing.retyped,
    });
  Object.assign(editing, { sent: value, typed: false, entered: false });
}

export function endEdit() {
  sendEdit();
  editing = null;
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
export function onKeyDown(event) {
  const { key } = event,
    hit = hitOf(event),
    field = typedInto(hit);
  if (!key || PASSIVE_KEYS.test(key) || event.isComposing || event.keyCode === 229) return;
  noteInput("key");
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
  // A grid may open its editor at a key, and put that character in it by itself.
  if (!field && !chord && key.length === 1 && tableOf(hit))
    setTimeout(() => {
      const editor = typedInto(focused());
      if (editor && !isEditing(editor) && editedCell(editor)) noteEdit(editor, true);
    }, EDITOR_OPENS);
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
  if (newline && editing) Object.assign(editing, { entered: true, at: timestamp() });
}

/** @param {El} field */
function isAllSelected(field) {
  const selected = String(getSelection()).replace(/\s/g, "");
  return !!selected && selected.length >= valueOf(field).replace(/\s/g, "").length;
}

/** @param {Event} event */
export function onInput(event) {
  const hit = hitOf(event),
    field = typedInto(hit);
  if (field) {
    noteEdit(field, event.type === "input" && field === hit);
    if (event.type === "beforeinput" && editing) {
      editing.replaced ||= hit.selectionEnd - hit.selectionStart === editing.before.length;
      editing.retyped ||= isAllSelected(field);
    }
  } else if (event.type === "beforeinput" && !hit.shadowRoot && !hit.matches(FIELD))
    emit("unreachable", { value: hit.localName });
}
