"""Setting the agent up: checking what it was given, and choosing the actions that it can use here."""

import json
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..browser.browsers import Browsers
from ..executor.context import RunContext
from ..executor.state.services import Services
from ..models.errors import HOW_TO_GET_ONE, NoModel
from ..recipes.errors import InputError
from ..recipes.recipe import origin_of, site_of
from ..recipes.shell import quoted
from ..workflows.action import Action, ActionCall, ActionFailed
from ..workflows.actions.web import PlainRequest
from ..workflows.agents.goal import Goal, Pursuit
from ..workflows.agents.results import AgentResult
from ..workflows.grants import VERBS, Grants, checked_host
from .workflows.api import Workflows

MOST_STEPS = 200


class _AgentGrants(Grants):
    def _require(self, allows: Callable[[Grants], bool], kind: str, what: str) -> None:
        if not allows(self):
            option = f"--allow-{kind} {quoted(what)}"
            raise ActionFailed(
                "stopped", f"The agent may not {VERBS[kind]} {what}. To allow it, pass {option}."
            )


async def pursue(
    goal: Goal,
    files: Iterable[str | Path],
    writes: Iterable[str | Path],
    hosts: Iterable[str],
    services: Services,
    browsers: Browsers,
    workflows: Workflows,
) -> AgentResult:
    _check(goal)
    goal = replace(goal, site=goal.site and services.home.secrets.take_from(goal.site))
    grants = _AgentGrants(
        files=tuple(map(str, files)), writes=tuple(map(str, writes)), hosts=tuple(map(checked_host, hosts))
    )
    if not services.model.available:
        raise NoModel(f"The agent needs a model. {HOW_TO_GET_ONE}")
    async with AsyncExitStack() as stack:

        async def context(account: str | None) -> RunContext:
            browser = await browsers.get(headless=True)
            return await stack.enter_async_context(
                RunContext(browser, services.home, origin_of(goal.site or ""), account)
            )

        metered = replace(services, model=services.model.metered())
        return await Pursuit(goal, _usable(goal, workflows, grants, services), metered, context).run()


def _check(goal: Goal) -> None:
    if not goal.text.strip():
        raise InputError("The goal is empty. Say what is to be done or found out.")
    if goal.manual is not None and not goal.manual.strip():
        raise InputError("The manual is empty.")
    if not 0 < goal.steps <= MOST_STEPS:
        raise InputError(f"The number of steps must be from 1 to {MOST_STEPS}.")
    try:
        json.dumps(goal.input, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The input is not JSON: {error}.") from None
    if goal.site is not None:
        site_of(goal.site)


def _usable(goal: Goal, workflows: Workflows, grants: Grants, services: Services) -> list[Action]:
    """An action that could only fail would cost a small model time, and mislead it."""
    settings, actions = services.home.outgoing, workflows.actions(grants)
    downloads = any(step.download for one in services.home.library.load_all()[0] for step in one.all_steps())
    usable = {
        "read_sheet": grants.files or grants.hosts or downloads,
        "write_sheet": grants.writes,
        "http_request": grants.hosts,
        "send_mail": settings.smtp_url,
        "send_slack": settings.slack_url,
        "run_workflow": workflows.names(),
        "ask_approval": services.person and goal.manual,  # its commits are confirmed anyway
        "data_agent": False,  # it makes these judgements itself
        "control_agent": False,
    }
    return [_adapted(action, workflows) for action in actions if usable.get(action.name, True)]


def _adapted(action: Action, workflows: Workflows) -> Action:
    if action.name == "http_request":  # no model says which redirect counts as a success
        return replace(action, inputs=PlainRequest)
    return _running(action, workflows) if action.name == "run_workflow" else action


def _running(action: Action, workflows: Workflows) -> Action:
    async def perform(arguments: dict[str, Any], call: ActionCall) -> Any:
        try:
            result = await workflows.run(arguments["name"], arguments["input"], id=call.key)
        except InputError as error:
            raise ActionFailed("stopped", str(error)) from None
        call.model_calls, call.wrote = result.model_calls, result.wrote
        call.inner_runs = [one.run_id for one in result.calls if one.run_id and one.wrote]
        if result.status in ("stopped", "failed", "in_doubt"):
            raise ActionFailed(result.status, result.message)
        if result.status != "done":
            raise ActionFailed("failed" if result.wrote else "stopped", result.message)
        return result.outputs

    description = f"Run one of these workflows: {', '.join(workflows.names())}"
    return replace(action, description=description, perform=perform)
