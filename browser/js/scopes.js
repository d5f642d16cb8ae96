// Where an element is: its containers, its column and its row.

const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, summary, [role=heading]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
const TABLE_ROW = "tr, [role=row]";
const ITEM = `${TABLE_ROW}, li, article, [role=listitem], [role=option], [role=treeitem]`;
const POPUP =
  "[role=listbox], [role=menu], [class*=autocomplete i], [class*=suggest i], [class*=dropdown i], [class*=results i]";
const CHROME =
  "nav, header, footer, [role=navigation], [role=menu], [role=menubar], [role=toolbar], [role=tablist]";
/** @type {Record<string, string>} */
const CONTAINER_KINDS = {
  dialog: DIALOG,
  navigation: "nav, [role=navigation]",
  menu: "[role=menu], [role=menubar]",
};

/** @typedef {{kind: string, name: string, el: El}} Container */

/** @param {El} el */
function inDialog(el) {
  return !!closest(el, DIALOG);
}

/** In a list or menu that floats over the page. @param {El} el */
function inPopup(el) {
  const popup = closest(el, POPUP);
  return (
    !!popup &&
    !el.matches(FIELD) &&
    (popup.hasAttribute("role") ||
      (!closest(el, TABLE) &&
        lineage(popup, 3).some((one) => /absolute|fixed/.test(getComputedStyle(one).position))))
  );
}

/** The label or the leading heading of a container. @param {El} el @param {El} inner */
function titleOf(el, inner) {
  const label =
    el.getAttribute("aria-label") ??
    referenced(el, "aria-labelledby")
      .map((other) => contentName(other))
      .join(" ");
  if (squash(label)) return squash(label);
  let first = el.firstElementChild;
  for (
    let looked = 0;
    first && looked < 3 && !holds(first, inner);
    first = first.nextElementSibling, looked++
  ) {
    const heading = first.matches(HEADING)
      ? first
      : first.childElementCount < 6 && first.querySelector(`:scope > :is(${HEADING})`);
    if (heading) return tidyLabel(textOf(heading));
  }
  return "";
}

/** Innermost first. @param {El} el @returns {Container[]} */
function containersOf(el) {
  return lineage(el).flatMap((outer, depth, line) => {
    if (!depth) return [];
    const kind = Object.keys(CONTAINER_KINDS).find((key) => outer.matches(CONTAINER_KINDS[key])) ?? "section";
    // In a flat page a heading stands for everything up to the next one.
    let heading = line[depth - 1].previousElementSibling;
    for (let looked = 0; heading && !heading.matches(HEADING); looked++)
      heading = looked < 12 ? heading.previousElementSibling : null;
    const name = kind === "section" && heading ? tidyLabel(textOf(heading)) : titleOf(outer, el);
    return kind !== "section" || (name && name.length <= MAX_LABEL) ? [{ kind, name, el: outer }] : [];
  });
}

/** @param {El} row @returns {El[]} one entry a column */
function spreadCells(row) {
  const cells = row.cells ? [...row.cells] : all(CELL, row);
  return cells.flatMap((cell) => Array(cell.colSpan ?? 1).fill(cell));
}

/** Without its sorting arrow, and without a count that stands beside it. @param {El} cell */
function headerText(cell) {
  const text = textOf(cell),
    first = leavesIn(cell, 3)
      .filter(isShown)
      .map(leafText)
      .find((part) => /\p{L}/u.test(part));
  return squash((/\d/.test(text) && first ? first : text).replace(/[▲▼△▽↑↓⇅↕]/g, ""));
}

/** @type {Map<El, string[]> | null} */
let headerIndex = null;

/** The column headers of the table that holds the cell. @param {El} cell @returns {string[]} */
function headersOf(cell) {
  const table = closest(cell, TABLE);
  if (!table) return [];
  if (!headerIndex) queueMicrotask(() => (headerIndex = null));
  headerIndex ??= new Map();
  if (!headerIndex.has(table)) {
    /** @param {El | undefined | null} row */
    const heads = (row) =>
      !!row &&
      spreadCells(row).filter((one) => !one.matches("th:not([scope=row]), [role=columnheader]")).length < 2 &&
      !row.querySelector("td :is(input, select, a)") &&
      spreadCells(row).filter((one) => one.matches("th, [role=columnheader]")).length > 1;
    // A sticky header is often a table of its own, just before the body's.
    const split = table.tHead
      ? null
      : parentOf(table)?.previousElementSibling?.querySelector("table:not(:has(tbody td)) thead tr");
    const row =
      [...(table.tHead?.rows ?? [])].findLast(
        (one) => one.querySelector("th") && !one.querySelector("input[type=text]"),
      ) ??
      table.tHead?.rows[0] ??
      [table.querySelector(TABLE_ROW), split].find(heads);
    headerIndex.set(table, row ? spreadCells(row).map(headerText) : []);
  }
  return headerIndex.get(table) ?? [];
}

