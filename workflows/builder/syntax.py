"""Questions about a workflow's syntax tree."""

import ast
from collections.abc import Collection, Iterator

from ...models.quoting import clip


def calls_of(tree: ast.AST, names: Collection[str]) -> Iterator[tuple[str, ast.Call]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names:
            yield node.func.id, node


def called(tree: ast.AST) -> set[str]:
    functions = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return {function.id for function in functions if isinstance(function, ast.Name)}


def argument(call: ast.Call, position: int, name: str) -> ast.expr | None:
    named = next((each.value for each in call.keywords if each.arg == name), None)
    return call.args[position] if position < len(call.args) else named


def parents(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def holders_of(call: ast.Call, tree: ast.AST, above: dict[ast.AST, ast.AST]) -> list[ast.expr]:
    """The expressions that surely stand for the call's result."""
    result = outer if isinstance(outer := above[call], ast.Await) else call
    match above[result]:
        case ast.Assign([ast.Name(variable)]):
            names = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == variable]
            reads: list[ast.expr] = [name for name in names if isinstance(name.ctx, ast.Load)]
            is_parameter = any(isinstance(node, ast.arg) and node.arg == variable for node in ast.walk(tree))
            return reads if len(names) == len(reads) + 1 and not is_parameter else [result]
        case ast.Expr():
            return []
    return [result]


def bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(name, ast.Store())
                | ast.arg(name)
                | ast.FunctionDef(name)
                | ast.AsyncFunctionDef(name)
            ):
                names.add(name)
            case ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.alias(name, other):
                names.add((other or name).split(".")[0])
    return names


def keys_read(tree: ast.AST) -> Iterator[ast.Constant]:
    """The 'a' of `x['a']` and of `x.get('a')`."""
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(slice=ast.Constant(str()) as key, ctx=ast.Load()):
                yield key
            case ast.Call(ast.Attribute(attr="get"), [ast.Constant(str()) as key, *_]):
                yield key


def constants(tree: ast.AST) -> Iterator[ast.Constant]:
    """Without docstrings, and without the 2 of `:.2f`."""
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, ast.Constant) and not isinstance(tree, ast.Expr):
            yield child
        elif not (isinstance(tree, ast.FormattedValue) and child is tree.format_spec):
            yield from constants(child)


def quoting(source: str, line: int) -> str:
    """A model does better with the line than with its number."""
    lines = source.split("\n")
    return f"In `{clip(lines[line - 1], 80)}`:" if 0 < line <= len(lines) else "In the code:"
