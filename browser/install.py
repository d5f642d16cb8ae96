"""Getting a browser: one that is installed, else Playwright's download, else Debian's package."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator

from playwright.async_api import async_playwright

from ..connections.network import Network
from ..recipes.errors import ShowonceError
from ..store.home import Home
from .launch import NoBrowser, find_browser, launch, why_no_sandbox

_PLAYWRIGHT = (sys.executable, "-m", "playwright")
_DOWNLOADS = ("cdn.playwright.dev", 443)
_APT_PACKAGES = ("chromium", "fonts-liberation")
_APT_SHELL = "chromium-headless-shell"  # older releases of Debian lack it
_APT_INSTALL = ("apt-get", "install", "-y", "-qq", "--no-install-recommends")


async def probe() -> str:
    """Start the browser that a run would use, and name it. Raises NoBrowser."""
    async with async_playwright() as playwright:
        browser = await launch(playwright, headless=True)
        await browser.close()
    path = find_browser(headless=True)
    sandbox = f"no sandbox: {reason}" if (reason := why_no_sandbox(path)) else "sandboxed"
    return f"{path or 'Chromium from Playwright'} (version {browser.version}; {sandbox})"


def ensure_browser(progress: Callable[[str], None], home: Home | None = None) -> str:
    """The name of a browser that starts, after installing one if need be."""
    ways = _ways_to_install()
    while True:
        try:
            return asyncio.run(probe())
        except NoBrowser as error:
            way = next(ways, None)
            if way is None:
                raise ShowonceError(
                    "No browser could be installed. Install Chrome, Edge or Chromium yourself, "
                    f"or set SHOWONCE_BROWSER to one. Last error: {error.reason}"
                ) from error
        doing, commands = way
        progress(doing)
        for command in commands:
            # Whether it worked is judged by starting the browser, not by the exit code.
            environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", **_network_of(home)}
            subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, env=environment, check=False)


def _network_of(home: Home | None) -> dict[str, str]:
    """For Playwright's download, which Node makes."""
    variables = {"NODE_USE_SYSTEM_CA": "1"}
    if authorities := os.environ.get("SSL_CERT_FILE"):
        variables["NODE_EXTRA_CA_CERTS"] = authorities
    if home and (proxy := Network(home).proxy_for(_DOWNLOADS)):
        variables["HTTPS_PROXY"] = proxy.address
    return variables


def _ways_to_install() -> Iterator[tuple[str, list[tuple[str, ...]]]]:
    yield "Downloading Playwright's Chromium", [(*_PLAYWRIGHT, "install", "chromium")]
    if sys.platform == "linux" and os.geteuid() == 0 and shutil.which("apt-get"):
        packages = [
            ("apt-get", "update", "-qq"),
            (*_APT_INSTALL, *_APT_PACKAGES),
            (*_APT_INSTALL, _APT_SHELL),
        ]
        yield "Installing the chromium package", packages
        # Ubuntu's package is only a pointer to a snap; there the download just lacks its libraries.
        yield "Installing the libraries Chromium needs", [(*_PLAYWRIGHT, "install-deps", "chromium")]
