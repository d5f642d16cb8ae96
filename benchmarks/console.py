"""python -m benchmarks.console: the console's pages in a large home folder. See docs/speed.md."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright
from showonce.browser.launch import find_browser
from showonce.recipes.results import Repair, RunResult, StepReport
from showonce.store.home import Home
from showonce.store.tables import runs

SITE = "http://127.0.0.1:9"  # nothing runs, so nothing is sent there
ROUNDS = 5
RECIPE = """format: 1
name: {name}
examples: ["Set the {field} of {{product}} to {{value}}"]
site: {site}
params:
  product: {{type: text, example: Blue Kettle}}
  value: {{type: number, example: "19.50"}}
steps:
  - open: /
  - click: {{link: Products}}
  - click: {{link: "{{product}}", in: {{column: Name}}}}
  - fill: {{spinbutton: {field}, with: "{{value}}"}}
  - click: {{button: Save}}
    commit: true
"""
# Resolves once the new page's heading is there and a frame has been drawn.
GO = """hash => new Promise(resolve => {
  const [began, main] = [performance.now(), document.querySelector("main")];
  new MutationObserver((_, watch) => {
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
  }).observe(main, {childList: true});
  location.hash = hash;
})"""


def furnish(home: Home, recipes: int, count: int) -> None:
    """Half of the runs are one recipe's. Of all, 8% stopped, 2% failed and 0.1% are in doubt."""
    chance, names = random.Random(1), [f"set-field{number}" for number in range(recipes)]
    for name in names:
        (folder := home.library.folder(name)).mkdir()
        (folder / "recipe.yaml").write_text(RECIPE.format(name=name, field=name[4:], site=SITE))
    steps = [
        StepReport(number=n, key=f"{n}", words='Click the link "Products"', outcome="done") for n in range(5)
    ]
    facts = {"params": {"product": "Desk Lamp", "value": 31}, "site": SITE, "steps": steps}
    first, rows = datetime.now(UTC) - timedelta(minutes=count), []
    for number in range(count):
        [status] = chance.choices(["done", "stopped", "failed", "in_doubt"], [899, 80, 20, 1])
        name, at = names[0] if number % 2 else chance.choice(names), first + timedelta(minutes=number)
        message = f"Sign in again: run `showonce login {SITE}`." if status == "stopped" else f"Ran {name}."
        run = RunResult(
            id=f"{number:012}", status=status, message=message, recipe=name, started_at=at, **facts
        )
        row = {"started_at": at.timestamp(), "has_pictures": False, "is_workflow": False}
        rows.append(row | {"id": run.id, "recipe": name, "status": status, "result": run.model_dump_json()})
    with home.database.transaction() as connection:
        connection.execute(runs.insert(), rows)
    for number, name in enumerate(names[:200]):
        repair = Repair(
            id=f"r{number}", step=5, way="similarity", before='button "Save"', after='button "Apply"'
        )
        home.repairs.keep(name, SITE, "5", repair, {"summary": repair.after})


def measure(page: Page, count: int) -> None:
    middle = time.time() - 30 * count
    pages = {
        "Ask": "ask",
        "Inbox": "inbox",
        "Recipes": "recipes",
        "Recipes, searched": "recipes?search=field7",
        "A recipe": "recipes/set-field0",
        "Runs": "runs",
        "Runs, halfway back": f"runs?after={middle}_0",
        "The busiest recipe's runs in doubt": "runs?recipe=set-field0&status=in_doubt",
        "A rare recipe's runs that are done": "runs?recipe=set-field1&status=done",
        "A run": f"runs/{count // 2:012}",
    }
    for name, path in pages.items():
        times = []
        for _ in range(ROUNDS):
            page.evaluate(GO, "#/logins")
            times.append(page.evaluate(GO, f"#/{path}"))
            assert page.locator("main > .page > .notice.error, .empty").count() == 0, page.inner_text("main")
        print(f"{name}: median {median(times):.0f} ms, worst {max(times):.0f} ms", flush=True)
    page.evaluate(GO, "#/ask")
    for number in range(3):
        page.get_by_label("What shall I do?").fill(f"Set the field{number} of Desk Lamp to 31")
        began = time.perf_counter()
        page.keyboard.press("Enter")
        page.get_by_role("heading", name="The plan").nth(number).wait_for()
        print(f"Plan {number + 1}: {1000 * (time.perf_counter() - began):.0f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.console", description=__doc__)
    parser.add_argument("--recipes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=100_000)
    sizes = parser.parse_args()
    os.environ.pop("SHOWONCE_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        furnish(Home(Path(scratch)), sizes.recipes, sizes.runs)
        command = [sys.executable, "-c", "from showonce.app.cli import main; main()", "serve", "--port", "0"]
        settings = os.environ | {"SHOWONCE_HOME": scratch, "SHOWONCE_MODEL": "none"}
        page = playwright.chromium.launch(executable_path=find_browser(headless=True)).new_page()
        with subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True) as server:
            try:
                address, began = server.stdout.readline().split()[-1], time.perf_counter()
                page.goto(address)
                page.locator("h1").wait_for()
                print(f"The first page ever, which reads every recipe: {time.perf_counter() - began:.1f} s")
                measure(page, sizes.runs)
            finally:
                server.terminate()


main()
