"""Showonce's public Python API: the names in `__all__`, described in docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..executor.state.person import Person
    from ..jobs.results import JobResult, RowResult
    from ..recipes.errors import InputError, ShowonceError
    from ..recipes.recipe import Recipe
    from ..recipes.results import RunResult
    from ..recorder.generalise import Lesson
    from ..synthesizer.plan import Plan
    from ..workflows.agents.results import AgentResult
    from ..workflows.builder.draft import Draft
    from ..workflows.results import WorkflowResult
    from .api import Showonce
    from .mending.teacher import Proposal

__all__ = [
    "AgentResult",
    "Draft",
    "InputError",
    "JobResult",
    "Lesson",
    "Person",
    "Plan",
    "Proposal",
    "Recipe",
    "RowResult",
    "RunResult",
    "Showonce",
    "ShowonceError",
    "WorkflowResult",
]

_HOMES = {
    "AgentResult": "..workflows.agents.results",
    "Draft": "..workflows.builder.draft",
    "InputError": "..recipes.errors",
    "JobResult": "..jobs.results",
    "Lesson": "..recorder.generalise",
    "Person": "..executor.state.person",
    "Plan": "..synthesizer.plan",
    "Proposal": ".mending.teacher",
    "Recipe": "..recipes.recipe",
    "RowResult": "..jobs.results",
    "RunResult": "..recipes.results",
    "Showonce": ".api",
    "ShowonceError": "..recipes.errors",
    "WorkflowResult": "..workflows.results",
}


def __getattr__(name: str) -> Any:
    """Every command imports this package, and most need no browser."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name], __name__), name)
