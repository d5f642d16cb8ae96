"""`showonce serve` as its own process beside the demo shop, and ways to put it in each state."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import httpx2
from showonce.app.demo.shop import Shop
from showonce.recipes.recipe import Recipe
from showonce.recipes.results import RunResult
from showonce.store.home import Home

from support.stored_recipes import overwrite

PATIENCE = 60  # seconds, for a loaded machine
COMMAND = [sys.executable, "-c", "from showonce.app.cli import main; main()", "serve"]
ASKS_FIRST = """async def main(trigger):
    if await ask_approval(f"Set the price of {trigger['product']}?"):
        await change_price(product=trigger["product"], price=trigger["price"])
        return {"changed": True}
    return {"changed": False}
"""


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return met


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def csv_upload(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


def card(page, title):
    return page.locator("section.card").filter(has=page.get_by_role("heading", name=title, exact=True))


def environment(home):
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("SHOWONCE_", "OPENAI_"))
    }
    own = {"SHOWONCE_HOME": str(home), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    own |= {
        "XDG_CONFIG_HOME": str(home.with_name("config")),
        "XDG_RUNTIME_DIR": "",
        "DBUS_SESSION_BUS_ADDRESS": "",
    }
    return kept | own | {name: os.environ.get(name, "") for name in ("SHOWONCE_BROWSER", "SHOWONCE_HOME_KEY")}


@dataclass
class Server:
    address: str  # as it was printed
    http: httpx2.Client
    home: Home
    shop: Shop | None

    def api(self, method, path, **body):
        answer = self.http.request(method, f"/api/{path}", json=body or ({} if method == "POST" else None))
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def copy(self, name, *examples):
        """Of the taught recipe, so that no test depends on another's edits."""
        library = self.home.library
        shutil.copytree(library.folder("change-price"), library.folder(name))
        overwrite(library, library.load(name).model_copy(update={"examples": list(examples)}))
        return name

    def reader(self, name):
        """A recipe that reads the list of products."""
        recipe = self.home.library.load(self.copy(name)).model_dump(exclude_defaults=True)
        steps = [{"open": "/products"}, {"read_list": {"as": "products", "columns": {"Name": "text"}}}]
        overwrite(self.home.library, Recipe.model_validate(recipe | {"params": {}, "steps": steps}))
        return name

    def schedule(self, name, **body):
        """One whose time does not come in a test."""
        return self.api("POST", "schedules", name=name, when="0 3 29 2 *", **body)

    def run(self, recipe, **params):
        return self.api("POST", "runs", recipe=recipe, params=params, tries=1, wait=True)

    def ended(self, session):
        return until(lambda: (now := self.api("GET", f"live/{session['id']}"))["ended"] and now)

    def add_run(self, id, **fields):
        facts = {"status": "done", "message": "Ran it.", "recipe": "change-price", "params": {}}
        facts |= {"site": "http://127.0.0.1", "started_at": datetime.now(UTC)}
        self.home.history.add(RunResult(id=id, **facts | fields))
        return id

    def repair(self, name):
        """A real one, on the redesigned shop."""
        self.shop.redesigned = True
        try:
            spec = {"name": self.copy(name), "params": {"product": "Oak Bookend", "price": 13}}
            run = self.ended(self.api("POST", "live/run", **spec))["result"]
        finally:
            self.shop.redesigned = False
        assert run["status"] == "done" and run["repairs"], run
        return run

    def expire_login(self, name):
        """A real stop, of a recipe that has no login of its own."""
        recipe = self.home.library.load(self.copy(name))
        overwrite(self.home.library, recipe.model_copy(update={"login": [], "account": name}))
        return self.run(name, product="Oak Bookend", price=14)

    def await_approval(self, name, product, price):
        self.api("PUT", f"workflows/{name}", source=ASKS_FIRST)
        run = self.api("POST", f"workflows/{name}/runs", input={"product": product, "price": price})
        return until(lambda: self.api("GET", f"workflow-runs/{run['id']}")["approval"])


@contextmanager
def serving(home: Path, shop=None):
    """On the way out, it must stop cleanly at SIGTERM, having logged neither its token nor a fault."""
    log = home.with_suffix(".log")
    with log.open("w") as errors:
        process = subprocess.Popen(
            [*COMMAND, "--port", "0"], env=environment(home), stdout=subprocess.PIPE, stderr=errors, text=True
        )
    with process:
        try:
            printed = re.search(r"(http://127\.0\.0\.1:\d+)/\?token=(\w+)", process.stdout.readline())
            assert printed, log.read_text()
            headers = {"Authorization": f"Bearer {printed[2]}"}
            with httpx2.Client(
                base_url=printed[1], headers=headers, timeout=PATIENCE, trust_env=False
            ) as http:
                yield Server(printed[0], http, Home(home), shop)
            process.send_signal(signal.SIGTERM)
            assert process.wait(PATIENCE) == 0, log.read_text()
        finally:
            process.kill()
    assert printed[2] not in log.read_text()
    assert "Traceback" not in log.read_text(), log.read_text()
