"""The demo's shop, left open for a person to practise on."""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from ...recipes.errors import InputError
from .shop import PASSWORD, USERNAME, Shop
from .site import serve


def open_shop(port: int, say: Callable[[str], None]) -> None:
    """Until Ctrl-C. It starts with the same products each time."""
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="showonce-shop-"))
        try:
            site = stack.enter_context(serve(Shop(Path(scratch, "shop.db")), port=port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used ({error.strerror}). Give another with --port."
            ) from None
        say(f"The shop is at {site}. Sign in as {USERNAME} with {PASSWORD}. Ctrl-C closes it.")
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)  # on Windows, Ctrl-C ends a sleep, but no wait for a thread
