"""What a reply without a value does: it agrees, cancels, objects, or is unsure.

Likeness may cancel or ask. It never agrees: for that, every word must be one of agreement.
"""

import re
from collections.abc import Collection
from functools import cache, cached_property
from typing import Literal, cast

from ...models.embeddings.embedders import Embedder
from ...models.embeddings.vectors import Vectors
from .phrases import phrases, words_of
from .ridge import Ridge, with_letters

Act = Literal["yes", "likely yes", "cancel", "wrong", "unsure", "other"]
_KINDS = ("yes", "cancel", "wrong", "unsure", "other")
_CLAUSE = re.compile(r"[,.;:!?，。！？、]| - | ?[—–]|\b(?:so|but|because|and)\b", re.I)
_BARE_NO = frozenset({"no", "nope", "nah", "n", "不", "いいえ"})
_AGAINST = frozenset({"no", "not", "nothing", "why"})  # of agreement only within their own phrases
# Set on the tuning dialogues.
LIKELY, PLAINLY = 0.45, 0.7


def _plain(text: str) -> str:
    return " ".join(word for word in words_of(text) if word not in ",.;:!?，。！？、")


@cache
def _listed() -> dict[str, str]:
    return {
        _plain(phrase): kind
        for kind, listed in phrases().acts.items()
        for phrase in listed
        if kind != "other"
    }


def _in_phrases(words: list[str]) -> list[tuple[str, str]] | None:
    """Cut into listed phrases, each with its kind, if that can be done. Longer ones come first."""
    ways: dict[int, list[tuple[str, str]]] = {len(words): []}
    for start in reversed(range(len(words))):
        for end in range(min(len(words), start + 7), start, -1):
            if end in ways and (kind := _listed().get(phrase := " ".join(words[start:end]))):
                ways[start] = [(phrase, kind), *ways[end]]
                break
    return ways.get(0)


def listed_act(reply: str) -> Act | None:
    """Of a reply that is nothing but listed phrases."""
    parts = [_in_phrases(_plain(clause).split()) for clause in _CLAUSE.split(reply)]
    if None in parts:
        parts = [_in_phrases(_plain(reply).split())]
    if None in parts:
        return None
    if (act := _together([one for part in parts for one in part or ()])) != "yes":
        return act
    return "likely yes" if re.search(r"[?？]|\b(?:wait|hang on|hold on|but|hm+)\b", reply, re.I) else act


def _together(found: list[tuple[str, str]]) -> Act:
    """A refusal outweighs agreement, but "no, that's wrong" only objects."""
    kinds = {"no" if phrase in _BARE_NO else kind for phrase, kind in found}
    if kinds == {"other"}:
        return "other"
    if "cancel" in kinds or ("no" in kinds and kinds.isdisjoint(("wrong", "yes"))):
        return "cancel"
    if "wrong" in kinds:
        return "wrong"
    if kinds.isdisjoint(("yes", "likely yes")) or not kinds.isdisjoint(("no", "unsure")):
        return "unsure"
    return "likely yes" if "likely yes" in kinds or "other" in kinds else "yes"


class Acts:
    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder

    def of(self, reply: str, own: Collection[str] = (), verb: str = "", fields: Collection[str] = ()) -> Act:
        """`own` are the words of the plan that is open, `verb` says what it does, and `fields` name its
        values.
        """
        is_agreed, listed = self._opens_with_yes(reply), listed_act(reply)
        # "Yes, cancel it" agrees where cancelling is the task.
        if listed and not (listed == "cancel" and is_agreed and verb in words_of(reply)):
            return listed
        verb = verb if is_agreed or _listed().get(verb) != "cancel" else ""
        clauses = (
            ["value" if word in fields and not is_agreed else word for word in _plain(clause).split()]
            for clause in _CLAUSE.split(reply)
        )
        act = _together([one for words in clauses if words for one in self._read(words, own, verb)])
        return "likely yes" if act == "yes" and re.search(r"\?|\b(?:wait|but)\b", reply, re.I) else act

    def cancels_plainly(self, reply: str) -> bool:
        """Enough so that it is not taken for a value."""
        clauses = filter(None, map(_plain, _CLAUSE.split(reply)))
        return any(
            clause not in _BARE_NO
            and (listed_act(clause) == "cancel" or self._scores(clause)["cancel"] >= PLAINLY)
            for clause in clauses
        )

    def _opens_with_yes(self, reply: str) -> bool:
        words = _plain(reply).split()
        return any(_listed().get(" ".join(words[:count])) == "yes" for count in (1, 2, 3))

    def _read(self, words: list[str], own: Collection[str], verb: str) -> list[tuple[str, str]]:
        rest = [word for word in words if word not in own and word != verb]
        if verb in words and set(rest) <= _agreeing():
            return [("", "yes")]
        if found := _in_phrases(words):
            return found
        clause = " ".join("do" if word == verb else word for word in words)
        score, kind = max((score, kind) for kind, score in self._scores(clause).items())
        if score < LIKELY:
            return [(clause, "other")]
        is_agreement = set(rest) <= _agreeing()
        return [(clause, "likely yes" if kind == "yes" and not is_agreement else kind)]

    def _scores(self, clause: str) -> dict[str, float]:
        [scores] = self._model.scores(self._features([clause], keep=False))
        return dict(zip(_KINDS, scores, strict=True))

    def fit(self) -> Ridge:
        return self._model

    @cached_property
    def _model(self) -> Ridge:
        examples = [(_plain(one), label) for label, kind in enumerate(_KINDS) for one in phrases().acts[kind]]
        texts, labels = zip(*examples, strict=True)
        return Ridge(self._features(cast(list[str], texts), keep=True), labels)

    def _features(self, texts: list[str], keep: bool) -> Vectors:
        return with_letters(texts, self._embedder.embed(texts, keep) if self._embedder else None)


@cache
def _agreeing() -> frozenset[str]:
    listed = (
        *phrases().acts["yes"],
        *phrases().acts["filler"],
        "the a an her him them this for to with in on as",
    )
    return (
        frozenset(word for phrase in listed for word in words_of(phrase)) - _AGAINST - {"change", "changes"}
    )
