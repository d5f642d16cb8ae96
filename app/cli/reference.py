"""Writes docs/cli.md from the commands themselves: `make docs`."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from typer.main import get_command

from . import application

_INTRODUCTION = """\
# Command line

<!-- Made by `make docs` from app/cli. -->

`showonce COMMAND --help` says the same as this page. [Running](running.md) explains the exit codes.

Results go to stdout and progress to stderr. With `--json`, stdout holds one JSON value, and an error is
`{"status": "error", "message": ...}`. `ask --json` prints the last run's object plus `calls`, `missing` and
`runs`, or the plan if nothing ran.

These options mean the same wherever a command says that it takes them.
"""
SHARED_BY = 3  # commands


def reference() -> str:
    commands = list(_commands(get_command(application()), []))
    counts = Counter(_line(one) for _, command in commands for one in _options(command))
    shared: dict[str, str] = {}
    for line, count in counts.most_common():
        if count >= SHARED_BY:
            shared.setdefault(line.split("`")[1].split()[0], line)
    sections = [_section(path, command, set(shared.values())) for path, command in commands]
    return "\n".join([_INTRODUCTION, "".join(shared.values()), *sections])


def _commands(command: Any, path: list[str]) -> Iterator[tuple[list[str], Any]]:
    subcommands = getattr(command, "commands", {})
    if path and (command.params or not subcommands):
        yield path, command
    for name, subcommand in subcommands.items():
        yield from () if subcommand.hidden else _commands(subcommand, [*path, name])


def _section(path: list[str], command: Any, shared: set[str]) -> str:
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    common = [f"`{one.opts[0]}`" for one in _options(command) if _line(one) in shared]
    # "The recipe's name" tells nothing that NAME does not.
    own = [one for one in command.params if _line(one) not in shared and not _is_plain_name(one)]
    takes = f" Takes {', '.join(common)}." if common else ""
    heading = f"## {' '.join([*path, *map(_usage, arguments)])}\n\n{command.help}{takes}\n"
    return heading + "\n" * bool(own) + "".join(map(_line, own))


def _options(command: Any) -> list[Any]:
    return [one for one in command.params if one.param_type_name == "option"]


def _is_plain_name(param: Any) -> bool:
    return param.param_type_name == "argument" and bool(re.fullmatch(r"\w+ \w+'s name\.", param.help))


def _usage(argument: Any) -> str:
    many = "..." if argument.nargs == -1 else ""
    return argument.metavar if argument.required else f"[{argument.metavar}]{many}"


def _line(param: Any) -> str:
    names = ", ".join(param.opts) if param.param_type_name == "option" else ""
    value = param.metavar or ""
    default = f" Default: {param.default}." if param.default else ""
    return f"- `{f'{names} {value}'.strip()}`: {param.help}{default}\n"


if __name__ == "__main__":
    print(reference(), end="")
