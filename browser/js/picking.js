// Pointing at something to read, with the bar's Read button or an Alt-click, and copying from the page.

const SAMPLE_ROWS = 200;
const MAX_CARD_PARTS = 16;
const MARK_STYLE = `
  div { position: fixed; box-sizing: border-box; border: 2px solid #2b6de8; border-radius: 4px; background: #2b6de81f; }
  span { position: fixed; padding: 1px 8px; border-radius: 4px; background: #2b6de8; color: #fff; white-space: nowrap;
    font: 12px/20px system-ui, sans-serif; }`;

const COPYING = /\b(copy|clipboard|kopieren|copier|copiar)\b/;
const MAX_OFFERED = 4;

let copyButtonAt = -Infinity;
let picking = false;
let swallowing = false; // the rest of the click that picked
/** @type {{host: HTMLElement, box: HTMLElement, tag: HTMLElement} | null} */
let mark = null;
/** @type {{hit: El, whole: boolean} | null} */
let marked = null;

/** @param {boolean} on */
function setPicking(on) {
  picking = on;
  if (!on) unmark();
}

function unmark() {
  mark?.host.remove();
  marked = null;
}

/** @typedef {{el: El, list: (List & {cards: string | null}) | null}} Picked */

/** A text is a value. A header, the space between texts, or anything with Shift held is its list. @param {El} hit @param {boolean} whole @returns {Picked} */
function pickedAt(hit, whole) {
  const table = closest(hit, TABLE),
    texts = leavesIn(hit, 2);
  if (table && headersOf(table).some(Boolean)) {
    if (!whole && closest(hit, CELL) && isDataCell(hit))
      return { el: /** @type {El} */ (closest(hit, CELL)), list: null };
    const body = dataTables().find(
      (other) => String(headersOf(other)) === String(headersOf(table)) && rowsOfTable(other).length,
    );
    const el = rowsOfTable(table).length || table.tBodies?.length ? table : (body ?? table);
    return { el, list: { el, rows: rowsOfTable(el), cards: null } };
  }
  const isText = hit.matches(FIELD) || !!editorOf(hit) || !!leafText(hit) || texts.length === 1;
  const inner = childrenOf(hit).find((child) => cardOf(child) === child);
  const card = whole || !isText ? (cardOf(hit) ?? inner ?? (whole ? loneCard(hit) : null)) : null;
  if (!card) return { el: editorOf(hit) ?? wholeValue(hit), list: null };
  const cards = cardSelector(card),
    [list] = listsFor({ sources: [], cards, section: null, next: null });
  return list ? { el: list.el, list: { ...list, cards } } : { el: hit, list: null };
}

/** The only result of a search has no sibling to tell that it is one. @param {El} hit */
function loneCard(hit) {
  return lineage(hit, 4).find((el) => !el.matches("body, html") && leavesIn(el, 2).length > 1) ?? null;
}

/** A text that is drawn letter by letter is one value. @param {El} hit */
function wholeValue(hit) {
  const parent = parentOf(hit);
  const isLetter = (/** @type {Node} */ node) => (node.textContent ?? "").trim().length < 2;
  return parent &&
    parent.childElementCount > 1 &&
    !hit.matches(FIELD) &&
    [...parent.childNodes].every(isLetter)
    ? parent
    : hit;
}

/** @param {PointerEvent | KeyboardEvent} event */
function markPicked(event) {
  const hit = event instanceof PointerEvent ? hitOf(event) : marked?.hit;
  if (!hit || hit.matches(`html, body, ${BAR_TAG}`)) return unmark();
  if (marked?.hit === hit && marked.whole === event.shiftKey) return;
  marked = { hit, whole: event.shiftKey };
  const { el, list } = pickedAt(hit, event.shiftKey);
  if (!mark) {
    const { host, add, root } = buildOverlay(MARK_STYLE, "pointer-events: none");
    mark = { host, box: add(root, "div"), tag: add(root, "span") };
  }
  if (!mark.host.isConnected) document.documentElement.appendChild(mark.host).showPopover();
  const { left, top, width, height } = el.getBoundingClientRect();
  mark.box.style.cssText = `left: ${left - 2}px; top: ${top - 2}px; width: ${width + 4}px; height: ${height + 4}px`;
  mark.tag.style.cssText = `left: ${Math.max(0, left - 2)}px; top: ${Math.max(0, top - 25)}px`;
  const label = list ? "" : (columnOf(el) ?? (el.matches(FIELD) ? nameOf(el) : labelOf(el)?.name));
  mark.tag.textContent = list
    ? `${list.cards ? "List" : "Table"} · ${list.rows.length} ${list.rows.length === 1 ? "row" : "rows"}`
    : (label || "Value") + (cardOf(el) ? " · hold Shift for all rows" : "");
}

