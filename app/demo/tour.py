"""The demo's story: teach once, ask for another change, survive a redesign, stop at an absent product."""

import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from unittest.mock import patch

from playwright.async_api import Page

from ...recipes.errors import ShowonceError
from ...recipes.evidence import Evidence
from ...recipes.recipe import Recipe
from ...recipes.results import RunResult
from ..api import Showonce
from .shop import PASSWORD, USERNAME, Shop
from .site import serve


@dataclass(frozen=True)
class Audience:
    heading: Callable[[str], None]
    line: Callable[[str], None]
    recipe: Callable[[Recipe, Evidence], None]
    result: Callable[[RunResult], None]


async def demonstrate(page: Page) -> None:
    """What a person would do in the window."""
    await page.get_by_label("Username").fill(USERNAME)
    await page.get_by_label("Password").fill(PASSWORD)
    await page.get_by_role("button", name="Log in").click()
    await page.get_by_role("link", name="Products").click()
    await page.get_by_role("link", name="Blue Kettle", exact=True).click()
    await page.get_by_label("Price").fill("19.50")
    await page.get_by_role("button", name="Save").click()
    await page.get_by_role("status").wait_for()


async def tour(audience: Audience) -> None:
    """Raises ShowonceError if the shop's database is ever not as it should be."""
    with tempfile.TemporaryDirectory(prefix="showonce-demo-") as scratch, _apart_from_the_users_data():
        shop = Shop(Path(scratch, "shop.db"))
        with serve(shop) as site:
            async with Showonce(home=Path(scratch, "home"), model="none") as showonce:
                await _Tour(showonce, shop, audience).play(site)


def _apart_from_the_users_data() -> AbstractContextManager[object]:
    """Their database, key and passwords have no part in the demo."""
    theirs = ("SHOWONCE_DATABASE_URL", "SHOWONCE_SECRET_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(theirs)}
    return patch.dict(os.environ, kept, clear=True, SHOWONCE_HOME_KEY=os.urandom(32).hex())


@dataclass(frozen=True)
class _Tour:
    showonce: Showonce
    shop: Shop
    audience: Audience

    async def play(self, site: str) -> None:
        sentence = "Change the price of Blue Kettle to 19.50"
        self.audience.heading(f'1. Show it once, in a small shop\'s back office: "{sentence}"')
        names = {"product": "Blue Kettle", "price": "19.50"}
        lesson = await self.showonce.teach("change-price", site, sentence, names, script=demonstrate)
        assert lesson, "only a review discards a lesson"
        self.audience.recipe(lesson.recipe, lesson.evidence)

        self.audience.heading("2. Ask for another change, in words")
        await self._ask("Desk Lamp", "31.00")

        self.audience.heading("3. The shop is redesigned, with controls renamed and moved. Ask again")
        self.shop.redesigned = True
        if not (await self._ask("Watering Can", "16.75")).repairs:
            raise ShowonceError(
                "The demo went wrong: the redesign called for a repair, but none is reported."
            )

        self.audience.heading("4. Ask for a product that is not there")
        await self._ask("Blue Kettle XS", "5.00")

    async def _ask(self, name: str, price: str) -> RunResult:
        request = f"Change the price of {name} to {price}"
        self.audience.line(f'$ showonce ask "{request}"')
        before = self.shop.products()
        expected = [replace(product, price=price) if product.name == name else product for product in before]
        plan = await self.showonce.plan(request)
        if plan.status != "planned":
            raise ShowonceError(f"The demo went wrong: {plan.message}")
        [result] = await self.showonce.run_plan(plan)
        self.audience.result(result)
        status = "stopped" if expected == before else "done"
        if result.status != status or self.shop.products() != expected:
            raise ShowonceError(f"The demo went wrong: it should be {status}. Prices: {self.shop.prices()}.")
        stored = (
            f"{name} costs {self.shop.prices()[name]}, and nothing else" if status == "done" else "nothing"
        )
        self.audience.line(f"In the shop's database, {stored} changed.")
        return result
