"""Makes the manual's pictures from a real demonstration and real runs on the demo's shop: `make pictures`."""

import asyncio
import base64
import io
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image
from playwright.async_api import Locator, Page, async_playwright
from showonce.app import RunResult, Showonce
from showonce.app.demo.shop import PASSWORD, USERNAME, Shop
from showonce.app.demo.site import serve
from showonce.browser.launch import find_browser

HERE = Path(__file__).parent
SENTENCE = "Change the price of Blue Kettle to 19.50"
WIDTH, HEIGHT, CUT = 1280, 900, 580  # of a page, and how much of its top is shown
SCALE = 0.6
DEBUGGING = 7468
FRAME = f"""<!doctype html>
  <body style="margin: 0; width: {WIDTH}px; background: #1d232b; font: 25px/1.4 monospace">
  <p id="said" style="height: 70px; margin: 0; padding: 14px 24px; color: #fff; white-space: pre"></p>
  <div style="position: relative; height: {CUT}px; overflow: hidden"><img id="page" width="{WIDTH}">
    <div id="mark" style="position: absolute; outline: 4px solid #e5007d; outline-offset: 4px"></div></div>"""
DRAW = """async ([said, source, box]) => {
  document.getElementById("said").textContent = said;
  document.getElementById("mark").hidden = !box;
  const [left, top, width, height] = (box ?? []).map((length) => `${length}px`);
  Object.assign(document.getElementById("mark").style, { left, top, width, height });
  await Object.assign(document.getElementById("page"), { src: source }).decode();
}"""


class Film:
    def __init__(self, canvas: Page) -> None:
        self._canvas, self._frames, self._milliseconds = canvas, list[Image.Image](), list[int]()

    async def add(self, said: str, picture: bytes, box: Sequence[float] | None, milliseconds: int) -> None:
        await self._canvas.set_content(FRAME)
        await self._canvas.evaluate(DRAW, [said, f"data:;base64,{base64.b64encode(picture).decode()}", box])
        frame = Image.open(io.BytesIO(await self._canvas.locator("body").screenshot())).convert("RGB")
        self._frames.append(frame.resize([round(SCALE * side) for side in frame.size], Image.LANCZOS))
        self._milliseconds.append(milliseconds)

    def save(self, file: Path) -> None:
        first, *rest = self._frames
        first.save(file, save_all=True, append_images=rest, duration=self._milliseconds, loop=0)


async def teach(showonce: Showonce, site: str, page: Page, film: Film) -> None:
    """In a browser that Showonce attaches to, so that it shows its bar as it does to a person."""
    said = f'1. Show it once\n$ showonce teach change-price URL --say "{SENTENCE}"'

    async def point(element: Locator) -> Locator:
        await element.hover()
        await asyncio.sleep(0.5)  # as a person does, and the bar catches up
        box = await element.bounding_box()
        await film.add(said, await element.page.screenshot(), box and list(box.values()), 1100)
        return element

    async def demonstrate() -> None:
        await page.get_by_label("Username").fill(USERNAME)
        await page.get_by_label("Password").fill(PASSWORD)
        await page.get_by_role("button", name="Log in").click()
        for link in ("Products", "Blue Kettle"):
            await (await point(page.get_by_role("link", name=link, exact=True))).click()
        await page.get_by_label("Price").fill("19.50")
        await point(page.get_by_label("Price"))
        await page.screenshot(path=HERE / "teaching.png")
        await (await point(page.get_by_role("button", name="Save"))).click()
        await point(page.get_by_role("status"))
        done.set()

    done = asyncio.Event()
    teaching = showonce.teach("change-price", site, SENTENCE, cdp=f"http://127.0.0.1:{DEBUGGING}", stop=done)
    await asyncio.gather(teaching, demonstrate())


async def replay(showonce: Showonce, film: Film, title: str, product: str) -> RunResult:
    said = f'{title}\n$ showonce run change-price product="{product}" price=31'
    result = await showonce.run("change-price", {"product": product, "price": 31})
    for step in result.steps:
        if step.picture:
            picture = (showonce.home.run_folder(result.id) / step.picture).read_bytes()
            box = step.outline and [
                part * side for part, side in zip(step.outline, (WIDTH, HEIGHT) * 2, strict=True)
            ]
            await film.add(said, picture, box, 700)
    lines = re.findall(r"\S.{0,80}(?:\s|$)", f"{result.status}: {result.message}")
    await film.add("\n".join(lines), picture, None, 3000)
    return result


async def console(showonce: Showonce, page: Page, sheet: Path, repaired: RunResult) -> None:
    command = [sys.executable, "-m", "showonce.app", "serve", "--port", "0"]
    server = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        address = re.search(r"http\S+", (await server.stdout.readline()).decode())[0]
        sheet.write_text("product,price\nLinen Apron,19.90\nOak Bookend,13.50\n", encoding="utf-8")
        showonce.schedules.add("change-price", "weekdays at 9", rows=sheet, repeat="once")
        await page.goto(address)
        showonce.schedules.run_now("change-price")
        while sum(bool(run.schedule) for run in showonce.runs(status="done")) < 2:
            await asyncio.sleep(0.2)
        for name, route, sign, height in (
            ("schedule", "schedules", "Run now", 420),
            ("runs", "runs", "Oak Bookend", CUT),
            ("console", f"runs/{repaired.id}", "repaired", HEIGHT),
        ):
            await page.goto(f"{address.partition('?')[0]}#/{route}")
            await page.get_by_text(sign).first.wait_for()
            await asyncio.sleep(2)  # for its pictures
            await page.screenshot(
                path=HERE / f"{name}.png", clip={"x": 0, "y": 0, "width": WIDTH, "height": height}
            )
    finally:
        server.terminate()
        await server.wait()


async def main(folder: Path) -> None:
    shop = Shop(folder / "shop.db")
    with serve(shop, port=7467) as site:
        async with async_playwright() as playwright, Showonce(playwright=playwright) as showonce:
            chromium, path = playwright.chromium, find_browser(headless=True)
            page = await (await chromium.launch(executable_path=path)).new_page(
                viewport={"width": WIDTH, "height": HEIGHT}
            )
            teachers = await chromium.launch_persistent_context(
                folder / "profile",
                executable_path=path,
                args=[f"--remote-debugging-port={DEBUGGING}"],
                viewport={"width": WIDTH, "height": CUT},
            )
            await teach(showonce, site, teachers.pages[0], film := Film(page))
            await replay(showonce, film, "2. Run it with other values", "Desk Lamp")
            await replay(showonce, film, "3. It stops, and never guesses", "Desk Lamb")
            film.save(HERE / "teach-and-run.gif")
            shop.redesigned = True
            repaired = await showonce.run("change-price", {"product": "Watering Can", "price": "16.75"})
            await console(showonce, page, folder / "prices.csv", repaired)


with tempfile.TemporaryDirectory() as scratch:
    for variable in [
        name for name in os.environ if name.startswith("SHOWONCE_") and name != "SHOWONCE_BROWSER"
    ]:
        del os.environ[variable]
    os.environ.update(
        SHOWONCE_HOME=f"{scratch}/home", SHOWONCE_MODEL="none", SHOWONCE_HOME_KEY=os.urandom(32).hex()
    )
    asyncio.run(main(Path(scratch)))
