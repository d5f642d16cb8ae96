"""`showonce ask` at work: plan, ask back, confirm, run and answer."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ....recipes.errors import ShowonceError
from ....recipes.results import EXIT_CODES, RunResult
from ....recipes.shell import quoted
from ....synthesizer.plan import Plan
from ...api import Showonce
from ..terminal.display import show_run
from ..terminal.keyboard import answer_to, cancelled_on_interrupt, has_terminal
from ..terminal.output import note, print_json, say

_FAREWELLS = ("exit", "quit", "bye")


@dataclass
class Conversation:
    """Its methods return the exit code."""

    showonce: Showonce
    plan_only: bool
    yes: bool
    site: str | None
    dry_run: bool
    as_json: bool
    heard: str | None = None
    last: Plan | None = None

    async def until_ended(self) -> int:
        if self.as_json:  # one object is all that it may print
            request = answer_to("What shall I do?")
            return await self.once(request) if request else self.unasked()
        note("Say what to do. An empty line ends the conversation.", "dim")
        code = 0
        while (request := answer_to(">")) and request.lower() not in _FAREWELLS:
            try:
                code = await self.once(request)
            except ShowonceError as error:
                note(str(error), "red")
        return code

    async def spoken(self, file: Path | None) -> int:
        from ..terminal.microphone import Listener

        self.heard = await Listener(self.showonce.home).listen(file)
        if not self.heard:
            return self._unplanned(Plan(status="no_match", message="No speech was heard. Nothing ran."))
        plan = await self.showonce.plan(self.heard)
        self.heard = plan.heard
        note(f"Heard: {self.heard}", "cyan")
        return await self._carry_out(plan)

    def unasked(self) -> int:
        message = 'Say what to do: showonce ask "Change the price of Desk Lamp to 31".'
        return self._unplanned(Plan(status="needs_input", message=message))

    async def once(self, request: str) -> int:
        return await self._carry_out(await self.showonce.plan(request, after=self.last))

    async def _carry_out(self, plan: Plan) -> int:
        plan, agreed = await self._settled(plan)
        # What was left unanswered must not take the next words for its answer, or for a yes.
        self.last = plan if agreed or self.plan_only else None
        results = []
        if agreed:
            with cancelled_on_interrupt():
                results = await self.showonce.run_plan(
                    plan, site=self.site, dry_run=self.dry_run, confirmed=True
                )
        return self._report(plan, results)

    async def _settled(self, plan: Plan) -> tuple[Plan, bool]:
        """The plan after every answer and correction, and whether to run it."""
        while True:
            if plan.confirmed and not self.plan_only:
                return plan, True
            self._show(plan)
            if self.plan_only or plan.status == "no_match":
                return plan, False
            if not has_terminal() and plan.status == "planned" and plan.needs_confirming and not self.dry_run:
                note("Nothing ran. Type it, or confirm it at a terminal.")
                return plan.model_copy(update={"status": "needs_input", "message": plan.unsure}), False
            if not has_terminal():
                return plan, plan.status == "planned" and self._may_run_unasked(plan)
            if plan.status == "planned" and not self._needs_a_yes(plan):
                return plan, True
            reply = answer_to(self._question(plan))
            following = await self.showonce.plan(reply, after=plan) if reply else None
            if following is None or following.cancelled:
                note("Nothing ran.")
                return plan, False
            plan = following

    def _commits(self, plan: Plan) -> bool:
        return any(self.showonce.recipe(name).commits for name in {call.recipe for call in plan.calls})

    def _needs_a_yes(self, plan: Plan) -> bool:
        is_new = any(call.wording for call in plan.calls)  # it will be learned
        is_weighty = not self.yes and (is_new or self._commits(plan))
        return not self.dry_run and (is_weighty or plan.needs_confirming)

    def _may_run_unasked(self, plan: Plan) -> bool:
        if self.yes or self.dry_run:
            return True
        if self._commits(plan):
            note("Nothing ran: this changes something in the app. Add --yes.")
            return False
        for call in plan.calls:  # nobody confirmed it
            call.wording = None
        return True

    def _question(self, plan: Plan) -> str:
        if plan.status == "planned":
            warning = "This changes something in the app. " if self._commits(plan) else ""
            return f"{warning}Go ahead? [y/N, or correct it]"
        if plan.options:
            return "[y/N, or correct it]" if len(plan.options) == 1 else f"[1-{len(plan.options)}]"
        call = next(call for call in plan.calls if call.problems)
        name = next(iter(call.problems))
        param = self.showonce.recipe(call.recipe).params[name]
        if param.choices:
            return f"{name} ({', '.join(param.choices[:10])}):"
        return f"{name} (for example {param.example}):" if param.example else f"{name}:"

    def _show(self, plan: Plan) -> None:
        stderr = self.as_json or not self.plan_only
        for number, call in enumerate([] if plan.options else plan.calls, 1):
            recipe = self.showonce.recipe(call.recipe)
            values = [f"{name}={quoted(str(value))}" for name, value in call.params.items()]
            values += [f"{name}=<{fed.output} from {fed.call}>" for name, fed in call.inputs.items()]
            values += [f"{name}=***" for name in call.secrets]
            label = "Plan:" if len(plan.calls) == 1 else f"Plan {number}:"
            say(f"{label} {' '.join([recipe.name, *values])} on {self.site or recipe.site}", "bold", stderr)
            for name in call.defaults_used:
                say(f"  default used: {name}={recipe.params[name].default}", "yellow", stderr)
        if plan.unsure:
            say(plan.unsure, "yellow", stderr)
        if plan.status != "planned":
            say(plan.message, "yellow", stderr)

    def _unplanned(self, plan: Plan) -> int:
        self._show(plan)
        return self._report(plan, [])

    def _report(self, plan: Plan, results: list[RunResult]) -> int:
        if self.as_json:
            spoken = {} if self.heard is None else {"heard": self.heard, "unsure": plan.unsure}
            print_json(_outcome(plan, results) | spoken)
        elif results:
            for result in results:
                show_run(result)
            for call in plan.calls[len(results) :]:
                say(f"not run: {call}")
            if len(results) > 1 or results[0].status == "done":
                say(plan.answer(results), "bold")
        if results:
            return results[-1].exit_code
        return 0 if self.plan_only and plan.status == "planned" else EXIT_CODES["stopped"]


def _outcome(plan: Plan, results: list[RunResult]) -> dict[str, Any]:
    """The plan, and over it the last run, whose status is that of the whole."""
    planned = plan.model_dump(mode="json")
    if not results:
        return planned
    runs = [result.model_dump(mode="json") for result in results]
    whole = {"calls": planned["calls"], "missing": [], "runs": runs, "answer": plan.answer(results)}
    return runs[-1] | whole | {"model_calls": plan.model_calls + sum(run.model_calls for run in results)}
