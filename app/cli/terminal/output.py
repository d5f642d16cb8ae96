"""Writing to the terminal. Text from users and pages is never read as markup or as an escape sequence."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text

# Control characters but for the line feed, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PIPE_WIDTH = 10_000  # a pipe gets whole lines

Cell = str | Text


def text(words: str, style: str = "") -> Text:
    return Text(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], words), style=style)


def say(words: Cell = "", style: str = "", stderr: bool = False) -> None:
    _console(stderr).print(_cell(words), style=style, soft_wrap=True)


def note(words: Cell = "", style: str = "") -> None:
    """On stderr, which leaves stdout to the result."""
    say(words, style, stderr=True)


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], stderr: bool = False) -> None:
    grid = Table(box=None, pad_edge=False, show_header=any(headers), header_style="dim")
    for header in headers:
        grid.add_column(text(header), overflow="fold")
    for row in rows:
        grid.add_row(*map(_cell, row))
    console = _console(stderr)
    for line in console.render_lines(grid, pad=False):
        trimmed = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        trimmed.rstrip()
        console.print(trimmed, soft_wrap=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def local_time(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def _cell(words: Cell) -> Text:
    return words if isinstance(words, Text) else text(words)


def _console(stderr: bool) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would get the old code page
        is_unset = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
        stream.reconfigure(encoding="utf-8" if is_unset else None, errors="backslashreplace")
    return Console(file=stream, width=None if stream.isatty() else _PIPE_WIDTH)
