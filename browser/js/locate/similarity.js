// Scoring how likely an element is the one that was demonstrated.

import { looksGenerated } from "../dom/markup.js";
import { meaning } from "../text/meaning.js";
import { fold, overlap, spelling, wordsOf } from "../text/strings.js";
import { traitsOf, withoutRecordName } from "./fingerprint.js";

/** @import { El } from "../dom/tree.js" */
/** @import { Fingerprint, Traits } from "./fingerprint.js" */

// Points for each kind of agreement. benchmarks/relocation fits some, and says which (docs/relocation.md).
const WEIGHTS = {
  label: 5,
  otherLabel: -1,
  field: 4,
  otherField: -1,
  href: 3.9,
  otherHref: -1,
  id: 2.5,
  marks: 2,
  icons: 1.5,
  keywords: 1,
  classes: 0.7,
  tag: 0.8,
  role: 0.7,
  type: 0.5,
  otherType: -1,
  context: 1,
  neighbours: 1.5,
  path: 0.8,
  position: 1.5,
  size: 0.1,
};
const ACCEPT_SCORE = 5;
export const ACCEPT_MARGIN = 1.5;
const COMMIT_SCORE = 6;
const BOLD_SCORE = 2.5; // where the request will show whether it was right
const BOLD_MARGIN = 0.5;
export const TWIN_MARGIN = 0.7; // between controls of the very same name
export const NAMING_MARK = /^[^=]*(test|qa|cy|action|command|cmd|name|field|id)[^=]*=./;
const DECORATION = /caret|chevron|arrow|angle|spinner|expand/;
const UNDECIDED = 0.3; // an address that speaks neither for nor against

/** @param {Traits} traits */
export function labelsIn(traits) {
  const worded = /[\p{L}\d]/u.test(traits.name);
  return [traits.name, ...traits.aliases, ...(worded ? [] : traits.icons)]
    .map((label) => withoutRecordName(label))
    .filter(Boolean);
}

/** @param {Traits} before @param {Traits} now */
function labelAgreement(before, now) {
  const pairs = labelsIn(before).flatMap((a) =>
    labelsIn(now).map((b) => Math.max(meaning(a, b), spelling(a, b) ** 2)),
  );
  return Math.max(0, ...pairs);
}

