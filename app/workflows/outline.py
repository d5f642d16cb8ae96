"""What a workflow's code says of itself, for a form or a tool that starts it."""

import ast
from dataclasses import dataclass, field

from ...recipes.errors import InputError
from ...store.home import Home
from ...workflows.runtime.checking import mentioned
from .input_types import Signatures, shape_of_trigger
from .shapes import Shape
from .toolkit import library_recipes

_PARAMS = {"number": "number", "boolean": "boolean", "list": "array", "file": "file"}  # any other is text
_BUILT_IN: Signatures = {
    "read_sheet": {"source": "file"},
    "write_sheet": {"path": "string", "rows": "array"},
    "send_mail": {"to": "string", "subject": "string", "body": "string", "attachments": "array"},
    "send_slack": {"text": "string"},
    "http_request": {"url": "string", "method": "string"},
    "ask_approval": {"question": "string"},
}


@dataclass(frozen=True)
class Outline:
    description: str = ""  # the docstring of the file, or else of `main`
    trigger: Shape = field(default_factory=Shape)


def outline_of(home: Home, source: str) -> Outline:
    try:
        tree = ast.parse(source)
        trigger = shape_of_trigger(tree, _signatures(home, source))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(f"its code is not Python ({error}).") from None
    mains = [node for node in tree.body if isinstance(node, ast.AsyncFunctionDef) and node.name == "main"]
    return Outline(next(filter(None, map(ast.get_docstring, [tree, *mains])), ""), trigger)


def _signatures(home: Home, source: str) -> Signatures:
    signatures = dict(_BUILT_IN)
    for function, recipe in library_recipes(home, mentioned(source).__contains__).items():
        params = sorted(
            recipe.params.items(), key=lambda item: not item[1].required
        )  # as the function has them
        signatures[function] = {
            key: _PARAMS.get(one.type, "string") for key, one in params if one.type != "secret"
        }
    return signatures
