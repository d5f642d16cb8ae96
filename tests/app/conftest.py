import io
import json
from dataclasses import dataclass

import keyring
import pytest
from keyring.backends import fail
from showonce.app.cli import main
from showonce.store.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home that commands use too, with no keyring and no model."""
    monkeypatch.setenv("SHOWONCE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SHOWONCE_MODEL", "none")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.delenv("SHOWONCE_DATABASE_URL", raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    return Home()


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
