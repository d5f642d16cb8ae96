"""Mends the slips in a model's code that have only one reading. It edits the text, so comments stay."""

import ast
import re
import textwrap
from collections.abc import Collection, Iterator

from ..syntax import bound_names, called, parents
from .edits import MOST_EDITS, Edit, edited, is_python, span, text_of

_MODULES = ("asyncio", "datetime", "json", "math", "re")
_CONSTANTS = {"true": "True", "false": "False", "null": "None"}
_MOST_BREAKS = 12  # in one string
_DEFINED = re.compile(r"(?:async )?def (\w+)")
_F_STRING = re.compile(r"""\bf(['"])((?:\{[^{}\n]*\}|(?!\1)[^{\n])*)\1""")


def mend(code: str, actions: Collection[str]) -> str:
    """Code that is not Python even so comes back mended up to the line at fault."""
    if not is_python(source := _parsable(_unwrapped(code))):
        return source
    source = _in_main(source)
    for slip in (_needless, _signatures, _awaits, _names, _formats):
        source = edited(source, lambda tree, text, slip=slip: slip(tree, text, actions))
    return re.sub(r"\n{4,}", "\n\n\n", _with_imports(source)).strip() + "\n"


def _unwrapped(code: str) -> str:
    code = code.replace("\r\n", "\n")
    if "\n" not in code.strip():  # escaped twice
        code = re.sub(r"\\n(?=\s|async |def |import )", "\n", code)
    if blocks := re.findall(r"^\s*```\w*\n(.*?)(?:```|\Z)", code, re.S | re.M):
        helpers = [one for one in blocks[1:] if (name := _DEFINED.match(one)) and f"{name[1]}(" in blocks[0]]
        code = "\n\n".join([blocks[0], *(one for one in helpers if "def main(" not in one)])
    code = re.sub(r"(?m)^[ \t]+", lambda margin: margin[0].expandtabs(4), code)
    return textwrap.dedent(code).strip("\n")


def _parsable(code: str) -> str:
    """Takes each guess that gets the parser further."""
    for _ in range(MOST_EDITS):
        if (left := _lines_unparsed(code)) == 0:
            break
        better = next((guess for guess in _guesses(code, left) if _lines_unparsed(guess) < left), None)
        if better is None:
            break
        code = better
    return code


def _lines_unparsed(code: str) -> int:
    """From the first fault to the end, so that joining two lines before it changes nothing."""
    try:
        ast.parse(code)
    except SyntaxError as error:
        return max(code.count("\n") + 2 - (error.lineno or 1), 1)
    except (ValueError, RecursionError, MemoryError):
        return code.count("\n") + 1
    return 0


def _guesses(code: str, left: int) -> Iterator[str]:
    lines = code.split("\n")
    before, (line, *after) = lines[:-left], lines[-left:]
    yield _F_STRING.sub(_requoted, code)
    yield "\n".join([*before, re.sub(r"(?<=[\]})])['\"](?=[\]})]+$)", "", line), *after])  # a stray quote
    if before and before[-1].lstrip().startswith(("def ", "async def ")):
        yield "\n".join([*before, *(f"    {one}" for one in (line, *after))])
    for count in range(1, min(len(after), _MOST_BREAKS) + 1):  # JSON made line breaks of each \n in a string
        joined = "\\n".join([line, *after[:count]])
        if _is_whole(joined) and not _is_whole(line):
            yield "\n".join([*before, joined, *after[count:]])


def _is_whole(line: str) -> bool:
    """Whether each string that it opens is closed."""
    return re.fullmatch(r"""(?:[^'"#]|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")*(?:#.*)?""", line) is not None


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


def _needless(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    """A call of main, an unused import or one of an action, an action's stand-in, a sample trigger."""
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - set(actions)
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            needless = not any((each.asname or each.name).split(".")[0] in used for each in statement.names)
        elif isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
            needless = statement.name in actions
        elif isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == "trigger":
            needless = True
        else:
            needless = "main" in called(statement)
        if needless:
            yield statement, ""


def _asynchronous(tree: ast.Module, actions: Collection[str]) -> set[str]:
    return {*actions, *(each.name for each in ast.walk(tree) if isinstance(each, ast.AsyncFunctionDef))}


def _signatures(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    waited_for = _asynchronous(tree, actions)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and (node.name == "main" or called(node) & waited_for):
            yield node, f"async {text_of(node, source)}"
        elif isinstance(node, ast.AsyncFunctionDef) and node.name == "main":
            yield node, text_of(node, source).replace("def main()", "def main(trigger)", 1)
        elif isinstance(node, ast.AsyncFor):
            yield node, text_of(node, source).removeprefix("async ")


def _awaits(tree: ast.Module, source: str, actions: Collection[str]) -> Iterator[Edit]:
    waited_for = _asynchronous(tree, actions)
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
        call, rest = text_of(node, source), source[span(node, source)[1] : span(whole, source)[1]]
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
                        yield given, f"f{text_of(given, source)}"


def _with_imports(source: str) -> str:
    tree = ast.parse(source)
    owners = [each.value for each in ast.walk(tree) if isinstance(each, ast.Attribute)]
    missing = {each.id for each in owners if isinstance(each, ast.Name)} - bound_names(tree)
    imports = "".join(f"import {module}\n" for module in _MODULES if module in missing)
    return f"{imports}\n\n{source}" if imports else source
