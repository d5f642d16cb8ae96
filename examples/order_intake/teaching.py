"""The five recipes of order intake, each shown once to the recorder as a person would show it."""

from playwright.async_api import Page
from showonce.app import Showonce

from ..setting import sign_in


async def download(page: Page) -> None:
    async with page.expect_download():
        await page.get_by_role("row", name="Plant Stand").get_by_role("link", name="Download").click()


async def look_up_stock(page: Page) -> None:
    await sign_in(page)
    await page.get_by_role("link", name="Parts").click()
    await page.get_by_role("link", name="Plant Stand").click()
    await page.get_by_role("columnheader", name="Stock").click(modifiers=["Alt"])


async def request(page: Page) -> None:
    await sign_in(page)
    await page.get_by_role("link", name="Purchasing").click()
    await page.get_by_label("Part").focus()
    await page.keyboard.type("Leg")
    await page.get_by_label("Quantity").fill("7")
    await page.get_by_role("button", name="Send request").click()
    await page.get_by_role("status").wait_for()


def decide(button: str, order: str):
    async def script(page: Page) -> None:
        await sign_in(page)
        await page.get_by_role("link", name="Orders").click()
        await page.get_by_role("row", name=order).get_by_role("button", name=button).click()
        await page.get_by_role("status").wait_for()

    return script


async def teach_all(shop: str, supplier: str) -> None:
    lessons = [
        (
            "download-workbook",
            supplier,
            "Download the parts workbook of Plant Stand",
            {"product": "Plant Stand"},
            download,
        ),
        (
            "look-up-stock",
            shop,
            "Look up the stock for Plant Stand",
            {"product": "Plant Stand"},
            look_up_stock,
        ),
        ("accept-order", shop, "Accept order A-101", {"order": "A-101"}, decide("Accept", "A-101")),
        ("refuse-order", shop, "Refuse order A-102", {"order": "A-102"}, decide("Refuse", "A-102")),
        ("request-part", shop, "Request 7 more of Leg", {"part": "Leg", "quantity": 7}, request),
    ]
    async with Showonce(model="none") as showonce:
        for name, url, sentence, values, script in lessons:
            await showonce.teach(name, url, sentence, values, script=script)
            print(f'Taught {name}: "{sentence}"', flush=True)
