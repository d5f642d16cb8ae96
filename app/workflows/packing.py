"""From a workflow's name to a payload with all that it needs: its code, sub-workflows and recipes."""

from functools import lru_cache
from typing import Any, NoReturn

from tzlocal import get_localzone_name

from ...executor.state.services import Services
from ...executor.state.spec import RunSpec
from ...models.chat.gateway import NONE, Gateway
from ...recipes.errors import InputError
from ...recipes.recipe import Recipe
from ...recipes.results import new_run_id
from ...scheduler.queue.packing import Packer
from ...scheduler.queue.payload import Payload
from ...store.home import Home
from ...workflows import limits
from ...workflows.action import Action
from ...workflows.actions.recipes import function_names
from ...workflows.actions.steering import approval_action, sub_workflow_action
from ...workflows.grants import Grants
from ...workflows.library import Workflow, WorkflowLibrary
from ...workflows.runtime.checking import mentioned, problems
from ...workflows.values import as_json
from .toolkit import Toolkit, library_recipes

PROBLEMS_SHOWN = 20


def pack(
    home: Home, name: str, trigger: Any = None, dry_run: bool = False, run_id: str | None = None
) -> Payload:
    """Later changes to the library do not reach this run. Raises InputError."""
    library, workflows, words = WorkflowLibrary(home), dict[str, Workflow](), set[str]()
    wanted = [name]
    while wanted:
        workflow = workflows[wanted[0]] = library.load(wanted[0])
        require_sound(home, workflow.source, f"The code of {workflow.name}", "nothing ran")
        words |= mentioned(workflow.source)
        wanted = [
            one for one in library.names() if "run_workflow" in words and one in words - workflows.keys()
        ]
    may_look_up = "data_agent" in words
    recipes = {
        function: _packed(home, recipe)
        for function, recipe in library_recipes(home, lambda one: may_look_up or one in words).items()
        if function in words or not recipe.commits
    }
    payload = Payload(
        id=run_id or new_run_id(),
        recipe=name,
        version="",
        site="",
        dry_run=dry_run,
        tries=1,  # its journal would only give the same stop again
        workflows=workflows,
        recipes=recipes,
        zone=get_localzone_name(),
    )
    return payload.triggered_by(checked_trigger(trigger))


def checked_trigger(trigger: Any) -> Any:
    try:
        return as_json({} if trigger is None else trigger, limits.TRIGGER_BYTES)
    except ValueError as error:
        raise InputError(f"The input {error}.") from None


def require_sound(home: Home, source: str, file: str, consequence: str) -> None:
    """Raises one InputError that lists all that is wrong with the code."""
    words = mentioned(source)
    functions = function_names(home.library.names())
    recipes = {function: home.library.load(name) for name, function in functions.items() if function in words}
    found = problems(source, _for_checking(home, recipes))
    if found:  # again, so that a misspelt name is held against every recipe's
        found = problems(source, _for_checking(home, library_recipes(home)))
        count = "1 problem" if len(found) == 1 else f"{len(found)} problems"
        raise InputError("\n  ".join([f"{file} has {count}, so {consequence}:", *found[:PROBLEMS_SHOWN]]))


def why_unsound(home: Home, name: str) -> str | None:
    """As the library stands now.

    A check takes a while, so it is made again only when something has changed.
    """
    try:
        source = WorkflowLibrary(home).load(name).source
        functions, words = function_names(home.library.names()), mentioned(source)
        texts = tuple(home.library.text(one) for one, function in functions.items() if function in words)
        return _why_unsound(home, name, source, texts)
    except InputError as error:
        return str(error)


@lru_cache(maxsize=256)
def _why_unsound(home: Home, name: str, source: str, _recipes: tuple[str, ...]) -> str | None:
    try:
        return require_sound(home, source, f"The code of {name}", "it cannot run")
    except InputError as error:
        return str(error)


def _for_checking(home: Home, recipes: dict[str, Recipe]) -> list[Action]:
    toolkit = Toolkit(Services(home, Gateway(home, NONE)), _never)
    return [*toolkit.actions(Grants(), recipes), approval_action(_never), sub_workflow_action(_never)]


async def _never(*_: object) -> NoReturn:
    raise AssertionError("checking performs nothing")


def _packed(home: Home, recipe: Recipe) -> Payload:
    spec = RunSpec(recipe, home.library.evidence(recipe.name), {}, [], recipe.site, recipe.account)
    return Packer(home, spec).pack(spec)
