"""Writes docs/cli.md from the commands themselves: `make docs`."""

from collections.abc import Iterator
from typing import Any

from typer.main import get_command

from . import application

_INTRODUCTION = """\
# Command line

<!-- Made by `make docs` from app/cli. -->

Results go to stdout and progress to stderr. With `--json`, stdout holds one JSON value; an error is
`{"status": "error", "message": ...}`. `ask --json` prints the last run's object plus `calls`, `missing` and
`runs`, or the plan if nothing ran.

| Exit | Status | Meaning |
|---|---|---|
| 0 | `done` | Finished. |
| 1 | `error` | Showonce cannot work here, for example without a browser. `showonce doctor` says more. |
| 2 | `error` | Bad arguments, values or files. Nothing ran. |
| 3 | `stopped` | Nothing was written. Also `needs_input`, `no_match` and an unconfirmed plan. |
| 4 | `failed` | The app refused a commit, or the run stopped after a write. |
| 5 | `in_doubt` | A commit was sent and its outcome is unknown. |
"""


def reference() -> str:
    return "\n".join([_INTRODUCTION, *_sections(get_command(application()), [])])


def _sections(command: Any, path: list[str]) -> Iterator[str]:
    subcommands = getattr(command, "commands", {})
    if path and (command.params or not subcommands):
        arguments = [_usage(param) for param in command.params if param.param_type_name == "argument"]
        yield f"## showonce {' '.join([*path, *arguments])}\n\n{command.help}\n"
        if command.params:
            yield "| Argument or option | Meaning |\n|---|---|\n" + "".join(map(_row, command.params))
    for name, subcommand in subcommands.items():
        yield from () if subcommand.hidden else _sections(subcommand, [*path, name])


def _usage(argument: Any) -> str:
    many = "..." if argument.nargs == -1 else ""
    return argument.metavar if argument.required else f"[{argument.metavar}]{many}"


def _row(param: Any) -> str:
    names = ", ".join(param.opts) if param.param_type_name == "option" else ""
    value = param.metavar or ""
    default = f" Default: {param.default}." if param.default else ""
    return f"| `{f'{names} {value}'.strip()}` | {param.help}{default} |\n"


if __name__ == "__main__":
    print(reference(), end="")
