"""Mends the slips in a model's code that have only one reading. It edits the text, so comments stay."""

import ast
import re
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping

from .syntax import argument, bound_names, called, calls_of, holders_of, keys_read, parents

Edit = tuple[ast.stmt | ast.expr, str]  # a piece of the source, and what is to stand in its place
_MODULES = ("asyncio", "datetime", "json", "math", "re")
_CONSTANTS = {"true": "True", "false": "False", "null": "None"}
_F_STRING = re.compile(r"""\bf(['"])((?:\{[^{}\n]*\}|(?!\1)[^{\n])*)\1""")
_MOST_EDITS = 100


def mend(code: str, actions: Collection[str]) -> str:
    """Code that is not Python even so comes back with only its wrapping removed."""
    code = _unwrapped(code)
    if (source := _parsable(code)) is None:
        return code
    source = _in_main(source)
    for slip in (_needless, _signatures, _awaits, _names, _formats):
        source = _edited(source, lambda tree, text, slip=slip: slip(tree, text, actions))
    return re.sub(r"\n{4,}", "\n\n\n", _with_imports(source)).strip() + "\n"


def mend_keys(source: str, known: Collection[str]) -> str:
    """`row['unit_price']` becomes `row['Unit price']`, if that is the only key that it can mean."""

    def misspelt(tree: ast.Module, text: str) -> Iterator[Edit]:
        for key in keys_read(tree):
            meant = [each for each in known if _letters(each) == _letters(str(key.value))]
            if key.value not in known and len(meant) == 1 and not set(meant[0]) & set("'\"\\\n"):
                quote = _text(key, text)[-1]
                yield key, quote + meant[0] + quote

    return _edited(source, misspelt)


def mend_results(source: str, only_keys: Mapping[str, str], actions: Collection[str]) -> str:
    """`found < 10` becomes `found['stock'] < 10`, if the action gives nothing but its stock."""
    takers = {*actions, "int", "float", "round"} - {
        "data_agent",
        "control_agent",
        "http_request",
        "run_workflow",
    }

    def unopened(tree: ast.Module, text: str) -> Iterator[Edit]:
        above = parents(tree)
        for name, call in calls_of(tree, [*only_keys, "data_agent"]):
            key = only_keys.get(name) or _only_field(argument(call, 2, "schema"))
            for use in holders_of(call, tree, above) if key else ():
                outer = above[above[use]] if isinstance(above[use], ast.keyword) else above[use]
                match outer:
                    case ast.Compare(ops=[ast.In() | ast.NotIn() | ast.Is() | ast.IsNot()]):
                        continue
                    case ast.Call(ast.Name(taker)) if taker in takers:
                        pass
                    case ast.Compare() | ast.BinOp() | ast.AugAssign() | ast.FormattedValue():
                        pass
                    case _:
                        continue
                value = _text(use, text) if isinstance(use, ast.Name) else f"({_text(use, text)})"
                yield from (
                    (use, f"{value}[{quote}{key}{quote}]") for quote in "'\""
                )  # one suits an f-string

    return _edited(source, unopened)


def _only_field(schema: ast.expr | None) -> str | None:
    match schema:
        case ast.Dict([ast.Constant(str(name))], [ast.Constant("string" | "number")]) if name != "type":
            return name
    return None


def _letters(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _unwrapped(code: str) -> str:
    code = code.replace("\r\n", "\n")
    if "\n" not in code.strip():  # escaped twice
        code = re.sub(r"\\n(?=\s|async |def |import )", "\n", code)
    if fenced := re.search(r"^\s*```\w*\n(.*?)(?:```|\Z)", code, re.S | re.M):
        code = fenced[1]
    code = re.sub(r"(?m)^[ \t]+", lambda margin: margin[0].expandtabs(4), code)
    return textwrap.dedent(code).strip("\n")


def _parsable(code: str) -> str | None:
    for _ in range(_MOST_EDITS):
        try:
            ast.parse(code)
            return code
        except (RecursionError, MemoryError):
            return None
        except SyntaxError as error:
            lines, at = code.split("\n"), (error.lineno or 1) - 1
            if (requoted := _F_STRING.sub(_requoted, code)) != code:
                code = requoted
            elif "unterminated" in error.msg and "triple" not in error.msg and at + 1 < len(lines):
                # JSON made a line break of the \n in a string.
                code = "\n".join([*lines[:at], f"{lines[at]}\\n{lines[at + 1]}", *lines[at + 2 :]])
            elif "indented block after function" in error.msg:
                code = "\n".join([*lines[:at], *(f"    {line}" for line in lines[at:])])
            else:
                return None
    return None


def _requoted(string: re.Match[str]) -> str:
    """Python 3.11 takes no f'{row['name']}'."""
    outer = string[1]
    inner = "'" if outer == '"' else '"'
    fields = re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(outer, inner), string[2])
    return f"f{outer}{fields}{outer}"


