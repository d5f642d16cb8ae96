"""Requests that were confirmed, kept in `learned.json` beside their recipe."""

from collections.abc import Collection
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...recipes.errors import InputError
from ..files import lock, write_atomic

LEARNED = "learned.json"
KEPT = 200  # for each recipe; the oldest go first


class Learned(BaseModel):
    example: str  # the request, with {param} for its values
    values: dict[str, str] = {}  # as they were said


_FILE = TypeAdapter(list[Learned])


def read_learned(folder: Path) -> list[Learned]:
    path = folder / LEARNED
    try:
        return _FILE.validate_json(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return []
    except (ValidationError, UnicodeDecodeError):
        raise InputError(f"{path} is damaged. Mend it, or delete it to forget what was learned.") from None


def add_learned(folder: Path, new: Learned) -> None:
    with lock(folder / LEARNED):
        earlier = [one for one in read_learned(folder) if one != new]
        write_atomic(folder / LEARNED, _FILE.dump_json([*earlier, new][-KEPT:], indent=1))


def forget_learned(folder: Path, param: str, texts: Collection[str]) -> None:
    """Those that gave a value to the parameter, or hold one of the texts."""

    def tells(one: Learned) -> bool:
        said = [one.example, *one.values.values()]
        return param in one.values or any(text in words for text in texts for words in said)

    with lock(folder / LEARNED):
        if any(map(tells, earlier := read_learned(folder))):
            write_atomic(
                folder / LEARNED, _FILE.dump_json([one for one in earlier if not tells(one)], indent=1)
            )
