"""The stored secrets and the saved login that a run needs, for a worker that has none of its own."""

from pydantic import BaseModel

from ...recipes.recipe import Recipe
from ...recipes.template import placeholders
from ...store.home import Home
from ...store.logins import SavedLogin
from ...store.secrets import HTTP_AUTH, TOTP_NAME, Secrets


class Credentials(BaseModel):
    """It travels only encrypted."""

    secrets: list[tuple[str, str, str]] = []  # origin, name, value
    login: SavedLogin | None = None


def gather(home: Home, recipe: Recipe, site: str, account: str | None) -> Credentials:
    holes = {hole for step in recipe.all_steps() for text in step.templates() for hole in placeholders(text)}
    names = {hole.removeprefix("secret.") for hole in holes if hole.startswith("secret.")}
    names |= {name for name, param in recipe.params.items() if param.type == "secret"}
    wanted = {
        (origin, stored_as)
        for name in names
        for origin in (recipe.secret_sites.get(name, site), recipe.site_of_secret(name))
        for stored_as in ((name, TOTP_NAME) if name == "code" else (name,))
    }
    wanted |= {(site, HTTP_AUTH), *[(site, "password")] * bool(account and not recipe.login)}
    found = [(origin, name, home.secrets.get(origin, account, name)) for origin, name in sorted(wanted)]
    return Credentials(
        secrets=[(origin, name, value) for origin, name, value in found if value],
        login=_saved_login(home, site, account),
    )


def receive(home: Home, credentials: Credentials, account: str | None) -> Secrets:
    """The secrets for the run, of which the worker's own come first. The newer of the two logins is kept."""
    if login := credentials.login:
        own = _saved_login(home, login.origin, account)
        if own is None or own.saved_at < login.saved_at:
            home.logins.save(login.origin, account, login.state)
    return _WithCarried(home, credentials)


class _WithCarried(Secrets):
    def __init__(self, home: Home, credentials: Credentials) -> None:
        self._own = home.secrets
        self._carried = {(origin, name): value for origin, name, value in credentials.secrets}

    def get(self, origin: str, account: str | None, name: str) -> str | None:
        return self._own.get(origin, account, name) or self._carried.get((origin, name))


def _saved_login(home: Home, site: str, account: str | None) -> SavedLogin | None:
    state = home.logins.load(site, account)
    return next((one for one in home.logins.list() if one.origin == site and one.state == state), None)