/** @param {El} el */
function columnIndexOf(el) {
  const cell = closest(el, CELL),
    row = closest(cell, TABLE_ROW);
  return cell && row ? spreadCells(row).indexOf(cell) : -1;
}

/** @param {El} el */
function columnOf(el) {
  return headersOf(el)[columnIndexOf(el)] || null;
}

/** One of a list's entries. @param {El} el */
function isItem(el) {
  return el.matches(ITEM) || (!el.matches(CELL) && likeSiblings(el).length > 0);
}

/** Markup that only styles part of a text, as a search highlights its match. @param {El} el */
function isEmphasis(el) {
  if (!el.matches("b, strong, em, i, u, mark, font, span")) return false;
  const style = getComputedStyle(el);
  if (style.display !== "inline") return false;
  if (el.localName !== "span" || /highlight|match/i.test(el.className)) return true;
  const joined = /\S$/.test(inlineText(el.previousSibling)) || /^\S/.test(inlineText(el.nextSibling));
  return (
    joined &&
    !el.className &&
    !el.id &&
    !parseFloat(style.marginLeft) &&
    !parseFloat(style.marginRight) &&
    style.padding === "0px"
  );
}

/** A block is no part of the word beside it. @param {Node | null} node */
function inlineText(node) {
  const isInline =
    node instanceof Element ? getComputedStyle(node).display === "inline" : node instanceof Text;
  return isInline ? (node?.textContent ?? "") : "";
}

/** The element whose own text this node is part of. @param {Node} node */
function leafOf(node) {
  let el = /** @type {El} */ (node.parentElement ?? parentOf(node));
  while (isEmphasis(el) && el.parentElement) el = el.parentElement;
  return el;
}

/** An element's own text, without badges and buttons inside it. @param {El} el @returns {string} */
function leafText(el) {
  /** @param {El} part @returns {string} */
  const own = (part) =>
    [...(part.shadowRoot?.childNodes ?? []), ...part.childNodes]
      .map((node) =>
        node instanceof Text ? node.data : node instanceof Element && isEmphasis(node) ? own(node) : " ",
      )
      .join("");
  return squash(own(el));
}

/** @param {El | null} [within] */
function leavesIn(within, limit = Infinity) {
  /** @type {Set<El>} */
  const leaves = new Set();
  for (const node of textNodes(within)) {
    if (!node.parentElement?.matches("script, style, noscript, textarea, option, title"))
      leaves.add(leafOf(node));
    if (leaves.size >= limit) break;
  }
  return [...leaves];
}

/**
 * A list's stand-in for a column: where in an item a text stands.
 * @typedef {{path: string, classes: string[], position: number}} Slot
 * @param {El} el
 * @returns {Slot}
 */
function slotOf(el) {
  const line = lineage(el, 3),
    cell = columnIndexOf(el);
  const classes = line.slice(0, kindClasses(el).length ? 1 : 2).flatMap(kindClasses);
  // Unmarked fields of one item differ only by their order.
  const parent = line[1],
    field =
      !kindClasses(el).length &&
      !el.matches(ITEM) &&
      parent &&
      parent.childElementCount < 9 &&
      isItem(parent) &&
      !isControl(el);
  const position =
    cell >= 0 && !closest(el, "[role=grid]") ? cell : field ? childrenOf(parent).indexOf(el) : -1;
  return { path: line.map((one) => one.localName).join("<"), classes, position };
}

/** @param {El} el @param {Slot} slot */
function inSlot(el, slot) {
  if (!slot.path.startsWith(`${el.localName}<`)) return false;
  const own = slotOf(el);
  const sameClasses =
    overlap(own.classes, slot.classes) >= 0.5 || own.classes.length + slot.classes.length === 0;
  return own.path === slot.path && sameClasses && own.position === slot.position;
}
