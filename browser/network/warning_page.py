"""Chrome's page about a certificate that it does not trust."""

import asyncio
import base64
import ssl
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page

from ...recipes.recipe import origin_of
from .holding import Event

Trusts = Callable[[str, str], bool]  # given an origin, and a certificate as PEM
SECONDS = 3


async def shows_warning(page: Page) -> bool:
    """The headless shell has no such page."""
    with suppress(PlaywrightError):
        await page.locator("#details-button").wait_for(timeout=SECONDS * 1000)
        return True
    return False


async def go_on_if_trusted(page: Page, url: str, trusts: Trusts) -> None:
    """A browser that was attached to does not know what Showonce trusts.

    It then takes that one certificate.
    """
    refused: asyncio.Queue[str] = asyncio.Queue()

    def hear(event: Event) -> None:
        if chain := event["visibleSecurityState"].get("certificateSecurityState", {}).get("certificate"):
            refused.put_nowait(ssl.DER_cert_to_PEM_cert(base64.b64decode(chain[0])))

    with suppress(PlaywrightError, TimeoutError):
        session = await page.context.new_cdp_session(page)
        session.on("Security.visibleSecurityStateChanged", hear)
        await session.send("Security.enable")
        certificate = await asyncio.wait_for(refused.get(), SECONDS)
        await session.detach()
        if await asyncio.to_thread(trusts, origin_of(url), certificate):
            await page.click("#details-button", timeout=SECONDS * 1000)
            await page.click("#proceed-link", timeout=SECONDS * 1000)
            await page.wait_for_url("https://**")
