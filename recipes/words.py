"""Steps and targets in plain words."""

from collections.abc import Mapping

from .outputs import Rows
from .steps import (
    Ask,
    Check,
    Click,
    Condition,
    Drag,
    Extract,
    Fill,
    ForEach,
    Go,
    Open,
    PickDay,
    Press,
    Read,
    ReadList,
    Select,
    Slide,
    Step,
    Upload,
    When,
)
from .target import CONTAINERS, Target
from .template import ANYTHING, Hole, pieces, sole_hole
from .values import Value, show

Values = Mapping[str, Value] | None

_NOUNS = {
    "textbox": "field", "searchbox": "search field", "spinbutton": "field", "combobox": "drop-down",
    "listbox": "list", "radio": "radio button", "menuitem": "menu item", "treeitem": "tree item",
    "img": "image", "file": "file field", "css": "element matching", "beside": "value beside",
    "cell": "cell under",
}  # fmt: skip
_VERBS = {"double_click": "Double-click", "right_click": "Right-click", "hover": "Point at"}
_PAGES = {"all": "every page", "first": "the first page", 1: "the first page"}
_MOVES = {"back": "Go back", "forward": "Go forward", "reload": "Reload the page"}


def describe_target(target: Target, values: Values = None) -> str:
    """For example `button "Delete" in row "Blue Kettle"`."""
    name = target.name if target.role == "css" else _fill(target.name, values)
    noun = _NOUNS.get(target.role, target.role)
    words = [f'{noun} "{name}"' if name else f"unnamed {noun}"]
    if isinstance(target.nth, str):
        words = [_fill(target.nth, values), noun if target.name == f"{{{ANYTHING}}}" else words[0]]
    elif target.nth:
        words.append(f"(number {target.nth})")
    for part in ("row", "column", *CONTAINERS):
        if (label := getattr(target.scope, part, None)) is not None:
            joint = "of" if part == "column" and target.row is not None else "in"
            words.append(f'{joint} {part} "{_fill(label, values)}"' if label else f"{joint} the {part}")
    if target.frame:
        words.append(f'in frame "{target.frame}"')
    return " ".join(words)


def describe_step(step: Step, values: Values = None) -> str:
    """For example `Type {price} into the field "Price"`. Values fill the holes; secrets never do."""
    words = _action(step, values)
    if step.download:
        words += f" and keep the download as {step.download}"
    if step.tab > 1:
        words += f" (tab {step.tab})"
    return words + (", if it is there" if step.optional else "")


def _action(step: Step, values: Values) -> str:
    target = f"the {describe_target(step.target, values)}" if step.target else ""
    match step:
        case Open():
            return f"Open {_fill(step.open, values)}"
        case Go():
            return _MOVES[step.go]
        case Click(selects=True):
            return f"Select {target}"
        case Click():
            return f"Click {target}" + (f" holding {'+'.join(step.holding)}" if step.holding else "")
        case Fill(fill=typing) if typing.replacing:
            return (
                f"Replace {_quote(typing.replacing, values)} with {_quote(typing.value, values)} in {target}"
            )
        case Fill(fill=typing) if typing.at:
            return f"Type {_quote(typing.value, values)} at the {typing.at} of {target}"
        case Fill(fill=typing):
            return f"Type {_quote(typing.value, values)} into {target}" if typing.value else f"Clear {target}"
        case Select(select=selection):
            labels = [selection.value] if isinstance(selection.value, str) else selection.value
            return f"Choose {', '.join(_quote(label, values) for label in labels) or 'nothing'} in {target}"
        case Check(check=tick) if isinstance(tick.value, bool):
            return f"{'Tick' if tick.value else 'Untick'} {target}"
        case Check() | Slide():
            return f"Set {target} to {_quote(step.action.value, values)}"
        case Press(press=press):
            return f"Press {press}" if isinstance(press, str) else f"Press {press.key} in {target}"
        case Upload(upload=files):
            file = _quote(files.value, values)
            return f"Drop {file} on {target}" if files.drop else f"Upload {file} with {target}"
        case Drag(drag=drag):
            return f"Drag {target} {drag.side or 'to'} the {describe_target(drag.to, values)}"
        case PickDay():
            return f"Pick {_quote(step.pick_day, values)} in the calendar"
        case Read():
            return f"Read {target} as {step.read.output}"
        case ReadList(read_list=listing):
            pages = _PAGES.get(listing.pages) or f"the first {listing.pages} pages"
            what = f"{pages} of the {'list' if listing.cards else 'table'}"
            return f"Read {what} as {listing.output} ({', '.join(listing.columns)})"
        case Ask(ask=asking):
            choices = f" ({' or '.join(asking.choices)})" if asking.choices else ""
            return f"Ask the model {_quote(asking.question, values)}{choices} as {asking.output}"
        case Extract(extract=extraction):
            table = f" as the table {extraction.output}" if extraction.output else ""
            return f"Have the model extract {', '.join(extraction.fields)}{table}"
        case ForEach():
            collected = f", collecting {step.collect}" if step.collect else ""
            return f"For each {step.item} in {_items(step.for_each, values)}{collected}"
        case When():
            return f"{'Unless' if step.when.negated else 'If'} {_condition(step.when, values)}"
        case _:
            return f"{_VERBS[step.kind]} {target}"


def _items(items: str | Rows, values: Values) -> str:
    if isinstance(items, str):
        return _quote(f"{{{items}}}", values)
    tests = [f'"{column}" is {_quote(text, values)}' for column, text in items.where.items()]
    return f"the rows where {' and '.join(tests)}" if tests else "all rows"


def _condition(condition: Condition, values: Values) -> str:
    if condition.shows:
        return f"the page shows the {describe_target(condition.shows, values)}"
    tests = " and ".join(f"{test} {_quote(text, values)}" for test, text in condition.tests.items())
    return f"{_quote(condition.value or '', values)} {tests or 'is set'}"


def _quote(template: str, values: Values) -> str:
    hole, text = sole_hole(template), _fill(template, values)
    return text if hole and text == f"{{{hole.name}}}" else f'"{text}"'


def _fill(template: str, values: Values) -> str:
    return "".join(piece if isinstance(piece, str) else _hole(piece, values) for piece in pieces(template))


def _hole(hole: Hole, values: Values) -> str:
    if hole.name == ANYTHING:
        return "…"
    if values is None or hole.name not in values or hole.name.startswith("secret."):
        return f"{{{hole.name}}}"
    return show(values[hole.name], hole.form)
