// Finding and reading a value: beside its label, or by its row and column. Never by what it said before.

const LABEL_MARKUP = "dt, th, td, label, [role=term], [role=rowheader]";
const NO_TEXT = "script, style, noscript, template, svg";

/** All that a person reads in a node, with what its fields hold. @param {Node} node @returns {string} */
function wholeText(node) {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
  const el = /** @type {El} */ (node);
  if (el.matches("input, select, textarea")) {
    if (el.matches("[type=checkbox], [type=radio]")) return ` ${el.checked} `;
    return !el.matches(FIELD) || secrecyOf(el) ? "" : ` ${valueOf(el)} `;
  }
  let text = "";
  for (const child of drawnChildren(el)) {
    if (!(child instanceof Element)) text += wholeText(child);
    else if (!child.matches(NO_TEXT) && isRendered(child)) {
      const { display } = getComputedStyle(child),
        isLetter = display === "inline-block" && child.textContent?.length === 1;
      const gap = child.localName !== "br" && (display === "inline" || isLetter) ? "" : " ";
      text += gap + wholeText(child) + gap;
    }
  }
  return text;
}

/** As `wholeText`, but a field's own text is kept exactly, and an icon stands for its description. @param {El} el */
function shownText(el) {
  if (typedInto(el) === el) return secrecyOf(el) ? "" : valueOf(el);
  if (!el.firstElementChild && !el.shadowRoot && el.firstChild) return squash(el.textContent ?? "");
  // A column that a narrow window hides still has its data.
  const text = squash(isRendered(el) ? wholeText(el) : (el.textContent ?? ""));
  if (text) return text;
  const icon = el.querySelector("[aria-checked], img[alt], [role=img][aria-label]");
  return icon?.getAttribute("aria-checked") ?? icon?.getAttribute("alt") ?? icon?.ariaLabel ?? "";
}

/** @typedef {{el: El, text: string, marked: boolean}} Labelled `marked`: markup or a colon says that it is a label */

/** The value that a label stands beside. @param {Text} label @param {string} side @returns {Labelled | null} */
function valueBeside(label, side) {
  const way = side === "before" ? "previousSibling" : "nextSibling",
    name = tidyLabel(label.data);
  let marked = /[:：]\s*$/.test(label.data);
  /** @param {Node} node */
  const isFiller = (node) =>
    node instanceof Element
      ? node.matches(`${NO_TEXT}, br, hr, img, i:empty, input[type=hidden]`) ||
        !isRendered(node) ||
        /^\s*[:：*]\s*$/.test(node.textContent ?? "")
      : !(node instanceof Text) || !tidyLabel(node.data);
  /** @type {Node | null} */
  let from = label;
  for (let depth = 0; from && depth < 5; depth++, from = parentOf(from)) {
    if (from instanceof Element) {
      if (tidyLabel(wholeText(from)) !== name || from.matches(`${TABLE_ROW}, li`)) return null;
      marked ||= from.matches(LABEL_MARKUP) || /\b(label|key|term|caption)\b/.test(markupWords(from));
    }
    let next = from[way];
    while (next && isFiller(next)) next = next[way];
    if (!next) continue;
    if (next instanceof Element) {
      // A label straight after a label: the first has no value.
      const isLabel = next.matches("dt, label") || /[:：]$/.test(squash(next.textContent ?? ""));
      const rest = next[way];
      if (isLabel) return { el: next, text: "", marked };
      if (!(rest instanceof Text && squash(rest.data) && isEmphasis(next)))
        return { el: next, text: shownText(next), marked };
    }
    const run = [];
    for (let part = /** @type {Node | null} */ (next); part; part = part[way]) {
      const ends =
        part instanceof Element &&
        (part.matches(`br, button, ${FIELD}`) ||
          getComputedStyle(part).display !== "inline" ||
          /[:：]\s*$/.test(part.textContent ?? ""));
      if (ends) break;
      run.push(wholeText(part));
    }
    const text = squash((side === "before" ? run.reverse() : run).join("")).replace(/^[:：]\s*/, "");
    return { el: /** @type {El} */ (parentOf(next)), text, marked };
  }
  return null;
}

/** The values that have this label. @param {Pattern} name @param {string} side @param {El | null} within */
function labelledValues(name, side, within) {
  const isName = matcher(name, (text) => fold(tidyLabel(text))),
    mightBe = longestWordOf(name);
  /** @type {Labelled[]} */
  const found = [];
  for (const node of textNodes(within)) {
    const parent = /** @type {El} */ (parentOf(node));
    if (!mightBe.test(node.data) || closest(parent, `${NO_TEXT}, thead, nav, button, select, textarea`))
      continue;
    const [, label, rest] = node.data.match(/^([^:：]+)[:：]\s*(\S[^]*)$/) ?? [];
    if (!isName(label ?? node.data) || !isShown(parent)) continue;
    const alone = parent.firstChild === node && !parent.querySelector("br, button");
    const text = rest && squash(alone ? wholeText(parent).replace(/^[^:：]+[:：]/, "") : rest);
    const value = rest ? { el: parent, text, marked: true } : valueBeside(node, side);
    if (value) found.push(value);
  }
  const front = found.some(({ el }) => !isBehind(el)) ? found.filter(({ el }) => !isBehind(el)) : found;
  return front.some(({ marked }) => marked) ? front.filter(({ marked }) => marked) : front;
}

/** @typedef {Query & {counted?: boolean, side?: string}} Place */

