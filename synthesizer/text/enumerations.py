"""Several items said in one breath: "A, B and C"."""

import re

from ...recipes.values import AND
from .wording import blank, is_quoted, quoted_spans

NOTHING = re.compile(r"nothing|none(?: of them)?|no ?one|nobody|无|没有|なし", re.I)
_COMMA = re.compile(rf" ?[,，、] ?(?:{AND} )?")
_AND = re.compile(rf" {AND} |(?<=.)(?:和|以及)(?=.)|(?<=[^ぁ-ん])と(?=[^ぁ-ん])")


def enumerated(text: str) -> list[str]:
    """The items, each still in its quotes. Only the last "and" parts two. Raises ValueError if unclear."""
    items = _cut(text, _COMMA)
    last = _cut(items[-1], _AND)
    if re.search(rf", {AND} ", blank(text, quoted_spans(text))):
        last = items[-1:]
    elif len(last) > 2 and not all(map(is_quoted, last)):
        raise ValueError(f'"{text}" could be read in two ways; put commas between items, or quote each')
    return [item for item in [*items[:-1], *last] if item]


def _cut(text: str, mark: re.Pattern[str]) -> list[str]:
    cuts = [found.span() for found in mark.finditer(blank(text, quoted_spans(text)))]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]
