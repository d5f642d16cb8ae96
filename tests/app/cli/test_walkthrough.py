"""The commands of docs/walkthrough.md, as they are printed there, with what the page says that they print."""

import re
import shlex
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
from showonce.app.demo.shop import PASSWORD, USERNAME
from support.console_server import environment, until
from support.running_chrome import running_chrome

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[3] / "docs/walkthrough.md").read_text(encoding="utf-8")
SHOWONCE = [sys.executable, "-c", "from showonce.app.cli import main; main()"]
SHOP = "http://127.0.0.1:7467"


class Reader:
    """Adds only what a person gives by hand: a free port, the browser's window, and a yes."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.site, self.printed = folder, stack, "", ""
        self.env = environment(folder / "home") | {"SHOWONCE_MODEL": "none", "COLUMNS": "400"}

    def type(self, line):
        arguments = shlex.split(line.replace(SHOP, self.site))[1:]
        if arguments[0] in ("demo", "serve"):
            first = self.start(*arguments, "--port", "0").stdout.readline()
            self.site = self.site or re.search(r"http://[\d.:]+\d", first)[0]
            self.printed = first
        elif arguments[0] == "teach":
            self.teach(arguments)
        else:
            process = self.start(*arguments, *["--yes"] * (arguments[0] == "ask"))
            self.printed = process.communicate()[0]
            assert process.returncode == (3 if "Lamb" in line else 0), self.printed

    def start(self, *arguments):
        process = subprocess.Popen(
            [*SHOWONCE, *arguments],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)  # a shell may have its background jobs ignore Ctrl-C
        return process

    def teach(self, arguments):
        with running_chrome(self.folder / "profile") as (cdp, page):
            process = self.start(*arguments, "--cdp", cdp, "--yes")
            assert any("Recording" in line for line in process.stdout)
            page.get_by_label("Username").fill(USERNAME)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Log in").click()
            for link in ("Products", "Blue Kettle"):
                page.get_by_role("link", name=link, exact=True).click()
            page.get_by_label("Price").fill("19.50")
            page.get_by_role("button", name="Save").click()
            page.get_by_role("status").wait_for()
            process.send_signal(signal.SIGINT)
            self.printed = process.communicate()[0]
        assert process.returncode == 0, self.printed

    def prices(self):
        with httpx2.Client(base_url=self.site, trust_env=False, follow_redirects=True) as shop:
            shop.post("/login", data={"username": USERNAME, "password": PASSWORD})
            rows = shop.get("/products").text.split("<tr")[2:]
        return {re.search(r">([^<]+)</a>", row)[1]: re.search(r"\d+\.\d\d", row)[0] for row in rows}


def test_from_installing_to_a_scheduled_sheet(tmp_path):
    with ExitStack() as stack:
        reader = Reader(tmp_path, stack)
        for kind, block in re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL):
            if kind == "csv":
                (tmp_path / "prices.csv").write_text(block, encoding="utf-8")
            elif kind == "text":
                assert block.strip().replace(SHOP, reader.site) in reader.printed
            for line in re.findall(r"^showonce .*", block, re.MULTILINE):
                if "run-now" in line:
                    with (tmp_path / "prices.csv").open("a", encoding="utf-8") as sheet:
                        sheet.write("Blue Kettle XL,36\n")
                reader.type(line)
                if "run-now" in line:
                    until(lambda: reader.prices()["Blue Kettle XL"] == "36.00")
        assert reader.prices() == {
            "Blue Kettle": "19.50",
            "Blue Kettle XL": "36.00",
            "Desk Lamp": "31.00",
            "Linen Apron": "19.90",
            "Oak Bookend": "13.50",
            "Watering Can": "16.75",
        }
