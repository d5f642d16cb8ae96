"""Starting Playwright's driver. This file imports little, so that a command can do so first of all."""

import os

from platformdirs import user_cache_path
from playwright.async_api import Playwright, async_playwright


async def start_driver() -> Playwright:
    # It is a Node program, which starts a third sooner from its compiled code.
    os.environ.setdefault("NODE_COMPILE_CACHE", str(user_cache_path("showonce", appauthor=False) / "driver"))
    return await async_playwright().start()
