"""Fixtures that several folders share: a home, on either database, and a way to run commands in it."""

import io
import itertools
import json
import os
from dataclasses import dataclass

import keyring
import pytest
from keyring.backends import fail
from showonce.app import Showonce
from showonce.app.cli import main
from showonce.scheduler.queue.queue import Queue
from showonce.store.home import Home

from benchmarks.chaos.postgres import Postgres, find_programs
from benchmarks.chaos.process import QUEUE_KEY

_numbers = itertools.count()
# With a key of their own, the tests and their processes make none in the user's keyring or config folder.
os.environ["SHOWONCE_HOME_KEY"] = "a-key-for-the-tests-and-nothing-else"


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    """A server whose database `migrated` has every table."""
    if not find_programs():
        end = pytest.fail if os.environ.get("TESTS_NEED_SERVERS") else pytest.skip
        end("PostgreSQL's initdb was not found; `make setup` installs it as root on Debian")
    with Postgres("fsync=off") as server:
        home = Home(tmp_path_factory.mktemp("template"))
        home.settings.database_url, home.settings.queue_key = server.create("migrated"), QUEUE_KEY
        Queue(home).take_over()
        home.close()
        yield server


@pytest.fixture(scope="session")
def new_database(postgres):
    return lambda: postgres.create(f"test{next(_numbers)}", "migrated")


@pytest.fixture
def url(request):
    """None for SQLite. A test asks for PostgreSQL by giving this the parameter "postgresql"."""
    wanted = getattr(request, "param", "sqlite") == "postgresql"
    return request.getfixturevalue("new_database")() if wanted else None


@pytest.fixture
def home(tmp_path, monkeypatch, url):
    """An empty home that commands use too, with no keyring and no model."""
    for name in ("QUEUE_KEY", "NOTIFY", "RUNS_KEPT", "SMTP_URL", "MAIL_FROM", "SLACK_URL"):
        monkeypatch.delenv(f"SHOWONCE_{name}", raising=False)
    monkeypatch.setenv("SHOWONCE_HOME", str(tmp_path / f"my home{'#' if os.name == 'nt' else '?'}%20"))
    monkeypatch.setenv("SHOWONCE_MODEL", "none")
    monkeypatch.setenv("SHOWONCE_DATABASE_URL", url or "")
    monkeypatch.setenv("SHOWONCE_QUEUE_KEY", QUEUE_KEY if url else "")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    home = Home()
    yield home
    home.close()


@pytest.fixture
async def so(home):
    async with Showonce() as showonce:
        yield showonce


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(home, capfd, monkeypatch):
    """Runs a command in this process. `typed` is what a person types at a terminal."""

    def run(*arguments, piped="", typed=None):
        stdin = io.StringIO(piped if typed is None else typed)
        stdin.isatty = lambda: typed is not None
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code, *capfd.readouterr())

    return run
