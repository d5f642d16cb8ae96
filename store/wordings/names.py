"""The names that stood in the list where a run chose its record, kept in `names.json` beside the recipe."""

from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..files import lock, write_atomic

NAMES = "names.json"
KEPT, LONGEST = 300, 80  # names for a parameter, and characters of one
Names = dict[str, list[str]]
_FILE = TypeAdapter(Names)


def read_names(folder: Path) -> Names:
    """The next run writes a damaged one anew."""
    with suppress(FileNotFoundError, ValidationError):
        return _FILE.validate_json((folder / NAMES).read_bytes())
    return {}


def add_names(folder: Path, seen: Names) -> None:
    """Those that are new come first."""
    with lock(folder / NAMES):
        earlier = read_names(folder)
        kept = dict(earlier)
        for param, names in seen.items():
            old = earlier.get(param, [])
            new = [one for one in dict.fromkeys(names) if len(one) <= LONGEST and one not in old]
            kept[param] = [*new, *old][:KEPT]
        if kept != earlier:
            write_atomic(folder / NAMES, _FILE.dump_json(kept, indent=1), private=True)
