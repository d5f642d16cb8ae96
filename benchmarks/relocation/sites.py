"""Reading a folder of labelled pairs, and what counts as the right element."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Scraped = dict[str, Any]  # one element's properties, as the data set stores them

_PROPERTIES = (
    "xpath",
    "tag",
    "id",
    "name",
    "href",
    "alt",
    "classList",
    "visibleText",
    "neighborText",
    "location",
)
_ARCHIVE = re.compile(r"^https?://web\.archive\.org/web/\w+/")


class BadFolder(Exception):
    """The folder is not of the expected form."""


@dataclass(frozen=True)
class Site:
    name: str
    old_url: str
    new_url: str
    targets: list[Scraped]  # on the old page
    candidates: list[Scraped]  # on the new page
    answers: list[int]  # for each target, its place in `candidates`

    def equivalents(self, answer: int) -> list[int]:
        """The answer, and the candidates on which a click does the same."""
        target = self.candidates[answer]
        return [
            index
            for index, other in enumerate(self.candidates)
            if _same_link(target, other) or _same_spot(target, other)
        ]

    def unrelated(self, target: int, pick: int) -> bool:
        """Whether a pick neither holds the answer, nor lies in it, nor has the target's old or new text."""
        answer, picked = self.candidates[self.answers[target]], self.candidates[pick]
        texts = {_letters(self.targets[target]), _letters(answer)} - {""}
        return not _nested(answer, picked) and _letters(picked) not in texts


def read_sites(folder: Path) -> list[Site]:
    try:
        sites = [_read_site(folder, entry) for entry in _read_json(folder / "website.json")]
    except (KeyError, TypeError) as error:
        raise BadFolder(f"{folder} has a record of another form ({error!r}).") from error
    if not (usable := [site for site in sites if site]):
        raise BadFolder(f"{folder} has no pair with both of its ends.")
    return usable


def _read_site(folder: Path, entry: dict[str, Any]) -> Site | None:
    properties = folder / "our_data" / "apps" / entry["name"] / "properties"
    if not properties.is_dir():
        return None
    old, new = (_read_elements(properties / name) for name in ("target.json", "candidate.json"))
    pairs = [pair for pair in entry["xpath"] if pair["old"] in old and pair["new"] in new]
    if not pairs:
        return None
    places = {xpath: index for index, xpath in enumerate(new)}
    return Site(
        name=entry["name"],
        old_url=_ARCHIVE.sub("", entry["url"]["old"]),
        new_url=_ARCHIVE.sub("", entry["url"]["new"]),
        targets=[old[pair["old"]] for pair in pairs],
        candidates=list(new.values()),
        answers=[places[pair["new"]] for pair in pairs],
    )


def _read_elements(path: Path) -> dict[str, Scraped]:
    elements = [{key: record[key] for key in _PROPERTIES} for record in _read_json(path) if record]
    return {one["xpath"]: {**one, "href": _ARCHIVE.sub("", one["href"] or "")} for one in elements}


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise BadFolder(f"{path} cannot be read: {error}") from error


def _same_link(target: Scraped, other: Scraped) -> bool:
    address = target["href"]
    return address == other["href"] and address.startswith("http") and not address.endswith(("#", "#!"))


def _same_spot(target: Scraped, other: Scraped) -> bool:
    """One is inside the other, they have the same text, and a click on `other` lands on the target."""
    if not _nested(target, other) or _letters(target) != _letters(other):
        return False
    box, clicked = target["location"], other["location"]
    return _holds(target, other) or all(
        0 <= clicked[start] + clicked[length] / 2 - box[start] <= box[length]
        for start, length in (("x", "width"), ("y", "height"))
    )


def _holds(outer: Scraped, inner: Scraped) -> bool:
    return f"{inner['xpath']}/".startswith(f"{outer['xpath']}/")


def _nested(one: Scraped, other: Scraped) -> bool:
    return _holds(one, other) or _holds(other, one)


def _letters(element: Scraped) -> str:
    return "".join(element["visibleText"]).casefold()
