"""Model-labelled requests in other words than the one taught, and renamed controls to pick."""

import statistics
import time
from collections import Counter
from pathlib import Path

from ruamel.yaml import YAML
from showonce.executor.repair.model import Candidate, Wanted, pick
from showonce.models.chat.gateway import Gateway
from showonce.store.home import Home

from .libraries import READING, SAVING, library, recipe
from .sampling import sample


def cases(name, part):
    return YAML(typ="safe").load(Path(__file__).with_name(f"{name}.yaml"))[part]


def as_recipe(name, taught):
    params = {
        param: {
            "type": kind,
            "example": shown,
            "choices": [shown, *more] if more else [],
            "others": bool(more),
        }
        for param, (kind, shown, *more) in taught["params"].items()
    }
    steps = [{"click": {"link": f"{{{record}}}"}} for record in taught.get("records", [])]
    return recipe(name, [taught["say"]], params, steps + (READING if taught.get("reads") else SAVING))


async def requests(options):
    async with library(as_recipe(*item) for item in cases("recipes", options.part).items()) as showonce:
        await _tally(_requests(showonce, sample(cases("requests", options.part), options.sample)))


async def picks(options):
    model = Gateway(Home())
    try:
        await _tally(_picks(model, sample(cases("picks", options.part), options.sample)))
    finally:
        await model.close()


async def _requests(showonce, asked):
    for text, *expected in asked:
        result = await showonce.plan(text)
        got = [(call.recipe, call.params) for call in result.calls]
        if expected:
            given = [{name: v for name, v in values.items() if v is not None} for values in expected[1::2]]
            status = "planned" if given == expected[1::2] else "needs_input"
            right = result.status == status and got == list(zip(expected[::2], given, strict=True))
        else:
            right = result.status != "planned"
        verdict = "right" if right else "WRONG" if result.status == "planned" else "stopped"
        yield (
            "has a recipe" if expected else "must not run",
            verdict,
            f"{text} -> {result.message.splitlines()[0]}",
        )


async def _picks(model, asked):
    for task, role, name, context, labels, right in asked:
        parts = [label.rpartition(":") for label in labels]
        candidates = [Candidate(other or role, label, context) for other, _, label in parts]
        index = await pick(model, Wanted(role, name, context, task), candidates)
        got = None if index is None else candidates[index].name
        verdict = "right" if got == right else "stopped" if got is None else "WRONG"
        yield "renamed" if right else "gone", verdict, f"{name} -> {got}"


async def _tally(outcomes):
    tally, seconds, last = Counter(), [], time.monotonic()
    async for kind, verdict, detail in outcomes:
        seconds.append(time.monotonic() - last)
        last += seconds[-1]
        tally[kind, verdict] += 1
        print(f"{verdict:8}{seconds[-1]:5.1f} s  {detail}", flush=True)
    for (kind, verdict), count in sorted(tally.items()):
        print(f"{kind}: {count} {verdict}")
    print(f"median {statistics.median(seconds):.2f} s", flush=True)
