"""What `showonce model tune` chooses for one library."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...store.files import write_atomic

_FILE = ".tuning.json"  # beside the recipes' models, and no recipe's name starts with a dot


class Tuning(BaseModel, frozen=True):
    """The defaults were set on the tuning part of the CLINC150 benchmark."""

    preference: float = 1.0  # the weight of what sets recipes apart, against 1 for plain similarity
    letters_share: float = 0.3


def read_tuning(folder: Path | None) -> Tuning:
    with suppress(OSError, ValidationError):
        return Tuning.model_validate_json((folder / _FILE).read_bytes()) if folder else Tuning()
    return Tuning()


def write_tuning(folder: Path, tuning: Tuning) -> None:
    write_atomic(folder / _FILE, tuning.model_dump_json())
