import stat

import keyring
import pyotp
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null
from showonce.recipes.errors import InputError, ShowonceError
from showonce.store.home import Home

SITE = "https://shop.test"


class MemoryKeyring(KeyringBackend):
    priority = -1  # never chosen by itself

    def __init__(self):
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring])
def test_without_a_keyring_a_secret_is_in_a_private_file(home, backend):
    keyring.set_keyring(backend())
    home.secrets.set(SITE, None, "password", "hunter2")
    assert Home(home.path).secrets.get(SITE, None, "password") == "hunter2"
    assert (mode(home.path), mode(home.path / "secrets.json")) == (0o700, 0o600)
    assert "hunter2" not in repr(home.secrets.list())


def test_with_a_keyring_no_file_holds_the_secret_and_homes_are_apart(home, tmp_path):
    keyring.set_keyring(ring := MemoryKeyring())
    home.secrets.set(SITE, "ann", "password", "hunter2")
    Home(tmp_path / "other").secrets.set(SITE, "ann", "password", "other")
    assert home.secrets.get(SITE, "ann", "password") == "hunter2"
    assert "hunter2" not in (home.path / "secrets.json").read_text()
    assert home.secrets.remove(SITE, "ann", "password")
    assert list(ring.entries.values()) == ["other"]


def test_a_keyring_out_of_reach_is_said_with_the_way_around(home):
    keyring.set_keyring(MemoryKeyring())
    home.secrets.set(SITE, None, "password", "hunter2")
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(ShowonceError, match="SHOWONCE_SECRET_PASSWORD"):
        home.secrets.get(SITE, None, "password")


def test_which_secret_a_run_gets(home, monkeypatch):
    def passwords():
        return [home.secrets.get(SITE, account, "password") for account in (None, "ann@x", "bob")]

    home.secrets.set(SITE, "ann@x", "password", "a")
    assert passwords() == ["a", "a", None]
    assert home.secrets.get("https://shop.test:8443", "ann@x", "password") is None
    home.secrets.set(SITE, "cy", "password", "c")
    assert passwords() == [None, "a", None]
    home.secrets.set(SITE, None, "password", "site")
    assert passwords() == ["site", "a", "site"]
    monkeypatch.setenv("SHOWONCE_SECRET_PASSWORD", "any")
    monkeypatch.setenv("SHOWONCE_SECRET_ANN_X_PASSWORD", "hers")
    assert passwords() == ["any", "hers", "any"]


@pytest.mark.filterwarnings("ignore:Loaded a 80-bit")
@pytest.mark.parametrize("seed", ["jbsw y3dp ehpk 3pxp", "otpauth://totp/Shop:ann?secret=JBSWY3DPEHPK3PXP"])
def test_a_totp_seed_gives_codes(home, seed):
    assert home.secrets.one_time_code(SITE, None) is None
    home.secrets.set(SITE, None, "totp", seed)
    assert pyotp.TOTP("JBSWY3DPEHPK3PXP").verify(home.secrets.one_time_code(SITE, None), valid_window=1)


@pytest.mark.parametrize("seed", ["234567", "not base 32!", "otpauth://hotp/a?secret=JBSWY3DPEHPK3PXP"])
def test_what_is_no_totp_seed_is_refused(home, seed):
    with pytest.raises(InputError, match="set-up key"):
        home.secrets.set(SITE, None, "totp", seed)


def test_logins_are_private_and_kept_by_site_and_account(home):
    home.logins.save(SITE, "../ann", {"cookies": ["a"]})
    assert (home.logins.load(SITE, None), home.logins.load(SITE, "bob")) == ({"cookies": ["a"]}, None)
    home.logins.save(SITE, "bob", {"cookies": ["b"]})
    assert home.logins.load(SITE, None) is None
    assert [mode(path) for path in (home.path / "logins").iterdir()] == [0o600, 0o600]
    assert (home.logins.remove(SITE, "bob"), home.logins.remove(SITE, "bob")) == (True, False)
    assert [login.account for login in home.logins.list()] == ["../ann"]
