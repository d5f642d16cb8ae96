"""Which site and account a login or a secret belongs to, and deleting them."""

from typing import NamedTuple

from ..recipes.editing.forms import ChangeStep, parts_of
from ..recipes.errors import InputError
from ..recipes.recipe import Recipe, site_of
from ..recipes.steps import Step, walk
from ..recipes.template import sole_hole
from ..store.home import Home


def whose(origin: str, account: str | None) -> str:
    return f"{account} on {origin}" if account else origin


def secret_owner(home: Home, site: str, name: str, account: str | None) -> tuple[str, str | None]:
    """`site` is an address or a recipe. Unnamed, the account is the one whose secret a run would get."""
    if site in home.library.names():
        recipe = home.library.load(site)
        origin = recipe.site if name in recipe.params else recipe.site_of_secret(name)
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


def only_account(home: Home, origin: str) -> str | None:
    """That which all the site's recipes sign in as, if they name just one."""
    accounts = {one.account for one in home.library.load_all()[0] if one.site == origin}
    return accounts.pop() if len(accounts) == 1 else None


class NewSecret(NamedTuple):
    name: str
    value: str


def split_off_secret(recipe: Recipe, change: ChangeStep) -> tuple[ChangeStep, NewSecret | None]:
    """A text that is put in the place of a login's secret is its new value, for the secret store."""
    steps = list(walk(getattr(recipe, change.block)))[change.number - 1 : change.number]
    name, typed = secret_typed_by(recipe, steps[0]) if steps else None, change.parts.get("value", "")
    if not name or sole_hole(typed):
        return change, None
    parts = {part: one for part, one in change.parts.items() if part != "value"}
    return change.model_copy(update={"parts": parts}), NewSecret(name, typed) if typed else None


def secret_typed_by(recipe: Recipe, step: Step) -> str | None:
    hole = sole_hole(parts_of(step).get("value", ""))
    param = recipe.params.get(hole.name) if hole else None
    is_secret = hole and (hole.name.startswith("secret.") or (param and param.type == "secret"))
    return hole.name.removeprefix("secret.") if hole and is_secret else None
