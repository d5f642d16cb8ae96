"""How recipes and results look in the terminal."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from rich.text import Text

from ....recipes.evidence import Evidence, step_keys, with_known_commits
from ....recipes.params import Param
from ....recipes.recipe import Recipe
from ....recipes.results import Repair, RunResult
from ....recipes.revising.changes import Change
from ....recipes.sending import describe_sending
from ....recipes.shell import quoted
from ....recipes.steps import Step, When, walk
from ....recipes.words import describe_step
from .output import note, say, table, text

_STATUS_STYLES = {"done": "green", "stopped": "yellow", "failed": "red", "in_doubt": "magenta"}
_CHANGE_STYLES = {
    "same": "dim",
    "added": "green",
    "dropped": "red",
    "replaced": "yellow",
    "conditional": "cyan",
}
_TABLE_ROWS_SHOWN = 30


def show_recipe(recipe: Recipe, evidence: Evidence, stderr: bool = False) -> None:
    recipe = with_known_commits(recipe, evidence)
    keys = step_keys(recipe)
    sends = {
        id(step): describe_sending(step, evidence.steps.get(keys[id(step)])) for step in walk(recipe.steps)
    }
    account = f" as {recipe.account}" if recipe.account else ""
    say(text(recipe.name, "bold") + text(f"  on {recipe.site}{account}", "dim"), stderr=stderr)
    for line in filter(None, [recipe.description, *(f'"{example}"' for example in recipe.examples)]):
        say(line, stderr=stderr)
    for title, steps in (("Login, when the site asks for it", recipe.login), ("Steps", recipe.steps)):
        if steps:
            say(f"\n{title}", "bold", stderr)
            numbers = {id(step): number for number, step in enumerate(walk(steps), 1)}
            table(("", ""), _step_rows(steps, numbers, sends, ""), stderr)
    if recipe.params:
        say("\nParameters", "bold", stderr)
        table(
            ("", "", ""),
            [(f"  {name}", one.type, _needs(one)) for name, one in recipe.params.items()],
            stderr,
        )


def show_changes(changes: Sequence[Change], stderr: bool = False) -> None:
    rows = [
        (
            text(one.kind * (one.kind != "same"), "bold"),
            *(text(words, style) for words in (one.before, one.after)),
        )
        for one in changes
        for style in [_CHANGE_STYLES[one.kind]]
    ]
    table(("", "before", "after"), rows, stderr)
    if all(one.kind == "same" for one in changes):
        say("The steps stay as they are, and what they should send is learned anew.", stderr=stderr)


def show_result(result: RunResult) -> None:
    say(status(result) + text(f": {result.message}"))
    for name in result.defaults_used:
        say(f"  default used: {name}={result.params.get(name)}")
    if held := [one for step in result.steps for one in step.held]:
        table(
            ("  held back", "expected", "the page tried to send"),
            [(f"  {one.field}", one.expected, one.sent) for one in held],
        )
    show_repairs(result.repairs)
    for name, value in result.outputs.items():
        show_output(name, value)


def show_repairs(repairs: Iterable[Repair]) -> None:
    for repair in repairs:
        step = "login step" if repair.block == "login" else "step"
        say(f"  {step} {repair.step} repaired ({repair.way}): {repair.before} -> {repair.after}", "cyan")


def show_run(result: RunResult) -> None:
    """The result of a run that has just ended, and where to see more if it went wrong."""
    show_result(result)
    if result.status != "done":
        say(f"  See each step: showonce report {result.id}", "dim")
    if result.can_be_shown:
        say(f"  If the site has changed, show it the way on: showonce show-me {result.id}", "dim")


def show_progress(line: str) -> None:
    note(line, "dim")


def log_progress(line: str) -> None:
    """For a command that runs until it is stopped."""
    note(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}")


def status(result: RunResult) -> Text:
    return status_label(result.status, result.dry_run)


def status_label(name: str, dry_run: bool = False) -> Text:
    label = name.replace("_", " ") + (" (dry run)" if dry_run else "")
    return Text.assemble((label, f"bold {_STATUS_STYLES.get(name, 'cyan')}"))


def run_command(recipe: Recipe) -> str:
    """The command that runs the recipe with its demonstrated values."""
    values = [
        f"{name}={quoted(_shown(param.example or '...'))}"
        for name, param in recipe.params.items()
        if param.required
    ]
    return " ".join(["showonce run", recipe.name, *values])


def show_next_commands(recipe: Recipe) -> None:
    command = run_command(recipe)
    say(f"Rehearse it:  {command} --dry-run\nRun it:       {command}")


def show_output(name: str, value: object) -> None:
    if not isinstance(value, list):
        say(f"  {name}: {_plain(value)}")
        return
    say(f"  {name}: {len(value):,} {'row' if len(value) == 1 else 'rows'}")
    rows = [row if isinstance(row, dict) else {"": row} for row in value[:_TABLE_ROWS_SHOWN]]
    if columns := list(dict.fromkeys(column for row in rows for column in row)):
        cells = [["  ", *(_plain(row.get(column)) for column in columns)] for row in rows]
        table(["", *columns], cells)
    if len(value) > len(rows):
        say(f"    and {len(value) - len(rows):,} more; --out FILE and --json give them all", "dim")


def _plain(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _step_rows(
    steps: Sequence[Step], numbers: dict[int, int], sends: dict[int, str], indent: str
) -> Iterator[tuple[str, Text]]:
    for step in steps:
        words = text(indent + describe_step(step)) + text("  (saves)" if step.commit else "", "yellow")
        yield f"{numbers[id(step)]:3}", words
        if sending := sends.get(id(step)):
            yield "", text(f"{indent}  {sending}", "dim")
        yield from _step_rows(getattr(step, "steps", ()), numbers, sends, indent + "  ")
        if isinstance(step, When) and step.otherwise:
            yield "", text(f"{indent}Otherwise")
            yield from _step_rows(step.otherwise, numbers, sends, indent + "  ")


def _needs(param: Param) -> str:
    parts = ["required" if param.default is None else f'default "{_shown(param.default)}"']
    if param.optional:
        parts = ["left alone unless it is given"]
    if param.default is None and param.example:
        parts.append(f'shown as "{_shown(param.example)}"')
    if param.choices:
        parts.append(f"{'such as' if param.others else 'one of'} {', '.join(param.choices)}")
    return "; ".join([*parts, *filter(None, [param.description])])


def _shown(value: str | list[str]) -> str:
    return value if isinstance(value, str) else ", ".join(value)
