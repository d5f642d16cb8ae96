"""The shop, a recipe taught on it, a server for each test file, and pytest-playwright's browser."""

import asyncio
import io
import shutil
from concurrent.futures import ThreadPoolExecutor

import keyring
import pytest
from keyring.backends import fail
from PIL import Image
from playwright.sync_api import expect
from pytest_playwright import pytest_playwright
from showonce.app import Showonce
from showonce.app.demo.shop import Shop
from showonce.app.demo.site import serve
from showonce.app.demo.tour import demonstrate
from showonce.browser.launch import find_browser
from support.console_server import PATIENCE, serving


@pytest.fixture(scope="module", autouse=True)
def apart_from_the_users_data():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
        for name in ("SHOWONCE_DATABASE_URL", "SHOWONCE_MODEL"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    shop = Shop(tmp_path_factory.mktemp("shop") / "shop.db")
    with serve(shop) as shop.site:
        yield shop


@pytest.fixture(scope="module")
def server(tmp_path_factory, shop, apart_from_the_users_data):
    taught, home = tmp_path_factory.getbasetemp() / "taught", tmp_path_factory.mktemp("console") / "home"

    async def teach():
        async with Showonce(taught, "none") as showonce:
            names = {"product": "Blue Kettle", "price": "19.50"}
            sentence = "Change the price of Blue Kettle to 19.50"
            lesson = await showonce.teach("change-price", shop.site, sentence, names, script=demonstrate)
            for step in lesson.evidence.steps.values():  # a script can outrun the recorder's own pictures
                step.picture = "page.png"
            Image.new("RGB", (1280, 900), "silver").save(picture := io.BytesIO(), "png")
            showonce.home.library.remove("change-price")
            showonce.home.library.save(lesson.recipe, lesson.evidence, {"page.png": picture.getvalue()})

    if not taught.exists():
        with ThreadPoolExecutor(1) as thread:  # this one may have Playwright's loop
            thread.submit(asyncio.run, teach()).result()
    shutil.copytree(taught, home)
    with serving(home, shop) as server:
        yield server


def for_one_file(fixture):
    return pytest.fixture(scope="module")(fixture.__wrapped__)


# pytest-playwright keeps these for the session, and while Playwright's loop runs no asyncio test can.
playwright = for_one_file(pytest_playwright.playwright)
browser_type = for_one_file(pytest_playwright.browser_type)
launch_browser = for_one_file(pytest_playwright.launch_browser)
browser = for_one_file(pytest_playwright.browser)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    path = find_browser(headless=browser_type_launch_args.get("headless", True))
    microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    return {**browser_type_launch_args, "executable_path": path, "args": microphone}


@pytest.fixture(scope="module")
def browser_context_args():
    return {"viewport": {"width": 1280, "height": 860}, "locale": "en-GB", "timezone_id": "Europe/Berlin"}


@pytest.fixture
def page(page):
    """An error in a script, or anything that the content security policy blocks, fails the test."""
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.set_default_timeout(PATIENCE * 1000)
    expect.set_options(timeout=PATIENCE * 1000)
    yield page
    assert not faults


@pytest.fixture
def visit(page, server):
    def visit(path):
        page.goto(f"{server.address}#/{path}")
        expect(page.locator("main:not([aria-busy]) h1")).to_be_visible()

    return visit
