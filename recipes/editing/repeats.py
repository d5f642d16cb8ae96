"""Finding steps that do the same thing to one record after another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..cells import is_identifier
from ..evidence import Evidence, RowCell, step_keys
from ..recipe import Recipe
from ..steps import Check, Step, selects_row
from ..template import Hole, literal, pieces, placeholders, plain_text, replace_holes
from .edits import rewrite_step


@dataclass(frozen=True)
class Repeat:
    """`recipe.steps[start:end]` is the first `length` of them, again and again."""

    start: int
    length: int
    end: int
    items: list[str]  # what each pass was about
    names: list[str]  # the parameter that held each item, if they were parameters
    rows: list[list[RowCell]]  # the row that each pass was taken in, if known
    one_name: bool = False  # the recipe calls all those rows the same, as "Overdue"

    @property
    def shared(self) -> dict[str, str]:
        """What the rows have in common, by column."""
        cells = [{(cell.source, cell.text) for cell in row if not cell.is_label} for row in self.rows]
        return {
            one.source: one.text
            for one in self.rows[0]
            if all((one.source, one.text) in row for row in cells)
        }


def repeats(recipe: Recipe, evidence: Evidence) -> list[Repeat]:
    """The longest first. None overlaps another."""
    kept: list[Repeat] = []
    for one in sorted(_candidates(recipe, evidence), key=lambda one: (one.start - one.end, one.length)):
        if all(one.end <= other.start or other.end <= one.start for other in kept):
            kept.append(one)
    return kept


def naming_cell(rows: Sequence[Sequence[RowCell]], besides: Sequence[str] = ()) -> list[RowCell]:
    """Of each row, the cell that tells it from the others. Empty if there is none."""
    for first in sorted(rows[0], key=lambda cell: (cell.repeats, not is_identifier(cell.source))):
        cells = [cell for row in rows for cell in row if cell.source == first.source]
        differs = len({cell.text for cell in cells}) == len(cells) == len(rows)
        if differs and not first.is_label and first.source not in besides:
            return cells
    return []


def with_hole(template: str, text: str, name: str) -> str:
    """The template with the parameter in place of the text, wherever that is whole words."""
    whole = re.compile(rf"(?<!\w){re.escape(literal(text))}(?!\w)")
    return "".join(
        str(piece) if isinstance(piece, Hole) else whole.sub(f"{{{name}}}", literal(piece))
        for piece in pieces(template)
    )


def names_in(steps: Sequence[Step]) -> list[str]:
    nested = [name for step in steps for name in names_in(step.children())]
    own = [name for step in steps for text in step.templates() for name in placeholders(text)]
    return list(dict.fromkeys(own + nested))


def _candidates(recipe: Recipe, evidence: Evidence) -> Iterator[Repeat]:
    steps, keys = recipe.steps, step_keys(recipe)
    kinds = [(step.kind, step.commit) for step in steps]
    rows = {id(step): shown.row for step in steps if (shown := evidence.steps.get(keys[id(step)]))}
    for start in range(1, len(steps)):
        for length in range(1, len(steps) - start):
            found = None
            for end in range(start + 2 * length, len(steps) + length, length):
                cut = min(end, len(steps))
                if kinds[start + length : cut] != kinds[start : cut - length]:
                    break
                # The last pass may lack the way back to the list.
                if any(
                    step.kind not in ("go", "open", "click") or step.commit
                    for step in steps[start + length - (end - cut) : start + length]
                ):
                    break
                if not (repeat := _repeat(recipe, rows, start, length, cut)):
                    break
                found = repeat
            if found:
                yield found


def _repeat(
    recipe: Recipe, rows: dict[int, list[RowCell]], start: int, length: int, end: int
) -> Repeat | None:
    steps, params = recipe.steps, recipe.params
    passes = [steps[at : min(at + length, end)] for at in range(start, end, length)]
    # What is then done to all the ticked rows may be chosen in any one of them.
    are_ticks = all(isinstance(step, Check) or selects_row(step) for step in steps[start:end])
    rivals = [
        step for at, step in enumerate(steps) if not (are_ticks and at >= end and _only_finds_row(step))
    ]
    own = [
        [name for name in names_in(one) if name in params and name not in names_in(_others(rivals, one))]
        for one in passes
    ]
    if len(set(map(len, own))) > 1 or any(step.children() for step in steps[start:end]):
        return None
    shown = {name: str(param.example or param.default) for name, param in params.items()}
    varying = [list(names) for names in zip(*own, strict=True) if len({shown[name] for name in names}) > 1]
    in_rows = [next(filter(None, (rows.get(id(step)) for step in one)), []) for one in passes]
    names = varying[0] if varying else []
    items = [shown[name] for name in names] or [text for one in passes if (text := _fixed_record(one))]
    one_name = not items
    items = items or [cell.text for cell in naming_cell(in_rows)]
    if len(varying) > 1 or len(set(items)) != len(passes):
        return None
    if any(params[name].type not in ("text", "choice", "number") for name in names):
        return None
    shapes = [
        _shape(one, "" if names else item, mine) for one, item, mine in zip(passes, items, own, strict=True)
    ]
    if any(shape != shapes[0][: len(shape)] for shape in shapes):
        return None
    return Repeat(start, length, end, items, names, in_rows if all(in_rows) else [], one_name)


def _only_finds_row(step: Step) -> bool:
    row = step.target.row if step.target and step.kind in ("click", "right_click", "hover") else None
    name = step.target.name if step.target and step.kind == "right_click" else ""
    return set(names_in([step])) <= set(placeholders(f"{row or ''}{name}"))


def _others(steps: Sequence[Step], some: Sequence[Step]) -> list[Step]:
    return [step for step in steps if not any(step is one for one in some)]


def _fixed_record(steps: Sequence[Step]) -> str | None:
    for step in steps:
        if target := step.target:
            is_choice = target.is_record or (isinstance(step, Check) and not target.nth)
            text = target.row if target.row is not None else target.name if is_choice else ""
            if fixed := plain_text(text):
                return fixed
    return None


def _shape(steps: Sequence[Step], item: str, own: list[str]) -> list[object]:
    """The steps without what is particular to their pass."""
    made = [f"outputs.{name}" for step in steps for name in step.outputs()]
    alias = {name: f"own_{at}" for at, name in enumerate([*own, *made])}

    def rewrite(text: str) -> str:
        text = with_hole(text, item, "own") if item else text
        return replace_holes(text, lambda hole: str(Hole(alias.get(hole.name, hole.name), hole.form)))

    copies = [step.model_copy(deep=True) for step in steps]
    for copy in copies:
        rewrite_step(copy, rewrite)
        if copy.kind == "read":
            copy.action.output, copy.action.type, copy.action.form = "", "text", None
    return [copy.model_dump(exclude={"expect", "download"}) for copy in copies]
