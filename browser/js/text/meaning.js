// Whether two labels mean the same, by the vocabulary of web interfaces.

import VOCABULARY from "../../vocabulary.json" with { type: "json" };
import { fold, overlap, squash, wordsOf } from "./strings.js";

/** @type {Map<string, string> | null} */
let conceptIndex = null;

/** The concepts in a label, and the words that are none. @param {string} label */
function readLabel(label) {
  conceptIndex ??= new Map(
    Object.entries({ ...VOCABULARY.actions, ...VOCABULARY.things }).flatMap(([concept, terms]) =>
      terms
        .split(", ")
        .map((term) => /** @type {[string, string]} */ ([wordsOf(term).join(" ") || term, concept])),
    ),
  );
  const words = /[\p{L}\d]/u.test(label) ? wordsOf(label).slice(0, 16) : [squash(label)];
  /** @type {string[]} */
  const concepts = [],
    rest = [];
  for (let at = 0; at < words.length; at++) {
    const phrases = [3, 2, 1].map((length) => words.slice(at, at + length).join(" "));
    const singular = words[at].replace(/ies$/, "y").replace(/(?<=\w{3})s$/, "");
    const term = VOCABULARY.filler.includes(words[at])
      ? undefined
      : [...phrases, singular].find((phrase) => conceptIndex?.has(phrase));
    if (term) {
      concepts.push(/** @type {string} */ (conceptIndex.get(term)));
      at += term.split(" ").length - 1;
    } else if (singular && !VOCABULARY.filler.includes(words[at])) rest.push(singular);
  }
  return { concepts, rest };
}

/** @type {Map<string, ReturnType<typeof readLabel>>} */
const labelReadings = new Map();

/** @param {string} label */
export function reading(label) {
  if (labelReadings.size > 20000) labelReadings.clear();
  if (!labelReadings.has(label)) labelReadings.set(label, readLabel(label));
  return /** @type {ReturnType<typeof readLabel>} */ (labelReadings.get(label));
}

/** What a control with this label does: save, delete, cancel... @param {string} label */
export function actionsIn(label) {
  return reading(label).concepts.filter((concept) => concept in VOCABULARY.actions);
}

/** Save, Submit and OK all carry a form through. @param {string} concept */
function broadly(concept) {
  return VOCABULARY.go_ahead.includes(concept) ? "go ahead" : concept;
}

/** 0 to 1. @param {string} left @param {string} right */
export function meaning(left, right) {
  if (!left || !right) return 0;
  if (fold(left) === fold(right)) return 1;
  const a = reading(left),
    b = reading(right);
  const terms = [a, b].map(({ concepts, rest }) => [...concepts, ...rest]);
  const broad = [a, b].map(({ concepts, rest }) => [...concepts.map(broadly), ...rest]);
  return Math.max(0.95 * overlap(terms[0], terms[1]), 0.8 * overlap(broad[0], broad[1]));
}

/**
 * Whether the labels name different actions, as "Save" and "Save and delete" do.
 * @param {string} before @param {string} now @param {boolean} mayDrop whether the new one may say less
 */
export function contradicts(before, now, mayDrop = false) {
  const [was, is] = [before, now].map((label) => actionsIn(label));
  const grave = (/** @type {string} */ action) => VOCABULARY.grave.includes(action);
  if (is.some((action) => grave(action) && !was.includes(action) && (was.length > 0 || !!before)))
    return true;
  const joins = (/** @type {string} */ label) => /\S (and|&|then|und|et|y) \S/i.test(label);
  if (was.length && joins(now) && !joins(before)) return true;
  if (!was.length || !is.length) return false;
  if (!mayDrop && was.some((action) => grave(action) && !is.includes(action))) return true;
  return !was.some((action) => is.map(broadly).includes(broadly(action)));
}
