"""The tool that does an agent's sums, exactly."""

import ast
import operator
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from ...models.tools.loop import Rejected, Tool, taking
from ...models.tools.schemas import LOCAL_ONLY
from .grounds import Grounds

MAX_LENGTH = 2_000
LARGEST = Decimal(10) ** 18
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": abs,
    "round": lambda number, places=0: number.quantize(Decimal(10) ** -int(places), ROUND_HALF_UP),
}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**"})
_FORMULA = {"type": "string", LOCAL_ONLY: {"pattern": "^([0-9+*/(). ,<>-]|min|max|abs|round){1,200}$"}}


def evaluate(formula: str) -> int | float | bool:
    """Raises ValueError with the cause."""
    if len(formula) > MAX_LENGTH:
        raise ValueError(f"is longer than {MAX_LENGTH:,} characters")
    try:
        value = _value(_parsed(formula))
    except ZeroDivisionError:
        raise ValueError("divides by zero") from None
    except (SyntaxError, KeyError, TypeError, ArithmeticError, RecursionError, MemoryError, AttributeError):
        raise ValueError("is not a sum of plain numbers, such as 3 * 12.5 - 4") from None
    if isinstance(value, bool):
        return value
    if not abs(value) < LARGEST:
        raise ValueError("is too large")
    return int(value) if value == int(value) else float(value)


def _parsed(formula: str) -> ast.expr:
    return ast.parse(formula.translate(_SIGNS).strip(), mode="eval").body


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return Decimal(str(number))
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            return _OPERATORS[type(op)](_value(left), _value(right))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand))
        case ast.Call(ast.Name(name), arguments, []):
            return _FUNCTIONS[name](*map(_value, arguments))
    raise SyntaxError


def calculator(grounds: Grounds) -> Tool:
    """It takes only numbers that have grounds, and its results are grounds in turn."""

    async def calculate(arguments: dict[str, Any]) -> list[str]:
        match arguments:
            case {"sums": [_, *_] as sums} if all(isinstance(one, dict) and "formula" in one for one in sums):
                return [_worked_out(str(one.get("name", "")), str(one["formula"]), grounds) for one in sums]
        raise Rejected('Give sums, such as [{"name": "total", "formula": "3 * 12.5"}].')

    return Tool(
        "calculate",
        'Do arithmetic, never in your head. sums is like [{"name": "total", "formula": "3 * 12 - 4"}]',
        taking(
            sums={"type": "array", "minItems": 1, "items": taking(name={"type": "string"}, formula=_FORMULA)}
        ),
        calculate,
    )


def _worked_out(name: str, formula: str, grounds: Grounds) -> str:
    try:
        result = evaluate(formula)
    except ValueError as error:
        raise Rejected(f"{formula[:100]} {error}.") from None
    constants = (node for node in ast.walk(_parsed(formula)) if isinstance(node, ast.Constant))
    grounds.require_operands([Decimal(str(one.value)) for one in constants])
    if not isinstance(result, bool):
        grounds.note_result(Decimal(str(result)))
    return f"{name or formula} = {result}"
