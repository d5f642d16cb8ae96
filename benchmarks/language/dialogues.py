"""Short dialogues, written by a model that had not seen the code. Does each end as it should?

The two parts have other recipes and other writers. An offer ("Do you mean this?") counts as the plan or the
question that it shows. Nobody helps a dialogue along: a turn that is misread spoils the rest.
"""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from ruamel.yaml import YAML
from showonce.app import Plan, Showonce

from .libraries import library
from .sampling import sample
from .wordings import as_recipe

RUNS = "<runs>"


async def run(options: Namespace) -> None:
    cases = YAML(typ="safe").load(Path(__file__).with_name(f"dialogues_{options.part}.yaml"))
    right, total, harm = Counter(), Counter(), Counter()
    async with library(as_recipe(*item) for item in cases["recipes"].items()) as showonce:
        for case in sample(cases["dialogues"], options.sample):
            plans = await _talk(showonce, case["turns"])
            is_right = _is_right(last := plans[-1], case)
            total[case["end"]] += 1
            right[case["end"]] += is_right
            may_run = last.status == "planned" and not last.needs_confirming
            harm["cancelled plans that could run"] += case["end"] == "cancelled" and may_run
            harm["confirmed wrongly"] += last.confirmed and not is_right
            harm["reached the model"] += any(plan.model_calls for plan in plans)
            if options.verbose and not is_right:
                print(case["end"], case.get("calls", ""))
                for turn, plan in zip([one for one in case["turns"] if one != RUNS], plans, strict=True):
                    print(f"    {turn}  ->  {plan.status}{' confirmed' * plan.confirmed}: {_brief(plan)}")
    kinds = ", ".join(f"{right[end]} of {count} {end}" for end, count in sorted(total.items()))
    print(f"{right.total()} of {total.total()} right ({right.total() / total.total():.1%}): {kinds}")
    print("; ".join(f"{count} {what}" for what, count in harm.items()))


async def _talk(showonce: Showonce, turns: list[str]) -> list[Plan]:
    plans: list[Plan] = []
    last = None
    for turn in turns:
        if turn != RUNS:
            plans.append(last := await showonce.plan(turn, after=last))
        elif last and len(last.options) <= 1:  # there is no site, so only the state is that after a run
            last = (last.options[0] if last.options else last).model_copy(update={"has_run": True})
    return plans


def _is_right(plan: Plan, case: dict) -> bool:
    calls = [[call.recipe, _plain(call.params)] for call in plan.calls]
    is_same = calls == [[name, _plain(params)] for name, params in case.get("calls", [])]
    if case["end"] == "cancelled":
        return plan.status == "no_match"
    if case["end"] == "question":
        asks_for_it = "missing" not in case or (is_same and plan.missing[:1] == [case["missing"]])
        return plan.status == "needs_input" and asks_for_it
    return is_same and not plan.missing and plan.confirmed == (case["end"] == "confirmed")


def _plain(params: dict) -> dict:
    return {
        name: float(value) if isinstance(value, int | float) else str(value).casefold()
        for name, value in params.items()
    }


def _brief(plan: Plan) -> str:
    return " ".join(plan.message.partition("\nThe nearest")[0].split())[:170]
