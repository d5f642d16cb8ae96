"""Loops and conditions."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any

from ..browser.world import Gone
from ..recipes.cells import infer, typed
from ..recipes.outputs import Rows, field_name
from ..recipes.steps import Check, Condition, ForEach, Step, When, walk
from ..recipes.template import sole_hole
from ..recipes.values import Shown, Value, fold, show, to_json
from .errors import Stop
from .read.table import Reader
from .run import Turn
from .search.query import search
from .waits import await_settled

Pass = dict[str, Value]  # the item, and the columns of its row


async def branches(turn: Turn) -> AsyncIterator[Sequence[Step]]:
    """The steps to perform, once for each pass."""
    step = turn.step
    if isinstance(step, When) and (resume := turn.run.spec.resume) and turn.run.position.is_behind:
        is_taken = any(turn.run.keys[id(one)] == resume.key for one in walk(step.steps))
        yield step.steps if is_taken else step.otherwise
        return
    if isinstance(step, When):
        yield step.steps if await _holds(turn, step.when) != step.when.negated else step.otherwise
        return
    assert isinstance(step, ForEach)
    run, passes, first_turn = turn.run, await _passes(turn, step), len(turn.run.turns)
    names = [name for one in walk(step.steps) for name in one.outputs()] if step.collect else []
    collected, shown = [], []
    if step.collect:
        run.outputs[step.collect], run.tables[step.collect] = collected, shown
    if not passes:
        turn.remark(f"There was no {step.item} to go over.")
    for count, values in enumerate(passes):
        run.values |= values
        run.position.records_shown -= values.keys()
        run.position.iteration += (count,)
        began = len(run.turns)
        yield step.steps
        run.position.iteration = run.position.iteration[:-1]
        item = values[step.item]
        for done in run.turns[began:]:  # so that a later stop says whose commits were made
            if done.commit.confirmed and show(item) not in done.report.words:
                done.report.words += f' for "{show(item)}"'
        collected.append({step.item: to_json(item)} | {name: run.outputs.pop(name, None) for name in names})
        shown.append({step.item: item} | {name: run.values.pop(f"outputs.{name}", "") for name in names})
    if not any(one.commit for one in walk(step.steps)):
        await _require_still_ticked(step, passes, run.turns[first_turn:])


async def _passes(turn: Turn, step: ForEach) -> list[Pass]:
    run, items = turn.run, step.for_each
    if isinstance(items, Rows):
        return [{step.item: name} for name in await _matching_rows(turn, items)]
    if (table := run.tables.get(items.removeprefix("outputs."))) is not None and "." in items:
        return [
            {f"{step.item}.{field_name(column)}": text for column, text in row.items()}
            | {step.item: next(iter(row.values()))}
            for row in table
        ]
    value = run.values[items]
    return [{step.item: item} for item in (value if isinstance(value, list) else [value])]


async def _matching_rows(turn: Turn, rows: Rows) -> list[str]:
    """Their names, taken before the first pass: rows then vanish and move, but keep their names."""
    wanted = [fold(turn.render(text)) for text in rows.where.values()]
    read = await Reader(turn, rows, [rows.row, *rows.where]).read()
    names = [name or "" for name, *rest in read if [fold(text or "") for text in rest] == wanted]
    if "" in names:
        raise Stop(f'a row has nothing under "{rows.row}" to know it by')
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise Stop(
            f'several rows have "{twice[0]}" under "{rows.row}", so they cannot be told apart', "ambiguous"
        )
    turn.report.note, turn.checked = f"{len(names):,} of {len(read):,} rows match", True
    return names


async def _require_still_ticked(step: ForEach, passes: list[Pass], turns: list[Turn]) -> None:
    """Turning to the page of one row may have unticked those before it."""
    ticks = [turn for turn in turns if isinstance(turn.step, Check) and turn.entered.text is not None]
    for check in (one for one in step.steps if isinstance(one, Check) and not one.optional):
        for values, turn in zip(passes, (one for one in ticks if one.step is check), strict=False):
            with suppress(Gone):
                if str(await turn.target_element.call("isTicked")) == turn.entered.text:
                    continue
            turn.values |= values
            found = await search(turn, check.check, turn.evidence.element if turn.evidence else None)
            if not found.element or str(await found.element.call("isTicked")) != turn.entered.text:
                raise Stop(f'"{values[step.item]}" is no longer ticked on this page; take one page at a time')


async def _holds(turn: Turn, condition: Condition) -> bool:
    if condition.shows:
        await await_settled(turn)
        return (await search(turn, condition.shows, None)).state in ("found", "ambiguous", "many_rows")
    hole = sole_hole(condition.value or "")
    param = turn.run.spec.recipe.params.get(hole.name) if hole else None
    if hole and param and param.optional and not (hole.name in turn.values and condition.tests):
        return hole.name in turn.values
    text = turn.render(condition.value or "")
    value = turn.values[hole.name] if hole else text
    if not condition.tests:
        return fold(text) not in ("", "false", "no")
    return all(_passes_test(test, value, text, turn.render(other)) for test, other in condition.tests.items())


def _passes_test(test: str, value: Value, text: str, other: str) -> bool:
    if test == "contains":
        return fold(other) in (map(fold, value) if isinstance(value, list) else fold(text))
    known = value.meaning if isinstance(value, Shown) else value
    meant, bound = known if isinstance(known, Decimal | date) else _meaning(text), _meaning(other)
    comparable = type(meant) is type(bound) and not isinstance(meant, str | None)
    if test == "is":
        return fold(text) == fold(other) or (comparable and meant == bound)
    if not comparable:
        raise Stop(f'"{text}" and "{other}" are not both numbers or both dates, so they cannot be compared')
    return meant > bound if test == "is above" else meant < bound


def _meaning(text: str) -> Any:
    return typed(text, *infer("", [text]))
