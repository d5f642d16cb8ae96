"""python -m benchmarks.ladder APP: install it if need be, and serve it with its seeded data until Ctrl-C."""

import argparse
import signal
from contextlib import suppress

from ..apps.base import PASSWORD
from . import APPS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ladder", description=__doc__)
    parser.add_argument("app", choices=list(APPS))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with APPS[parser.parse_args().app]() as app, suppress(KeyboardInterrupt):
        print(f"{app.url} (sign in as {app.user}, password {PASSWORD})", flush=True)
        app.process.wait()


if __name__ == "__main__":
    main()
