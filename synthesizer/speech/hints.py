"""The library's own words, for speech to be heard by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from ...recipes.results import RunResult
from ..index.catalogue import Catalogue
from ..profile import Profile, fill

MAX_LENGTH = 650  # characters; Whisper reads 224 tokens of a hint
_LONGEST_NAME = 30
Known = dict[tuple[str, str], list[str]]  # by recipe and parameter


def known_values(catalogue: Catalogue, runs: Sequence[RunResult]) -> Known:
    """Each parameter's own values, then those that runs used or read under its name in any recipe."""
    used = defaultdict(list)
    for run in runs:
        rows = [row for value in run.outputs.values() if isinstance(value, list) for row in value]
        for values in (run.params, run.outputs, *(row for row in rows if isinstance(row, dict))):
            for name, value in values.items():
                used[name.casefold()] += [value] if isinstance(value, str) and value else []
    return {
        (profile.name, name): [*profile.values[name], *used[name.casefold()]]
        for profile in catalogue.profiles.values()
        for name in _names(profile)
    }


def hint(catalogue: Catalogue, runs: Sequence[RunResult]) -> str:
    """Names that were seen, then sentences. What the latest runs used comes first."""
    runs = [run for run in runs if run.recipe in catalogue.profiles]
    profiles = [
        catalogue.profiles[name]
        for name in dict.fromkeys([*(run.recipe for run in runs), *catalogue.profiles])
    ]
    used = [str(run.params.get(name, "")) for run in runs for name in _names(catalogue.profiles[run.recipe])]
    seen = [[text for name in _names(profile) for text in profile.values[name]] for profile in profiles]
    names = [*used, *(text for row in zip_longest(*seen) for text in row)]
    listed = ", ".join(
        _within((text for text in names if text and len(text) < _LONGEST_NAME), MAX_LENGTH * 2 // 3)
    )
    sentences = _within(map(_sentence, profiles), MAX_LENGTH - len(listed))
    return " ".join([f"{listed}.", *sentences] if listed else sentences)


def _names(profile: Profile) -> list[str]:
    return [name for name, param in profile.recipe.params.items() if param.type in ("text", "choice")]


def _sentence(profile: Profile) -> str:
    shown = {name: texts[0] for name, texts in profile.values.items() if texts}
    return fill(profile.taught[0], shown).rstrip(".") + "."


def _within(texts: Iterable[str], length: int) -> list[str]:
    kept = []
    for text in dict.fromkeys(texts):
        if len(text) + 2 <= length:
            kept.append(text)
            length -= len(text) + 2
    return kept
