"""The JSON that Chrome's DevTools Recorder exports, and the targets that its selectors name."""

import re
from typing import Any

from pydantic import BaseModel, NonNegativeInt, ValidationError

from ..errors import InputError
from ..target import ROLES
from ..template import literal

MAX_BYTES = 5_000_000
MAX_STEPS = 2_000
_SHORTEST_CUT = 12  # the Recorder cuts a longer text down to a unique start
_ARIA = re.compile(r"""aria/(.*?)(?:\[role=["']?(\w*)["']?\])?""", re.DOTALL)
_ROLE_NAMES = {"image": "img", "menuitemcheckbox": "menuitem", "menuitemradio": "menuitem"}
_SCOPES = {
    "row": "row",
    "dialog": "dialog",
    "alertdialog": "dialog",
    "navigation": "navigation",
    "menu": "menu",
}
_FIELDS = {"input", "textarea", "select"}
_IN_BRACKETS = re.compile(r"\[[^\]]*\]")
_POSITION = re.compile(r":(nth|first|last)-")


class Navigation(BaseModel):
    url: str | None = None


class RecordedStep(BaseModel):
    type: str
    selectors: list[str | list[str]] = []  # alternatives; a list leads from an ancestor to the element
    target: str = "main"
    frame: list[NonNegativeInt] = []
    assertedEvents: list[Navigation] = []
    url: str | None = None
    value: str | None = None
    key: str | None = None
    button: str = "primary"
    count: int = 1
    operator: str = ">="
    visible: bool = True
    properties: dict[str, Any] = {}
    attributes: dict[str, Any] = {}

    @property
    def chains(self) -> list[list[str]]:
        return [[chain] if isinstance(chain, str) else chain for chain in self.selectors if chain]

    @property
    def texts(self) -> list[str]:
        return [text[5:] for text in self._single if text.startswith("text/") and text[5:]]

    @property
    def css(self) -> list[str]:
        found = [text for text in self._single if not text.startswith(("aria/", "text/", "xpath/"))]
        return [selector for text in found if (selector := text.removeprefix("pierce/"))]

    @property
    def identity(self) -> str:
        """The same for each step on one element. A field's text selector is not, and is left out."""
        return " ".join(part for chain in self.chains for part in chain if not part.startswith("text/"))

    @property
    def _single(self) -> list[str]:
        return [chain[0] for chain in self.chains if len(chain) == 1]


class Recording(BaseModel):
    title: str = ""
    steps: list[RecordedStep]


def parse(data: bytes, source: str) -> Recording:
    if len(data) > MAX_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_BYTES:,} bytes.")
    try:
        recording = Recording.model_validate_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"][:3])
        cause = f"{place.replace('steps ', 'step ')}: {problem['msg']}".removeprefix(": ")
        raise InputError(f"{source} is not a DevTools Recorder JSON export ({cause}).") from None
    if len(recording.steps) > MAX_STEPS:
        raise InputError(f"{source} has more than the limit of {MAX_STEPS:,} steps.")
    return recording


def target_of(step: RecordedStep, unknown_role: str) -> dict[str, Any] | None:
    """The selector that says most about meaning, as a target. None if there is only XPath."""
    if named := next(filter(None, (_aria_target(chain, unknown_role) for chain in step.chains)), None):
        return named
    # A field's text is its value, not its name.
    texts = step.texts if unknown_role == "text" and not _may_be_field(step) else []
    choices = [
        *({"text": literal(text)} for text in texts if len(text) < _SHORTEST_CUT),
        *({"css": selector} for selector in step.css if not by_position(selector)),
        *({"text": literal(text) + "{*}"} for text in texts),
        *({"css": selector} for selector in step.css),
    ]
    return choices[0] if choices else None


def _may_be_field(step: RecordedStep) -> bool:
    """A path to the element ends in its tag, unless the element has an id or a test attribute."""
    if step.type == "waitForElement":  # a person wrote its selectors
        return False
    paths = [chain[-1] for chain in step.chains if not chain[-1].startswith(("aria/", "text/"))]
    ends = [re.split(r"[/>\s]+", _IN_BRACKETS.sub("", path).strip())[-1] for path in paths]
    tags = {tag[0].lower() for end in ends if (tag := re.match(r"[A-Za-z][\w-]*", end))}
    return bool(tags & _FIELDS) or (bool(step.css) and not tags)


def by_position(css: str) -> bool:
    return bool(_POSITION.search(css))


def _aria_target(chain: list[str], unknown_role: str) -> dict[str, Any] | None:
    parts = [(found[1].strip(), found[2]) for found in map(_ARIA.fullmatch, chain) if found]
    named = [(name, role) for name, role in parts if name]
    if len(parts) != len(chain) or not named:
        return None
    name, role = named[-1]
    inner_role = _ROLE_NAMES.get(parts[-1][1], parts[-1][1])
    if not parts[-1][0] and inner_role in ROLES and inner_role != "img":
        return None  # a nameless control inside something named, not that thing's icon or text
    role = _ROLE_NAMES.get(role, role)
    target: dict[str, Any] = {role if role in ROLES and role != "css" else unknown_role: literal(name)}
    if len(named) > 1:
        around, its_role = named[-2]
        target["in"] = {_SCOPES.get(its_role, "section"): literal(around)}
    return target
