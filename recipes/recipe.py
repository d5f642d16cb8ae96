"""The Recipe: what `recipe.yaml` holds."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .addresses import split_credentials
from .errors import InputError
from .outputs import field_name
from .params import Param
from .steps import Extract, ForEach, ReadList, Step, walk
from .target import Strict
from .template import placeholders

FORMAT = 1
DEFAULT_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str:
    """Scheme, host and port, as a browser writes them. Raises ValueError unless it is a web address."""
    parts = urlsplit(url)
    if parts.scheme not in DEFAULT_PORTS or not parts.hostname:
        raise ValueError(f'"{split_credentials(url)[0]}" is not a web address such as https://example.com')
    host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def site_of(url: str) -> str:
    """The origin of an address that a user gave. Raises InputError."""
    try:
        return origin_of(url)
    except ValueError as error:
        raise InputError(f"{error}.") from None


def check_name(name: str, of: str = "recipe") -> str:
    """A recipe's name is also its folder's."""
    if not re.fullmatch(r"[^\W_][\w-]{0,79}", name):
        raise ValueError(f'"{name}" is not a {of} name: use up to 80 letters, digits, - and _')
    return name


def check_param_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise ValueError(f'"{name}" is not a parameter name: use letters, digits and _, a letter first')
    return name


def _known_format(version: object) -> int:
    if str(version) != str(FORMAT):
        raise ValueError(f"this Showonce reads format {FORMAT}, not {version}; upgrade Showonce")
    return FORMAT


Origin = Annotated[str, AfterValidator(origin_of)]


class UnknownReference(ValueError):
    """A template names something that the recipe does not have; `path` leads to the step."""

    def __init__(self, message: str, path: tuple[str | int, ...]) -> None:
        super().__init__(message)
        self.path = path


class Import(Strict):
    """Nobody has said which of the steps save, so any that acts may."""

    pages: list[str] = Field(default=[], description="Those that the recording arrived at.")


class Recipe(Strict):
    format: Annotated[Literal[1], BeforeValidator(_known_format)]
    name: Annotated[str, AfterValidator(check_name)]
    description: str | None = None
    examples: list[str] = Field(
        default=[], description="Requests that mean this recipe, with {param} for values."
    )
    site: Origin
    account: str | None = Field(
        default=None, description="Whose login to use. Steps read it as {login.account}."
    )
    secret_sites: dict[str, Origin] = Field(
        default={}, description="Secrets typed elsewhere than on the site."
    )
    imported: Import | None = None
    params: dict[Annotated[str, AfterValidator(check_param_name)], Param] = {}
    login: list[Step] = Field(default=[], description="Runs only when the site asks for it.")
    steps: list[Step] = Field(min_length=1)

    @model_validator(mode="after")
    def _references_exist(self) -> "Recipe":
        known = {*self.params, "login.account"}
        for index, example in enumerate(self.examples):
            _require(placeholders(example), known, ("examples", index))
        tables = dict(filter(None, map(_table_of, self.all_steps())))
        _check_steps(self.login, known, tables, ("login",))
        _check_steps(self.steps, known, tables, ("steps",))
        return self

    @property
    def commits(self) -> bool:
        return any(step.commit or self.may_commit(step) for step in walk(self.steps))

    def may_commit(self, step: Step) -> bool:
        """Whether only a run can tell if the step saves."""
        return bool(self.imported) and not (step.commit or step.only_reads or step.kind in ("open", "go"))

    def site_of_secret(self, name: str) -> str:
        return self.secret_sites.get(name, self.site)

    def all_steps(self) -> Iterator[Step]:
        return walk([*self.login, *self.steps])


def _table_of(step: Step) -> tuple[str, list[str]] | None:
    """The table that the step makes, and its columns."""
    if isinstance(step, ReadList):
        return f"outputs.{step.read_list.output}", list(step.read_list.columns)
    if isinstance(step, Extract) and step.extract.output:
        return f"outputs.{step.extract.output}", list(step.extract.fields)
    if isinstance(step, ForEach) and step.collect:
        return f"outputs.{step.collect}", [step.item, *(n for one in walk(step.steps) for n in one.outputs())]
    return None


def _check_steps(
    steps: Sequence[Step], known: set[str], tables: dict[str, list[str]], path: tuple[str | int, ...]
) -> None:
    for index, step in enumerate(steps):
        here = (*path, index)
        used = [name for text in step.templates() for name in placeholders(text)]
        _require(used, known, here)
        item = set()
        if isinstance(step, ForEach):
            if isinstance(step.for_each, str) and step.for_each not in known:
                raise UnknownReference("for_each takes a name without braces, as in for_each: tags", here)
            columns = tables.get(str(step.for_each), [])
            item = {step.item, *(f"{step.item}.{field_name(column)}" for column in columns)} - known
        elif table := next((name for name in used if name in tables), None):
            raise UnknownReference(f"{{{table}}} is a table; go over its rows with for_each", here)
        known |= item
        for branch in ("steps", "otherwise"):
            _check_steps(getattr(step, branch, ()), known, tables, (*here, branch))
        known -= item
        known |= {f"outputs.{name}" for name in step.outputs()}


def _require(names: list[str], known: set[str], path: tuple[str | int, ...]) -> None:
    for name in names:
        if name not in known and not name.startswith("secret."):
            message = f"{{{name}}} is not a parameter or an earlier output; write {{{{ for a plain brace"
            raise UnknownReference(message, path)
