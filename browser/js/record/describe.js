// Everything that the recorder may want to know about an element, taken while the page is still there.

import { shownText } from "../dom/values.js";
import { CHROME, containersOf, inPopup } from "../dom/containers.js";
import { equivalent } from "../dom/controls.js";
import { numberOf } from "../dom/handles.js";
import { ITEM, MAX_ROW_DEPTH, cardOf, isItem } from "../dom/items.js";
import { leafText } from "../dom/leaves.js";
import { addressOf, hintsOf, likeSiblings, tagPathOf, withoutIds } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { familyOf, isControl, roleOf, typedInto } from "../dom/roles.js";
import { secrecyOf } from "../dom/secrets.js";
import { isUsable, surfaceOf } from "../dom/surfaces.js";
import { CELL } from "../dom/grids.js";
import { columnIndexOf, columnOf, headersOf, isDataCell } from "../dom/tables.js";
import { all, closest, lineage } from "../dom/tree.js";
import { boxOf, isBehind } from "../dom/visibility.js";
import { fingerprintOf } from "../locate/fingerprint.js";
import { inContainers, named, poolFor, primaryNames } from "../locate/matching.js";
import { isPager } from "../locate/pagers.js";
import { emptyRequired } from "../observe/fields.js";
import { opensMenu } from "../repair/detours.js";
import { consentNoticeOf } from "../repair/overlays.js";
import { squash } from "../text/strings.js";
import { HEADER, rowTextsOf } from "./row-texts.js";
import { cardSelector, standingOf } from "./selectors.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Fingerprint } from "../locate/fingerprint.js" */
/** @import { Query } from "../locate/query.js" */

const MAX_CELL_TEXT = 2000;
const DOCUMENT_ID = Math.random().toString(36).slice(2, 8);

/** Whether the links of the items beside it differ from this one only in their ids. @param {El} el @param {El} item */
function linksByIdLikeSiblings(el, item) {
  /** @param {El} link */
  const route = (link) => withoutIds(addressOf(link));
  return (
    /\d/.test(addressOf(el)) &&
    likeSiblings(item).some((other) => [other, ...all("a", other)].some((link) => route(link) === route(el)))
  );
}

/** Where the links beside a link lead. @param {El} el */
function neighbourLinks(el) {
  if (!addressOf(el)) return [];
  for (const outer of lineage(el, 4)) {
    const links = likeSiblings(outer).flatMap((other) =>
      other.matches("a") ? other : (all("a", other)[0] ?? []),
    );
    const addresses = links.map(addressOf).filter(Boolean);
    if (addresses.length) return addresses;
  }
  return [];
}

/** @param {El} el */
function cellAround(el) {
  const cell = closest(el, CELL);
  return cell && isDataCell(cell)
    ? {
        box: boxOf(cell),
        text: shownText(cell).slice(0, MAX_CELL_TEXT),
        inGrid: cell.matches("[role=gridcell]"),
      }
    : null;
}

/** Role and name, and the other elements that answer to them. @param {El} el */
function identify(el) {
  const role =
    roleOf(el) && (roleOf(el) !== "img" || nameOf(el)) ? roleOf(el) : leafText(el) ? "text" : "element";
  const [label] = primaryNames(el, role);
  /** @param {string} name @returns {Query} */
  const queryFor = (name) => ({
    role,
    name: [name],
    record: false,
    row: null,
    also: [],
    column: null,
    containers: [],
    nth: null,
    fingerprint: /** @type {Fingerprint} */ ({ tag: el.localName }),
  });
  /** @param {string} name @param {El | null} [within] */
  const answering = (name, within) => {
    const pool = poolFor(queryFor(name), within);
    const sample = pool.length > 60 ? [el, ...pool.filter((other) => other !== el).slice(0, 60)] : pool;
    return named(sample, queryFor(name)).filter(
      (other) =>
        other === el ||
        (roleOf(other) === roleOf(el) &&
          isUsable(other) &&
          isBehind(other) === isBehind(el) &&
          (role === "element" || !inPopup(el) || inPopup(other)) &&
          !equivalent(el, other)),
    );
  };
  const row =
    lineage(el, MAX_ROW_DEPTH)
      .slice(1)
      .find((outer) => outer.matches(ITEM)) ?? null;
  const hints = label
    ? []
    : hintsOf(el)
        .slice(0, 5)
        .filter((hint) => !(row && hint === el.getAttribute("id")));
  // In a row, a name that every row has serves for any record.
  const general = hints.filter((hint) => !/\d/.test(hint));
  const name =
    label || (general.find((hint) => answering(hint, row).length === 1) ?? general[0] ?? hints[0] ?? "");
  return { role, name, labelled: !!label, twins: answering(name) };
}

