"""The types of a workflow's input, from what its code does with each part of the trigger."""

import ast
from collections.abc import Iterator, Mapping

from .shapes import TYPES, Shape

# By function, the JSON type of each parameter in order, or "file".
Signatures = Mapping[str, Mapping[str, str]]
_Function = ast.FunctionDef | ast.AsyncFunctionDef

_ANNOTATIONS = {kind.__name__: name for kind, name in TYPES.items()}
_METHODS = {
    name: TYPES[kind]
    for kind in (str, list, dict)
    for name in dir(kind)
    if sum(hasattr(other, name) for other in (str, list, dict)) == 1
}


def shape_of_trigger(tree: ast.Module, signatures: Signatures) -> Shape:
    reader, shape = _Reader(tree, signatures), Shape()
    if main := reader.functions.get("main"):
        for parameter in _parameters(main)[:1]:
            reader.follow(parameter, shape)
    return shape


class _Reader:
    def __init__(self, tree: ast.Module, signatures: Signatures) -> None:
        self.functions = {node.name: node for node in tree.body if isinstance(node, _Function)}
        self._above = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._signatures = signatures
        self._open: set[ast.AST] = set()  # the names that are being followed, against a recursive function

    def follow(self, binding: ast.Name | ast.arg, shape: Shape) -> None:
        """Learn from each use of the name, unless it is also bound to something else."""
        name = binding.id if isinstance(binding, ast.Name) else binding.arg
        shape.sure.update(_annotated(getattr(binding, "annotation", None)))
        uses = [
            node for node in ast.walk(self._scope(binding)) if isinstance(node, ast.Name) and node.id == name
        ]
        if binding in self._open or any(
            isinstance(use.ctx, ast.Store) and use is not binding for use in uses
        ):
            shape.is_passed_on = True
            return
        self._open.add(binding)
        for use in sorted(uses, key=lambda use: (use.lineno, use.col_offset)):
            if use is not binding:
                self._learn(use, shape)
        self._open.remove(binding)

    def _scope(self, binding: ast.AST) -> ast.AST:
        node = self._above[binding]
        if isinstance(node, ast.comprehension):
            return self._above[node]
        if isinstance(node, ast.For):
            return node
        while not isinstance(node, _Function):
            node = self._above[node]
        return node

    def _learn(self, node: ast.expr, shape: Shape) -> None:
        """From the place in which an expression of this shape stands."""
        match above := self._above[node]:
            case ast.Subscript(value, ast.Constant(str(key)), ast.Load()) if value is node:
                shape.sure.add("object")
                self._learn(above, shape.fields.setdefault(key, Shape()))
            case ast.Attribute(attr=method):
                self._learn_from_method(method, self._above[above], shape)
            case ast.Assign([ast.Name() as name]):
                self.follow(name, shape)
            case ast.AnnAssign(ast.Name() as name, annotation):
                shape.sure.update(_annotated(annotation))
                self.follow(name, shape)
            case ast.For(target=target) | ast.comprehension(target=target) if above.iter is node:
                shape.likely.add("array")
                shape.items = shape.items or Shape()
                if isinstance(target, ast.Name):
                    self.follow(target, shape.items)
            case ast.If() | ast.While() | ast.Assert() | ast.comprehension() | ast.UnaryOp(ast.Not()):
                shape.is_tested = True
            case ast.IfExp(test) if test is node:
                shape.is_tested = True
            case ast.BoolOp(ast.And(), values) if node is not values[-1]:
                shape.is_tested = True
            case ast.BoolOp():
                shape.is_tested = True
                shape.likely.update(kind for other in above.values for kind in _literal(other))
                self._learn(above, shape)
            case ast.UnaryOp():
                shape.sure.add("number")
            case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
                _learn_from_arithmetic(operator, right if left is node else left, shape)
            case ast.Compare(left, [operator, *_], [right, *_]):
                _learn_from_comparison(operator, right if left is node else left, shape)
            case ast.Call():
                self._learn_from_call(above, node, shape)
            case ast.keyword() if isinstance(call := self._above[above], ast.Call):
                self._learn_from_call(call, node, shape)
            case ast.FormattedValue(format_spec=ast.JoinedStr([ast.Constant(str(spec))])) if (
                spec[-1:] in "df%,"
            ):
                shape.sure.add("number")
            case _:
                shape.is_passed_on = True

    def _learn_from_method(self, method: str, call: ast.AST, shape: Shape) -> None:
        shape.sure.update([_METHODS[method]] if method in _METHODS else [])
        match call:
            case ast.Call(args=[ast.Constant(str(key)), *default]) if method == "get":
                inner = shape.fields.setdefault(key, Shape())
                inner.likely.update(kind for one in default for kind in _literal(one))
                self._learn(call, inner)

    def _learn_from_call(self, call: ast.Call, node: ast.expr, shape: Shape) -> None:
        match call.func:
            case ast.Name(name) if name in self.functions:
                parameters = {one.arg: one for one in _parameters(self.functions[name])}
                if parameter := parameters.get(_parameter_of(call, node, list(parameters))):
                    return self.follow(parameter, shape)
            case ast.Name(name) if name in self._signatures:
                signature = self._signatures[name]
                kind = signature.get(_parameter_of(call, node, list(signature)))
                shape.is_file |= kind == "file"
                shape.likely.update(filter(None, ["string" if kind == "file" else kind]))
            case ast.Name("abs" | "round" | "range"):
                shape.sure.add("number")
            case ast.Name("bool"):
                shape.is_tested = True
                return None
            case ast.Name("sum") if call.args[:1] == [node]:
                shape.sure.add("array")
                shape.items = shape.items or Shape()
                shape.items.sure.add("number")
            case ast.Name("sorted" | "enumerate" | "zip") | ast.Attribute(attr="join") if (
                node in call.args[:1]
            ):
                shape.likely.add("array")
        shape.is_passed_on = True
        return None


