"""A pytest plugin that keeps the quick tier quick. `make quick` runs the tests that are not marked `slow`.

A test is slow by its folder, by a fixture that it uses, or by its own mark. Any other test fails if it
starts a browser, a database server, a screen, npm or another Python, or downloads a model.
"""

import re
import shlex
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from showonce.models import hub

TESTS = Path(__file__).parents[1]
SLOW_FOLDERS = [
    TESTS / name
    for name in (
        "connections",
        "end_to_end",
        "released",
        "app/server",
        "scheduler/queue",
        "scheduler/triggers",
        "workflows/actions",
    )
]
SLOW_FIXTURES = {"chromium", "playwright", "postgres", "server", "so"}
# Playwright's driver and npm are Node. What another Python goes on to start cannot be seen from here.
SLOW_PROGRAMS = re.compile(r"node|npm|python[\d.]*|showonce|initdb|pg_ctl|Xvfb|chrom.*")


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        params = item.callspec.params if hasattr(item, "callspec") else {}
        if (
            any(map(item.path.is_relative_to, SLOW_FOLDERS))
            or SLOW_FIXTURES.intersection(item.fixturenames)
            or params.get("url") == "postgresql"
        ):
            item.add_marker("slow")


@contextmanager
def only_quick_work():
    """Refuses slow work, and fails at the end even if the refusal was caught."""
    refused, start = [], subprocess.Popen.__init__

    def refuse(what):
        refused.append(what)
        raise PermissionError(f"a quick test may not {what}")

    def start_if_quick(process, args, *rest, **options):
        program = Path(shlex.split(args)[0] if isinstance(args, str) else args[0]).name
        if SLOW_PROGRAMS.fullmatch(program.removesuffix(".exe")):
            refuse(f"start {program}")
        start(process, args, *rest, **options)

    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(subprocess.Popen, "__init__", start_if_quick)
            patch.setattr(hub, "_fetch_one", lambda repo, *_: refuse(f"download {repo}"))
            yield
    finally:
        if refused:
            pytest.fail(f"This test tried to {refused[0]}. Mark it `pytest.mark.slow`.", pytrace=False)


def _guarded(item):
    if item.get_closest_marker("slow"):
        return (yield)
    with only_quick_work():
        return (yield)


# Hooks, since an autouse fixture would start after those of a wider scope.
@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    return (yield from _guarded(item))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    return (yield from _guarded(item))
