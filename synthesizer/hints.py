"""The library's own words, for a speech model to expect."""

from itertools import zip_longest

from .catalogue import Catalogue
from .profile import fill

MAX_LENGTH = 600  # characters; Whisper reads 224 tokens of a hint


def hint(catalogue: Catalogue) -> str:
    """Names that were seen, then sentences. Recipes that have learned most come first."""
    profiles = sorted(catalogue.profiles.values(), key=lambda profile: -len(profile.learned))
    seen = [
        [
            text
            for name, texts in profile.values.items()
            for text in reversed(texts)
            if profile.recipe.params[name].type in ("text", "choice", "list") and len(text) < 30
        ]
        for profile in profiles
    ]
    names = [text for row in zip_longest(*seen) for text in row if text]
    sentences = [
        fill(profile.taught[0], {name: texts[0] for name, texts in profile.values.items() if texts}).rstrip(
            "."
        )
        + "."
        for profile in profiles
    ]
    listed = ", ".join(_within(names, MAX_LENGTH // 3))
    return " ".join([*([f"{listed}."] if listed else []), *_within(sentences, MAX_LENGTH - len(listed))])


def _within(texts: list[str], length: int) -> list[str]:
    kept = []
    for text in dict.fromkeys(texts):
        if len(text) + 2 <= length:
            kept.append(text)
            length -= len(text) + 2
    return kept
