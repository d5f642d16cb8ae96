"""A workflow's flow chart, read from its source without running it: as a tree, as text and as SVG."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...models.quoting import clip
from ...recipes.errors import InputError
from .drawing import draw
from .nodes import Arm, Kind, Node

_KINDS: dict[str, Kind] = {"data_agent": "agent", "control_agent": "agent", "ask_approval": "person"}
_LONGEST = 90  # characters in a label or a detail


def chart(source: str) -> list[Node]:
    """A start node for each function, `main` first."""
    try:
        module = ast.parse(source)
        functions = [each for each in module.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)]
        imports = [each for each in ast.walk(module) if isinstance(each, ast.alias)]
        reader = _Reader({*dir(builtins), *(each.asname or each.name for each in imports)})
        return [reader.function(each) for each in sorted(functions, key=lambda each: each.name != "main")]
    except SyntaxError as error:
        raise InputError(f"The workflow is not Python: line {error.lineno}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise InputError("The workflow is nested too deeply to be drawn.") from None


def as_text(source: str) -> str:
    charts = ("\n".join([start.label, *_lines(start.arms[0].nodes)]) for start in chart(source))
    return "\n\n".join(charts)


def as_svg(source: str) -> str:
    """One `<svg>` element with no script, style or id in it, drawn in `currentColor`."""
    return draw(chart(source))


def _lines(nodes: Sequence[Node]) -> Iterator[str]:
    entries: list[tuple[str, Sequence[Node]]] = []
    for node in nodes:
        words = f"{node.label}({node.detail})" if node.kind in ("action", "agent", "person") else node.label
        if node.kind == "decision":
            outcomes = [Node("loop", arm.label, node.line, arms=[arm]) for arm in node.arms if arm.nodes]
            entries.append((words, outcomes))
        else:
            entries.append((words, node.arms[0].nodes if node.arms else ()))
    for number, (words, below) in enumerate(entries, 1):
        corner, rail = ("└─ ", "   ") if number == len(entries) else ("├─ ", "│  ")
        yield corner + words
        yield from (rail + line for line in _lines(below))


def _words(*parts: ast.AST | str) -> str:
    text = " ".join(part if isinstance(part, str) else ast.unparse(part) for part in parts)
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in clip(text, _LONGEST))


@dataclass
class _Reader:
    plain: set[str]  # functions that are Python's own

    def function(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
        label = _words(f"{function.name}({', '.join(each.arg for each in function.args.args)})")
        return Node("start", label, function.lineno, arms=[Arm("", self.block(function.body))])

    def block(self, statements: Sequence[ast.stmt]) -> list[Node]:
        nodes: list[Node] = []
        for node in (node for statement in statements for node in self.statement(statement)):
            if nodes and nodes[-1].kind == node.kind == "compute":
                nodes[-1] = Node("compute", _words(f"{nodes[-1].label};", node.label), nodes[-1].line)
            else:
                nodes.append(node)
        return nodes

    def statement(self, statement: ast.stmt) -> list[Node]:
        line = statement.lineno
        match statement:
            case ast.If(test, body, orelse):
                arms = [Arm("yes", self.block(body)), Arm("no", self.block(orelse))]
                return [*self.calls(test), Node("decision", self.question(test), line, arms=arms)]
            case ast.Match(subject, cases):
                arms = [Arm(_words(case.pattern), self.block(case.body)) for case in cases]
                return [*self.calls(subject), Node("decision", self.question(subject), line, arms=arms)]
            case ast.For(target, items, body, orelse) | ast.AsyncFor(target, items, body, orelse):
                label = _words("for each", target, "in", self.brief(items))
                loop = Node("loop", label, line, arms=[Arm("", self.block(body))])
                return [*self.calls(items), loop, *self.block(orelse)]
            case ast.While(test, body, orelse):
                again = Arm("", [*self.calls(test), *self.block(body)])
                return [
                    Node("loop", _words("while", self.brief(test)), line, arms=[again]),
                    *self.block(orelse),
                ]
            case ast.Try(body, handlers, orelse, last):
                arms = [Arm("no", self.block(orelse))]
                arms += [
                    Arm(_words("on", each.type or "any error"), self.block(each.body)) for each in handlers
                ]
                caught = [Node("decision", "did that fail?", line, arms=arms)] if handlers else []
                return [*self.block(body), *caught, *self.block(last)]
            case ast.With(items, body) | ast.AsyncWith(items, body):
                return [*(node for item in items for node in self.calls(item)), *self.block(body)]
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                body = self.function(statement)
                return [Node("loop", _words("at each call of", body.label), line, arms=body.arms)]
            case ast.Return(value) | ast.Raise(value):
                verb = "return" if isinstance(statement, ast.Return) else "stop with"
                label = _words(verb, self.brief(value) if value else "")
                return [*self.calls(statement), Node("end", label, line)]
            case ast.Break() | ast.Continue():
                return [
                    Node("jump", "leave the loop" if isinstance(statement, ast.Break) else "next one", line)
                ]
            case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Expr(ast.Constant()):
                return []
        return self.calls(statement) or [Node("compute", _words(statement), line)]

    def calls(self, tree: ast.AST) -> list[Node]:
        """In the order in which they happen."""
        if isinstance(tree, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            first, *others = tree.generators
            made = [tree.key, tree.value] if isinstance(tree, ast.DictComp) else [tree.elt]
            body = [node for part in (*first.ifs, *others, *made) for node in self.calls(part)]
            label = _words("for each", first.target, "in", self.brief(first.iter))
            loops = [Node("loop", label, tree.lineno, arms=[Arm("", body)])] if body else []
            return [*self.calls(first.iter), *loops]
        if isinstance(tree, ast.BoolOp):
            return self.short_circuit(tree.values, "no" if isinstance(tree.op, ast.Or) else "yes")
        if isinstance(tree, ast.IfExp):
            arms = [Arm("yes", self.calls(tree.body)), Arm("no", self.calls(tree.orelse))]
            decision = Node("decision", self.question(tree.test), tree.lineno, arms=arms)
            return [*self.calls(tree.test), *[decision] * any(arm.nodes for arm in arms)]
        nodes = [node for child in ast.iter_child_nodes(tree) for node in self.calls(child)]
        if isinstance(tree, ast.Call) and (name := self.action(tree)):
            detail = _words(", ".join(ast.unparse(each) for each in (*tree.args, *tree.keywords)))
            nodes.append(Node(_KINDS.get(name, "action"), _words(name), tree.lineno, detail))
        return nodes

    def short_circuit(self, values: Sequence[ast.expr], goes_on: str) -> list[Node]:
        """What stands after `or` or `and` happens only if what is before it leaves the question open."""
        first, *rest = values
        later = self.short_circuit(rest, goes_on) if rest else []
        arms = [Arm(label, later if label == goes_on else []) for label in ("yes", "no")]
        return [
            *self.calls(first),
            *[Node("decision", self.question(first), first.lineno, arms=arms)] * bool(later),
        ]

    def action(self, call: ast.Call) -> str | None:
        return call.func.id if isinstance(call.func, ast.Name) and call.func.id not in self.plain else None

    def brief(self, value: ast.expr) -> str:
        """A call has a node of its own, so its arguments need not be said again."""
        text = ast.unparse(value)
        for part in ast.walk(value):
            if isinstance(part, ast.Await) and isinstance(part.value, ast.Call) and self.action(part.value):
                text = text.replace(ast.unparse(part), f"{self.action(part.value)}(…)")
        return text

    def question(self, test: ast.expr) -> str:
        return _words(f"{self.brief(test)}?")
