"""`showonce teach` and `showonce login` as processes, with a person's input coming from outside them."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy
import pytest
from PIL import ImageGrab
from showonce.store.secrecy.variables import variable_name
from support.running_chrome import running_chrome
from support.scrap_site import Site, field, form, html, redirect

pytestmark = pytest.mark.slow

SHOWONCE = [sys.executable, "-c", "from showonce.app.cli import main; main()"]
BUTTONS = ["move", "read", "pause", "undo", "done"]
PASSWORD = "hunter2-staple"


def eventually(condition, seconds=40):
    deadline = time.time() + seconds
    while not (met := condition()):
        assert time.time() < deadline, "it never happened"
        time.sleep(0.05)
    return met


@pytest.fixture
def site():
    """A form behind a login. Every field is at a known place, for a pointer that knows only pixels."""

    def at(top, inner):
        return f'<div style="position:fixed;left:0;top:{top}px;height:60px">{inner}</div>'

    def front(request):
        if request.cookies.get("session") == "open":
            return form(
                at(0, field("City", "autofocus")) + at(100, field("Street")), at(200, "<button>Save</button>")
            )
        return form(
            field("User", 'style="width:600px;height:400px"') + field("Password", "type=password"),
            "<button>Log in</button>",
            "/in",
        )

    def sign_in(request):
        if request.fields["password"] != PASSWORD:
            return html("No", 403)
        answer = redirect("/")
        answer.set_cookie("session", "open")
        return answer

    with Site() as served:
        served.route("/", front)
        served.route("/in", sign_in)
        yield served


@contextmanager
def started(*arguments, until):
    process = subprocess.Popen(
        [*SHOWONCE, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        assert any(until in line for line in process.stderr), "it ended before it was ready"
        yield process
    finally:
        process.kill()
        process.communicate()


@pytest.fixture
def chrome(tmp_path):
    with running_chrome(tmp_path / "profile") as address_and_page:
        yield address_and_page


def sign_in(page):
    page.get_by_label("User").fill("clerk")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("City").wait_for()


def save_oslo(page):
    page.get_by_label("City").fill("Oslo")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Saved.").wait_for()


def runs_for_bergen(site):
    site.forget()
    ran = subprocess.run([*SHOWONCE, "run", "move", "city=Bergen", "--json"], capture_output=True, text=True)
    assert json.loads(ran.stdout)["status"] == "done", ran.stdout
    return site.saved


def test_ctrl_c_saves_and_leaves_the_attached_browser_running(home, site, chrome):
    address, page = chrome
    with started(
        "teach", "move", site.url, "--say", "Move to Oslo", "--cdp", address, until="Recording"
    ) as teaching:
        sign_in(page)
        save_oslo(page)
        teaching.send_signal(signal.SIGINT)
        assert teaching.wait(40) == 0
    assert page.locator("showonce-bar").count() == 0
    assert runs_for_bergen(site) == [{"city": "Bergen", "street": ""}]


def test_a_teacher_who_was_signed_in_already_lends_that_session(home, site, chrome):
    address, page = chrome
    page.goto(site.url)
    sign_in(page)
    with started(
        "teach", "move", site.url, "--say", "Move to Oslo", "--cdp", address, "--yes", until="Recording"
    ) as teaching:
        save_oslo(page)
        teaching.send_signal(signal.SIGINT)
        assert teaching.wait(40) == 0
    assert home.library.load("move").login == []
    assert runs_for_bergen(site) == [{"city": "Bergen", "street": ""}]


def test_a_crash_loses_no_step_and_the_log_holds_no_password(home, site, chrome, cli, monkeypatch):
    address, page = chrome
    log = home.drafts / "move" / "events.jsonl"
    with started("teach", "move", site.url, "--say", "Move to Oslo", "--cdp", address, until="Recording"):
        sign_in(page)
        save_oslo(page)
        eventually(lambda: "Saved." in log.read_text())
    assert PASSWORD not in log.read_text()
    assert subprocess.run([*SHOWONCE, "teach", "move", "--recover"]).returncode == 0
    monkeypatch.setenv(variable_name(site.url, None, "password"), PASSWORD)
    assert runs_for_bergen(site) == [{"city": "Bergen", "street": ""}]


@pytest.fixture
def screen(monkeypatch):
    """A virtual screen, and a function that gives it a person's input."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24"], stdout=subprocess.PIPE, text=True
    ) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield (
            lambda *words: (
                subprocess.run(
                    ["xdotool", *map(str, words)], check=True, capture_output=True, text=True
                ).stdout
            )
        )
        server.terminate()


