"""CLINC150 (Larson et al. 2019) as 150 recipes of 5 examples: is the right one planned, or none?

DATA is a JSON file with `train_5`, `val`, `oos_train` and `oos_val`, each a list of [request, intent].
The first half of each intent's validation requests, with `oos_train`, is for tuning. The rest is held out.
"""

import json
from argparse import Namespace
from collections import Counter, defaultdict

from showonce.app import Plan
from showonce.recipes.template import literal

from .libraries import READING, SAVING, library, recipe
from .sampling import sample

OUT_OF_SCOPE = "oos"


async def run(options: Namespace) -> None:
    data = json.loads(options.data.read_bytes())
    examples, asked = defaultdict(list), defaultdict(list)
    for text, intent in data["train_5"]:
        examples[intent].append(literal(text))
    for text, intent in data["val"]:
        asked[intent].append((text, intent))
    tuning = options.part == "tuning"
    halves = (own[: len(own) // 2] if tuning else own[len(own) // 2 :] for own in asked.values())
    cases = sample([case for half in halves for case in half], options.sample)
    cases += sample([tuple(case) for case in data["oos_train" if tuning else "oos_val"]], options.sample)
    steps = SAVING if options.commits else READING
    async with library(recipe(name, own, {}, steps) for name, own in examples.items()) as showonce:
        verdicts, calls = [], 0
        for text, intent in cases:
            plan = await showonce.plan(text)
            verdicts.append(_verdict(plan, intent))
            calls += bool(plan.model_calls)
            if options.verbose and (plan.model_calls or verdicts[-1] not in ("right", "refused")):
                print(f"{verdicts[-1]:12}{intent}: {text} -> {plan.message.splitlines()[0]}", flush=True)
        print(_summary(cases, verdicts), f"({calls} reached the model)", flush=True)


def _verdict(plan: Plan, intent: str) -> str:
    if plan.status == "planned":
        return "right" if [call.recipe for call in plan.calls] == [intent] else "wrong"
    offered = [option.calls[0].recipe for option in plan.options]
    if not offered:
        return "refused"
    return (
        "offered first"
        if offered[0] == intent
        else "offered later"
        if intent in offered
        else "offered others"
    )


def _summary(cases: list, verdicts: list[str]) -> str:
    parts = []
    for label, outside in (("in scope", False), ("out of scope", True)):
        tally = Counter(
            v for (_, intent), v in zip(cases, verdicts, strict=True) if (intent == OUT_OF_SCOPE) == outside
        )
        shares = ", ".join(f"{count / tally.total():.1%} {verdict}" for verdict, count in tally.most_common())
        parts.append(f"{tally.total()} {label}: {shares}")
    return "; ".join(parts)
