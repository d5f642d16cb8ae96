"""python -m benchmarks.recording: what recording adds to an event, and how long generalising takes."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from playwright.async_api import Page
from showonce.browser.browsers import Browsers
from showonce.recorder.capture.events import Brief
from showonce.recorder.capture.log import Log
from showonce.recorder.demonstration import learn, record
from showonce.store.home import Home

ROWS = 2500  # of eight elements each
ROUNDS = 15
URL = "http://127.0.0.1:9/"  # answered by a route: nothing is sent
# The recorder's listeners come first, so the page's own hears each event that much later.
PAGE = """<!doctype html><title>Stock</title><script>
  window.delays = [];
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, (event) => delays.push(performance.now() - event.timeStamp), true);
</script><button>Refresh</button> <button>Export</button> {fields}
<table><thead><tr><th>Name<th>Count<th>Actions<tbody>{rows}</table>"""
FIELD = "<label>Field {letter} <input></label>"
ROW = '<tr><td><a href="#{n}">Item {n}</a><td><span>{n}</span><td><button>Edit</button><button>Drop</button>'


async def serve(page: Page) -> None:
    fields = "".join(FIELD.format(letter=chr(65 + n)) for n in range(15))
    body = PAGE.format(fields=fields, rows="".join(ROW.format(n=n) for n in range(ROWS)))
    await page.route(URL, lambda route: route.fulfill(body=body, content_type="text/html"))


async def delays(page: Page) -> dict[str, list[float]]:
    """Milliseconds from each kind of input to the page hearing of it."""

    async def click(selector: str, index: int, rest: int = 150) -> None:
        script = "([css, n]) => document.querySelectorAll(css)[n].getBoundingClientRect().toJSON()"
        box = await page.evaluate(script, [selector, index])
        await page.mouse.move(box["x"] + 4, box["y"] + 4)
        await page.wait_for_timeout(rest)
        await page.mouse.click(box["x"] + 4, box["y"] + 4)

    async def first_key(n: int) -> None:
        await page.evaluate("n => document.querySelectorAll('input')[n].focus()", n % 15)
        await page.wait_for_timeout(150)
        await page.keyboard.press("x")

    gestures = {
        "click on a button of its own": lambda n: click("body > button", n % 2),
        "click on a row's button": lambda n: click("td > button", n),
        "click on a row's link": lambda n: click("td > a", n % 15),
        "the same, the pointer not resting": lambda n: click("td > a", n % 15, rest=0),
        "first key in a field": first_key,
        "later keys": lambda _: page.keyboard.press("y"),
    }
    measured = {}
    for name, gesture in gestures.items():
        for n in range(ROUNDS):
            await page.wait_for_timeout(150)
            await gesture(n)
        measured[name] = await page.evaluate("delays.splice(0)")
    return measured


async def thirty_steps(page: Page) -> None:
    for n in range(15):
        await page.locator("input").nth(n).press_sequentially(f"value number {n}")
        await page.locator("td > button").nth(2 * n).click()


async def main() -> None:
    browsers, recorded = Browsers(Home()), {}
    brief = Brief(name="stock", url=URL, say="Edit Item 3 with value number 3")

    async def demonstrate(script, folder: Path) -> Log:
        async with browsers.page(cdp=None, headless=True) as page:
            await serve(page)
            await record(
                page, brief, log := Log(folder), script=script, stop=asyncio.Event(), say=lambda _: None
            )
            return log

    async def measure(page: Page) -> None:
        recorded.update(await delays(page))

    with tempfile.TemporaryDirectory() as scratch:
        async with browsers.page(cdp=None, headless=True) as page:
            await serve(page)
            await page.goto(URL)
            elements = await page.evaluate("document.querySelectorAll('*').length")
            plain = await delays(page)
        await demonstrate(measure, Path(scratch, "events"))
        log = await demonstrate(thirty_steps, Path(scratch, "steps"))
        began = time.perf_counter()
        steps = len(learn(brief, log, {}, {}).lesson.recipe.steps) - 1
        took = time.perf_counter() - began
    await browsers.close()
    print(f"Added to an event on a page of {elements:,} elements, median of {ROUNDS}:")
    for name, times in recorded.items():
        print(f"  {name:34} {statistics.median(times) - statistics.median(plain[name]):5.1f} ms")
    print(f"{steps} steps ({len(log.events)} events) became a recipe, with its pictures, in {took:.2f} s")


if __name__ == "__main__":
    asyncio.run(main())