def _learn_from_arithmetic(operator: ast.operator, other: ast.expr, shape: Shape) -> None:
    kinds = set(_literal(other))
    if isinstance(operator, ast.Add):  # which also joins texts and lists
        (shape.sure if kinds else shape.likely).update(kinds or ("number", "string"))
    elif isinstance(operator, ast.Mod | ast.BitOr | ast.BitAnd) and kinds != {"number"}:
        shape.is_passed_on = True
    else:
        shape.sure.add("number")


def _learn_from_comparison(operator: ast.cmpop, other: ast.expr, shape: Shape) -> None:
    kinds = set(_literal(other))
    if isinstance(operator, ast.In | ast.NotIn):
        shape.likely.update(kind for one in getattr(other, "elts", ()) for kind in _literal(one))
        shape.is_passed_on = True
    elif kinds:
        shape.sure.update(kinds)
    elif isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
        shape.likely.update(("number", "string"))
    else:
        shape.is_passed_on = True


def _literal(node: ast.expr) -> Iterator[str]:
    """The type of an expression, where it shows."""
    match node:
        case ast.Constant(value) if type(value) in TYPES:
            yield TYPES[type(value)]
        case ast.JoinedStr() | ast.Call(ast.Name("str")):
            yield "string"
        case ast.List() | ast.ListComp():
            yield "array"
        case ast.Dict():
            yield "object"
        case ast.Call(ast.Name("len" | "int" | "float" | "sum" | "round")) | ast.UnaryOp(ast.USub()):
            yield "number"
        case ast.BinOp(left, ast.Add(), right):
            yield from (*_literal(left), *_literal(right))
        case ast.BinOp(op=ast.Sub() | ast.Div()):
            yield "number"


def _annotated(annotation: ast.expr | None) -> list[str]:
    match annotation:
        case ast.Name(name) | ast.Subscript(ast.Name(name)) if name in _ANNOTATIONS:
            return [_ANNOTATIONS[name]]
        case ast.BinOp(left, ast.BitOr(), right):
            return [*_annotated(left), *_annotated(right)]
    return []


def _parameters(function: _Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def _parameter_of(call: ast.Call, argument: ast.expr, names: list[str]) -> str:
    given = [*zip(names, call.args, strict=False), *((one.arg or "", one.value) for one in call.keywords)]
    return next((name for name, value in given if value is argument), "")
