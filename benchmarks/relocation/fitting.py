"""Fitting the scorer's weights, without leaving the scale that its thresholds are on."""

from collections.abc import Sequence

import numpy as np

from .scorer import Pair

# The weights as they were set before any fitting. A kind that is not here starts at 0.
PRIOR = {
    "label": 5, "otherLabel": -1, "field": 4, "otherField": -1, "href": 4, "otherHref": -1.5, "id": 2.5,
    "marks": 2, "icons": 1.5, "classes": 1, "tag": 0.5, "type": 0.5, "otherType": -1, "context": 1,
    "neighbours": 1.5, "path": 0.5, "position": 1, "size": 0.3,
}  # fmt: skip
# Home pages say too little about these, and forms depend on them.
FIXED = ("field", "otherField", "marks", "icons", "type", "otherType", "context")
SHARPNESS = 2.0  # log-odds for a point of score
PULL = 2.0  # towards the prior, in log-likelihood for a squared point
RIVALS = 60
STEPS = 300


def fit(pairs: Sequence[Pair], kinds: Sequence[str]) -> np.ndarray:
    """The weights under which each answer is likeliest among its rivals (a softmax), near the prior."""
    prior = np.array([PRIOR.get(kind, 0) for kind in kinds], dtype=float)
    free = np.array([kind not in FIXED for kind in kinds])
    tables = [_answer_and_rivals(pair, prior) for pair in pairs]
    table, present = np.stack([one for one, _ in tables]), np.stack([one for _, one in tables])
    weights = prior.copy()
    for step in range(STEPS):
        logits = np.where(present, SHARPNESS * table @ weights, -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        expected = np.einsum("pc,pck->k", odds / odds.sum(axis=1, keepdims=True), table)
        slope = SHARPNESS * (expected - table[:, 0].sum(axis=0)) + 2 * PULL * (weights - prior)
        weights -= free * slope * 0.01 * (1 - step / STEPS)
    return weights


def _answer_and_rivals(pair: Pair, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-(pair.agreements @ prior), kind="stable")
    rows = [pair.answer, *order[order != pair.answer][:RIVALS]]
    return pair.agreements[np.resize(rows, RIVALS + 1)], np.arange(RIVALS + 1) < len(rows)
