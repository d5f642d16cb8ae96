"""What a schedule runs, and when."""

from typing import Any, Literal

from pydantic import BaseModel

from ...sheets.options import ReadOptions
from ..limits import TRIES
from .origin import Origin
from .timetable import Timetable

CatchUp = Literal["one", "all", "none"]
Repeat = Literal["again", "once"]


class Task(BaseModel):
    recipe: str
    values: dict[str, Any] = {}  # as given, with relative days in braces
    relative: list[str] = []
    sealed: str | None = None  # the secret values that were given
    rows: str | None = None  # a sheet's path
    reading: ReadOptions = ReadOptions()  # of that sheet
    is_workflow: bool = False  # then `recipe` names one, and `values` has its trigger as "input"
    is_check: bool = False  # of that recipe or, with no name, of every one


class Delivery(BaseModel):
    """Where the tables and downloads of its runs go."""

    folder: str | None = None
    mail: str | None = None
    format: Literal["xlsx", "csv"] = "xlsx"

    @property
    def ways(self) -> list[str]:
        return [way for way in ("folder", "mail") if getattr(self, way)]


class Schedule(BaseModel):
    """The database holds it across upgrades, so fields are only ever added."""

    name: str
    tasks: list[Task]  # each runs if the one before it is done
    site: str | None = None
    account: str | None = None
    canary: bool = False
    when: str  # as it was typed
    timetable: Timetable
    catch_up: CatchUp = "one"
    tries: int = TRIES
    repeat: Repeat | None = None  # what becomes of a sheet's rows that it saved; with none, a person is told
    parallel: int = 1  # how many of those rows run at once
    origin: Origin | None = None  # in a shared database, unless it keeps a copy
    delivery: Delivery = Delivery()
