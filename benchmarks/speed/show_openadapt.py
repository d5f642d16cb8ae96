"""show_openadapt.py URL FOLDER: demonstrates adding a product to openadapt-flow, in its own Python."""

import os
import sys

from openadapt_flow.interactive_recorder import record_interactive


def demonstrate(page, pump) -> None:
    def write(selector: str, text: str) -> list:
        return [lambda: page.click(selector), lambda: page.keyboard.type(text, delay=20)]

    for gesture in [
        *write("#id_username", os.environ["APP_USER"]),
        *write("#id_password", os.environ["APP_PASSWORD"]),
        page.get_by_role("button", name="Log in").click,
        *write("#id_name", "Tea Towel"),
        *write("#id_price", "6.50"),
        page.get_by_role("button", name="Save", exact=True).click,
    ]:
        gesture()
        for _ in range(10):
            pump()


record_interactive(
    sys.argv[1], sys.argv[2], param_fields=("name", "price"), headless=True, script=demonstrate
)
