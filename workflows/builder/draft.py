"""What a build gives: a workflow that is not saved until someone accepts it."""

from typing import Any, Literal

from pydantic import BaseModel

from ...recipes.results import EXIT_CODES


class Access(BaseModel):
    files: list[str] = []  # to read
    writes: list[str] = []
    hosts: list[str] = []

    def __bool__(self) -> bool:
        return bool(self.files or self.writes or self.hosts)

    def words(self) -> list[str]:
        """Such as `read prices.csv`."""
        kinds = {"read": self.files, "write": self.writes, "reach": self.hosts}
        return [f"{verb} {one}" for verb, granted in kinds.items() for one in granted]


class Lack(BaseModel):
    """A recipe that has to be taught first."""

    recipe: str
    say: str


class Step(BaseModel):
    """One call that the model made, and what it was told."""

    operation: str
    comment: str
    plan: str
    arguments: dict[str, Any]
    result: str


class Draft(BaseModel):
    status: Literal["ready", "needs_input", "needs_recipe", "not_built"] = "not_built"
    message: str = ""
    name: str = ""
    description: str
    """What the user has asked for, with their answers."""
    changes: list[str] = []
    """What they have asked to be changed since."""
    input: Any = None
    """The user's sample of the trigger."""
    replaces: str | None = None
    """The saved source that this is a change of."""
    source: str = ""
    diagram: str = ""
    effects: list[str] = []
    """What it would have done with the sample."""
    warnings: list[str] = []
    granted: Access = Access()
    """What the user gave for this draft. A saved workflow also keeps the grants that it has."""
    wanted: Access = Access()
    """What the code uses beyond that. Accepting the draft does not grant it."""
    questions: list[str] = []
    teach: list[Lack] = []
    trace: list[Step] = []
    model_calls: int = 0

    @property
    def exit_code(self) -> int:
        return 0 if self.status == "ready" else EXIT_CODES["stopped"]
