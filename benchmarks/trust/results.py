"""The result of one case."""

from dataclasses import dataclass, field

from .cases import Case
from .judge import Finding, Verdict
from .task import Task


def case_id(task: Task, case: Case) -> str:
    return f"{task.name}/{case.name}"


@dataclass(frozen=True)
class Result:
    task: Task
    case: Case
    status: str
    message: str
    # The default is that of a case that could not be run: a miss, with nothing written.
    verdict: Verdict = field(default_factory=Verdict)
    finding: Finding | None = None
    seconds: float = 0

    @property
    def id(self) -> str:
        return case_id(self.task, self.case)
