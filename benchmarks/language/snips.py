"""SNIPS (Coucke et al. 2018) as 7 recipes of 10 examples, one taught and nine learned: slot F1.

DATA is a folder of `train_INTENT.json` and `validate_INTENT.json`. Training's first ten are the examples,
its next forty are for tuning, and the validation files are held out. The intent is not given. A value counts
if its recipe, its parameter and its text are right, whether the plan is sure of it or asks back.
"""

import json
import re
from argparse import Namespace
from collections import Counter, defaultdict
from pathlib import Path

from showonce.recipes.template import literal
from showonce.recipes.values import fold
from showonce.store.wordings.learned import Learned
from showonce.synthesizer.text.amounts import in_digits

from .libraries import READING, library, recipe
from .sampling import sample

EXAMPLES, TUNING = 10, 40


async def run(options: Namespace) -> None:
    recipes, learned, cases = [], {}, []
    for file in sorted(options.data.glob("train_*.json")):
        intent, training = file.stem.removeprefix("train_"), _utterances(file)
        name = re.sub(r"(?<=.)(?=[A-Z])", "-", intent).lower()
        first, *learned[name] = examples = [_example(parts) for parts in training[:EXAMPLES]]
        recipes.append(recipe(name, [first.example], _params(examples), READING))
        held_out = _utterances(file.with_name(f"validate_{intent}.json"))
        asked = training[EXAMPLES : EXAMPLES + TUNING] if options.part == "tuning" else held_out
        cases += [(name, parts) for parts in asked]
    tally = Counter()
    async with library(recipes, learned) as showonce:
        for name, parts in sample(cases, options.sample):
            text = "".join(part["text"] for part in parts)
            plan = await showonce.plan(text)
            calls = plan.calls or (plan.options[0].calls if plan.options else [])
            got = {
                (call.recipe, slot, _plain(value)) for call in calls for slot, value in call.params.items()
            }
            wanted = {(name, part["entity"], _plain(part["text"])) for part in parts if "entity" in part}
            tally.update(found=len(got), wanted=len(wanted), right=len(got & wanted), requests=1)
            tally.update(routed=[call.recipe for call in calls] == [name], planned=plan.status == "planned")
            tally.update(exact=plan.status == "planned" and got == wanted, asked=bool(plan.model_calls))
            if options.verbose:
                extra, lacking = (
                    sorted(slot[1:] for slot in slots) for slots in (got - wanted, wanted - got)
                )
                counts = f"{len(got & wanted)} right after {plan.model_calls} model calls"
                print(f"{plan.status:12}{text.strip()}\n    {counts}; got {extra}, not {lacking}", flush=True)
    right, found, wanted = tally["right"], tally["found"], tally["wanted"]
    print(
        f"{tally['requests']} requests: slot F1 {2 * right / (found + wanted):.2f} "
        f"(precision {right / (found or 1):.2f}, recall {right / wanted:.2f}); "
        f"right recipe {tally['routed']}; planned without asking {tally['planned']}, "
        f"of which every slot right {tally['exact']}; {tally['asked']} reached the model"
    )


def _utterances(file: Path) -> list[list[dict]]:
    # One of the published files has an emoji that is not valid UTF-8.
    [utterances] = json.loads(file.read_text(encoding="utf-8", errors="replace")).values()
    return [utterance["data"] for utterance in utterances]


def _example(parts: list[dict]) -> Learned:
    example = "".join(
        f"{{{part['entity']}}}" if "entity" in part else literal(part["text"]) for part in parts
    )
    values = {part["entity"]: part["text"].strip() for part in parts if "entity" in part}
    return Learned(example=example.strip(), values=values)


def _params(examples: list[Learned]) -> dict[str, object]:
    """Every slot is optional. One that no example has is unknown to the recipe, and counts as missed."""
    seen = defaultdict(list)
    for example in examples:
        for slot, text in example.values.items():
            seen[slot].append(text)
    return {
        slot: {"type": "number", "example": texts[0], "default": "0"}
        if all(map(in_digits, texts))
        else {"example": texts[0], "default": ""}
        for slot, texts in seen.items()
    }


def _plain(value: object) -> str:
    return in_digits(str(value)) or fold(str(value))
