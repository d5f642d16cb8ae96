// Reading and preparing fields and editors.

const SECRET_WORDS = /pass(word|code|phrase|wd)|\bpwd\b|secret|api key|\bpin\b|\bcv[vc]\b/i;
const CODE_WORDS =
  /one time|\bt?otp\b|\b(2 ?fa|mfa)\b|two factor|authenticat\w+ code|(verification|security) code/i;
const CODE_LINE = ".cm-line, .CodeMirror-line, .view-line, .ace_line";

/** Fields that were ever masked: "show password" makes them plain text. @type {WeakSet<El>} */
const masked = new WeakSet();

/** @param {El} el @returns {"password" | "new_password" | "code" | null} */
function secrecyOf(el) {
  if (el.localName !== "input" || familyOf(roleOf(el)) !== "entry") return null;
  const autocomplete = el.getAttribute("autocomplete") ?? "";
  const words = wordsOf(`${nameOf(el)} ${el.name} ${el.id}`).join(" ");
  if (autocomplete.includes("one-time-code") || CODE_WORDS.test(words)) return "code";
  if (autocomplete.includes("new-password")) return "new_password";
  const hidesText = getComputedStyle(el).getPropertyValue("-webkit-text-security") === "disc";
  return el.type === "password" ||
    masked.has(el) ||
    hidesText ||
    autocomplete.includes("password") ||
    SECRET_WORDS.test(words)
    ? "password"
    : null;
}

/** The field or editor that takes what is typed at this element. @param {El | null} el */
function typedInto(el) {
  if (!el) return null;
  const typed =
    el.matches("textarea") ||
    (el.localName === "input" && ["entry", "slider"].includes(familyOf(roleOf(el))));
  return editorOf(el) ?? (typed ? el : null);
}

/** @param {El} el */
function selectWhole(el) {
  el.select?.();
}

/** @param {El} el */
function isMultiline(el) {
  return el.localName !== "input";
}

/** One line a block, whatever margins the editor draws. @param {El} root */
function richText(root) {
  const lines = [""];
  /** @param {El} el */
  const visit = (el) => {
    for (const node of el.childNodes) {
      if (node instanceof Text)
        lines[lines.length - 1] += /^\s*\n\s*$/.test(node.data) && node.nextSibling ? "" : node.data;
      if (
        !(node instanceof Element) ||
        node.matches("[contenteditable=false], script, style") ||
        !isRendered(node)
      )
        continue;
      if (node.localName === "br") {
        if (node.nextSibling) lines.push("");
      } else if (getComputedStyle(node).display.startsWith("inline")) visit(node);
      else {
        if (lines.at(-1) || (node.previousElementSibling && node.previousElementSibling.localName !== "br"))
          lines.push("");
        visit(node);
      }
    }
  };
  visit(root);
  return lines.join("\n");
}

/** @param {El} el @returns {string} */
function valueOf(el) {
  if (el.localName === "select")
    return [...el.selectedOptions].map((option) => squash(option.label)).join("\n");
  if (el.matches("input, textarea")) return el.value;
  if (!editorOf(el)) return squash(textOf(el));
  /** @type {El[]} */
  const lines = [...el.querySelectorAll(CODE_LINE)].filter((line) => !line.closest(".CodeMirror-measure"));
  // Some editors reuse their line elements in any order.
  lines.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  const text = el.matches(CODE_EDITOR)
    ? lines.map((line) => (line.querySelector(".cm-placeholder") ? "" : line.textContent)).join("\n")
    : richText(el);
  return text.replace(/\u00a0/g, " ").replace(/[\u200b\ufeff]/g, "");
}

/** @param {El} el */
function isTicked(el) {
  return el.localName === "input" ? !!el.checked : el.getAttribute("aria-checked") === "true";
}

/** The boxes of a code that is typed one character to a box, from this one on. @param {El} el */
function codeBoxes(el) {
  if (el.maxLength !== 1) return [];
  const boxes =
    lineage(el, 4)
      .map((outer) => all("input[maxlength='1']", outer))
      .find((found) => found.length > 1) ?? [];
  return boxes.slice(boxes.indexOf(el));
}

/** What the executor needs to know to set a field, and to check it afterwards. @param {El} el */
function fieldState(el) {
  const boxes = codeBoxes(el);
  return {
    kind:
      el.localName === "select"
        ? "select"
        : el.matches(CODE_EDITOR)
          ? "code"
          : editorOf(el)
            ? "rich"
            : el.matches("input, textarea")
              ? el.type
              : "other",
    value: boxes.length ? boxes.map((box) => box.value).join("") : valueOf(el),
    boxes: boxes.map(numberOf),
    ticked: isTicked(el),
    locked: isDisabled(el) || !!el.readOnly,
    secrecy: secrecyOf(el),
    options:
      el.localName === "select"
        ? [...el.options]
            .filter((option) => !option.disabled)
            .map((option) => [squash(option.label), option.value])
        : [],
  };
}

