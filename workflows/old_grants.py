"""Format 1 had one grant for reading and writing. Such a grant now writes only what the code spells out."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .action import ActionFailed
from .grants import Grants


def writes_of(source: str, folder: str, files: list[str]) -> list[str]:
    """The granted files whose paths stand in a call of `write_sheet`. No trigger or cell can add to them."""
    old, writes = Grants(folder=Path(folder), writes=tuple(files)), []
    for path in _written_paths(source):
        with suppress(ActionFailed):
            writes.append(str(old.writable(path)))
    return [*dict.fromkeys(writes)]


def _written_paths(source: str) -> Iterator[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return
    constants = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))):
                constants[name] = text
    for node in nodes:
        match node:
            case ast.Call(ast.Name("write_sheet"), positional, named):
                match next(iter([*positional, *(one.value for one in named if one.arg == "path")]), None):
                    case ast.Constant(str(path)):
                        yield path
                    case ast.Name(name) if name in constants:
                        yield constants[name]
