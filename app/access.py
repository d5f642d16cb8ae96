"""Which site and account a login or a secret belongs to, and deleting them."""

from ..recipes.errors import InputError
from ..recipes.recipe import site_of
from ..store.home import Home


def whose(origin: str, account: str | None) -> str:
    return f"{account} on {origin}" if account else origin


def secret_owner(home: Home, site: str, name: str, account: str | None) -> tuple[str, str | None]:
    """`site` is an address or a recipe. Unnamed, the account is the one whose secret a run would get."""
    if site in home.library.names():
        recipe = home.library.load(site)
        origin = recipe.site if name in recipe.params else recipe.secret_sites.get(name, recipe.site)
        account = account or recipe.account
    else:
        origin = site_of(site)
    accounts = [one.account for one in home.secrets.list() if (one.origin, one.name) == (origin, name)]
    return origin, account or (accounts[0] if len(accounts) == 1 else None)


def remove_secret(home: Home, origin: str, account: str | None, name: str) -> None:
    if not home.secrets.remove(origin, account, name):
        raise InputError(f"There is no {name} for {whose(origin, account)} (see `showonce secret list`).")


def forget_login(home: Home, origin: str, account: str | None) -> None:
    if not home.logins.remove(origin, account):
        raise InputError(f"There is no login for {whose(origin, account)} (`showonce login` lists them).")
