// Run in the page, to find the fields whose pickers a screencast does not draw. Python takes this one object.
({
  /** The element at a point, or with none the focused one, inside shadow roots too. @param {[number, number] | null} point */
  elementAt(point) {
    /** @param {DocumentOrShadowRoot} root */
    const inside = (root) => (point ? root.elementFromPoint(...point) : root.activeElement);
    let el = inside(document);
    for (let deeper; el?.shadowRoot && (deeper = inside(el.shadowRoot)) && deeper !== el; ) el = deeper;
    return el?.closest("select") ?? el;
  },

  /** How far a frame's document lies inside its box. @param {HTMLElement} frame */
  inset(frame) {
    const style = getComputedStyle(frame);
    return [frame.clientLeft + parseFloat(style.paddingLeft), frame.clientTop + parseFloat(style.paddingTop)];
  },

  /** What the viewer needs to draw the element's picker, if it has one. @param {any} el */
  pickerOf(el) {
    if (!el.matches("select, input") || el.matches(":disabled") || el.readOnly) return null;
    const label = el.labels?.[0]?.cloneNode(true);
    label?.querySelector("select")?.remove();
    const name = (el.ariaLabel || label?.textContent || "").trim().slice(0, 200);
    if (el.localName === "input")
      return /^(date|datetime-local|month|week|time|color)$/.test(el.type)
        ? { name, type: el.type, value: el.value, min: el.min, max: el.max, step: el.step }
        : null;
    if (el.multiple || el.size > 1) return null;
    const options = [...el.options]
      .filter((option) => !option.hidden)
      .map((option) => ({
        value: String(option.index),
        label: option.label.slice(0, 200),
        group: option.closest("optgroup")?.label ?? "",
        disabled: option.matches(":disabled"),
      }));
    return { name, type: "select", value: String(el.selectedIndex), options };
  },

  /** What Copy would take. A password is never copied. @param {any} el the focused one */
  selectedText(el) {
    if (el.type === "password") return "";
    return el.selectionStart == null
      ? String(getSelection())
      : el.value.slice(el.selectionStart, el.selectionEnd);
  },
});
