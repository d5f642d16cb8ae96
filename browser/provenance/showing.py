"""What passes between a run that has stopped and the recorder, while a person shows the way on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ...recipes.revising.splicing import Part
from ...recipes.values import Value
from ..network.request import Request
from .sources import Act


@dataclass
class Past:
    """The run so far. A request that the person causes may hold what it entered or chose."""

    acts: Sequence[Act]
    requests: Sequence[Request]
    values: dict[str, Value]  # without secrets
    entered: Collection[str]  # names of those that a step has put into a field
    picked: Collection[str]  # and of those by which one has chosen a record
    last_id: int
    commit_labels: Collection[str]  # of the controls that the recipe saves by, folded
    secrets: dict[str, str] = field(repr=False)  # by the name of their holes
    is_login: bool = False


@dataclass
class Showing:
    part: Part = field(default_factory=Part)
    acts: list[Act] = field(default_factory=list)
    was_refused: bool = False  # its last commit
