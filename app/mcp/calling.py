"""One call of a tool: holding its arguments to what a caller may ask, and wording its result."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp.types import CallToolResult, TextContent

from ...recipes.errors import InputError, ShowonceError
from ...recipes.params import Param
from ...recipes.results import RunResult
from ...scheduler.queue.packing import file_params
from ...store.home import Home
from ...workflows.results import WorkflowResult
from ..api import Showonce
from .catalogue import RESULT_TOOL, Offer
from .schemas import argument_keys

_TOLD = {"status", "message", "id", "wrote", "outputs", "checked", "defaults_used"}
_IN_DOUBT = "Do not retry: it may have been saved. A person must look in the app first."
_WROTE = "Do not retry without asking the user: part of it was saved."
_WAITING = "Do not call it again: this run goes on once a person has answered, in `showonce serve`."
_RUNNING = f"Do not call it again: call {RESULT_TOOL} with its id."
_ADVICE = {"in_doubt": _IN_DOUBT, "waiting": _WAITING, "queued": _RUNNING, "running": _RUNNING}
_REPEAT = (
    "This is the run of an earlier call with the same arguments, whose result had not been collected. "
    "Nothing was done twice."
)


async def call(
    showonce: Showonce, offer: Offer, arguments: Mapping[str, Any], folders: Sequence[Path], run_id: str
) -> CallToolResult:
    """With the id of an earlier call, that run goes on or gives its result, and repeats no write."""
    try:
        if offer.kind == "recipe":
            values = _permitted(showonce.home, offer.name, arguments, folders)
            return _answer(await showonce.run(offer.name, values, id=run_id, read_only=offer.read_only))
        if unknown := arguments.keys() - {"input"}:
            raise InputError(f'{offer.name} takes only "input", so "{min(unknown)}" belongs inside that.')
        if earlier := await _taken_up(showonce, run_id):
            return _answer(earlier)
        trigger = offer.trigger.fit(arguments.get("input"))
        return _answer(
            await showonce.workflows.run(offer.name, trigger, id=run_id, read_only=offer.read_only)
        )
    except InputError as error:
        return refusal(f"{error} Nothing ran.")
    except ShowonceError as error:
        return refusal(str(error))


def stored_result(showonce: Showonce, run_id: str) -> CallToolResult:
    """Of a run that is not in this process's hands."""
    with suppress(InputError):
        return _answer(showonce.workflows.result(run_id))
    try:
        return _answer(showonce.home.history.get(run_id))
    except ShowonceError as error:
        return refusal(str(error))


def still_running(offer: Offer, run_id: str) -> CallToolResult:
    data = {"id": run_id, "status": "running", "wrote": not offer.read_only, "outputs": {}}
    data |= {"checked": False, "defaults_used": []} if offer.kind == "recipe" else {}
    return _unfinished(
        data | {"message": f"{offer.name} takes long, and goes on as run {run_id}. {_RUNNING}"}
    )


def as_repeat(result: CallToolResult) -> CallToolResult:
    """Or a caller that meant to do it twice would take the one run for two."""
    return result.model_copy(update={"content": [*result.content, TextContent(text=_REPEAT)]})


def has_ended(result: CallToolResult) -> bool:
    return (result.structured_content or {}).get("status") not in ("queued", "running", "waiting")


def refusal(message: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=message)], is_error=True)


async def _taken_up(showonce: Showonce, run_id: str) -> WorkflowResult | None:
    """The workflow's run of that id, resumed if a cancellation or a crash cut it short. None if it is new."""
    workflows = showonce.workflows
    try:
        earlier = workflows.result(run_id)
    except InputError:
        return None
    if earlier.cause == "interrupted" or earlier.status in ("queued", "running"):
        with suppress(InputError):  # it is in doubt, or a worker has it
            return await workflows.resume(run_id)
    return earlier


def _answer(result: RunResult | WorkflowResult) -> CallToolResult:
    data = result.model_dump(mode="json", include=_TOLD)
    if result.status == "done":
        return CallToolResult(
            content=[TextContent(text=json.dumps(data, ensure_ascii=False))], structured_content=data
        )
    advice = _ADVICE.get(result.status, _WROTE * result.wrote)
    return _unfinished(data | {"message": f"{result.message} {advice}".strip()})


def _unfinished(data: dict[str, Any]) -> CallToolResult:
    text = TextContent(text=f"{data['status']} (run {data['id']}): {data['message']}")
    return CallToolResult(content=[text], structured_content=data, is_error=True)


def _permitted(
    home: Home, name: str, arguments: Mapping[str, Any], folders: Sequence[Path]
) -> dict[str, Any]:
    recipe = home.library.load(name)
    names = {key: name for name, key in argument_keys(recipe).items()}
    arguments = {names.get(key, key): value for key, value in arguments.items()}
    values = {key: value for key, value in arguments.items() if value is not None or key not in recipe.params}
    for key in (key for key, param in recipe.params.items() if param.type == "secret"):
        if key in values or not home.secrets.get(recipe.site, recipe.account, key):
            account = f" --account {recipe.account}" if recipe.account else ""
            command = f"showonce secret set {recipe.site} {key}{account}"
            raise InputError(f"{key} is a secret, and so no argument. The user stores it with `{command}`.")
    for key in values.keys() & file_params(recipe):
        try:
            is_list = recipe.params[key].type == "list"
            given = Param(type="list" if is_list else "text").parse(values[key])
            files = [
                _allowed(home, str(one), folders) for one in (given if isinstance(given, list) else [given])
            ]
        except (ValueError, OSError, RuntimeError) as error:
            raise InputError(f"{name}: {key}: {error}.") from None
        values[key] = files if is_list else files[0]
    return values


def _allowed(home: Home, text: str, folders: Sequence[Path]) -> str:
    """With every link followed. The answer does not tell whether a file elsewhere exists."""
    if not folders:
        raise ValueError(
            "no file may be uploaded, unless the user starts `showonce mcp --allow-folder FOLDER`"
        )
    file = (folders[0] / Path(text).expanduser()).resolve()
    if not any(file.is_relative_to(folder) for folder in folders):
        raise ValueError(f'"{text}" is not in {" or ".join(map(str, folders))}, which the user allowed')
    if file.is_relative_to(home.path) and not file.is_relative_to(home.path / "runs"):
        raise ValueError(f'"{text}" is one of Showonce\'s own files, which hold logins and secrets')
    return str(file)
