"""The library: listing, reading, editing and restoring recipes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Annotated
from urllib.parse import quote, urljoin

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field, ValidationError

from ....recipes.editing.edits import Block
from ....recipes.editing.forms import ChangeParam, ChangeStep, Edit, Part, parts_of
from ....recipes.editing.pointing import fixed_text, own_params, row_names
from ....recipes.editing.repeats import repeats
from ....recipes.editing.secrets import types_plainly
from ....recipes.errors import InputError
from ....recipes.evidence import Evidence, step_keys, with_known_commits
from ....recipes.params import Param
from ....recipes.recipe import Recipe
from ....recipes.results import Status
from ....recipes.revising.changes import Change
from ....recipes.sending import describe_sending
from ....recipes.steps import Step, When, walk
from ....recipes.template import plain_text
from ....recipes.words import describe_step
from ....recipes.yaml.io import dumps, loads
from ....store.home import Home
from ....store.library import PICTURES, Changed
from ...access import secret_typed_by, split_off_secret
from ...concealing import Choice, make_secret
from ...dependants import affected
from ...health import Health, health_of
from ...library.api import matches
from ...library.renaming import renaming_param
from ..bodies import Body, PageSize, picture, revision_of
from ..console import Here
from ..errors import blaming, finding, sentence

router = APIRouter(prefix="/api/recipes", tags=["recipes"])
_NO_COMMIT = "No step would save any more, so a run would hold back whatever the page tries to save."


class RecipeSummary(BaseModel):
    name: str
    error: str | None = Field(default=None, description="Why its file cannot be read.")
    description: str | None = None
    examples: list[str] = []
    site: str | None = None
    account: str | None = None
    params: dict[str, Param] = {}
    commits: bool = False
    start: str | None = Field(default=None, description="The address at which it starts, if that is fixed.")
    last_status: Status | None = None
    last_was_rehearsal: bool = False
    health: Health | None = Field(default=None, description="None until it is checked or run as it is now.")


class RecipePage(BaseModel):
    recipes: list[RecipeSummary]
    total: int


class StepView(BaseModel):
    block: Block
    number: int
    depth: int
    otherwise: bool = Field(description="It is the first of a condition's other steps.")
    words: str
    commit: bool
    sends: str = Field(description="What it sends, and what for, in words.")
    optional: bool
    expect: str | None
    parts: dict[Part, str]
    picture: str | None
    secret: str | None = Field(description="The name of the one that it types.")
    types_plainly: bool = Field(description="It types something that could be made a secret.")
    can_save: bool
    fixed: str | None = Field(description="What it always enters or chooses, which could vary.")
    varies: bool = Field(description="It has a value that could be fixed.")
    row_names: list[str] = Field(description="Other texts that could name its row.")


class RepeatView(BaseModel):
    """Steps that could become a loop."""

    items: list[str]
    over_list: bool
    over_rows: bool
    shared: dict[str, str]


class RecipeView(RecipeSummary):
    revision: str = Field(description="An edit names it, and is refused if the recipe has changed since.")
    yaml: str
    steps: list[StepView] = []
    repeat: RepeatView | None = None
    versions: dict[int, datetime]


class Revising(Body):
    revision: str
    anyway: bool = Field(default=False, description="Else a change that breaks a dependant is answered 428.")


class Editing(Revising):
    change: Edit


class Concealing(Body):
    revision: str
    param: str | None = Field(default=None, description="Or else what the step types.")
    number: int = 0
    block: Block = "steps"


class Rewriting(Revising):
    yaml: str


@router.get("")
def list_recipes(
    here: Here, search: str = "", offset: Annotated[int, Query(ge=0)] = 0, limit: PageSize = 25
) -> RecipePage:
    """By name. Each word of `search` must be in the name, site, description or an example."""
    found = [(name, one) for name, one in here.library().items() if matches(name, one, search)]
    page = [summary_of(here.home, name, one) for name, one in found[offset : offset + limit]]
    return RecipePage(recipes=page, total=len(found))


@router.get("/{name}")
def read_recipe(here: Here, name: str) -> RecipeView:
    library = here.home.library
    with finding():
        text = library.text(name)
    versions = {version.number: version.saved_at for version in library.versions(name)}
    known = {"revision": revision_of(text), "yaml": text, "versions": versions}
    try:
        recipe, evidence = _parsed(name, text), library.evidence(name)
    except InputError as error:
        return RecipeView(name=name, error=str(error), **known)
    steps = [*_steps(recipe, evidence, "login"), *_steps(recipe, evidence, "steps")]
    summary = summary_of(here.home, name, recipe)
    return RecipeView(**dict(summary), **known, steps=steps, repeat=_repeat(recipe, evidence))


@router.patch("/{name}")
def edit_recipe(here: Here, name: str, body: Editing) -> RecipeView:
    """One edit, which keeps the file's comments. The recipe as it was becomes an earlier version."""
    library, before = here.home.library, _text_at(here.home, name, body.revision)
    change, old = body.change, _parsed(name, before)
    new_secret = None
    if isinstance(change, ChangeStep):
        change, new_secret = split_off_secret(old, change)
    renamed = None
    if isinstance(change, ChangeParam) and change.new_name is not None and change.new_name != change.name:
        renamed = change.name, change.new_name
    if hiding := _making_secret(change, old):
        hiding.default = None
    recipe, evidence = _applied(change, old, library.evidence(name))
    _name_dependants(here.home, name, recipe, body, renamed)
    # Only now that it cannot be refused, since neither of these can be undone.
    if new_secret:
        here.home.secrets.set(old.site_of_secret(new_secret.name), old.account, *new_secret)
    if hiding:
        make_secret(here.home, name, Choice(param=hiding.name))
        before = library.text(name)
        recipe, evidence = _applied(change, _parsed(name, before), library.evidence(name))
    carry_over = renaming_param(here.home, name, *renamed) if renamed else list
    library.revise(name, before, dumps(recipe, over=before), evidence)
    carry_over()
    return read_recipe(here, name)


