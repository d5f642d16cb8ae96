"""What runs, teaching and agents use beside a browser."""

from collections.abc import Callable
from dataclasses import dataclass

from ...models.chat.gateway import Gateway
from ...store.home import Home
from .person import Person
from .teacher import Teacher


def silent(_line: str) -> None:
    """Progress that nobody is shown."""


@dataclass(frozen=True)
class Services:
    home: Home
    model: Gateway
    person: Person | None = None
    progress: Callable[[str], None] = silent
    teacher: Teacher | None = None
