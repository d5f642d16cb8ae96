"""Requests and picks, through the product's own planner and picker, with the model of SHOWONCE_MODEL.

usage: python benchmarks/language/run.py [requests|picks] [--part tuning|held_out]
"""

import argparse
import asyncio
import statistics
import time
from collections import Counter
from pathlib import Path

from ruamel.yaml import YAML
from showonce.executor.pick import Candidate, Wanted, pick
from showonce.models.gateway import Gateway, describe
from showonce.recipes.recipe import Recipe
from showonce.store.home import Home
from showonce.synthesizer.planner import plan

ACTIONS = {"button": "click", "link": "click", "combobox": "choose in"}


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
    steps.append({"click": {"button": "Save"}, "commit": True})
    fields = {"name": name, "examples": [taught["say"]], "params": params, "steps": steps}
    return Recipe.model_validate({"format": 1, "site": "http://example.com", **fields})


async def requests(model, part):
    recipes = [as_recipe(name, taught) for name, taught in cases("recipes", part).items()]
    for text, *expected in cases("requests", part):
        result = await plan(text, recipes, model)
        got = [(call.recipe, call.params) for call in result.calls]
        if expected:
            given = {name: value for name, value in expected[1].items() if value is not None}
            status = "planned" if given == expected[1] else "needs_input"
            right = result.status == status and got == [(expected[0], given)]
        else:
            right = result.status != "planned"
        verdict = "right" if right else "WRONG" if result.status == "planned" else "stopped"
        yield (
            "has a recipe" if expected else "must not run",
            verdict,
            f"{text} -> {result.message.splitlines()[0]}",
        )


async def picks(model, part):
    for task, role, name, context, labels, right in cases("picks", part):
        parts = [label.rpartition(":") for label in labels]
        candidates = [Candidate(other or role, label, context) for other, _, label in parts]
        index = await pick(
            model, Wanted(ACTIONS.get(role, "type into"), role, name, context, task), candidates
        )
        got = None if index is None else candidates[index].name
        verdict = "right" if got == right else "stopped" if got is None else "WRONG"
        yield "renamed" if right else "gone", verdict, f"{name} -> {got}"


async def main():
    benchmarks = {"requests": requests, "picks": picks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", nargs="?", choices=benchmarks)
    parser.add_argument("--part", choices=["tuning", "held_out"], default="held_out")
    options = parser.parse_args()
    home = Home()
    model = Gateway(home)
    print("Model:", describe(home))
    try:
        for name in [options.benchmark] if options.benchmark else benchmarks:
            tally, seconds, last = Counter(), [], time.monotonic()
            async for kind, verdict, detail in benchmarks[name](model, options.part):
                seconds.append(time.monotonic() - last)
                last += seconds[-1]
                tally[kind, verdict] += 1
                print(f"{verdict:8}{seconds[-1]:5.1f} s  {detail}", flush=True)
            for (kind, verdict), count in sorted(tally.items()):
                print(f"{name}, {options.part}, {kind}: {count} {verdict}")
            print(f"{name}: median {statistics.median(seconds):.1f} s", flush=True)
    finally:
        await model.close()


if __name__ == "__main__":
    asyncio.run(main())
