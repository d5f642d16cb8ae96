"""Text with holes: `{price}`, `{price:0.00}`, `{day:%d/%m/%Y}`, `{secret.password}`, `{*}`.

A value is put in once and never read again as a template. `{{` and `}}` are plain braces.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from .values import Value, show

ANYTHING = "*"  # in a target's name, stands for text that differs from record to record
MOST_HOLES = 4  # that are matched against a text, since each multiplies the ways to try
_TOKEN = re.compile(r"\{\{|\}\}|\{(\*|[^\W\d]\w*(?:\.\w+)?)(?::([^{}]+))?\}")


class Hole(NamedTuple):
    name: str
    form: str | None = None

    def __str__(self) -> str:
        return f"{{{self.name}:{self.form}}}" if self.form else f"{{{self.name}}}"


def pieces(template: str) -> Iterator[str | Hole]:
    position = 0
    for token in _TOKEN.finditer(template):
        yield template[position : token.start()]
        yield Hole(token[1], token[2]) if token[1] else token[0][0]
        position = token.end()
    yield template[position:]


def placeholders(template: str) -> list[str]:
    return [piece.name for piece in pieces(template) if isinstance(piece, Hole) and piece.name != ANYTHING]


def literal(text: str) -> str:
    """The template that stands for exactly this text."""
    return text.replace("{", "{{").replace("}", "}}")


def render_parts(template: str, values: Mapping[str, Value]) -> list[str]:
    """The filled text, split at each `{*}`."""
    parts = [""]
    for piece in pieces(template):
        if isinstance(piece, str):
            parts[-1] += piece
        elif piece.name == ANYTHING:
            parts.append("")
        else:
            parts[-1] += show(values[piece.name], piece.form)
    return parts


def render(template: str, values: Mapping[str, Value]) -> str:
    return "…".join(render_parts(template, values))


def sole_hole(template: str) -> Hole | None:
    """The hole, if the template is one hole and nothing else."""
    found = [piece for piece in pieces(template) if piece]
    return found[0] if len(found) == 1 and isinstance(found[0], Hole) else None


def replace_holes(template: str, replace: Callable[[Hole], str]) -> str:
    """Rewrite each hole; `replace` returns template text."""
    return _TOKEN.sub(lambda token: replace(Hole(token[1], token[2])) if token[1] else token[0], template)


def plain_text(template: str) -> str | None:
    """The text that it stands for, if it has no hole."""
    found = list(pieces(template))
    return None if any(isinstance(one, Hole) for one in found) else "".join(map(str, found))


def values_in(template: str, text: str) -> dict[str, str] | None:
    """What its holes would have to hold to give the text. None if nothing would."""
    found = list(pieces(template))
    pattern = "".join(re.escape(one) if isinstance(one, str) else "(.+?)" for one in found)
    names = [one.name for one in found if isinstance(one, Hole)]
    match = re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL) if len(names) <= MOST_HOLES else None
    return match and {
        name: part for name, part in zip(names, match.groups(), strict=True) if name != ANYTHING
    }