/** Focuses the field and says whether the focus stayed. @param {El} el */
function focusOn(el) {
  const input = el.matches(CODE_EDITOR) ? el.querySelector(`${RICH_EDITOR}, [role=textbox], textarea`) : el;
  if (!holds(el, focused())) /** @type {El} */ (input ?? el).focus();
  return holds(el, focused()) && !isDisabled(el);
}

/** @param {El} el */
function announce(el) {
  for (const type of ["input", "change"])
    el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** For inputs that take no typed text: dates, ranges, colours. @param {El} el @param {string} value */
function assign(el, value) {
  el.focus();
  el.value = value;
  announce(el);
}

/** @param {El} el @param {number[]} indexes among the enabled options */
function chooseOptions(el, indexes) {
  const wanted = [...el.options]
    .filter((option) => !option.disabled)
    .filter((_, index) => indexes.includes(index));
  el.focus();
  for (const option of el.options) option.selected = wanted.includes(option);
  announce(el);
}

/** Editors take pasted text as it is, without closing brackets or indenting. @param {string} text */
function paste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !focused()?.dispatchEvent(
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** Whether the caret is at the very end of a rich editor. @param {El} el */
function caretAtEnd(el) {
  const selection = getSelection();
  if (!selection?.isCollapsed || !selection.focusNode || !el.contains(selection.focusNode)) return false;
  const rest = document.createRange();
  rest.selectNodeContents(el);
  rest.setStart(selection.focusNode, selection.focusOffset);
  return !squash(rest.toString());
}

/** Names of the required fields that the button's form has empty. @param {El} el @param {number[]} except */
function emptyRequired(el, except = []) {
  const form = el.form ?? closest(el, `form, ${DIALOG}`);
  if (!form || el.formNoValidate) return [];
  /** @param {El} field */
  const empty = (field) =>
    field.validity && field.required
      ? field.validity.valueMissing
      : field.matches("input, textarea, select") && !field.value;
  return all("[required], [aria-required=true]", form)
    .filter(
      (field) =>
        empty(field) &&
        !except.includes(numberOf(field)) &&
        !isDisabled(field) &&
        isUsable(field) &&
        !isBehind(field),
    )
    .map(nameOf);
}

/** A slider's value: its own, or the number shown beside it. @param {El} el @returns {number | null} */
function sliderValue(el) {
  const own = el.getAttribute("aria-valuenow") ?? (el.type === "range" ? el.value : null);
  if (own !== null) return Number(own);
  for (const outer of lineage(el, 4)) {
    const shown = [
      ...leavesIn(outer, 12).map(leafText),
      ...all("input", outer)
        .filter(isShown)
        .map((input) => input.value),
    ];
    const readouts = shown.flatMap((text) => text.match(/^\D{0,20}?(-?\d+(?:\.\d+)?)\D{0,8}$/)?.[1] ?? []);
    // Several sliders side by side have their numbers in the same order.
    const handles = kindClasses(el).length ? all(`.${CSS.escape(kindClasses(el)[0])}`, outer) : [];
    if (readouts.length > 1 && handles.length === readouts.length && handles.includes(el))
      return Number(readouts[handles.indexOf(el)]);
    if (readouts.length) return new Set(readouts).size === 1 ? Number(readouts[0]) : null;
  }
  return null;
}

/** Where secrets can be read on screen, to be painted over. @param {string[]} secrets */
function secretBoxes(secrets) {
  /** @param {string} text */
  const leaks = (text) => secrets.some((secret) => text.includes(secret));
  const fields = all("input, textarea").filter(
    (el) => isShown(el) && (leaks(el.value) || secrecyOf(el) || codeBoxes(el).length),
  );
  const texts = secrets.length
    ? [...textNodes()].filter((node) => leaks(node.data)).flatMap((node) => parentOf(node) ?? [])
    : [];
  return [...fields, ...texts].map(boxOf);
}

function blurField() {
  const el = focused();
  if (el && typedInto(el)) el.blur();
}

/** Whether this looks like a page for signing in: one password, and little else to fill. */
function asksToSignIn() {
  const fields = all("input, textarea").filter((el) => typedInto(el) && isShown(el));
  return (
    fields.length <= 3 &&
    fields.filter((el) => el.type === "password" && secrecyOf(el) !== "new_password").length === 1
  );
}
