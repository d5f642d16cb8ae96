// What closes an overlay, and what one asks.

import { distinct, pressables } from "../dom/controls.js";
import { numberOf } from "../dom/handles.js";
import { isUncovered, overlayOf } from "../dom/hit-testing.js";
import { textOf } from "../dom/leaves.js";
import { iconsOf, markupWords } from "../dom/markup.js";
import { nameOf } from "../dom/names.js";
import { FIELD, roleOf } from "../dom/roles.js";
import { all, closest, holds, lineage, textNodes } from "../dom/tree.js";
import { DIALOG, isBehind, isShown } from "../dom/visibility.js";
import { boxOfButtons } from "../observe/context.js";
import { isFresh } from "../observe/messages.js";
import { actionsIn } from "../text/meaning.js";
import { squash } from "../text/strings.js";
import { summaryOf } from "./shortlist.js";

/** @import { El } from "../dom/tree.js" */

const PRESSABLE_PART = "a, button, summary, label, [onclick], [role=button], [role=tab]";
const CONSENT = /cookie|consent|gdpr|privacy|tracking/i;
const DECLINE =
  /^(reject|decline|refuse|deny)( all)?( cookies)?$|(necessary|essential)( cookies)? only|only (necessary|essential)|no,? thanks|not now|later|skip|got it|i understand|understood|dismiss|^close\b|^hide$|^[×✕✖x]$|schließen|fermer|cerrar|ablehnen/i;
const ASSENT =
  /^(ok(ay)?|continue|(i )?(accept|agree|allow)( all)?( cookies)?|alle akzeptieren|tout accepter)[.!]?$/i;

/** The cookie notice that holds this element. @param {El} el */
export function consentNoticeOf(el) {
  if (!DECLINE.test(nameOf(el)) && !ASSENT.test(nameOf(el))) return null;
  /** @param {El} outer */
  const isNotice = (outer) => {
    const text = outer.textContent ?? "";
    return (
      text.length < 1500 &&
      !outer.querySelector("input[type=text], table") &&
      (/cookie|consent|gdpr/.test(markupWords(outer)) ||
        /\b(uses?|using|accept|allow) (\w+ ){0,2}cookies/i.test(text))
    );
  };
  return lineage(el, 6).find((outer) => !outer.matches("body, html") && isNotice(outer)) ?? null;
}

/** The button that puts an overlay away without agreeing to anything but cookies. @param {El | null} cover @param {El | null} target */
export function dismisser(cover, target) {
  const dialogs = all(DIALOG).filter((dialog) => isShown(dialog) && !holds(dialog, target));
  for (const layer of [
    cover && (overlayOf(cover, target) ?? cover),
    ...dialogs.reverse(),
    cover?.nextElementSibling,
    cover?.previousElementSibling,
  ]) {
    if (
      !layer ||
      holds(layer, target) ||
      !/fixed|absolute|sticky/.test(getComputedStyle(layer).position + (layer.matches(DIALOG) ? "fixed" : ""))
    )
      continue;
    const buttons = pressables(layer).filter(isUncovered),
      text = squash(textOf(layer));
    const label = (/** @type {El} */ el) =>
      nameOf(el) || iconsOf(el)[0] || (/\bclose\b/.test(markupWords(el)) ? "close" : "");
    const harmless =
      CONSENT.test(text) || (buttons.length === 1 && !text.includes("?") && !layer.querySelector(FIELD));
    const button =
      buttons.find((el) => DECLINE.test(label(el))) ??
      buttons.find((el) => harmless && ASSENT.test(label(el))) ??
      buttons.find((el) => actionsIn(label(el)).join() === "cancel");
    if (button) return { number: numberOf(button), summary: summaryOf(button), text: text.slice(0, 200) };
  }
  return null;
}

/** A heading that a click does nothing on, but to close an open list. @param {El} el */
export function idleSpotBy(el) {
  const spot = all("h1, h2, h3, h4, h5, h6, [role=heading]", closest(el, DIALOG)).find(
    (one) => isUncovered(one) && !closest(one, PRESSABLE_PART) && getComputedStyle(one).cursor !== "pointer",
  );
  return spot ? numberOf(spot) : null;
}

/** What the page has newly asked in a dialog, and the buttons that answer it. */
export function newQuestion() {
  const fresh = all("button").findLast((el) => isShown(el) && [...textNodes(el)].some(isFresh));
  const dialog = all(DIALOG).filter(isShown).at(-1) ?? (fresh && boxOfButtons(fresh));
  if (!dialog || ![...textNodes(dialog)].some(isFresh)) return null;
  const buttons = distinct(pressables(dialog).filter((el) => roleOf(el) === "button" && !isBehind(el)));
  const text = squash(textOf(dialog, (child) => child.matches("button, [role=button]")));
  return buttons.length > 1 && text
    ? { text: text.slice(0, 300), buttons: buttons.map((el) => ({ number: numberOf(el), name: nameOf(el) })) }
    : null;
}