/** @param {Event} event */
function takenByPicking(event) {
  if (picking && event instanceof KeyboardEvent && event.key === "Escape") {
    setPicking(false);
    emit("bar", { value: "read" });
  } else if (event instanceof MouseEvent && GESTURE.includes(event.type)) {
    if (event.type === "pointerdown") {
      swallowing = picking || (event.altKey && !event.ctrlKey && !event.metaKey && !event.button);
      if (swallowing) pick(hitOf(event), event.shiftKey);
    }
    if (!swallowing || (event.type === "click" && !event.detail)) return false;
  } else {
    if (picking && (event.type === "pointermove" || event instanceof KeyboardEvent))
      markPicked(/** @type {PointerEvent} */ (event));
    return false;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}

/** @param {El} hit @param {boolean} whole */
function pick(hit, whole) {
  endEdit();
  setPicking(false);
  const { el, list } = pickedAt(hit, whole);
  const listing = list && describeList(list);
  if (listing?.sources.length) emit("read_list", { listing });
  else if (
    listing ||
    secrecyOf(el) ||
    (!el.matches(FIELD) && leavesIn(el, MAX_ROW_TEXTS + 1).length > MAX_ROW_TEXTS)
  )
    emit("unreadable");
  else emit("read", describeValue(el, null));
}

/** What a Copy button puts on the clipboard cannot be seen, so a later paste tells which of these it was. @param {El} button */
function offerCopied(button) {
  if (typedInto(button)) return; // a field that is named for copying is no button
  if (!COPYING.test(`${wordsOf(nameOf(button)).join(" ")} ${markupWords(button)}`)) return;
  copyButtonAt = performance.now();
  const near = lineage(button, 4)
    .slice(1)
    .flatMap((outer) => [...all("input, textarea", outer), ...leavesIn(outer, 2 * MAX_OFFERED)]);
  const values = [...new Set(near)].filter((el) => !holds(button, el) && isShown(el) && shownText(el));
  for (const el of values.slice(0, MAX_OFFERED))
    emit("read", { ...describeValue(el, shownText(el)), copied: true, offered: true });
}

/** @param {ClipboardEvent} event */
function onCopy(event) {
  if (performance.now() - copyButtonAt < 1000) return; // from a field that the page made for the moment
  const field = typedInto(hitOf(event)),
    selection = getSelection();
  const text = field?.matches("input, textarea")
    ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined)
    : squash(String(selection));
  if (!text.trim() || (field && secrecyOf(field))) return;
  const range = field ? null : selection?.getRangeAt(0),
    start =
      range &&
      (range.startContainer instanceof Element ? range.startContainer : parentOf(range.startContainer));
  // A triple click's selection reaches into the next block, so its start says more than its extent.
  const el = field ?? lineage(start ?? null).find((outer) => fold(wholeText(outer)).includes(fold(text)));
  if (el)
    emit("read", {
      ...describeValue((columnOf(el) && !field && closest(el, CELL)) || el, text),
      copied: true,
    });
}

/** The label that finds this value again. @param {El} el */
function labelOf(el) {
  const text = shownText(el),
    around = lineage(el, 4).filter((outer) => !outer.matches("html"));
  const nodes = [];
  for (const outer of around) {
    for (const near of [outer.previousSibling, outer.previousElementSibling, outer.nextElementSibling])
      if (near) nodes.push(near instanceof Element ? textNodes(near).next().value : near);
    if (outer === el) nodes.unshift(textNodes(el).next().value);
  }
  const found = nodes.flatMap((node) => {
    const name = node instanceof Text ? tidyLabel(node.data.split(/[:：]/)[0]) : "";
    if (!node || !/\p{L}/u.test(name) || name.length > MAX_LABEL / 2 || name === text) return [];
    return ["after", "before"].flatMap((side) => {
      const values = labelledValues([name], side, null);
      const own = values.find(
        (value) =>
          (holds(value.el, el) || holds(el, value.el)) &&
          (holds(el, node)
            ? !!value.text && text.endsWith(value.text)
            : value.text === text || value.el.matches("td, dd")),
      );
      return own
        ? [
            {
              name,
              side,
              text: own.text,
              marked: own.marked,
              values: values.map((value) => value.el),
              el: own.el,
            },
          ]
        : [];
    });
  });
  // In a tile the label follows the number, and the next tile's number follows that.
  const nearness = (/** @type {typeof found[0]} */ one) => lineage(one.el).length + 100 * +one.marked;
  return found.sort((a, b) => nearness(b) - nearness(a))[0] ?? null;
}

