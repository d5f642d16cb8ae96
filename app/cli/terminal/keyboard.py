"""The person at the terminal: their answers, and their Ctrl-C."""

import asyncio
import getpass
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ....recipes.errors import InputError
from .output import text

_ENDINGS = (signal.SIGINT, signal.SIGBREAK if sys.platform == "win32" else signal.SIGTERM)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def prompt(question: str, hidden: bool = False) -> str | None:
    """The line typed, or None for Ctrl-C or the end of input."""
    question = f"{text(question).plain} "
    with _handling(signal.default_int_handler), suppress(KeyboardInterrupt, EOFError):
        if hidden:
            return getpass.getpass(question)
        print(question, end="", file=sys.stderr, flush=True)
        if line := sys.stdin.readline():
            return line.rstrip("\r\n")
    print(file=sys.stderr)
    return None


def answer_to(question: str) -> str:
    """Empty for Ctrl-C too."""
    return (prompt(question) or "").strip()


def confirm(question: str) -> bool:
    return answer_to(f"{question} [y/N]").lower() in ("y", "yes")


def read_secret(question: str) -> str | None:
    """Typed unseen, or piped to stdin. None for Ctrl-C."""
    if has_terminal():
        return prompt(question, hidden=True)
    try:
        return sys.stdin.read().encode().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeError:
        raise InputError("The value is not UTF-8 text. Nothing was stored.") from None


class TerminalPerson:
    """The run waits while the person types."""

    async def ask(self, question: str, secret: bool) -> str | None:
        return prompt(question, hidden=secret) or None

    async def confirm(self, question: str) -> bool:
        return confirm(question)


def person() -> TerminalPerson | None:
    return TerminalPerson() if has_terminal() else None


@contextmanager
def on_interrupt(wind_up: Callable[[], object]) -> Iterator[None]:
    """The first SIGINT or SIGTERM calls `wind_up` in the event loop. Another ends the program."""
    loop = asyncio.get_running_loop()

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.default_int_handler)
        loop.call_soon_threadsafe(wind_up)

    with _handling(handle):
        yield


@contextmanager
def cancelled_on_interrupt() -> Iterator[None]:
    """A cancelled run still gives a result, which says what was written."""
    task = asyncio.current_task()
    assert task is not None
    try:
        with on_interrupt(task.cancel):
            yield
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


@contextmanager
def _handling(handler: Callable[[int, Any], object]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in _ENDINGS}
    try:
        yield
    finally:
        for number, previous in earlier.items():
            signal.signal(number, previous)
