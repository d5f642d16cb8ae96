import hashlib
import json
import os
import re
import shutil
import stat
from itertools import product

import keyring
import pyotp
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail, null
from showonce.app.cli.commands import access
from showonce.app.concealing import Choice, make_secret
from showonce.browser.redaction import MASK
from showonce.recipes.errors import InputError, ShowonceError
from showonce.recipes.recipe import Recipe
from showonce.store.files import write_atomic
from showonce.store.home import Home
from showonce.store.jobs import Attempt, RowOutcome
from showonce.store.secrecy import cipher
from showonce.store.secrecy.variables import ignored_variables, variable_name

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
    """Windows has no modes: the user's own folders are private by their access lists."""
    return (0o700 if path.is_dir() else 0o600) if os.name == "nt" else stat.S_IMODE(path.stat().st_mode)


def files_with(text, folder):
    return [path.name for path in folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


@pytest.fixture
def config(tmp_path, monkeypatch):
    """The key file of a user who has set no variable."""
    monkeypatch.delenv("SHOWONCE_HOME_KEY")
    monkeypatch.setattr(cipher, "user_config_path", lambda: tmp_path / "config")
    return cipher.key_file()


@pytest.fixture
def home(config, home):
    return Home(home.path)


def filled(home):
    home.secrets.set(SITE, "ann", "password", "hunter2")
    home.logins.save(SITE, "ann", {"cookies": ["cookie-value"]})
    return home


def contents(home):
    return home.secrets.get(SITE, "ann", "password"), home.logins.load(SITE, "ann")


WHOLE = ("hunter2", {"cookies": ["cookie-value"]})


@pytest.mark.parametrize("backend", [fail.Keyring, null.Keyring, MemoryKeyring])
def test_a_home_holds_nothing_in_clear_and_a_copy_opens_for_its_user(home, config, tmp_path, backend):
    keyring.set_keyring(backend())
    copy = shutil.copytree(filled(home).path, tmp_path / "copy")
    assert contents(Home(copy)) == WHOLE
    for text in ("hunter2", "cookie-value", home.cipher.key().text):
        assert files_with(text, copy) == []
    assert (mode(home.path), mode(home.path / "secrets.json")) == (0o700, 0o600)
    assert [one.kept_in for one in home.secrets.list()] == ["keyring" if backend is MemoryKeyring else "file"]
    assert not config.exists() if backend is MemoryKeyring else mode(config) == 0o600


def test_a_home_on_another_machine_names_its_key_and_loses_nothing(home, config, monkeypatch, capsys):
    monkeypatch.setenv("SHOWONCE_HOME", str(filled(home).path))
    access.key()
    printed = capsys.readouterr().out.strip()
    config.unlink()
    moved = Home(home.path)
    with pytest.raises(
        ShowonceError, match=r"password for https://shop.test .*showonce secret key.*HOME_KEY"
    ):
        moved.secrets.get(SITE, "ann", "password")
    assert moved.logins.load(SITE, "ann") is None
    assert "SHOWONCE_HOME_KEY" in moved.logins.why_locked(SITE, "ann")
    moved.secrets.set(SITE, "bob", "password", "new here")
    monkeypatch.setenv("SHOWONCE_HOME_KEY", printed)
    assert contents(Home(home.path)) == WHOLE
    assert Home(home.path).secrets.get(SITE, "bob", "password") == "new here"


def test_a_locked_keyring_is_named_and_its_key_is_not_replaced(home):
    keyring.set_keyring(ring := MemoryKeyring())
    filled(home)
    keyring.set_keyring(fail.Keyring())
    with pytest.raises(ShowonceError, match="keyring that is locked"):
        contents(Home(home.path))
    Home(home.path).secrets.set(SITE, "bob", "password", "meanwhile")
    keyring.set_keyring(ring)
    assert contents(Home(home.path)) == WHOLE
    assert Home(home.path).secrets.get(SITE, "bob", "password") == "meanwhile"


def as_released(home):
    entries = [
        {"origin": SITE, "account": "ann", "name": "password", "value": "hunter2"},
        {"origin": SITE, "account": None, "name": "token", "value": None},
    ]
    (home.path / "secrets.json").write_text(json.dumps(entries))
    login = {"origin": SITE, "account": "ann", "saved_at": "2026-01-02T03:04:05Z", "state": WHOLE[1]}
    name = hashlib.sha256(json.dumps([SITE, "ann"]).encode()).hexdigest()[:24]
    files = {
        f"logins/{name}.json": json.dumps(login),
        "queue.key": "q" * 64,
        "workflows/w/webhook.key": "w" * 48,
    }
    for path, text in files.items():
        write_atomic(home.path / path, text)


def test_what_the_first_release_kept_is_encrypted_on_first_use(home):
    keyring.set_keyring(ring := MemoryKeyring())
    ring.set_password(f"showonce {home.path}", f"{SITE} token", "from the keyring")
    as_released(home)
    home.secrets.list()
    for text in ("hunter2", "cookie-value", "q" * 64, "w" * 48):
        assert files_with(text, home.path) == []
    assert "from the keyring" not in ring.entries.values()
    again = Home(home.path)
    assert (contents(again), again.secrets.get(SITE, None, "token")) == (WHOLE, "from the keyring")
    assert again.logins.list()[0].saved_at.year == 2026
    assert again.cipher.read(home.path / "queue.key") == "q" * 64


def test_with_no_place_for_a_key_old_files_still_open_and_nothing_new_is_kept_in_clear(home, config):
    config.parent.write_text("a file, where the folder should be")
    as_released(home)
    assert contents(home) == WHOLE
    with pytest.raises(ShowonceError, match="SHOWONCE_SECRET_HTTPS_SHOP_TEST_443__TOKEN"):
        home.secrets.get(SITE, None, "token")
    with pytest.raises(ShowonceError, match="Set SHOWONCE_HOME_KEY"):
        home.secrets.set(SITE, "bob", "password", "new one")
    home.logins.remember(SITE, "bob", {"cookies": ["new one"]})
    assert files_with("new one", home.path) == []


def test_the_key_is_never_put_inside_the_home_folder(home, tmp_path):
    with pytest.raises(ShowonceError, match="inside the home folder"):
        filled(Home(tmp_path))


def test_a_short_key_is_refused(home, monkeypatch):
    monkeypatch.setenv("SHOWONCE_HOME_KEY", "guess")
    with pytest.raises(InputError, match="at least 32"):
        filled(Home(home.path))


def test_a_secret_moved_to_another_sites_entry_does_not_open(home):
    file = filled(home).path / "secrets.json"
    file.write_text(file.read_text().replace(SITE, "https://other.test"))
    with pytest.raises(ShowonceError, match="damaged"):
        home.secrets.get("https://other.test", "ann", "password")


def test_no_two_sites_share_a_variable():
    hosts = ["".join(letters) for count in range(1, 6) for letters in product("a1.-_", repeat=count)]
    origins = [
        f"{scheme}://{host}{port}" for scheme in ("http", "https") for host in hosts for port in ("", ":1")
    ]
    origins += ["http://[::1]", "http://[::1]:1", "https://bücher.test", "https://b_cher.test", "imaps://a:1"]
    sites = {}
    for origin, account, name in product(origins, (None, "1", "_a__1"), ("a", "_1__a")):
        variable = variable_name(origin, account, name)
        assert sites.setdefault(variable, origin) == origin
        assert re.fullmatch(r"[A-Z0-9_]+", variable)


@pytest.mark.parametrize(
    ("address", "plain", "stored"),
    [
        ("https://ann:p%40ss:w@shop.test/a?to=b@c", "https://shop.test/a?to=b@c", "ann:p@ss:w"),
        ("https://ann:p@ss@shop.test", "https://shop.test", "ann:p@ss"),
        ("https://shop.test/@ann", "https://shop.test/@ann", None),
    ],
)
def test_an_addresss_password_moves_to_its_site(home, address, plain, stored):
    assert (home.secrets.take_from(address), home.secrets.http_credentials(SITE)) == (plain, stored)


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
    monkeypatch.setenv("SHOWONCE_SECRET_PASSWORD", "anywhere")
    monkeypatch.setenv("SHOWONCE_SECRET_ANN_X_PASSWORD", "anywhere")
    assert passwords() == ["site", "a", "site"]
    monkeypatch.setenv("SHOWONCE_SECRET_HTTPS_SHOP_TEST_443__PASSWORD", "any")
    monkeypatch.setenv("SHOWONCE_SECRET_HTTPS_SHOP_TEST_443__ANN_X__PASSWORD", "hers")
    assert home.secrets.get("http://shop.test", None, "password") is None
    assert ignored_variables() == ["SHOWONCE_SECRET_ANN_X_PASSWORD", "SHOWONCE_SECRET_PASSWORD"]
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


@pytest.mark.parametrize("value", ["7", 'sé"same'])
def test_a_value_made_secret_leaves_the_rows_of_jobs_and_the_databases_file(home, value):
    params = {"word": {"default": value}}
    steps = [{"open": "/"}, {"fill": {"textbox": "Word", "with": "{word}"}}]
    home.library.save(
        Recipe.model_validate({"format": 1, "name": "door", "site": SITE, "params": params, "steps": steps})
    )
    outcome = RowOutcome(status="done", message=f"Saved 7 rows. Defaults used: word={value}.")
    home.jobs.record("job", {"row": Attempt(1, outcome)})
    make_secret(home, "door", Choice(param="word"))
    assert home.jobs.attempts("job")["row"].outcome.message == f"Saved 7 rows. Defaults used: word={MASK}."
    assert files_with(f"word={value[:2]}", home.path) == []
    assert home.secrets.get(SITE, None, "word") == value


def test_a_code_address_may_name_another_issuer_in_its_label(tmp_path):
    secrets = Home(tmp_path).secrets
    secrets.set(
        "https://a.test", None, "totp", "otpauth://totp/Office:ann?secret=JBSWY3DPEHPK3PXPAAAA&issuer=Other"
    )
    assert secrets.one_time_code("https://a.test", None).isdigit()
