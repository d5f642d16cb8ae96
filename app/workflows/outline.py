"""What a workflow's code says of itself, for a form or a tool that starts it."""

import ast
from dataclasses import dataclass

from ...recipes.errors import InputError


@dataclass(frozen=True)
class Outline:
    description: str = ""  # the docstring of the file, or else of `main`
    keys: tuple[str, ...] = ()  # those that it looks up in its trigger, in the order of the code


def outline_of(source: str) -> Outline:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"its code is not Python ({error}).") from None
    mains = [node for node in tree.body if isinstance(node, ast.AsyncFunctionDef) and node.name == "main"]
    lookups = sorted(filter(None, map(_lookup, ast.walk(tree))))
    return Outline(
        description=next(filter(None, map(ast.get_docstring, [tree, *mains])), ""),
        keys=tuple(dict.fromkeys(key for _, _, key in lookups)),
    )


def _lookup(node: ast.AST) -> tuple[int, int, str] | None:
    match node:
        case ast.Subscript(ast.Name("trigger"), ast.Constant(str(key))) if key:
            return node.lineno, node.col_offset, key
    return None
