"""The agent that pursues a goal: thought, action and observation, over actions and a site's pages."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from ...executor.context import RunContext
from ...executor.state.services import Services
from ...models.quoting import clip
from ...models.tools.context_window import room_of
from ...models.tools.loop import Final, Loop, Rejected, Step, Stuck, Tool, Unwanted, taking
from ...recipes.errors import ShowonceError
from ...recipes.recipe import origin_of
from ...recipes.results import Status, StepReport, new_run_id
from ...recipes.values import number_readings
from ..action import Action, ActionCall, ActionFailed
from ..actions.web import READ_METHODS
from .arithmetic import calculator
from .briefing import briefing
from .commits import GO_ON, Commits
from .intent import wants_change
from .manual import Conditions
from .page.tools import PageTools
from .results import AGENT, AgentResult, TraceStep
from .toolbox import GIVE_UP, TEXT, Toolbox

KEPT_LENGTH = 2_000  # characters of an observation, in the trace
_INSTRUCTIONS = (
    "Reach the goal, one tool at a time. If there is a manual, follow its steps in order. "
    "Use names and values exactly as they are given. When all is done, finish."
)
_BEGIN = "\nNothing has been done yet. Begin with the first step of the manual."
_ON_PAGES = " You see the site's page as text. A change counts only once it is saved."
_RECIPES_FIRST = " Open the site only if no other tool fits."


@dataclass(frozen=True)
class Goal:
    text: str
    manual: str | None = None
    input: Any = None
    site: str | None = None  # the address at which it may work the pages itself
    steps: int = 20
    yes: bool = False


class Pursuit:
    def __init__(
        self,
        goal: Goal,
        actions: Sequence[Action],
        services: Services,
        context: Callable[[str | None], Awaitable[RunContext]],
    ) -> None:
        """`services.model` should be metered. Raises InputError."""
        self._goal, self._services, self._id = goal, services, new_run_id()
        self._started_at = datetime.now(UTC)
        parts = {"Manual": goal.manual, "Goal": goal.text, "Input": goal.input}
        given = {name: part for name, part in parts.items() if part is not None}
        self._commits = Commits(self._id, services, goal.yes, self._keep_in_case)
        asked = "\n".join([goal.text, goal.manual or "", json.dumps(goal.input, ensure_ascii=False)])
        for part in (*given.values(), goal.site):
            self._commits.grounds.note(part)
        self._page_tools = (
            PageTools(goal.site, services, context, self._commits, asked) if goal.site else None
        )
        self._redact = self._page_tools.redact if self._page_tools else lambda data: data
        self._opening = briefing(services.model, self._redact(given)) + _BEGIN * bool(goal.manual)
        self._committing = {action.name for action in actions if action.commits}
        self._conditions = Conditions(goal.manual or "")
        self._opens_at_once = not actions
        self._has_looked, self._objections, self._model_calls = goal.input is not None, set[str](), 0
        box = Toolbox(actions, asked, room_of(services.model).tools, self._perform, self._own_tools)
        on_pages = _ON_PAGES + _RECIPES_FIRST * bool(actions) if self._page_tools else ""
        self._loop = Loop(
            services.model,
            _INSTRUCTIONS + on_pages,
            lambda: [self._watched(tool) for tool in box.tools()],
            goal.steps,
            lambda line: services.progress(self._redact(line)),
        )

    async def run(self) -> AgentResult:
        """Always gives a result, even when cancelled."""
        answer = None
        try:
            first_sight = await self._page_tools.open() if self._page_tools and self._opens_at_once else None
            self._note(first_sight)
            answer = await self._loop.run(self._opening, first_sight)
            status, cause = "done", ""
        except ActionFailed as failure:
            status, cause = failure.status, failure.message
        except Stuck as stuck:
            status, cause = "stopped", f"The agent stopped: {stuck}."
        except ShowonceError as error:
            status, cause = "stopped", str(error)
        except asyncio.CancelledError:
            status, cause = "stopped", "The agent was interrupted."
        result = self._result(*self._commits.summarise(status, cause), answer)
        self._services.home.history.add(result)
        return result

    def _own_tools(self) -> list[Tool]:
        finish = Tool("finish", "End, with the answer or what was done.", taking(answer=TEXT), self._finish)
        return [
            *(self._page_tools.tools() if self._page_tools else []),
            calculator(self._commits.grounds),
            finish,
            GIVE_UP,
        ]

    def _watched(self, tool: Tool) -> Tool:
        async def use(arguments: dict[str, Any]) -> Any:
            result = await tool.use(arguments)
            if isinstance(result, Final):
                return result
            if tool.name != "calculate":  # whose result repeats the model's own words
                self._note(result)
            self._has_looked = True
            return self._redact(result)

        return replace(tool, use=use)

    def _note(self, result: object) -> None:
        if result is not None:
            self._has_looked = True
            self._commits.grounds.note(result)

    async def _perform(self, action: Action, arguments: dict[str, Any]) -> Any:
        """A commit that does not go through ends the run: a model would try the nearest name instead."""
        call, commit = ActionCall(f"{self._id}-{len(self._loop.steps)}"), None
        is_request = action.name == "http_request"
        if action.commits and not (is_request and arguments["method"] in READ_METHODS):
            given, identity = self._loop.steps[-1].arguments, [action.name, _as_texts(arguments)]
            self._commits.require_new(identity)
            stated = [_path_of(one) if is_request and name == "url" else one for name, one in given.items()]
            self._commits.require_given(stated)
            call.sends_own_words = self._goal.yes and bool(self._commits.grounds.own_words(stated))
            await self._conditions.require(action.name, given, self._loop)
            shown = {name: value for name, value in arguments.items() if value not in (None, [])}
            commit = await self._commits.begin(identity, Step("", action.name, shown).call())
        try:
            result = await action.perform(arguments, call)
        except ActionFailed as failure:
            if commit and failure.status != "in_doubt":
                self._commits.settle(commit, "unsent" if failure.status == "stopped" else "refused")
            self._commits.wrote |= failure.status != "stopped" and call.wrote is not False
            if commit or failure.status != "stopped":
                raise
            raise Rejected(failure.message) from None
        finally:
            self._model_calls += call.model_calls
        if commit:
            runs = self._services.home.history.find([call.run_id] if call.run_id else call.inner_runs)
            self._commits.settle(commit, "done" if all(run.checked for run in runs) else "unchecked")
            return result or f"{action.name} is done. {GO_ON}"
        return result

    async def _finish(self, arguments: dict[str, Any]) -> Final:
        """The model's word is no evidence. It hears each objection once."""
        answer = arguments.get("answer", "")
        if objection := await self._objection():
            if objection not in self._objections:
                self._objections.add(objection)
                raise Rejected(f"{objection[0].upper()}{objection[1:]}. Go on, or give up.")
            raise Stuck(f'the model calls it finished ("{clip(str(answer), 300)}"), but {objection}')
        if not self._commits.saved:  # the answer is then all that the run gives
            self._commits.require_given(answer)
        return Final(answer)

    async def _objection(self) -> str | None:
        commits = self._commits
        tried = {step.action: step for step in self._loop.steps if step.action in self._committing}
        for name in sorted(self._committing):
            if name not in tried and self._conditions.calls_for(name):
                return f"the manual also asks for {name}"
            if name in tried and tried[name].rejected and not isinstance(tried[name].rejected, Unwanted):
                return f"the last call of {name} was not made"
        if commits.saved:
            unsaved = self._page_tools.unsaved() if self._page_tools else []
            return f"what was entered in {', '.join(unsaved)} is not saved" if unsaved else None
        if await wants_change(self._goal.text, self._services.model):
            return "the goal asks for a change, and none has been made"
        return None if self._has_looked else "nothing has been looked up"

    def _keep_in_case(self) -> None:
        """What the history is to say if the process dies in the commit that is about to be sent."""
        cause = "The agent has not reported back."
        self._services.home.history.add(self._result(*self._commits.summarise("stopped", cause), None))

    def _result(self, status: Status, message: str, answer: Any) -> AgentResult:
        goal, commits, steps = self._goal, self._commits, self._loop.steps
        trace = [
            TraceStep(
                thought=self._redact(step.thought),
                action=step.action,
                arguments=self._redact(step.arguments),
                observation=self._redact(step.observation)[:KEPT_LENGTH],
            )
            for step in steps
        ]
        last = "not_finished" if answer is None else "done"
        reports = [
            StepReport(
                number=number,
                key=f"step-{number}",
                words=self._redact(clip(step.call(), KEPT_LENGTH)),
                outcome="skipped" if step.rejected else "done" if step.observation else last,
                note=" → ".join(filter(None, [kept.thought, kept.observation])),
            )
            for number, (step, kept) in enumerate(zip(steps, trace, strict=True), 1)
        ]
        return AgentResult(
            id=self._id,
            status=status,
            message=self._redact(message),
            cause=None if status == "done" else "unconfirmed" if status == "in_doubt" else "agent",
            recipe=AGENT,
            params={"goal": self._redact(goal.text)},
            outputs={} if answer is None else {"answer": self._redact(answer)},
            model_calls=self._services.model.calls + self._model_calls,
            checked=status == "done" and {one.outcome for one in commits.saved} == {"done"},
            wrote=bool(commits.wrote or commits.saved or commits.doubtful),
            site=origin_of(goal.site) if goal.site else "",
            started_at=self._started_at,
            seconds=round(time.time() - self._started_at.timestamp(), 3),
            steps=reports,
            trace=trace,
        )


def _path_of(url: object) -> str:
    """The grants vouch for its host, and a model may well put an address together."""
    return re.sub(r"^\w+://[^/?]*", "", str(url))


def _as_texts(arguments: dict[str, Any]) -> dict[str, object]:
    """So that 6, 6.0 and "6" are one value."""
    texts = {name: str(value).strip() for name, value in arguments.items()}
    return {name: frozenset(number_readings(text)) or text for name, text in texts.items()}