def sign_in_by_keys(screen, site):
    screen("mousemove", 300, 300, "click", 1, "sleep", 0.5)  # into the big User field
    screen("type", f"clerk\t{PASSWORD}\n")
    eventually(lambda: any(request.cookies for request in site.requests if request.path == "/"))
    time.sleep(1)


def bar_buttons():
    """The middle of each, left to right, found by its colour on the screen."""
    picture = numpy.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))
    painted = (picture == (0x39, 0x40, 0x59)).all(axis=2) | (picture == (0x2B, 0x6D, 0xE8)).all(axis=2)
    painted[: len(painted) // 2] = False  # the browser's own buttons are up there
    rows, columns = numpy.flatnonzero(painted.any(axis=1)), numpy.flatnonzero(painted.any(axis=0))
    spans = numpy.split(columns, numpy.flatnonzero(numpy.diff(columns) > 3) + 1)
    return [(int(span.mean()), int(numpy.median(rows))) for span in spans if len(span) > 10]


def test_in_a_real_window_the_bar_pauses_undoes_and_ends_without_being_recorded(home, site, screen):
    log = home.drafts / "move" / "events.jsonl"

    def press(button):
        seen = []

        def bar_holds_still():
            time.sleep(0.4)
            seen.append(bar_buttons())
            return len(seen[-1]) == len(BUTTONS) and seen[-3:] == [seen[-1]] * 3

        eventually(bar_holds_still)
        screen("mousemove", *seen[-1][BUTTONS.index(button)], "click", 1, "sleep", 0.7)

    with started("teach", "move", site.url, "--say", "Move to Oslo", until="Recording") as teaching:
        sign_in_by_keys(screen, site)
        screen("type", "Oslo\tWrong Street")
        eventually(lambda: "Wrong Street" in log.read_text())
        press("undo")
        press("pause")
        screen("type", " private")
        press("pause")
        screen("key", "Return")
        eventually(lambda: "Saved." in log.read_text())
        assert site.saved == [{"city": "Oslo", "street": "Wrong Street private"}]
        press("done")
        assert teaching.wait(40) == 0
    assert [step.kind for step in home.library.load("move").steps] == ["open", "fill", "press"]
    assert runs_for_bergen(site) == [{"city": "Bergen", "street": ""}]


def test_a_login_by_hand_serves_headless_runs(home, site, screen):
    recipe = home.library.folder("move")
    recipe.mkdir()
    (recipe / "recipe.yaml").write_text(
        f"format: 1\nname: move\nsite: {site.url}\nparams: {{city: {{type: text}}}}\nsteps:\n- open: /\n"
        "- fill: {textbox: City, with: '{city}'}\n"
        "- {click: {button: Save}, commit: true, expect: {text: Saved}}\n"
    )
    stopped = subprocess.run([*SHOWONCE, "run", "move", "city=Bergen"], capture_output=True, text=True)
    assert (stopped.returncode, "sign in again" in stopped.stdout + stopped.stderr) == (3, True)
    with started("login", site.url, until="Sign in") as signing_in:
        sign_in_by_keys(screen, site)
        signing_in.send_signal(signal.SIGINT)
        assert signing_in.wait(40) == 0
    assert [file.stat().st_mode & 0o077 for file in (home.path / "logins").iterdir()] == [0]
    with started("login", site.url, until="Sign in") as not_signing_in:  # which leaves the good login alone
        time.sleep(1.5)
        not_signing_in.send_signal(signal.SIGINT)
        assert not_signing_in.wait(40) == 2
    assert runs_for_bergen(site) == [{"city": "Bergen", "street": ""}]
