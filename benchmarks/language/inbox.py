"""MiniWoB++ `email-inbox-nl-turk`: four demonstrations, then its crowd-written phrasings, end to end.

DATA is the `html` folder of the `miniwob` package; without it, the package is fetched from PyPI.
Teaching and tuning use the training phrasings. The test phrasings are held out.
"""

import asyncio
import tempfile
from argparse import Namespace
from collections import Counter
from functools import partial
from itertools import count
from pathlib import Path
from shutil import copytree

from playwright.async_api import async_playwright
from showonce.app import Plan
from showonce.browser.launch import launch

from ..miniwob import demonstrations as show
from ..miniwob.episodes import Episodes, installed_pages
from .libraries import library

TASK = "email-inbox-nl-turk"
FIRST_TEACHING_SEED = 1_000_000
DEMONSTRATIONS = {
    "delete": show.marks_email(".trash"),
    "star": show.marks_email(".star"),
    "reply": show.sends_email("reply", "#reply-text"),
    "forward": show.sends_email("forward", ".forward-sender"),
}
_ARGUMENTS = {"by": "sender", "message": "text", "to": "text"}


async def run(options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pages = Path(scratch)
        for part in ("core", "common"):
            copytree((options.data or installed_pages()) / part, pages / part)
        source = ((options.data or installed_pages()) / "miniwob" / f"{TASK}.html").read_text(
            encoding="utf-8"
        )
        (pages / "miniwob").mkdir()
        page = pages / "miniwob" / f"{TASK}.html"
        page.write_text(source, encoding="utf-8")
        with Episodes(pages) as episodes:
            lessons = await _read(episodes, count(FIRST_TEACHING_SEED), one_of_each=True)
            async with library([]) as showonce:
                for seed, sentence, fields in lessons:
                    await _teach(showonce, episodes, seed, sentence, fields)
                if options.part == "held_out":
                    testing = source.replace("</head>", "<script>WOB_DATA_MODE = 'test'</script></head>")
                    page.write_text(testing, encoding="utf-8")
                tally = Counter()
                for seed, sentence, _ in await _read(episodes, range(options.sample or 100)):
                    plan = await showonce.plan(sentence)
                    verdict, message = await _play(showonce, episodes, seed, plan)
                    verdict += " after the model" * bool(plan.model_calls)
                    tally[verdict] += 1
                    if options.verbose:
                        print(f"{verdict:28}{sentence} -> {message.splitlines()[0]}", flush=True)
    print(f"{tally.total()} episodes:", ", ".join(f"{n} {verdict}" for verdict, n in tally.most_common()))


async def _read(episodes: Episodes, seeds, one_of_each: bool = False) -> list[tuple[int, str, dict]]:
    found = {}
    async with async_playwright() as playwright:
        page = await (await launch(playwright, headless=True)).new_page()
        for seed in seeds:
            episodes.begin(seed)
            await page.goto(episodes.url(TASK))
            sentence, fields = await page.evaluate("[$('#query').text(), core.currentFields]")
            found.setdefault(fields["task"] if one_of_each else seed, (seed, sentence, fields))
            if one_of_each and len(found) == len(DEMONSTRATIONS):
                break
    return list(found.values())


async def _teach(showonce, episodes: Episodes, seed: int, sentence: str, fields: dict) -> None:
    episode = episodes.begin(seed)
    values = {_ARGUMENTS[name]: value for name, value in fields.items() if name != "task"}
    script = partial(DEMONSTRATIONS[fields["task"]], **values)
    lesson = await showonce.teach(fields["task"], episodes.url(TASK), say=sentence, script=script)
    if await asyncio.to_thread(episode.reward) != 1:
        raise SystemExit(f"The demonstration of {fields['task']} did not solve its episode.")
    print(f"Taught {fields['task']}: {lesson.recipe.examples[0]}", flush=True)


async def _play(showonce, episodes: Episodes, seed: int, plan: Plan) -> tuple[str, str]:
    if plan.status != "planned":
        return plan.status, plan.message
    for call in plan.calls:  # so that every episode has only the four demonstrations to go by
        call.wording = None
    episode = episodes.begin(seed)
    *_, result = await showonce.run_plan(plan)
    reward = await asyncio.to_thread(episode.reward)
    verdict = "solved" if reward == 1 else "stopped" if reward is None else "WRONG"
    return verdict, f"{plan.message}: {result.message}"