/** @param {El} el */
export function describeAnew(el) {
  const { role, name, labelled, twins } = identify(el);
  const [, , width, height] = boxOf(el);
  const line = lineage(el, MAX_ROW_DEPTH),
    item = line.find(isItem);
  const around = containersOf(el);
  const reacts =
    isControl(el) ||
    getComputedStyle(el).cursor === "pointer" ||
    line.slice(0, 3).some((one) => one.matches("[onclick], [draggable=true]"));
  const group =
    role === "radio" && el.name ? all("input[type=radio]").filter((other) => other.name === el.name) : [];
  const pressed = familyOf(role) === "press";
  const card = columnIndexOf(el) >= 0 && headersOf(el).length ? null : cardOf(el);
  return {
    id: `${DOCUMENT_ID}-${numberOf(el)}`,
    role,
    name,
    labelled,
    reacts,
    twins: twins.length,
    twinsInColumn: columnOf(el) ? twins.filter((twin) => columnOf(twin) === columnOf(el)).length : null,
    nth: twins.indexOf(el) + 1,
    containers: around.map(({ kind, name: title }) => {
      const inside =
        twins.length > 1 ? inContainers(twins, [{ kind, name: [kind === "dialog" ? "" : title] }]) : twins;
      return { kind, name: title, twins: inside.length, nth: inside.indexOf(el) + 1 };
    }),
    column: closest(el, HEADER) ? null : columnOf(el),
    cell: cellAround(el),
    rowTexts: rowTextsOf(el, card, twins),
    cards: card && cardSelector(card),
    standing: standingOf(el, role),
    listed: !!item && likeSiblings(item).length > 0 && !closest(el, CHROME),
    linksById: line.filter(isItem).some((one) => linksByIdLikeSiblings(el, one)),
    neighbourLinks: neighbourLinks(el),
    opens: pressed && opensMenu(el),
    inPopup: inPopup(el),
    backdrop: !reacts && role === "element" && width * height > 0.1 * innerWidth * innerHeight,
    consent: pressed && !!consentNoticeOf(el),
    pager: pressed && isPager(el),
    secrecy: secrecyOf(el),
    inputType:
      el.localName === "input"
        ? el.type
        : el.localName === "select"
          ? "select"
          : typedInto(el)
            ? "multiline"
            : "",
    numeric: el.type === "number" || el.inputMode === "decimal",
    boxed: el.maxLength === 1,
    multiple: !!el.multiple,
    options: (el.localName === "select"
      ? [...el.options].filter((option) => option.value).map((option) => squash(option.label))
      : group.map(nameOf)
    ).slice(0, 100),
    group: group.length
      ? around[0]?.el.matches("fieldset, [role=radiogroup]")
        ? around[0].name
        : el.name
      : "",
    passwords: el.form ? el.form.querySelectorAll("input[type=password]").length : 0,
    emptyRequired: role === "button" || el.form ? emptyRequired(el) : [],
    box: boxOf(surfaceOf(el)),
    fingerprint: {
      ...fingerprintOf(el, twins.length),
      inPopup: inPopup(el),
      twinsSharePath: twins.every((twin) => tagPathOf(twin) === tagPathOf(el)),
    },
  };
}
