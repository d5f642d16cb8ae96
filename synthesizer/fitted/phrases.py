"""The phrases of phrases.toml."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

WORD = re.compile(r"[^\W\u3040-\u9fff]+(?:['’](?!s\b)\w+|[.@/+#-]\w+)*[+#]*|['’]s\b|\S")


@dataclass(frozen=True)
class Phrases:
    acts: dict[str, list[str]]
    frames: dict[str, list[str]]
    vocabulary: frozenset[str]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("’", "'"))


@cache
def phrases() -> Phrases:
    source = Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8")
    acts, frames = (
        {kind: [one.strip() for one in listed.split("|")] for kind, listed in section.items()}
        for section in tomllib.loads(source).values()
    )
    every = (re.sub(r"\{\w+\}", " ", one) for listed in (*acts.values(), *frames.values()) for one in listed)
    return Phrases(acts, frames, frozenset(word for one in every for word in words_of(one)))