def _in_main(source: str) -> str:
    functions = [
        each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    if not functions and source.strip():
        return f"async def main(trigger):\n{textwrap.indent(source, '    ')}"
    if len(functions) == 1 and functions[0].name not in called(ast.parse(source)):
        return re.sub(rf"\bdef {functions[0].name}\b", "def main", source, count=1)
    return source


def _edited(source: str, slips: Callable[[ast.Module, str], Iterator[Edit]]) -> str:
    for _ in range(_MOST_EDITS):
        for node, replacement in slips(ast.parse(source), source):
            start, end = _span(node, source)
            if _parsable(edited := source[:start] + replacement + source[end:]) == edited != source:
                source = edited
                break
        else:
            break
    return source


def _span(node: ast.stmt | ast.expr, source: str) -> tuple[int, int]:
    lines = source.split("\n")

    def offset(line: int, column: int) -> int:  # columns count UTF-8 bytes
        before = lines[line - 1].encode()[:column].decode(errors="ignore")
        return sum(len(each) + 1 for each in lines[: line - 1]) + len(before)

    return offset(node.lineno, node.col_offset), offset(node.end_lineno or 1, node.end_col_offset or 0)


def _text(node: ast.stmt | ast.expr, source: str) -> str:
    return source[slice(*_span(node, source))]


def _needless(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    """A call of main, an import of an action or of something unused, an action's empty stub."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - set(actions)
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            needless = not any((each.asname or each.name).split(".")[0] in used for each in statement.names)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            needless = statement.name in actions and not called(statement)
        else:
            needless = "main" in called(statement)
        if needless:
            yield statement, ""


def _signatures(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    waited_for = {*actions, *(each.name for each in ast.walk(tree) if isinstance(each, ast.AsyncFunctionDef))}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and (node.name == "main" or called(node) & waited_for):
            yield node, f"async {_text(node, source)}"
        elif isinstance(node, ast.AsyncFunctionDef) and node.name == "main":
            yield node, _text(node, source).replace("def main()", "def main(trigger)", 1)
        elif isinstance(node, ast.AsyncFor):
            yield node, _text(node, source).removeprefix("async ")


def _awaits(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    waited_for = {*actions, *(each.name for each in ast.walk(tree) if isinstance(each, ast.AsyncFunctionDef))}
    above = parents(tree)
    gathers = "gather" in source  # then a call without await may be meant
    for node in ast.walk(tree):
        if not (
            isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in waited_for
        ):
            continue
        whole: ast.expr = node  # with the keys and methods that follow the call
        while isinstance(outer := above[whole], ast.Subscript | ast.Attribute | ast.Call) and whole is (
            outer.func if isinstance(outer, ast.Call) else outer.value
        ):
            whole = outer
        call, rest = _text(node, source), source[_span(node, source)[1] : _span(whole, source)[1]]
        if rest:  # `await f()['a']` looks into the call, not into its result
            yield outer if isinstance(outer, ast.Await) else whole, f"(await {call}){rest}"
        elif not isinstance(outer, ast.Await) and not gathers:
            yield node, f"await {call}"


def _names(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    bound = bound_names(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id in _CONSTANTS and node.id not in bound:
            yield node, _CONSTANTS[node.id]


def _formats(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    """An argument such as '{total} in all' that lacks its f."""
    bound = bound_names(tree)
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id in actions:
            for given in (*call.args, *(each.value for each in call.keywords)):
                if isinstance(given, ast.Constant) and isinstance(given.value, str):
                    names = re.findall(r"\{(\w*)", given.value)
                    if names and bound.issuperset(names):
                        yield given, f"f{_text(given, source)}"


def _with_imports(source: str) -> str:
    tree = ast.parse(source)
    owners = [each.value for each in ast.walk(tree) if isinstance(each, ast.Attribute)]
    missing = {each.id for each in owners if isinstance(each, ast.Name)} - bound_names(tree)
    imports = "".join(f"import {module}\n" for module in _MODULES if module in missing)
    return f"{imports}\n\n{source}" if imports else source
