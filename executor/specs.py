"""Turning a recipe's name and a caller's raw values into specs for the executor."""

import re
from collections.abc import Mapping

from ..recipes.errors import InputError
from ..recipes.params import bind
from ..recipes.recipe import site_of
from ..recipes.results import RunResult
from ..store.home import Home
from ..store.secrecy.variables import how_to_give
from .state.spec import RunSpec


class RunSpecs:
    """Loads the recipe once. Raises InputError."""

    def __init__(
        self,
        home: Home,
        name: str,
        site: str | None = None,
        account: str | None = None,
        dry_run: bool = False,
        show: bool = False,
    ) -> None:
        self.recipe = recipe = home.recipe_to_run(name)
        self.site = site_of(home.secrets.take_from(site)) if site else recipe.site
        has_fixed_user = recipe.login and "{login.account}" not in recipe.model_dump_json()
        if account and account != recipe.account and has_fixed_user:
            raise InputError(
                f"{name} signs in as a fixed user. Put {{login.account}} in its login to use --account."
            )
        self.account = account or recipe.account
        self._secrets, self.dry_run, self._show = home.secrets, dry_run, show
        self._evidence = home.library.evidence(name)
        self._stored: dict[str, str | None] = {}

    def of(self, given: Mapping[str, object]) -> RunSpec:
        params = self.recipe.params
        secret = [
            key
            for key, one in params.items()
            if one.type == "secret" and key not in given and not one.optional
        ]
        stored = {key: value for key in secret if (value := self._stored_secret(key))}
        try:
            arguments = bind(self.recipe.name, params, {**stored, **given})
        except InputError as error:
            if missing := [key for key in secret if key not in stored]:
                how = how_to_give(self.recipe.site, missing[0])
                raise InputError(f"{error} {missing[0]} is a secret, so you can also {how}.") from None
            raise
        return RunSpec(
            self.recipe,
            self._evidence,
            arguments.values,
            [*arguments.defaults_used, *stored],
            self.site,
            self.account,
            self.dry_run,
            self._show,
        )

    def _stored_secret(self, name: str) -> str | None:
        if name not in self._stored:
            self._stored[name] = self._secrets.get(self.recipe.site, self.account, name)
        return self._stored[name]


def checked_id(run_id: str | None) -> str | None:
    if run_id is not None and not re.fullmatch(r"[\w-]{1,100}", run_id, re.ASCII):
        raise InputError(f'"{run_id}" is not a run id: use up to 100 letters, digits, - and _.')
    return run_id


def earlier_write(home: Home, spec: RunSpec) -> RunResult | None:
    """The result of a run with the spec's id, if that wrote. Raises InputError if it was another spec."""
    earlier = next((run for run in home.history.find([spec.id or ""]) if run.wrote), None)
    if earlier and (earlier.recipe, earlier.site, earlier.params) != (
        spec.recipe.name,
        spec.site,
        spec.shown,
    ):
        raise InputError(f"Run {spec.id} has saved with another recipe, site or other values. Use a new id.")
    return earlier
