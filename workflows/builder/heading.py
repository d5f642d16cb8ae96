"""The docstring in which a built workflow keeps the words that it was built from."""

import ast
import textwrap
from collections.abc import Sequence

_WIDTH = 100


def with_heading(code: str, description: str, changes: Sequence[str]) -> str:
    paragraphs = [*description.split("\n\n"), *(f"Changed: {change}" for change in changes)]
    lines = (textwrap.fill(one, _WIDTH, break_long_words=False, break_on_hyphens=False) for one in paragraphs)
    text = "\n\n".join(filter(None, lines)).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    text = "".join(one if one.isprintable() or one == "\n" else ascii(one)[1:-1] for one in text)
    return f'"""{text}\n"""\n\n{without_heading(code)[1]}'


def without_heading(source: str) -> tuple[str, str]:
    """The docstring and the code after it, which is all that a model has to write again."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError):
        return "", source
    match body:
        case [ast.Expr(ast.Constant(str(heading))) as first, second, *_] if second.lineno != first.end_lineno:
            lines = source.split("\n")
            code = "\n".join([*lines[: first.lineno - 1], *lines[first.end_lineno :]])
            return heading.strip(), code.lstrip("\n")
    return "", source
