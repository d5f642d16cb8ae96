"""What `showonce agent` gives back."""

from typing import Any

from pydantic import BaseModel

from ...recipes.results import RunResult

AGENT = "(agent)"  # stands for the recipe in the history; no recipe can have this name


class TraceStep(BaseModel):
    thought: str
    action: str
    arguments: dict[str, Any]
    observation: str


class AgentResult(RunResult):
    """`outputs["answer"]` is the model's word. The status and the message rest on what the apps answered."""

    trace: list[TraceStep]
