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
# The other kinds keep their prior: home pages say too little about them, and forms depend on them.
# The ceilings keep looks and place from outvoting a name, and from choosing between twins.
RANGES = {
    "href": (3, 5), "otherHref": (-2, -1), "keywords": (0, 1), "classes": (0, 0.7), "tag": (0, 1),
    "role": (0, 0.7), "path": (0, 0.8), "position": (0, 1.5), "size": (0.1, 0.5),
}  # fmt: skip
MISLABELLED = 0.003  # an answer less likely than this has little say
SHARPNESS = 2.0  # log-odds for a point of score
PULL = 2.0  # towards the prior, in log-likelihood for a squared point
RIVALS = 60
STEPS = 150


def fit(pairs: Sequence[Pair], kinds: Sequence[str]) -> np.ndarray:
    """The weights under which each answer is likeliest among its rivals (a softmax), near the prior."""
    prior = np.array([PRIOR.get(kind, 0) for kind in kinds], dtype=float)
    low, high = np.array(
        [RANGES.get(kind, (start, start)) for kind, start in zip(kinds, prior, strict=True)]
    ).T
    tables = [_answer_and_rivals(pair, prior) for pair in pairs]
    table, present = np.stack([one for one, _ in tables]), np.stack([one for _, one in tables])
    weights = prior.copy()
    for step in range(STEPS):
        logits = np.where(present, table @ (SHARPNESS * weights), -np.inf)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        say = chances[:, 0] / (chances[:, 0] + MISLABELLED)
        errors = np.einsum("pc,pck->pk", chances, table) - table[:, 0]
        slope = SHARPNESS * say @ errors + 2 * PULL * (weights - prior)
        weights = np.clip(weights - slope * 0.015 * (1 - step / STEPS), low, high)
    return weights


def _answer_and_rivals(pair: Pair, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-(pair.agreements @ prior), kind="stable")
    rows = [pair.answer, *order[order != pair.answer][:RIVALS]]
    return pair.agreements[np.resize(rows, RIVALS + 1)], np.arange(RIVALS + 1) < len(rows)
