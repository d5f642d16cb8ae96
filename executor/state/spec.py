"""What a caller asks of one run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...browser.redaction import MASK
from ...recipes.evidence import Evidence
from ...recipes.recipe import Recipe
from ...recipes.values import Value, to_json
from ...store.secrets import Secrets
from .teacher import Resume


def secret_params(recipe: Recipe) -> set[str]:
    return {name for name, param in recipe.params.items() if param.type == "secret"}


def masked(recipe: Recipe, values: Mapping[str, Value]) -> dict[str, object]:
    """As JSON, without the secrets."""
    secret = secret_params(recipe)
    return {name: MASK if name in secret else to_json(value) for name, value in values.items()}


@dataclass(frozen=True)
class RunSpec:
    recipe: Recipe
    evidence: Evidence
    values: dict[str, Value]
    defaults_used: list[str]
    site: str
    account: str | None
    dry_run: bool = False
    visible: bool = False
    id: str | None = None  # of the run, and so its key in the ledger
    pictures: bool = True  # of each step; a stop always takes one
    secrets: Secrets | None = field(default=None, repr=False)  # if not those of the home folder
    read_only: bool = False  # nothing leaves that is not proven to read
    is_check: bool = False  # a dry run that asks whether the recipe still works, with any values
    resume: Resume | None = None

    @property
    def shown(self) -> dict[str, object]:
        return masked(self.recipe, self.values)

    @property
    def secret_names(self) -> set[str]:
        return secret_params(self.recipe)

    def is_secret(self, hole: str) -> bool:
        return hole.startswith("secret.") or hole in self.secret_names

    @property
    def plain_values(self) -> dict[str, Value]:
        """The parameters that may be shown."""
        return {name: value for name, value in self.values.items() if name not in self.secret_names}

    def address(self, demonstrated: str) -> str:
        """An address of the recipe or its evidence, on the site that this run uses."""
        taught_on = self.recipe.site
        is_own = demonstrated.startswith(("/", f"{taught_on}/")) or demonstrated == taught_on
        return self.site + demonstrated.removeprefix(taught_on) if is_own else demonstrated
