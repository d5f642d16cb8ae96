"""Finding the tab or frame that a step names by its address, which is all that a recording knows of it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ...browser.network.request import endpoint_of
from ...browser.tab import Tab
from ...browser.world import Gone
from ...recipes.steps import Step, Window
from .. import timing
from ..errors import Stop
from ..run import Run
from ..timing import until_page

FrameTree = dict[str, Any]  # as the DevTools protocol gives it


async def place_step(run: Run, step: Step) -> None:
    """Writes the tab and the frame into the run's own copy of the step."""
    if not (window := step.window):
        return

    async def is_placed() -> bool:
        with suppress(Gone):
            return await _place(run, step, window)
        return False

    if not await until_page(is_placed, timing.BUSY):
        where = f"a tab or frame at {window.address}" if window.address else "the page"
        missing = f"the recorded frame is not in {where}" if window.frames else f"{where} did not open"
        raise Stop(missing, "not_found")


async def _place(run: Run, step: Step, window: Window) -> bool:
    tabs = run.window.tabs
    found = [(tab, tree) for tab in tabs for tree in await _trees(tab)]
    if window.address:
        address = run.spec.address(window.address)
        frames = [(tab, frame) for tab, tree in found for frame in _walk(tree)]
        found = [
            (tab, frame)
            for tab, frame in reversed(frames)  # of two alike, the later was opened for this step
            if frame["frame"]["id"] != tabs[0].main_frame_id and _is_at(frame, address)
        ]
    else:
        found = [(tab, tree) for tab, tree in found if tree["frame"]["id"] == tabs[0].main_frame_id]
    if not found:
        return False
    tab, tree = found[0]
    for place in window.frames:
        # A frame of another site is known by its address, and is not counted.
        children = [one for one in tree.get("childFrames", []) if _site(one) in ("", _site(tree))]
        if place >= len(children):
            return False
        tree = children[place]
    world = next((one for one in tab.worlds if one.frame_id == tree["frame"]["id"]), None)
    if world is None:
        return False
    step.tab = tabs.index(tab) + 1
    if step.target:
        step.target.frame = None if tab.is_main(world) else (await tab.frame_names(world))[0]
    return True


async def _trees(tab: Tab) -> list[FrameTree]:
    """One for each process that draws a part of the tab."""
    worlds = {world.session: world for world in tab.worlds}.values()
    return [(await world.send("Page.getFrameTree"))["frameTree"] for world in worlds]


def _walk(tree: FrameTree) -> Iterator[FrameTree]:
    yield tree
    for child in tree.get("childFrames", []):
        yield from _walk(child)


def _is_at(tree: FrameTree, address: str) -> bool:
    url = tree["frame"]["url"]
    return urlsplit(url)[:2] == urlsplit(address)[:2] and endpoint_of(url) == endpoint_of(address)


def _site(tree: FrameTree) -> str:
    frame = tree["frame"]
    return frame.get("domainAndRegistry") or urlsplit(frame["url"]).hostname or ""
