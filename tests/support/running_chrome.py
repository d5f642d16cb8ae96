"""A browser that `--cdp` can attach to."""

import socket
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from showonce.browser.launch import find_browser


@contextmanager
def running_chrome(profile):
    """Its address, and its page as another program drives it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=find_browser(headless=True), args=[f"--remote-debugging-port={port}"]
        )
        yield f"http://127.0.0.1:{port}", context.pages[0]
        context.close()
