"""The `showonce` command: a thin skin on `showonce.app`. Commands import what is slow only when they run."""

import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from ...recipes.errors import InputError, ShowonceError
from .terminal.output import note, print_json, say

BAD_INPUT, CANNOT_WORK, INTERRUPTED = 2, 1, 130
_MODULES = (
    "teaching",
    "running",
    "mending",
    "asking",
    "agent",
    "library",
    "sharing",
    "workflows",
    "building",
    "schedules",
    "queueing",
    "settings.notices",
    "settings.network",
    "settings.sealing",
    "runs",
    "history",
    "access",
    "operations",
    "serving",
    "mcp",
    "settings.machine",
)


def application(command: str = "") -> typer.Typer:
    """With all commands, except that `run` is not kept waiting for the others."""
    cli = typer.Typer(
        name="showonce",
        help="Show a browser task once. It does the right thing with new values, or stops and says why.",
        pretty_exceptions_enable=False,  # they print local variables, which can be secrets
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    cli.callback(invoke_without_command=True)(_start)
    for module in ["running"] if command == "run" else _MODULES:
        cli.add_typer(import_module(f".commands.{module}", __package__).commands)
    return cli


def _start(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if show_version:
        from importlib.metadata import version

        say(f"showonce {version('showonce')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # Loading the libraries makes many objects that live to the end: looking them over is a tenth of a run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        _require_text(arguments)
        cli = application(*arguments[:1])
        code = cli(arguments, prog_name="showonce", standalone_mode=False, windows_expand_args=False)
        sys.exit(code if isinstance(code, int) else 0)
    except InputError as error:
        code, message = BAD_INPUT, str(error)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "showonce")
        code, message = BAD_INPUT, f"{error.format_message().rstrip('.')}. See `{command} --help`."
    except (ShowonceError, OSError) as error:
        code, message = CANNOT_WORK, str(error)
    except typer.Abort:
        code, message = INTERRUPTED, "Interrupted."
    if "--json" in arguments:
        print_json({"status": "error", "message": message})
    note(message, "red")
    sys.exit(code)


def _require_text(arguments: list[str]) -> None:
    for number, argument in enumerate(arguments, 1):
        try:
            argument.encode()
        except UnicodeEncodeError:
            raise InputError(f"Argument {number} is not UTF-8 text.") from None
