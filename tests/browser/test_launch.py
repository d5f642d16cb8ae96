import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.async_api import async_playwright
from showonce.browser import install, launch
from showonce.recipes.errors import ShowonceError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks for Linux commands")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts programs that only complain on an otherwise empty PATH."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SHOWONCE_BROWSER", raising=False)

    def add(*names):
        for name in names:
            (tmp_path / name).write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 127\n")
            (tmp_path / name).chmod(0o755)

    return add


def test_the_headless_shell_is_for_headless_runs_only(programs, tmp_path):
    assert launch.find_browser(headless=True) is None
    programs("chromium", "chromium-headless-shell")
    assert launch.find_browser(headless=True) == str(tmp_path / "chromium-headless-shell")
    assert launch.find_browser(headless=False) == str(tmp_path / "chromium")


def test_a_wrong_setting_is_named_and_not_passed_over(programs, monkeypatch):
    programs("chromium")
    monkeypatch.setenv("SHOWONCE_BROWSER", "netscape")
    with pytest.raises(ShowonceError, match='SHOWONCE_BROWSER is "netscape"'):
        launch.find_browser(headless=True)


async def test_a_window_needs_a_screen(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with pytest.raises(ShowonceError, match="no screen"):
        await launch.launch(None, headless=False)


@pytest.mark.slow
def test_when_no_way_to_install_works_the_cause_is_given(programs, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    ways = [("Doing nothing", [("/bin/sh", "-c", "exit 1")])]
    monkeypatch.setattr(install, "_ways_to_install", lambda: iter(ways))
    messages = []
    with pytest.raises(ShowonceError, match="No Chrome, Edge or Chromium was found"):
        install.ensure_browser(messages.append)
    assert messages == ["Doing nothing"]


@pytest.fixture
def browser_behind(tmp_path, monkeypatch):
    """Has an ordinary user start the real browser, by way of a script that begins with the given lines."""
    real = launch.find_browser(headless=True)
    is_root = os.geteuid() == 0
    if not real or (is_root and not shutil.which("setpriv")):
        pytest.skip("needs an installed browser and, as root, setpriv")
    as_nobody = "setpriv --reuid=nobody --regid=65534 --clear-groups" * is_root
    own_profile = 'for one; do case $one in --user-data-dir=*) export HOME="${one#*=}";; esac; done'
    own_profile += '; chown nobody "$HOME"' * is_root

    def install_script(lines="", through=""):
        script = tmp_path / "browser"
        script.write_text(f'#!/bin/sh\n{lines}\n{own_profile}\nexec {as_nobody} {through} {real} "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("SHOWONCE_BROWSER", str(script))
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        return str(script)

    return install_script


async def renderers_are_confined():
    async with async_playwright() as playwright, await launch.launch(playwright, headless=True) as browser:
        page = await browser.new_page()
        assert await page.evaluate("6 * 7") == 42
        session = await browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        own = Path("/proc/self/status").read_text().partition("NSpid:")[2].partition("\n")[0]
        ids = [
            Path(f"/proc/{one['id']}/status").read_text().partition("NSpid:")[2].partition("\n")[0]
            for one in processes
            if one["type"] == "renderer"
        ]
        return {len(found.split()) > len(own.split()) for found in ids}


@pytest.mark.slow
async def test_an_ordinary_users_pages_are_in_the_sandbox(browser_behind):
    path = browser_behind()
    confined = await renderers_are_confined()
    if reason := launch.why_no_sandbox(path):
        pytest.skip(reason)
    assert confined == {True}


@pytest.mark.slow
async def test_where_chrome_finds_no_sandbox_it_starts_without_and_that_is_told(browser_behind):
    if subprocess.run(["sh", "-c", "unshare --user true"], capture_output=True).returncode:
        pytest.skip("needs unshare")
    path = browser_behind(through="unshare --user")  # in which no further namespace can be made
    assert await renderers_are_confined() == {False}
    assert "no user namespaces" in launch.why_no_sandbox(path)


@pytest.mark.slow
async def test_another_failure_does_not_turn_the_sandbox_off(browser_behind):
    path = browser_behind('case "$*" in *--no-sandbox*) ;; *) echo "out of memory" >&2; exit 1;; esac')
    with pytest.raises(launch.NoBrowser, match="out of memory"):
        await renderers_are_confined()
    assert launch.why_no_sandbox(path) is None