@router.post("/{name}/secrets")
def conceal_value(here: Here, name: str, body: Concealing) -> list[str]:
    """Make a value a secret, and scrub the evidence, pictures, versions and runs."""
    _text_at(here.home, name, body.revision)
    return make_secret(here.home, name, Choice(body.param, body.number, body.block))


@router.put("/{name}")
def rewrite_recipe(here: Here, name: str, body: Rewriting) -> RecipeView:
    """Replace the YAML. The recipe as it was becomes an earlier version."""
    before = _text_at(here.home, name, body.revision)
    with blaming("yaml"):
        recipe = loads(body.yaml)
        if recipe.name != name and recipe.name != _name_in(before):
            raise InputError("To give it another name, use Rename: its schedules and workflows then follow.")
    with suppress(InputError):
        if here.home.library.load(name).commits and not recipe.commits and not body.anyway:
            raise HTTPException(428, _NO_COMMIT)
    _name_dependants(here.home, name, recipe, body)
    here.home.library.revise(name, before, body.yaml)
    return read_recipe(here, name)


@router.get("/{name}/versions/{number}")
def read_version(here: Here, name: str, number: int) -> list[str]:
    """Its steps in words."""
    with finding():
        recipe = here.home.library.load_version(name, number)
    return [describe_step(step) + " (saves)" * step.commit for step in walk(recipe.steps)]


@router.get("/{name}/versions/{number}/changes")
def read_changes(here: Here, name: str, number: int) -> list[Change]:
    """From that version to what followed it."""
    with finding():
        return here.showonce.library.changes(name, number)


@router.post("/{name}/versions/{number}/restore")
def restore_version(here: Here, name: str, number: int, anyway: bool = True) -> RecipeView:
    """The recipe as it is now becomes the newest earlier version."""
    with finding():
        here.home.library.version(name, number)
    if not anyway:
        _name_dependants(here.home, name, here.home.library.load_version(name, number), Revising(revision=""))
    here.home.library.restore(name, number)
    return read_recipe(here, name)


@router.get("/{name}/pictures/{file}")
def read_picture(here: Here, name: str, file: str) -> Response:
    with finding():
        return picture(here.home.library.folder(name) / PICTURES, file)


