// Describing a value or a list that is to be read.

import { HEADING, containersOf } from "../dom/containers.js";
import { ITEM, cardOf } from "../dom/items.js";
import { leafText, leavesIn, textOf } from "../dom/leaves.js";
import { MAX_LABEL } from "../dom/names.js";
import { FIELD } from "../dom/roles.js";
import { CELL } from "../dom/grids.js";
import { columnNames, columnOf, gridOf, headsOf, isDataCell } from "../dom/tables.js";
import { all, closest, holds, lineage, parentOf, textNodes } from "../dom/tree.js";
import { shownText } from "../dom/values.js";
import { isRendered, isShown, isUnseen } from "../dom/visibility.js";
import { labelledValues } from "../locate/labelled.js";
import { inContainers } from "../locate/matching.js";
import { nextPageAt } from "../locate/pagers.js";
import { cellTexts, emptinessNotes, listsFor } from "../read/lists.js";
import { actionsIn } from "../text/meaning.js";
import { fold, squash, tidyLabel, wordsOf } from "../text/strings.js";
import { describeAnew } from "./describe.js";
import { chainTo, kindSelector, ownSelector, partSelector } from "./selectors.js";

/** @import { El } from "../dom/tree.js" */
/** @import { List } from "../read/lists.js" */

const SAMPLE_ROWS = 200;
const TICK_BOX = "input[type=checkbox], input[type=radio], [role=checkbox]";
const MAX_CARD_PARTS = 16;

/** The label that finds this value again. @param {El} el */
export function labelOf(el) {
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
export function describeValue(el, part) {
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
      (row) => !row.inside && (column ? row.column !== column : tidyLabel(row.text) !== beside?.name),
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

/** A column of boxes by which rows are ticked has no header to see, or only a box that ticks them all. @param {El} head @param {El | undefined} cell */
function picksRows(head, cell) {
  return !!cell?.querySelector(TICK_BOX) && !squash(textOf(head, isUnseen));
}

/** @param {List & {cards: string | null}} list */
export function describeList({ el, rows, cards }) {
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
    picksRows(headsOf(el)[index], [...gridOf(sample.rows.slice(0, 1))][0]?.[index]) ||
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