/** Whether a target is found here, and not by its role and name. @param {Place} query */
function isPlace({ role, counted }) {
  return !!counted || role === "beside" || role === "cell";
}

/** All that the query could mean, in the page's order. @param {Place} query @param {El | null} row */
function placesFor(query, row) {
  const { role, name, column, containers, side = "after" } = query;
  if (role === "beside") {
    const values = labelledValues(name, side, row);
    return values.filter(({ el }) => inContainers([el], containers).length);
  }
  const isHeader = matcher(name, fold);
  const pool =
    role === "cell"
      ? all(CELL, row).filter((cell) => isHeader(columnOf(cell) ?? "") && isDataCell(cell))
      : named(poolFor(query, row), query).filter(
          (el) =>
            (role === "css" || roleOf(el) === role || role === "text" || role === "element") &&
            (column === null || !!row || (fold(columnOf(el) ?? "") === fold(column) && isDataCell(el))),
        );
  return inContainers(pool, containers)
    .filter((el) => isUsable(el) && !isBehind(el))
    .map((el) => ({ el, text: /** @type {string | null} */ (null) }));
}

/** The third row's button is not the third button, if a row before it has none. @param {El[]} found @param {string} role */
function itemsHolding(found, role) {
  const first = found.length ? cardOf(found[0]) : null,
    table = first?.matches(TABLE_ROW) ? closest(first, TABLE) : null;
  if (!first || (!table && found[0].matches(FIELD)) || role === "beside") return null;
  const items = table
    ? rowsOfTable(table)
    : childrenOf(/** @type {El} */ (parentOf(first))).filter((el) => alike(el, first) && isShown(el));
  const known = new Set(items);
  return found.every((el) => lineage(el, MAX_ROW_DEPTH).some((outer) => known.has(outer))) ? items : null;
}

/** @param {El} el */
function isDataCell(el) {
  const row = closest(el, TABLE_ROW);
  return !!row && isDataRow(row);
}

/** @param {Place} query @returns {Found & {text?: string | null}} */
function findPlace(query) {
  let row = null;
  if (query.row) {
    const { leaves } = findRows(query);
    if (leaves.length !== 1) return { state: leaves.length ? "many_rows" : "no_row", count: leaves.length };
    row = rowOf(leaves[0], query.print?.key);
  }
  const places = placesFor(query, row),
    items = query.counted
      ? itemsHolding(
          places.map(({ el }) => el),
          query.role,
        )
      : null;
  const count = (items ?? places).length,
    nth = query.nth ?? 1;
  if (!query.nth && count > 1) return { state: "ambiguous", count };
  const index = nth > 0 ? nth - 1 : count && nextPageAt(places[0].el) === null ? count + nth : -1;
  const place = items ? items[index] && places.find(({ el }) => holds(items[index], el)) : places[index];
  const inRow = row ? { row: numberOf(row) } : {};
  if (!place) return { state: "absent", count, ...inRow };
  // Loose, because a list that is still being drawn has another third item.
  return { state: "found", number: numberOf(place.el), text: place.text, loose: !!query.counted, ...inRow };
}

/** How far a counted list goes on this page, and what leads on. @param {Place} query */
function countPlaces(query) {
  const places = placesFor(query, null).map(({ el }) => el);
  const texts = (itemsHolding(places, query.role) ?? places).map((el) => el.textContent);
  return { texts, next: places.length ? nextPageAt(places[0]) : null };
}

/** @param {El} el @param {Place} query */
function readValue(el, query) {
  return query.role === "beside" ? (findPlace(query).text ?? null) : shownText(el);
}

/** The labels or headers closest to the one that is missing. @param {Place} query */
function nearPlaces({ role, name, counted }) {
  const texts =
    role === "cell" ? dataTables().flatMap(headersOf) : leavesIn(null, 2000).filter(isShown).map(leafText);
  return counted ? [] : closestTexts(name.join(" "), texts.map(tidyLabel));
}

/** The lines that a model is shown. @param {Pattern | null} section @returns {string[] | null} */
function pageLines(section) {
  const front = all(DIALOG).findLast(isShown) ?? all("main, [role=main]").find(isShown) ?? null;
  const wanted = section ? [{ kind: "section", name: section }] : [];
  /** @type {Map<El, string>} */
  const lines = new Map();
  for (const node of textNodes(section ? null : front)) {
    const parent = /** @type {El} */ (parentOf(node));
    if (closest(parent, `${NO_TEXT}, nav, select, textarea`) || !isShown(parent)) continue;
    if (!inContainers([parent], wanted).length) continue;
    const cell = closest(parent, CELL),
      block = lineage(parent).find((el) => !getComputedStyle(el).display.startsWith("inline")) ?? parent;
    const line = closest(parent, TABLE_ROW) ?? block,
      joined = node.previousSibling || (parent !== block && parent.previousSibling);
    const gap = !lines.has(line) ? "" : joined ? "" : cell ? " | " : " ";
    const broken = (node.previousSibling ?? parent.previousSibling)?.nodeName === "BR" ? " " : "";
    lines.set(line, (lines.get(line) ?? "") + gap + broken + node.data);
  }
  const fields = inContainers(all(FIELD, section ? null : front), wanted).filter(isShown);
  const filled = fields.filter(shownText).map((el) => `${nameOf(el)}: ${shownText(el)}`);
  return lines.size || !section ? [...lines.values(), ...filled].map(squash) : null;
}
