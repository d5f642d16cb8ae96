// An element's surroundings: all that the fields of a request may come from. See provenance/sources.py.

import { CELL, TABLE_ROW, partsOfRow } from "../dom/grids.js";
import { HEADING, inPopup } from "../dom/containers.js";
import { cardOf } from "../dom/items.js";
import { leafText, leavesIn, textOf } from "../dom/leaves.js";
import { iconsOf, likeSiblings } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { FIELD } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { all, closest, holds, lineage, shadowRoots } from "../dom/tree.js";
import { isTicked, shownText, valueOf } from "../dom/values.js";
import { DIALOG, isShown } from "../dom/visibility.js";
import { squash } from "../text/strings.js";

/** @import { El } from "../dom/tree.js" */

const MAX_FIELDS = 600;
const MAX_LINES = 1500;
const MAX_BUTTONS = 100;
const MAX_QUESTION = 400;
const ROW = `${TABLE_ROW}, li`;
const MAX_PARTS = 40; // of a row, that are searched for its id
const LARGE_PAGE = 8000; // elements; reading all its text would hold a step up
const SENT =
  "input:not([type=submit], [type=button], [type=reset], [type=image], [type=file]), select, textarea";
const NO_ID =
  /^(class|style|role|type|tabindex|title|alt|src|width|height|colspan|rowspan|aria-.*|data-(row-?)?index)$/;
const PASSING_CLASS = /hover|focus|ripple|pressed-anim|loading|busy|pending/i;
const STATES = ["aria-pressed", "aria-checked", "aria-expanded"];

function withRowsJoined() {
  const whole = document.body?.innerText ?? "";
  let text = "",
    position = 0;
  for (const row of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(ROW))) {
    const own = row.querySelector(ROW) || !row.checkVisibility() ? "" : row.innerText.trim();
    const start = /[\t\n]/.test(own) ? whole.indexOf(own, position) : -1;
    if (start < 0) continue;
    text += whole.slice(position, start) + own.replace(/\s*[\t\n]\s*/g, "\t");
    position = start + own.length;
  }
  return text + whole.slice(position);
}

/** A row of a table or a list is one line, with tabs between its cells. Each button's name follows on a line of its own. */
export function viewLines() {
  if (document.getElementsByTagName("*").length > LARGE_PAGE) return [];
  const text = [withRowsJoined(), ...[...shadowRoots].map((root) => root.textContent ?? "")];
  const buttons = all("button, input[type=submit], [role=button]").slice(0, MAX_BUTTONS).filter(isShown);
  return text
    .join("\n")
    .split("\n")
    .filter((line) => /\S/.test(line))
    .slice(0, MAX_LINES)
    .concat(
      buttons.map(
        (el) => `▢${el.ariaLabel || (el.localName === "input" ? el.value : el.textContent) || el.title}`,
      ),
    );
}

/** How a control is drawn. A switch with no markup for its state shows it so. @param {El} el */
export function lookOf(el) {
  const classes = [...el.classList].filter((name) => !PASSING_CLASS.test(name)).sort();
  const drawing = [...el.querySelectorAll("svg path")].map((path) => path.getAttribute("d")?.slice(0, 120));
  return [...classes, ...iconsOf(el), ...drawing, el.getAttribute("data-state") ?? ""].join(" ").trim();
}

/** @param {El} el */
export function stateOf(el) {
  if (el.localName === "summary") return `open=${el.parentElement?.hasAttribute("open")}`;
  const attribute = STATES.find((name) => el.hasAttribute(name));
  return attribute ? `${attribute}=${el.getAttribute(attribute)}` : null;
}

/** What a form would send for the field. @param {El} field @returns {string[]} */
function valuesOf(field) {
  if (field.localName === "select") return [...field.selectedOptions].map((option) => option.value);
  return field.matches("[type=checkbox], [type=radio]") && !isTicked(field) ? [] : [field.value];
}

/** A drawn list often stands in for a real one, whose option has the value that is sent. @param {El} el */
function valuesBehind(el) {
  const label = inPopup(el) ? squash(textOf(el)) : "";
  return label ? all("option").flatMap((option) => (squash(option.label) === label ? option.value : [])) : [];
}

/** @param {El} field */
function keyOf(field) {
  return field.getAttribute("name") || field.getAttribute("id") || "";
}

/** @param {El} el @param {El | null} row */
function formAround(el, row) {
  const outer = closest(el, `form, ${DIALOG}`) ?? (row?.querySelector(SENT) ? row : null);
  const fields = el.form ? all(SENT, el.form) : all(SENT, outer);
  /** @type {Map<string, string[]>} */
  const values = new Map();
  const shown = new Set(),
    choices = new Set();
  for (const field of fields.slice(0, MAX_FIELDS)) {
    const key = keyOf(field);
    if (!key || field.type === "password") continue;
    values.set(key, [...(values.get(key) ?? []), ...valuesOf(field)]);
    if (field.type !== "hidden") shown.add(key);
    if (field.matches("select, [type=checkbox], [type=radio]")) choices.add(key);
  }
  return {
    form: Object.fromEntries([...values].map(([key, found]) => [key, found.join("\n")])),
    hidden: [...values.keys()].filter((key) => !shown.has(key)),
    choices: [...choices],
  };
}

