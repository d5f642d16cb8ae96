import keyring
import pytest
from keyring.backends import fail
from showonce.store.home import Home


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home on a machine with no keyring."""
    monkeypatch.delenv("SHOWONCE_DATABASE_URL", raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    home = Home(tmp_path / "home")
    yield home
    home.close()
