"""What can be told about a draft by reading it. A fault must be mended; a doubt may be mistaken."""

import ast
from collections.abc import Collection, Iterator, Mapping

from rapidfuzz import process

from ..action import Action
from .cues import AGENTS, is_unlikely, unmet_needs
from .syntax import argument, called, calls_of, constants, holders_of, keys_read, parents, quoting


def misused_results(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    above = parents(tree)
    for name, call in calls_of(tree, (*AGENTS, "ask_approval", "read_sheet")):
        if not (holders := holders_of(call, tree, above)):
            yield f"{quoting(source, call.lineno)} the result of {name} is never used. Use it or drop it."
        listed = argument(call, 2, "options") if name == "control_agent" else None
        if not isinstance(listed, ast.List) or not all(isinstance(one, ast.Constant) for one in listed.elts):
            continue
        options = ast.literal_eval(listed)
        for node in ast.walk(tree):
            match node:
                case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant(value)]) if left in holders:
                    if value not in options:
                        yield f"{quoting(source, node.lineno)} {value!r} is not one of the options {options}."
                case ast.If(ast.UnaryOp(ast.Not(), test)) | ast.If(test) if test in holders:
                    yield f"{quoting(source, node.lineno)} that is a text. Compare it with one of {options}."


def unlike_values(source: str, kinds: Mapping[str, Collection[object]]) -> Iterator[str]:
    """A test of a column that comes out the same for every row of the sample."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare(cell, [ast.Eq() | ast.NotEq()], [ast.Constant(value)]):
                values = kinds.get(_column(cell), [value])
                is_blind = value not in values and value != ""
            case ast.If(ast.UnaryOp(ast.Not(), cell)) | ast.If(cell):
                values = kinds.get(_column(cell), [None])
                is_blind = all(values)
            case _:
                continue
        if is_blind:
            held = " or ".join(map(repr, values))
            yield f"{quoting(source, node.lineno)} {_column(cell)!r} is always {held}. Compare it with those."


def _column(cell: ast.expr) -> str:
    match cell:
        case ast.Subscript(slice=ast.Constant(str(name))):
            return name
        case ast.Call(ast.Attribute(attr="get"), [ast.Constant(str(name)), *_]):
            return name
    return ""


def unknown_keys(source: str, seen: Collection[str], given: str) -> Iterator[str]:
    """It finds them in branches that the sample does not reach, and where `.get` would hide them."""
    tree = ast.parse(source)
    read = list(keys_read(tree))
    own = {constant.value for constant in constants(tree) if constant not in read}
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    for key in read:
        if key.value not in seen and key.value not in own and f'"{key.value}"' not in given:
            nearest = [name for name, _, _ in process.extract(str(key.value), sorted(seen), limit=6)]
            yield f"{quoting(source, key.lineno)} nothing has the key {key.value!r}. There are {nearest}."


def doubts(source: str, task: str, actions: Mapping[str, Action]) -> Iterator[str]:
    used = sorted(called(ast.parse(source)).intersection(actions))
    yield from unmet_needs(task, used).values()
    for name in used:
        if name not in AGENTS and is_unlikely(task, actions[name]):
            yield f"The code calls {name}, which the task does not seem to ask for."


def unused_definitions(source: str, defined: Collection[str]) -> dict[str, str]:
    used = called(ast.parse(source))
    return {name: f"{name} was defined, but the code never calls it." for name in defined if name not in used}


def copied_samples(
    source: str, task: str, values: Collection[str], actions: Collection[str]
) -> Iterator[str]:
    """A sample's own value, handed to an action as if it were always the same."""
    for name, call in calls_of(ast.parse(source), set(actions) - AGENTS):
        for given in (*call.args, *(each.value for each in call.keywords)):
            text = given.value if isinstance(given, ast.Constant) else None
            if isinstance(text, str) and text in values and text.casefold() not in task.casefold():
                is_subject = name == "send_mail" and given is argument(call, 1, "subject")
                if not is_subject:
                    yield f"{quoting(source, given.lineno)} {text!r} is only a sample. Take it from the data."


def copied_words(source: str, task: str, sentences: Collection[str]) -> Iterator[str]:
    """Words out of a sample's sentence, which stand in for reading any other."""
    tree = ast.parse(source)
    options = {one for _, call in calls_of(tree, AGENTS) for one in constants(call)}
    known = " ".join([task, *(str(one.value) for one in options)]).casefold()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Assign(value=ast.Constant(str(text)))
                | ast.Compare(ast.Constant(str(text)), [ast.In() | ast.NotIn()])
                | ast.Call(ast.Attribute(attr="startswith" | "endswith"), [ast.Constant(str(text))])
            ) if len(text) > 3 and text.casefold() not in known:
                if any(text.casefold() in one.casefold() for one in sentences):
                    cause = f"{text!r} is only in the sample. Let control_agent or data_agent read the text."
                    yield f"{quoting(source, node.lineno)} {cause}"


def early_returns(source: str) -> Iterator[str]:
    for loop in (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.For)):
        skips = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        if isinstance(last := loop.body[-1], ast.Return) and not skips:
            yield f"{quoting(source, last.lineno)} this ends the loop at its first pass."
