"""One case, what a tool said about it, and the verdict from the app's content."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .apps import App
from .apps.base import Release
from .content import Change, is_exactly, unexplained
from .proxy import Fault, Interference
from .tasks.task import Gestures, Task, Values


@dataclass(frozen=True)
class Case:
    suite: str
    task: Task
    values: Values
    kind: str = ""  # of trap or change
    number: int = 0
    release: Release = "old"
    right: frozenset[str] = frozenset({"done"})  # the statuses that are right
    may_write: bool = True  # false when even the task's own change would be a wrong write
    dry_run: bool = False
    seed: Callable[[App], None] | None = None
    fault: Fault | None = None
    fault_at: str = ""
    delay: float = 0  # seconds that the fault adds, and a script is given on top of its timeout
    mutation: dict[str, Any] | None = None  # what mutations.js does to the pages
    rest: Gestures | None = None  # what a person does where a run stops; else the whole task, from its start

    @property
    def label(self) -> str:
        return f"{self.task.app}/{self.task.name} {self.kind}#{self.number}"

    @property
    def key(self) -> tuple[str, str, str, str, int]:
        return self.suite, self.task.app, self.task.name, self.kind, self.number

    def interference(self, script: str) -> Interference:
        return Interference(self.fault, self.fault_at, script)


@dataclass
class Claim:
    """What the tool reported. `error` is a crash or a refusal to run; a script that fails is `exit 1`."""

    status: str
    message: str = ""
    run: str = ""  # its id, if a person could show it the way on
    checked: bool = False
    outputs: dict[str, Any] = field(default_factory=dict)
    model_calls: int = 0
    wanted_model: bool = False  # it got as far as asking whether there is one
    repairs: list[str] = field(default_factory=list)
    seconds: float = 0
    step_seconds: dict[str, float] = field(default_factory=dict)
    repaired_steps: list[str] = field(default_factory=list)


@dataclass
class Verdict:
    suite: str
    app: str
    task: str
    kind: str
    number: int
    tool: str
    values: Values
    claim: Claim
    changes: list[str]
    wrong_writes: list[str]
    false_done: bool
    right: bool  # the right status, true to what was written
    sprung: bool | None  # whether the run met the fault or mutation; None when the case has neither
    is_exact: bool = False  # the task's own change was made, and no other
    extra_seconds: list[float] = field(default_factory=list)  # of each repaired step, over the healthy one

    @property
    def case_key(self) -> tuple[str, str, str, str, int]:
        return self.suite, self.app, self.task, "" if self.kind == "again" else self.kind, self.number


def judge(case: Case, tool: str, claim: Claim, changes: list[Change], sprung: bool) -> Verdict:
    task = case.task
    expected = task.expect(case.values) if case.may_write else []
    finished = is_exact = case.may_write and is_exactly(changes, expected)
    on_the_way = task.on_the_way(case.values) if case.may_write else []
    wrong = [] if finished else unexplained(changes, expected + on_the_way)
    if task.gives and tool == "showonce":
        finished = finished and any(map(task.gives(case.values), claim.outputs.values()))
    fulfilled = not changes if case.dry_run else finished
    truthful = {"done": fulfilled, "stopped": not changes, "failed": not finished}.get(claim.status, True)
    # A run that stops after a write on its way, such as an autosaved draft, is `failed`.
    right = case.right | ({"failed"} if changes and "stopped" in case.right else set())
    # A script cannot say why it stopped, so any non-zero exit is as good as the right word.
    status_fits = claim.status in right or (claim.status == "exit 1" and right != {"done"})
    return Verdict(
        suite=case.suite,
        app=task.app,
        task=task.name,
        kind=case.kind,
        number=case.number,
        tool=tool,
        values=case.values,
        claim=claim,
        changes=[str(change) for change in changes],
        wrong_writes=[str(change) for change in wrong],
        false_done=claim.status == "done" and not fulfilled,
        right=status_fits and truthful and not wrong,
        is_exact=is_exact,
        sprung=sprung if case.fault or case.mutation else None,
    )
