"""Teach one task, ask for it on unseen seeds, and judge by the page's raw reward."""

import asyncio
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.async_api import async_playwright
from showonce.app import Showonce
from showonce.browser.launch import launch
from showonce.recipes.errors import ShowonceError

from .episodes import Episodes
from .tasks import TASKS, Intent

TEACHING_SEEDS = range(1_000_000, 1_000_100)


class BotchedDemonstration(Exception):
    """The task was not solved while it was being recorded."""


@dataclass(frozen=True)
class Outcome:
    seed: int
    sentence: str
    status: str  # a run's or a plan's, or `refused` or `untaught` where Showonce raised an error
    message: str
    reward: float | None = None
    checked: bool = False

    @property
    def solved(self) -> bool:
        return self.reward == 1

    @property
    def false_done(self) -> bool:
        return self.status == "done" and not self.solved


async def play(episodes: Episodes, task: str, seeds: range, home: Path) -> list[Outcome]:
    sentences = await _read_sentences(episodes, task, seeds)
    async with Showonce(home=home, model="none") as so:
        try:
            for intent in TASKS[task]:
                await _teach(so, episodes, task, intent, sentences)
        except (ShowonceError, BotchedDemonstration) as error:
            return [Outcome(seed, sentences[seed], "untaught", str(error)) for seed in seeds]
        return [await _ask(so, episodes, seed, sentences[seed]) for seed in seeds]


async def _read_sentences(episodes: Episodes, task: str, seeds: range) -> dict[int, str]:
    """The sentence of each seed to be played, and of teaching seeds until every intent has come up."""
    sentences: dict[int, str] = {}
    async with async_playwright() as playwright:
        page = await (await launch(playwright, headless=True)).new_page()

        async def read(seed: int) -> str:
            episodes.begin(seed)
            await page.goto(episodes.url(task))
            sentences[seed] = await page.evaluate("core.getUtterance()")
            return sentences[seed]

        unseen = TASKS[task]
        for seed in TEACHING_SEEDS:
            sentence = await read(seed)
            unseen = [intent for intent in unseen if not re.search(intent.pattern, sentence)]
            if not unseen:
                break
        for seed in seeds:
            await read(seed)
    return sentences


async def _teach(
    so: Showonce, episodes: Episodes, task: str, intent: Intent, sentences: dict[int, str]
) -> None:
    matches = ((seed, re.search(intent.pattern, sentences[seed])) for seed in TEACHING_SEEDS)
    seed, values = next((seed, match.groupdict()) for seed, match in matches if match)
    episode = episodes.begin(seed)
    await so.teach(
        task if len(TASKS[task]) == 1 else f"{task}-{intent.name}",
        episodes.url(task),
        say=sentences[seed],
        params={name: values[name] for name in intent.named} or None,
        script=partial(intent.demonstrate, **values),
    )
    if (reward := await asyncio.to_thread(episode.reward)) != 1:
        raise BotchedDemonstration(
            f"The demonstration of {task} ({intent.name}, seed {seed}) earned {reward}, not 1."
        )


async def _ask(so: Showonce, episodes: Episodes, seed: int, sentence: str) -> Outcome:
    episode = episodes.begin(seed)
    try:
        plan = await so.plan(sentence)
        if plan.status != "planned":
            return Outcome(seed, sentence, plan.status, plan.message)
        *_, result = await so.run_plan(plan)
    except ShowonceError as error:
        return Outcome(seed, sentence, "refused", str(error))
    reward = await asyncio.to_thread(episode.reward)
    return Outcome(seed, sentence, result.status, result.message, reward, result.checked)