/** @param {El} el @param {string | null} part what was selected of it */
function describeValue(el, part) {
  const inner = el.matches(CELL) ? (leavesIn(el, 1)[0] ?? el) : el,
    described = describeAnew(inner);
  if (el.matches(FIELD)) return { element: described, value: part ?? shownText(el), whole: shownText(el) };
  const column = isDataCell(el) ? columnOf(el) : null,
    label = column ? null : labelOf(el),
    card = cardOf(el);
  const selector = chainTo(el, ownSelector(el), (other) => other === el),
    same = all(selector).filter(isRendered);
  const isMarked = /[#.[]|^h1$/.test(ownSelector(el)) && same.length === 1;
  const beside =
    label && (label.marked || (!isMarked && (label.values.length > 1 || !card?.matches(ITEM))))
      ? label
      : null;
  const twins = column ? [el] : (beside?.values ?? same),
    own = beside?.el ?? el,
    whole = beside?.text ?? shownText(el);
  const element = {
    ...described,
    role: column ? "cell" : beside ? "beside" : "css",
    name: column ?? beside?.name ?? selector,
    labelled: false,
    twins: twins.length,
    nth: twins.indexOf(own) + 1,
    containers: containersOf(own).map(({ kind, name }) => ({
      kind,
      name,
      twins: inContainers(twins, [{ kind, name: [name] }]).length,
    })),
    rowTexts: described.rowTexts.filter(
      (row) => !row.inside && (column ? row.column !== column : row.text !== beside?.name),
    ),
    part: card ? partSelector(card, el) : null,
  };
  return {
    element,
    value: part && fold(whole).includes(fold(part)) ? part : whole,
    whole,
    side: beside?.side,
  };
}

/** @param {List & {cards: string | null}} list */
function describeList({ el, rows, cards }) {
  const sample = { el, rows: rows.slice(0, SAMPLE_ROWS) };
  /** @type {Map<string, string>} */
  const names = new Map();
  for (const card of cards ? sample.rows.slice(0, 20) : []) {
    const parts = leavesIn(card, MAX_CARD_PARTS).filter((leaf) => isShown(leaf) && !closest(leaf, "button"));
    for (const part of parts.filter(
      (leaf) => !parts.some((outer) => outer !== leaf && outer !== card && holds(outer, leaf)),
    )) {
      const kind = kindSelector(part).match(/[.=]([\w-]+)/)?.[1];
      const name = part.matches("time")
        ? "date"
        : part.matches("a") || closest(part, HEADING)
          ? "title"
          : "text";
      names.set(partSelector(card, part), kind ?? name);
    }
  }
  /** @param {string} header @param {number} index */
  const onlyActs = (header, index) =>
    !header ||
    (rows.length > 0 &&
      [...gridOf(sample.rows.slice(0, 10))].every((cells) => {
        const leaves = cells[index] ? leavesIn(cells[index], 5) : [];
        const commands = leaves.filter(
          (leaf) =>
            closest(leaf, "button, a") && actionsIn(leafText(leaf)).length && leafText(leaf).length < 15,
        );
        return (
          commands.length === leaves.length && (leaves.length > 0 || !!cells[index]?.querySelector("button"))
        );
      }));
  if (!cards)
    columnNames(el).forEach((header, index) => onlyActs(header, index) || names.set(header, header));
  const query = { sources: [...names.keys()], cards, section: null, next: null };
  const title =
    containersOf(rows[0] ?? el.querySelector(CELL) ?? el).find(({ kind }) => kind === "section")?.name ?? "";
  return {
    cards,
    sources: query.sources,
    names: [...names.values()],
    rows: cellTexts(sample, query, 0),
    title,
    alone: cards
      ? rows.every((row) => parentOf(row) === parentOf(rows[0])) || !title
      : listsFor(query).length === 1,
    more: nextPageAt(el) !== null,
    notes: emptinessNotes(wordsOf(title)),
  };
}
