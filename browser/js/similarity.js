// Scoring how likely an element is the one that was demonstrated.

// Points for each kind of agreement. Set by benchmarks/relocation and the real-app benchmarks.
const WEIGHTS = {
  label: 5, otherLabel: -1, field: 4, otherField: -1, href: 4, otherHref: -1.5, id: 2.5, marks: 2, icons: 1.5,
  classes: 1, tag: 0.5, type: 0.5, otherType: -1, context: 1, neighbours: 1.5, path: 0.5, position: 1, size: 0.3,
};
const ACCEPT_SCORE = 5;
const ACCEPT_MARGIN = 1.5;
const COMMIT_SCORE = 6;
const TWIN_MARGIN = 0.7; // between controls of the very same name

/** @param {Traits} traits */
function labelsIn(traits) {
  const worded = /[\p{L}\d]/u.test(traits.name);
  return [traits.name, ...traits.aliases, ...(worded ? [] : traits.icons)].filter(Boolean);
}

/** @param {Traits} before @param {Traits} now */
function labelAgreement(before, now) {
  const pairs = labelsIn(before).flatMap((a) => labelsIn(now).map((b) => Math.max(meaning(a, b), spelling(a, b) ** 2)));
  return Math.max(0, ...pairs);
}

/** Each kind of agreement, 0 to 1. @param {Traits} before @param {Traits} now @returns {Record<keyof typeof WEIGHTS, number>} */
function agreements(before, now) {
  const label = labelAgreement(before, now);
  const [a, b] = [before.href, now.href].map((href) => wordsOf(href.split("?")[0]).map((word) => (/\d/.test(word) ? "0" : word)));
  const sameHref = before.href && (before.href === now.href ? 1 : a.length && a.join() === b.join() ? 0.8 : 0.6 * overlap(a, b) ** 3);
  const distance = Math.hypot(before.box[0] - now.box[0], before.box[1] - now.box[1]);
  const areas = [before, now].map(({ box }) => box[2] * box[3] + 1);
  return {
    label,
    otherLabel: +(label < 0.2 && !!before.name && !!now.name),
    field: +(!!before.field && before.field === now.field),
    otherField: +(!!before.field && !!now.field && before.field !== now.field),
    href: sameHref || 0,
    otherHref: +(!!before.href && !!now.href && +sameHref < 0.3),
    id: +(!!before.id && before.id === now.id && !looksGenerated(before.id)),
    marks: overlap(before.marks, now.marks),
    icons: overlap(before.icons, now.icons),
    classes: overlap(before.classes, now.classes),
    tag: +(before.tag === now.tag),
    type: +(!!before.type && before.type === now.type),
    otherType: +(!!before.type && !!now.type && before.type !== now.type),
    context: overlap(before.context.map(fold), now.context.map(fold)),
    neighbours: overlap(before.neighbours, now.neighbours),
    path: spelling(before.path.slice(-100), now.path.slice(-100)) ** 2,
    position: Math.exp(-distance / 200),
    size: Math.min(...areas) / Math.max(...areas),
  };
}

/** @param {Traits} before @param {Traits} now */
function similarity(before, now) {
  const agreed = agreements(before, now);
  return Object.entries(WEIGHTS).reduce((sum, [kind, weight]) => sum + weight * agreed[/** @type {keyof typeof WEIGHTS} */ (kind)], 0);
}

/**
 * Whether a ranking is clear enough to act on. A commit must also agree in what it is called or what it sends.
 * @param {Traits} before @param {{traits: Traits, score: number}} best @param {number} runnerUp @param {boolean} commit
 */
function convincing(before, best, runnerUp, commit) {
  if (best.score < (commit ? COMMIT_SCORE : ACCEPT_SCORE) || best.score - runnerUp < ACCEPT_MARGIN) return false;
  const { label, field, href, id, marks, icons } = agreements(before, best.traits);
  return Math.max(label, field, href, id, marks, icons) >= (commit ? 0.6 : 0.4);
}