/** The pieces of an element's attributes, each under a name that is the same in the next row. @param {El} el @returns {[string, string][]} */
function tokensOf(el) {
  return [...el.attributes].flatMap(({ name, value }) => {
    if (NO_ID.test(name) || value.length > 400) return [];
    const pieces = value.split(/[/?&=#(),;'"{}:[\]]/).map((piece) => piece.trim());
    const ends = pieces.flatMap((piece) => piece.match(/^[a-z_-]+?[-_]?(\d+)$/i)?.[1] ?? []);
    return [
      ...(pieces.length > 1 && !/^(href|action|on)/.test(name) ? [value] : []),
      ...pieces,
      ...ends,
    ].flatMap((piece, at) =>
      piece ? [/** @type {[string, string]} */ ([`${el.localName} ${name} ${at}`, decoded(piece)])] : [],
    );
  });
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {El} row */
function tokensIn(row) {
  return [row, ...row.querySelectorAll("*")]
    .filter((el) => el.attributes.length && !el.closest("svg"))
    .slice(0, MAX_PARTS)
    .flatMap(tokensOf);
}

/** What sets the row apart from those beside it. @param {El} el @param {El | null} row */
function idsOf(el, row) {
  const own = [...lineage(el, row ? 1 : 2).flatMap(tokensOf), ...(row ? tokensIn(row) : [])];
  const others = row ? likeSiblings(row).slice(0, 5).map(tokensIn) : [];
  /** @param {[string, string]} token */
  const isId = ([slot, text]) => {
    const rivals = others.map((tokens) => tokens.filter(([other]) => other === slot).map(([, one]) => one));
    const known = rivals.filter((texts) => texts.length);
    if (/\d/.test(text)) return !known.length || !known.every((texts) => texts.includes(text));
    // A word that two rows share is a state or an action.
    const differing = known.map((texts) =>
      texts.filter((one) => !own.some((mine) => mine[1] === one)).join(),
    );
    return known.length > 1 && !rivals.flat().includes(text) && new Set(differing).size === known.length;
  };
  return [...new Set(own.filter(isId).map(([, text]) => text))];
}

/** The nearest heading before the element that is not a fieldset's. @param {El} el */
function headingOf(el) {
  const headings = all(HEADING).filter((one) => !one.matches("legend, summary, caption"));
  for (const outer of lineage(el)) {
    const found = headings.findLast(
      (one) =>
        holds(outer, one) &&
        !holds(one, el) &&
        !!(one.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING) &&
        isShown(one),
    );
    if (found) return squash(textOf(found));
  }
  return "";
}

/** A question may have no markup but a small box round its few buttons. @param {El} el */
export function boxOfButtons(el) {
  return (
    lineage(el, 4).find((outer) => {
      const count = outer.matches("body, html, main") ? 0 : all("button, [role=button]", outer).length;
      return count > 1 && count < 4 && (outer.textContent ?? "").length < MAX_QUESTION && !!questionIn(outer);
    }) ?? null
  );
}

/** What a dialog with nothing to fill in says, without its buttons. @param {El | null} dialog */
function questionIn(dialog) {
  if (!dialog || all(FIELD, dialog).some(isShown)) return "";
  return squash(textOf(dialog, (child) => child.matches("a, button, [role=button]")));
}

/** Whether its form has several buttons, and tells this one from the others by its name. @param {El} button */
function isNamedApart(button) {
  const buttons = all("[type=submit][name], button[name]:not([type])", button.form);
  const namesakes = buttons.filter((one) => one.name === button.name);
  return namesakes.length < buttons.length && namesakes.every((one) => one.value === button.value);
}

/** @param {El} el @param {boolean} withView */
export function contextOf(el, withView) {
  const row = cardOf(el),
    dialog = closest(el, DIALOG);
  const isField = el.matches(FIELD);
  const submits =
    el.form && /^(submit|image)$/.test(el.type)
      ? el
      : isField && el.form?.querySelector("[type=submit], button:not([type])");
  return {
    ...formAround(el, row),
    field: isField ? keyOf(el) : "",
    held: isField && !secrecyOf(el) ? valueOf(el) : el.matches(CELL) ? shownText(el) : "",
    chosen:
      el.localName === "select"
        ? valuesOf(el)
        : el.matches("input[value]:is([type=checkbox], [type=radio])")
          ? [el.value]
          : valuesBehind(el),
    submitter: (submits && submits.getAttribute("name")) || "",
    is_named_apart: !!submits && isNamedApart(submits),
    words: isField ? [] : tokensOf(el).map(([, text]) => text),
    ids: idsOf(el, row),
    cells: row
      ? partsOfRow(row)
          .flatMap((part) => leavesIn(part, MAX_PARTS))
          .map(leafText)
      : [],
    titles: {
      dialog: dialog ? squash(textOf(dialog)) : "",
      heading: headingOf(el),
      page: all("h1")
        .filter(isShown)
        .map((one) => squash(textOf(one)))
        .join("\n"),
    },
    in_popup: inPopup(el),
    question: questionIn(dialog ?? (row ? null : boxOfButtons(el))),
    state: stateOf(el),
    name: nameOf(el),
    look: lookOf(el),
    lines: withView ? viewLines() : [],
  };
}
