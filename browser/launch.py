"""Finding a Chrome, Edge or Chromium, and starting it."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from playwright.async_api import Browser, Playwright
from playwright.async_api import Error as PlaywrightError

from ..recipes.errors import ShowonceError
from ..store.settings import Settings

_HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")  # start in half the time
_COMMANDS = (
    "google-chrome-stable", "google-chrome", "microsoft-edge-stable", "microsoft-edge", "chromium",
    "chromium-browser",
)  # fmt: skip
_MAC_APPS = ("Google Chrome", "Microsoft Edge", "Chromium")
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
# The browser talks to the user's sites and to nobody else.
_QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
)
# A frame is kept from page to page, which saves a third of a small page's load. This switch replaces
# Playwright's of the same name, so the features after the first are those that it turns on.
KEEP_FRAMES = (
    "--enable-features=RenderDocument:level/crashed-frame,"
    "CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies"
)
# What Chrome, or Playwright in its place, says as it ends for want of a sandbox.
_NO_SANDBOX = re.compile(
    r"sandboxing failed|No usable sandbox|SUID sandbox|move to new (PID )?namespace|zygote_host"
)
_without_sandbox: set[str | None] = set()  # the browsers that said so


class NoBrowser(ShowonceError):
    """No browser is installed, or the one that is does not start."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason} Run `showonce setup`, or set SHOWONCE_BROWSER.")
        self.reason = reason


def find_browser(*, headless: bool) -> str | None:
    """The path of the browser to start, or None for Playwright's own."""
    if chosen := Settings().browser:
        if path := shutil.which(Path(chosen).expanduser()):
            return str(path)
        raise ShowonceError(f'SHOWONCE_BROWSER is "{chosen}", but there is no such program.')
    candidates = [*(_HEADLESS_SHELLS if headless else ()), *_usual_places()]
    return next(filter(None, map(shutil.which, candidates)), None)


def has_screen() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


async def launch(playwright: Playwright, *, headless: bool, more: Sequence[str] = ()) -> Browser:
    if not headless and not has_screen():
        raise ShowonceError(
            "There is no screen to open a window on (DISPLAY is not set). "
            "Use a desktop, or attach to a running Chrome with --cdp."
        )
    path, switches = find_browser(headless=headless), [*_QUIET, *[KEEP_FRAMES] * headless, *more]
    # Ctrl-C is ours to handle: a demonstration must be saved, and a commit's outcome read.
    start = partial(
        playwright.chromium.launch,
        executable_path=path,
        headless=headless,
        args=switches,
        handle_sigint=False,
        handle_sigterm=False,
    )
    try:
        if not why_no_sandbox(path):
            try:
                return await start(chromium_sandbox=True)
            except PlaywrightError as error:
                if sys.platform != "linux" or not _NO_SANDBOX.search(error.message):
                    raise
                _without_sandbox.add(path)
        return await start(chromium_sandbox=False)
    except PlaywrightError as error:
        raise _explain(error.message, path) from error


def why_no_sandbox(path: str | None) -> str | None:
    """None unless that browser is known not to start with its sandbox."""
    if sys.platform == "linux" and os.geteuid() == 0:
        return "Chrome has none for root"
    return "this system allows it no user namespaces" if path in _without_sandbox else None


def _usual_places() -> list[str]:
    if sys.platform == "darwin":
        folders = (Path("/Applications"), Path.home() / "Applications")
        return [f"{folder}/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for folder in folders]
    if sys.platform == "win32":
        roots = [os.environ[root] for root in _WINDOWS_ROOTS if root in os.environ]
        return [str(Path(root, program)) for program in _WINDOWS_PROGRAMS for root in roots]
    return list(_COMMANDS)


def _explain(message: str, path: str | None) -> ShowonceError:
    if "Executable doesn't exist" in message:
        return NoBrowser("No Chrome, Edge or Chromium was found.")
    if "XServer" in message or "Missing X server" in message:
        return ShowonceError(f"The screen {os.environ.get('DISPLAY', '')} cannot be reached (see DISPLAY).")
    if "remote debugging is disallowed" in message:
        return NoBrowser(
            f"A policy of this computer forbids programs to steer {path} (RemoteDebuggingAllowed). "
            "Ask its administrator, or use another of Chrome, Edge and Chromium."
        )
    lines = message.splitlines()
    cause = next((line.partition("[err] ")[2] for line in lines if "[err] " in line), lines[0])
    browser = path or "Playwright's Chromium"
    return NoBrowser(f"{browser} did not start ({cause}).")