def start_of(recipe: Recipe, site: str) -> str:
    first = plain_text(recipe.steps[0].action) if recipe.steps[0].kind == "open" else None
    return urljoin(site, (first or "").removeprefix(recipe.site))


def taught_pictures(name: str, evidence: Evidence) -> dict[str, str]:
    """The address of each step's picture, by the step's key."""
    folder = f"{router.prefix}/{quote(name)}/pictures"
    return {key: f"{folder}/{quote(step.picture)}" for key, step in evidence.steps.items() if step.picture}


def _applied(change: Edit, recipe: Recipe, evidence: Evidence) -> tuple[Recipe, Evidence]:
    try:
        return change.apply(recipe, evidence)
    except ValidationError as error:
        raise InputError(sentence(error.errors()[0]["msg"])) from None


def _name_dependants(
    home: Home, name: str, new: Recipe, body: Revising, renamed: tuple[str, str] | None = None
) -> None:
    with suppress(InputError):  # a file that cannot be read has broken them already
        if not body.anyway and (broken := affected(home, home.library.load(name), new, renamed)):
            raise HTTPException(428, " ".join(broken))


def _name_in(text: str) -> str | None:
    """That of a copied folder's file is still the original's."""
    with suppress(InputError):
        return loads(text).name
    return None


def _parsed(name: str, text: str) -> Recipe:
    return loads(text).model_copy(update={"name": name})


def _making_secret(change: Edit, recipe: Recipe) -> ChangeParam | None:
    """Such a change of kind must leave no earlier version with the value."""
    if isinstance(change, ChangeParam) and change.type == "secret" and change.name in recipe.params:
        return change if recipe.params[change.name].type != "secret" else None
    return None


def _text_at(home: Home, name: str, revision: str) -> str:
    with finding():
        text = home.library.text(name)
    if revision_of(text) != revision:
        raise Changed(name)
    return text


def summary_of(home: Home, name: str, recipe: Recipe | InputError) -> RecipeSummary:
    if isinstance(recipe, InputError):
        return RecipeSummary(name=name, error=str(recipe))
    own = {field: getattr(recipe, field) for field in RecipeSummary.model_fields if hasattr(recipe, field)}
    last = home.history.list(name, limit=1)
    return RecipeSummary(
        **own,
        start=start_of(recipe, recipe.site),
        last_status=last[0].status if last else None,
        last_was_rehearsal=bool(last and last[0].dry_run),
        health=health_of(home, name),
    )


def _steps(recipe: Recipe, evidence: Evidence, block: Block) -> Iterator[StepView]:
    recipe = with_known_commits(recipe, evidence)
    keys, pictures = step_keys(recipe), taught_pictures(recipe.name, evidence)
    others = {
        id(step.otherwise[0]) for step in recipe.all_steps() if isinstance(step, When) and step.otherwise
    }
    for number, (step, depth) in enumerate(_with_depths(getattr(recipe, block)), 1):
        yield StepView(
            block=block,
            number=number,
            depth=depth,
            otherwise=id(step) in others,
            words=describe_step(step),
            commit=step.commit,
            sends=describe_sending(step, evidence.steps.get(keys[id(step)])),
            optional=step.optional,
            expect=step.expect.text if step.expect else None,
            parts=parts_of(step),
            picture=pictures.get(keys[id(step)]),
            secret=secret_typed_by(recipe, step),
            types_plainly=types_plainly(recipe, step),
            can_save=not step.only_reads,
            fixed=fixed_text(step) if block == "steps" else None,
            varies=block == "steps" and bool(own_params(recipe, step)),
            row_names=[one.text for one in row_names(step, evidence.steps.get(keys[id(step)]))],
        )


def _with_depths(steps: Sequence[Step], depth: int = 0) -> Iterator[tuple[Step, int]]:
    for step in steps:
        yield step, depth
        yield from _with_depths(step.children(), depth + 1)


def _repeat(recipe: Recipe, evidence: Evidence) -> RepeatView | None:
    repeat = next(iter(repeats(recipe, evidence)), None)
    return repeat and RepeatView(
        items=repeat.items,
        over_list=not repeat.one_name,
        over_rows=bool(repeat.rows),
        shared=repeat.shared if repeat.rows else {},
    )
