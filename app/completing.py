"""Finishing a plan that lacks values, by asking a person for them."""

from collections.abc import Callable, Sequence

from ..recipes.params import Param
from ..recipes.recipe import Recipe
from ..synthesizer.plan import Plan

Ask = Callable[[str, bool], str | None]  # the question, and whether its answer is secret


def complete(plan: Plan, recipes: Sequence[Recipe], ask: Ask) -> Plan:
    """`recipes` are those of the plan's calls. If a question goes unanswered, the plan stays as it was."""
    completed, answered = plan.model_copy(deep=True), set()
    for call, recipe in zip(completed.calls, recipes, strict=True):
        for name, param in recipe.params.items():
            if name in plan.missing and name not in call.params and name not in call.inputs:
                answer = _valid_answer(f"{name} for {recipe.name}", param, ask)
                if answer is None:
                    return plan
                call.params[name] = answer
                call.problems.pop(name, None)
                answered.add(name)
        call.defaults_used = [name for name in call.defaults_used if name not in call.params]
    if not answered or answered != set(plan.missing):
        return plan
    return completed.model_copy(update={"status": "planned", "missing": [], "message": ""})


def _valid_answer(subject: str, param: Param, ask: Ask) -> str | None:
    question = f"{subject} (for example {param.example}):" if param.example else f"{subject}:"
    while answer := ask(question, param.type == "secret"):
        try:
            param.parse(answer)
        except ValueError as error:
            question = f"{error}. {subject}:"
        else:
            return answer
    return None
