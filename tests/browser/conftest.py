import pytest_asyncio
from playwright.async_api import async_playwright
from showonce.browser.launch import launch
from showonce.browser.window import Window


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def chromium():
    async with async_playwright() as playwright:
        browser = await launch(playwright, headless=True)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def tab(chromium):
    context = await chromium.new_context()
    yield await Window(context, lambda _: None).start(await context.new_page())
    await context.close()
