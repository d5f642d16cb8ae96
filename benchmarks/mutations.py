"""Changing the very controls that a task uses, by a script that the proxy adds to each page."""

import json
import random
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from playwright.async_api import Locator

from .cases import Case
from .synonyms import SYNONYMS

SIGNATURE = (Path(__file__).parent / "js/signature.js").read_text(encoding="utf-8")
MUTATIONS = (Path(__file__).parent / "js/mutations.js").read_text(encoding="utf-8")
# The apps' own scripts look these up by id, so a new id would not be harmless.
WIRED_BY_ID = ("input|title|", "a||Choose|", "option|")

Watch = Callable[[Locator, str], Awaitable[Locator]]


@dataclass(frozen=True)
class Control:
    key: str
    label: str
    row: str
    field: bool
    button: bool
    has_id: bool
    gesture: str


def collector(found: list[Control]) -> Watch:
    async def watch(locator: Locator, gesture: str) -> Locator:
        seen = await locator.evaluate(f"element => {{ {SIGNATURE}; return signature(element); }}")
        found.append(Control(**seen, gesture=gesture))
        return locator

    return watch


def follower(controls: list[Control]) -> Watch:
    """Find each control as a person would, whatever became of it, closing an overlay on the way."""
    remaining = iter(enumerate(controls))

    async def watch(locator: Locator, _: str) -> Locator:
        (number, control), page = next(remaining), locator.page
        await page.wait_for_load_state()
        find = "control => window[Symbol.for('by sight')]?.(control)"
        element = await page.wait_for_function(find, arg=asdict(control))
        if await element.evaluate("element => element.closest('[style*=\"2147483000\"]') !== null"):
            await element.as_element().click()  # pyright: ignore[reportOptionalMemberAccess]
            element = await page.wait_for_function(find, arg=asdict(control))
        await element.evaluate("(element, number) => element.dataset.sight = number", number)
        return page.locator(f'[data-sight="{number}"]')

    return watch


def script(case: Case, controls: list[Control]) -> str:
    plan = {"kind": case.kind, **(case.mutation or {})}
    chance = random.Random(plan["seed"])
    targets = _targets(case, plan, controls, chance)
    if not targets:
        raise RuntimeError(f"{case.label} fits none of the task's controls: {[c.label for c in controls]}")
    reworded = case.kind == "synonyms" or chance.random() < 0.3
    plan["words"] = {
        c.label: chance.choice(SYNONYMS.get(c.label, [c.label])) if reworded else c.label for c in targets
    }
    plan["targets"] = [asdict(control) for control in targets]
    plan["tags"] = ",".join(
        sorted({control.key.split("|")[0] for control in controls} | {"input", "textarea"})
    )
    return f"(() => {{ const PLAN = {json.dumps(plan)};\n{SIGNATURE}\n{MUTATIONS} }})();"


def _targets(
    case: Case, plan: dict[str, Any], controls: list[Control], chance: random.Random
) -> list[Control]:
    # A record's name is data; no redesign rewords it or turns it into an icon.
    fixed = [c for c in controls if not any(value in c.label for value in case.values.values())]

    def some(among: list[Control], most: int) -> list[Control]:
        return chance.sample(among, min(len(among), chance.randint(1, most)))

    match case.kind:
        case "ids":
            return [c for c in controls if c.has_id and not c.key.startswith(WIRED_BY_ID)]
        case "synonyms":
            return some([c for c in fixed if c.label in SYNONYMS], 2)
        case "icons":
            return some([c for c in fixed if c.button], 2)
        case "overlays":
            return some([controls[0], *(c for c in controls if c.gesture == "write")], 1)
        case "twin-kept" | "swapped" if plan["label"]:
            return [c for c in controls if c.label == plan["label"]]
        case "twin-kept":
            return [c for c in fixed if c.row in case.values.values()][:1]
        case _:
            return controls
