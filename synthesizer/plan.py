"""What a request comes to: the calls to make, or why there are none."""

import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ..recipes.results import RunResult
from ..store.wordings.learned import Learned
from .answers import Language, answer

Argument = bool | int | float | str | list[str]
NO_RECIPE = "No recipe seems to do that."


class Source(BaseModel):
    """An output of an earlier call of the plan."""

    call: int  # counted from 1
    output: str


class PlannedRun(BaseModel):
    recipe: str
    params: dict[str, Argument] = {}  # only what the request gave
    inputs: dict[str, Source] = {}
    defaults_used: list[str] = []
    problems: dict[str, str] = Field(default={}, exclude=True)  # why each missing value is missing
    secrets: dict[str, str] = Field(default={}, exclude=True, repr=False)
    sentence: str = Field(default="", exclude=True)  # the recipe's first example
    guess: str = Field(default="", exclude=True)  # why its recipe may not be the one that is meant
    rivals: list["PlannedRun"] = Field(default=[], exclude=True)  # what else may be
    wording: Learned | None = Field(
        default=None, exclude=True
    )  # to learn once the call is confirmed and done

    def __str__(self) -> str:
        given = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in self.params.items()]
        fed = [f"{name}=<{source.output} from call {source.call}>" for name, source in self.inputs.items()]
        return " ".join([self.recipe, *given, *fed, *(f"{name}=?" for name in self.problems)])


class Plan(BaseModel):
    """Only a `planned` plan may run. With `needs_input`, `calls` holds what was understood so far."""

    status: Literal["planned", "needs_input", "no_match"]
    calls: list[PlannedRun] = []
    missing: list[str] = []
    options: list["Plan"] = []  # what the request may mean, for the user to choose from
    message: str = ""
    model_calls: int = 0
    confirmed: bool = False  # the reply said yes to exactly these calls
    cancelled: bool = False  # the reply called the earlier plan off
    has_run: bool = Field(default=False, exclude=True)  # so that a later yes does not repeat it
    heard: str | None = Field(default=None, exclude=True)  # of a spoken request
    # Why it may be misheard or done, so that a person must confirm it.
    unsure: str = Field(default="", exclude=True)
    in_doubt: list[str] = Field(default=[], exclude=True)  # ids of runs that may have done it already
    language: Language = Field(default="en", exclude=True)
    guessed: bool = Field(default=False, exclude=True)  # from a few words, so only a person can confirm it
    fits_nothing: bool = Field(default=False, exclude=True)  # no recipe is like it, as against a refusal

    @property
    def needs_confirming(self) -> bool:
        """Whether a person must see it before it runs, whatever was agreed beforehand."""
        return (self.guessed or bool(self.unsure)) and not self.confirmed

    def answer(self, results: Sequence[RunResult]) -> str:
        """What came of running the plan, as sentences in the language of the request."""
        sentences = [call.sentence or call.recipe for call in self.calls]
        return answer(sentences, results, self.language) if results else self.message


def plan_of(calls: Sequence[PlannedRun]) -> Plan:
    causes = [(call, [f"{name} ({why})" for name, why in call.problems.items()]) for call in calls]
    needs = [f"{call.recipe} needs a value for {'; '.join(own)}." for call, own in causes if own]
    return Plan(
        status="needs_input" if needs else "planned",
        calls=list(calls),
        missing=list(dict.fromkeys(name for call in calls for name in call.problems)),
        message=" ".join(needs) or "; then ".join(map(str, calls)),
    )


def asking_back(options: Sequence[Plan], reason: str) -> Plan:
    meanings = ["; then ".join(map(str, option.calls)) for option in options]
    if len(options) == 1:
        message = f"{reason} Do you mean this?\n  {meanings[0]}"
        calls, missing = options[0].calls, options[0].missing
        return Plan(
            status="needs_input", calls=calls, missing=missing, options=list(options), message=message
        )
    lines = [f"  {number}. {meaning}" for number, meaning in enumerate(meanings, 1)]
    return Plan(
        status="needs_input",
        options=list(options),
        message="\n".join([f"{reason} Which do you mean?", *lines]),
    )


def offering_guesses(plan: Plan) -> Plan:
    """A plan that rests on a guess is offered, beside what else a single call may have meant."""
    guess = next((call for call in plan.calls if call.guess), None)
    if guess is None or plan.options:
        return plan
    rivals = guess.rivals if len(plan.calls) == 1 else []
    return asking_back([plan, *(plan_of([call]) for call in rivals)], guess.guess)
