"""python -m benchmarks.relocation FOLDER [--misses]"""

import argparse
import asyncio
from pathlib import Path

import numpy as np
from playwright.async_api import async_playwright
from showonce.browser.launch import launch

from .fitting import fit
from .scorer import Pair, Scorer
from .sites import BadFolder, Scraped, Site, read_sites


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.relocation")
    parser.add_argument("folder", type=Path, help="holds website.json and our_data/")
    parser.add_argument("--misses", action="store_true", help="list what the shipped weights get wrong")
    options = parser.parse_args()
    try:
        sites = read_sites(options.folder)
    except BadFolder as error:
        parser.error(str(error))
    asyncio.run(_measure(sites, options.misses))


async def _measure(sites: list[Site], list_misses: bool) -> None:
    async with async_playwright() as playwright, await launch(playwright, headless=True) as browser:
        scorer = Scorer(await browser.new_page(offline=True))
        await scorer.start()
        pairs = [pair for site in sites for pair in await scorer.compare(site)]
        print(f"{len(pairs)} pairs on {len(sites)} sites")
        if len(sites) > 1:
            print("\nCross-validated: each site with weights fitted on the other sites")
            without = {
                site.name: fit([p for p in pairs if p.site is not site], scorer.kinds) for site in sites
            }
            await _report(scorer, pairs, [pair.agreements @ without[pair.site.name] for pair in pairs])
        print("\nShipped weights (their fit saw every site of the Similo data)")
        await _report(scorer, pairs, [pair.scores for pair in pairs])
        weights = zip(scorer.kinds, fit(pairs, scorer.kinds), strict=True)
        print(
            "\nFitted on all of these sites:", ", ".join(f"{kind}: {weight:.1f}" for kind, weight in weights)
        )
        if list_misses:
            await _list_misses(scorer, pairs)


async def _report(scorer: Scorer, pairs: list[Pair], scores: list[np.ndarray]) -> None:
    scored = list(zip(pairs, scores, strict=True))
    _line("top-1, exact", sum(row.argmax() == pair.answer for pair, row in scored), len(pairs))
    _line(
        "top-1, or an equivalent", sum(row.argmax() in pair.equivalents for pair, row in scored), len(pairs)
    )
    for threshold, commit in (("step", False), ("commit", True)):
        picks = [(pair, await scorer.pick(pair, row, removed=False, commit=commit)) for pair, row in scored]
        made = [(pair, pick) for pair, pick in picks if pick is not None]
        picks = [(pair, await scorer.pick(pair, row, removed=True, commit=commit)) for pair, row in scored]
        needless = [pair.site.unrelated(pair.target, pick) for pair, pick in picks if pick is not None]
        print(f"  at the threshold for a {threshold}")
        _line("  coverage", len(made), len(pairs))
        _line("  picks exactly right", sum(pick == pair.answer for pair, pick in made), len(made))
        _line("  picks right or equivalent", sum(pick in pair.equivalents for pair, pick in made), len(made))
        _line("  picks with the target removed", len(needless), len(pairs))
        _line("    of an unrelated element", sum(needless), len(pairs))


def _line(label: str, count: int, total: int) -> None:
    print(f"  {label:34}{count:4} of {total:<4}" + (f"{count / total:7.1%}" if total else ""))


async def _list_misses(scorer: Scorer, pairs: list[Pair]) -> None:
    for pair in pairs:
        site, first = pair.site, int(pair.scores.argmax())
        pick = await scorer.pick(pair, pair.scores, removed=False, commit=False)
        shown = {"first": first, "picked": pick}
        if wrong := {label: index for label, index in shown.items() if index not in (None, pair.answer)}:
            print(f"\n{site.name}: {_summary(site.targets[pair.target])}")
            for label, index in {"answer": pair.answer, **wrong}.items():
                same = "=" if index in pair.equivalents else " "
                print(f"  {label:7}{same} {pair.scores[index]:5.1f} {_summary(site.candidates[index])}")


def _summary(element: Scraped) -> str:
    box = [round(element["location"][key]) for key in ("x", "y", "width", "height")]
    return (
        f"{element['tag'].lower()} {' '.join(element['visibleText'])[:40]!r} {element['href'][:70]!r} {box}"
    )


if __name__ == "__main__":
    main()
