import keyring
import pytest
from keyring.backends import fail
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