/** @param {string} href */
function routeOf(href) {
  const bare = href.split("?")[0].replace(/(\/index)?\.(html?|php|aspx?|jsp)(?=$|#)/, "");
  return wordsOf(bare).map((word) => (/\d/.test(word) ? "0" : word));
}

/** Whether both queries set one key to different words, as ?do=edit and ?do=copy do. @param {string} before @param {string} now */
function queriesDiffer(before, now) {
  const [a, b] = [before, now].map((href) => new URLSearchParams(href.split(/[?#]/)[1]));
  return [...a].some(([key, value]) => /^\D+$/.test(value) && !!b.get(key) && !b.getAll(key).includes(value));
}

/** @param {string} before @param {string} now */
function addressAgreement(before, now) {
  if (!before || !now) return 0;
  // An address is kept without its host, and every site has a "/".
  if (before === now) return before === "/" ? UNDECIDED : 1;
  const a = routeOf(before),
    b = routeOf(now);
  if (a.join() !== b.join()) return 0.6 * overlap(a, b) ** 3;
  return a.length && !queriesDiffer(before, now) ? 0.8 : UNDECIDED;
}

/** Every word that hints at what a control is for: a label often lives on in a class or an address. @param {Traits} traits */
function keywordsIn({ name, id, field, href, classes }) {
  return wordsOf([name, id, field, href, ...classes].join(" "));
}

/** The tags all the way down, and above all the last few. @param {string} before @param {string} now */
function pathAgreement(before, now) {
  const [a, b] = [before, now].map((path) => path.split("/").reverse());
  const differs = [0, 1, 2, 3].findIndex((up) => a[up] !== b[up]);
  return (spelling(before.slice(-100), now.slice(-100)) ** 2 + (differs < 0 ? 1 : differs / 4)) / 2;
}

/** Pages grow downwards, so the column counts by itself, and so does the region. @param {number[]} before @param {number[]} now */
function positionAgreement(before, now) {
  const across = Math.abs(before[0] - now[0]),
    distance = Math.hypot(across, before[1] - now[1]);
  return 0.5 * Math.exp(-distance / 200) + 0.2 * Math.exp(-across / 100) + 0.3 / (1 + distance / 1000);
}

/** Each kind of agreement, 0 to 1. @param {Traits} before @param {Traits} now @returns {Record<keyof typeof WEIGHTS, number>} */
export function agreements(before, now) {
  const label = labelAgreement(before, now),
    href = addressAgreement(before.href, now.href);
  const areas = [before, now].map(({ box }) => box[2] * box[3] + 1);
  return {
    label,
    otherLabel: +(label < 0.2 && !!before.name && !!now.name),
    field: +(!!before.field && before.field === now.field),
    otherField: +(!!before.field && !!now.field && before.field !== now.field),
    href,
    otherHref: +(!!before.href && !!now.href && href < UNDECIDED),
    id: +(!!before.id && before.id === now.id && !looksGenerated(before.id)),
    marks: overlap(before.marks, now.marks),
    icons: overlap(before.icons, now.icons),
    keywords: overlap(keywordsIn(before), keywordsIn(now)),
    classes: overlap(before.classes, now.classes),
    tag: +(before.tag === now.tag),
    role: +(!!before.role && before.role === now.role),
    type: +(!!before.type && before.type === now.type),
    otherType: +(!!before.type && !!now.type && before.type !== now.type),
    context: overlap(before.context.map(fold), now.context.map(fold)),
    neighbours: overlap(before.neighbours, now.neighbours),
    path: pathAgreement(before.path, now.path),
    position: positionAgreement(before.box, now.box),
    size: Math.min(...areas) / Math.max(...areas),
  };
}

/** @param {Traits} before @param {Traits} now */
export function similarity(before, now) {
  const agreed = agreements(before, now);
  return Object.entries(WEIGHTS).reduce(
    (sum, [kind, weight]) => sum + weight * agreed[/** @type {keyof typeof WEIGHTS} */ (kind)],
    0,
  );
}

/** @param {Fingerprint} fingerprint @param {El[]} pool */
export function rank(fingerprint, pool) {
  return pool
    .map((el) => {
      const traits = traitsOf(el);
      return { el, traits, score: similarity(fingerprint, traits) };
    })
    .sort((a, b) => b.score - a.score);
}

/** Whether the best is worth a try that costs nothing if it is wrong. @param {number} best @param {number} runnerUp */
export function plausible(best, runnerUp) {
  return best >= BOLD_SCORE && best - runnerUp >= BOLD_MARGIN;
}

/**
 * Whether a ranking is clear enough to act on. A commit must also agree in what it is called or what it sends.
 * @param {Traits} before @param {{traits: Traits, score: number}} best @param {number} runnerUp @param {boolean} commit
 */
export function convincing(before, best, runnerUp, commit) {
  if (best.score < (commit ? COMMIT_SCORE : ACCEPT_SCORE) || best.score - runnerUp < ACCEPT_MARGIN)
    return false;
  const { label, field, otherField, href, otherHref, id } = agreements(before, best.traits);
  // Every button of a design system has data-slot=button, and every menu a caret.
  const marks = overlap(
    before.marks.filter((mark) => NAMING_MARK.test(mark)),
    best.traits.marks.filter((mark) => NAMING_MARK.test(mark)),
  );
  const icons = overlap(
    before.icons.filter((icon) => !before.name || !DECORATION.test(icon)),
    best.traits.icons,
  );
  // Half a label is too little when the markup disagrees: "Billing address" is not "Shipping address".
  return Math.max(label, field, href, id, marks, icons) >= (commit || otherField || otherHref ? 0.6 : 0.4);
}
