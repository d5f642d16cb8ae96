"""Finding a recipe's values in a request or a reply, by a conditional random field fitted on its pairs."""

import hashlib
import heapq
import math
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ...store.files import write_atomic
from ..profile import Profile
from ..text.wording import Span, unquoted
from ..values.arguments import looks_typed
from ..values.choices import loosely
from .features import Describer, Setting, Word, kind_of
from .generating import OLD, Generator, Pair

# Set on the tuning dialogues.
PAIRS = 2400
FITTING = {"c1": 0.02, "c2": 0.3, "max_iterations": 45, "feature.minfreq": 2}
CLEAR_ODDS = 1.5  # of the best way to share the values out, against the next
ALIKE = 6.0  # the log odds for a text that is the very kind of thing as the parameter's values
_NONE, _BEAM, _MOST_VALUES = "O", 12, 8
_IN_MEMORY = 100
_LATELY: dict[bytes, bytes] = {}  # fitted models by key, so that a change to one recipe leaves the others
Likeness = Callable[[str, list[str], list[str]], float]


@dataclass(frozen=True)
class Found:
    said: dict[str, str] = field(default_factory=dict)
    old: list[str] = field(default_factory=list)  # values that are taken back
    spans: list[Span] = field(default_factory=list)
    spare: list[str] = field(default_factory=list)  # they seem to be values, and no parameter takes them
    rival: dict[str, str] | None = None  # another way to share them out, nearly as likely
    likelihood: float = 1  # of the whole labelling


class Finder:
    def __init__(self, profile: Profile, folder: Path | None, likeness: Likeness) -> None:
        """`folder` keeps the fitted model for the next command."""
        self._profile, self._folder, self._likeness = profile, folder, likeness
        self.describer = Describer(profile)

    def find(self, text: str, setting: Setting) -> Found:
        if not self.describer.params or not (words := self.describer.words(text)):
            return Found()
        tagger = self._tagger
        labels = tagger.tag(self.describer.features(words, setting))
        runs = _runs(labels)
        spans = [(words[first].span[0], words[last].span[1]) for first, last in runs]
        old = [at for at, (first, _) in enumerate(runs) if labels[first][2:] == OLD]
        fits = {
            text[slice(*spans[at])]: self._fits(text[slice(*spans[at])], range(first, last + 1), setting)
            for at, (first, last) in enumerate(runs[:_MOST_VALUES])
            if at not in old
        }
        (odds, best), *others = _ways(fits)
        is_close = others and len(others[0][1]) == len(best) and odds - others[0][0] < math.log(CLEAR_ODDS)
        spare = [value for value in fits if value not in best.values()]
        return Found(
            best,
            [text[slice(*spans[at])] for at in old],
            spans,
            spare,
            others[0][1] if is_close else None,
            tagger.probability(labels),
        )

    def _fits(self, text: str, places: range, setting: Setting) -> dict[str, float]:
        """The log odds of each parameter that could take it."""
        fits, known = {}, set(self._tagger.labels())
        for name, param in self.describer.params.items():
            if param.type in ("number", "date") and not looks_typed(param, text, None):
                continue
            if param.type == "choice" and not param.others and not loosely(unquoted(text), param):
                continue
            if param.type == "text" and kind_of(str(param.example)) == "email" != kind_of(text):
                continue
            labels = known & {f"B-{name}", f"I-{name}"}
            share = sum(self._tagger.marginal(label, at) for label in labels for at in places) / len(places)
            fits[name] = math.log(max(share, 1e-4))
        texts = [
            name
            for name in fits
            if self.describer.params[name].type == "text" and fits[name] > math.log(0.03)
        ]
        for name in texts if len(texts) > 1 else ():
            so_far = [setting.values[name]] if name in setting.values else []
            fits[name] += ALIKE * self._likeness(text, self._profile.values[name], so_far)
        return fits

    def fit(self) -> None:
        _ = self.describer.params and self._tagger

    @cached_property
    def _tagger(self) -> Any:
        from pycrfsuite import Tagger  # pyright: ignore[reportAttributeAccessIssue]

        key = self._key
        self._fitted = _LATELY.pop(key, None) or self._kept() or self._fit()  # the tagger reads it in place
        _LATELY[key] = self._fitted
        if len(_LATELY) > _IN_MEMORY:
            del _LATELY[next(iter(_LATELY))]
        tagger = Tagger()
        tagger.open_inmemory(self._fitted)
        return tagger

    def _kept(self) -> bytes | None:
        with suppress(OSError, ValueError):
            key, whole, fitted = (
                (self._folder / self._profile.name).read_bytes().split(b" ", 2) if self._folder else [b""] * 3
            )
            return fitted if (key, whole) == (self._key, _digest(fitted)) else None
        return None

    @cached_property
    def _key(self) -> bytes:
        profile = self._profile
        types = {name: (one.type, one.others, one.choices) for name, one in self.describer.params.items()}
        return _digest(
            repr(
                [_release(), profile.name, sorted(profile.records), profile.examples, profile.values, types]
            ).encode()
        )

    def _fit(self) -> bytes:
        from pycrfsuite import Trainer  # pyright: ignore[reportAttributeAccessIssue]

        trainer = Trainer(params=FITTING, verbose=False)
        for pair in Generator(self._profile, self.describer).pairs(PAIRS):
            if words := self.describer.words(pair.text):
                trainer.append(self.describer.features(words, pair.setting), _labels(words, pair))
        with tempfile.TemporaryDirectory() as scratch:
            trainer.train(str(file := Path(scratch, "model")))
            fitted = file.read_bytes()
        if self._folder:
            with suppress(OSError):
                write_atomic(
                    self._folder / self._profile.name, b" ".join([self._key, _digest(fitted), fitted])
                )
        return fitted


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


@cache
def _release() -> bytes:
    """A model that another release fitted is fitted again."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.*"), *here.with_name("text").glob("*.*")])  # features come from both
    return _digest(b"".join(file.read_bytes() for file in files))


def _labels(words: list[Word], pair: Pair) -> list[str]:
    labels, previous = [], None
    for word in words:
        inside = next((one for one in pair.values if one[0][0] <= word.span[0] < one[0][1]), None)
        labels.append(f"{'I' if inside is previous else 'B'}-{inside[1]}" if inside else _NONE)
        previous = inside
    return labels


def _runs(labels: list[str]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at, label in enumerate(labels):
        if label[0] == "I" and runs and runs[-1][1] == at - 1:
            runs[-1] = runs[-1][0], at
        elif label != _NONE:
            runs.append((at, at))
    return runs


def _ways(fits: dict[str, dict[str, float]]) -> list[tuple[float, dict[str, str]]]:
    """To give each parameter at most one of the texts, the likeliest first."""
    ways: list[tuple[float, dict[str, str]]] = [(0, {})]
    for text, own in fits.items():
        unused = [(odds + math.log(0.002), way) for odds, way in ways]
        used = [
            (odds + fit, way | {name: text})
            for odds, way in ways
            for name, fit in own.items()
            if name not in way
        ]
        ways = heapq.nlargest(_BEAM, [*used, *unused], key=lambda one: one[0])
    return ways
