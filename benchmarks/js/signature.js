/**
 * What an element is, read before anything changes it. Elements with one key are the same control.
 * @param {HTMLElement} element
 */
function signature(element) {
  const tidy = (text) => (text ?? "").replace(/[\s*:]+/g, " ").trim();
  const pushed = element.matches("input[type=submit]");
  const field = !pushed && element.matches("input, select, textarea, [role=combobox]");
  const caption = element.labels?.[0] ?? document.getElementById(element.getAttribute("aria-labelledby")?.split(" ")[0]);
  const own = pushed ? element.value : element.textContent;
  const label = tidy(field ? caption?.textContent : own) || tidy(element.ariaLabel ?? element.title);
  const name = element.getAttribute("name") ?? "";
  const cells = [...(element.closest("tr")?.cells ?? [])];
  return {
    key: [element.localName, name, label, name || label ? "" : element.classList[0]].join("|"),
    label,
    row: tidy(cells.find((cell) => tidy(cell.textContent))?.textContent),
    field,
    button: !field && element.matches("a, button, input") && Boolean(tidy(own)),
    has_id: Boolean(element.id),
  };
}
