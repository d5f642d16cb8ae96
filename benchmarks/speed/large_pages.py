"""Large pages: locating among 20,000 elements, and reading a long table."""

import asyncio
import statistics
import tempfile
import time

from playwright.async_api import Page
from showonce.app import Showonce
from showonce.browser.browsers import Browsers
from showonce.browser.window import Window
from showonce.recipes.recipe import Recipe
from showonce.store.home import Home

from .pages import serving

ROWS = 2500  # of eight elements each
SIZES = (2500, 5000, 10_000)
ROUNDS = 5
ROW = '<tr><td><a href="#{n}">Item {n}</a><td><span>{n}</span><td><button>Edit</button><button>Drop</button>'
TABLE = "<table><thead><tr><th>Name<th>Count<th>Actions<tbody>{}</table>"
PAGES = {f"/{size}": TABLE.format("".join(ROW.format(n=n) for n in range(size))) for size in SIZES}
QUERY = {
    "record": False,
    "row": None,
    "also": [],
    "column": None,
    "containers": [],
    "nth": None,
    "fingerprint": None,
}


async def _median(action) -> float:
    taken = []
    for round_ in range(ROUNDS):
        began = time.perf_counter()
        await action(f"Item {2000 + round_}")
        taken.append(time.perf_counter() - began)
    return statistics.median(taken)


async def _locating(page: Page, url: str) -> None:
    tab = await Window(page.context).start(page)
    await page.goto(f"{url}/{ROWS}")

    async def find(**query: object) -> None:
        found = await tab.main.call("find", QUERY | query)
        aimed = await tab.main.call("aim", {"$element": found["number"]})
        await page.mouse.click(aimed["x"], aimed["y"])

    def row(name: str):
        return page.get_by_role("row", name=name)

    pairs = {
        "a link by its name": (
            lambda name: find(role="link", name=[name], record=True, column="Name"),
            lambda name: page.get_by_role("link", name=name, exact=True).click(),
        ),
        "a button in a named row": (
            lambda name: find(role="button", name=["Edit"], row=[name], column="Name"),
            lambda name: row(name).get_by_role("button", name="Edit").click(),
        ),
    }
    elements = await page.evaluate("document.querySelectorAll('*').length")
    print(f"Locating and clicking among {elements:,} elements, seconds, median of {ROUNDS}:")
    for what, (ours, theirs) in pairs.items():
        own, other = await _median(ours), await _median(theirs)
        print(f"  {what:24} {own:6.3f} against Playwright's {other:6.3f}  {own / other:5.2f}", flush=True)


async def _reading(url: str) -> None:
    print("Reading two columns of a table, seconds of that step:")
    with tempfile.TemporaryDirectory() as home:
        async with Showonce(home, "none") as showonce:
            for size in SIZES:
                columns = {"name": "text", "count": "number"}
                steps = [{"open": f"/{size}"}, {"read_list": {"as": "stock", "columns": columns}}]
                recipe = Recipe.model_validate({"format": 1, "name": "stock", "site": url, "steps": steps})
                showonce.home.library.save(recipe)
                result = await showonce.run("stock")
                if result.outputs.get("stock") != [{"name": f"Item {n}", "count": n} for n in range(size)]:
                    raise SystemExit(f"{size} rows were not read rightly: {result.message}")
                print(f"  {size:6,} rows {result.steps[-1].seconds:6.2f}", flush=True)


def measure() -> None:
    async def both(url: str) -> None:
        browsers = Browsers(Home())
        async with browsers.page(cdp=None, headless=True) as page:
            await _locating(page, url)
        await browsers.close()
        await _reading(url)

    with serving(PAGES, []) as url:
        asyncio.run(both(url))
