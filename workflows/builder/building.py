"""The conversation in which a model builds a workflow, one call at a time."""

import ast
import re
from collections.abc import Callable, Sequence

from rapidfuzz import fuzz, process

from ...models.errors import ModelError
from ...models.gateway import Gateway, Question
from ...models.quoting import clip
from ...models.room import room_of, tokens_in
from ...recipes.errors import InputError
from .briefing import afresh, before_code, opening
from .draft import Draft, Lack, Step
from .examining import NO_SUCH_ACTION, Examiner, Version, parameters_of
from .operations import (
    AskUser,
    Calls,
    DefineAction,
    ImplementAction,
    ImplementWorkflow,
    Operation,
    Submit,
    TeachFirst,
    offering,
    on,
)
from .prompt import EXAMPLES, INSTRUCTIONS, NOW_THE_CODE, as_reply, inert
from .samples import TRIGGER, Unsampled, literal

STEPS = 8  # replies of the model
_MOST_FINDINGS = 3  # in one message; a small model mends no more at once
_MOST_EFFECTS = 12
_FIXED_TOKENS = tokens_in(INSTRUCTIONS + "".join(asked + replied for asked, replied in EXAMPLES))
_LOOKS_ALIKE = 70  # of 100, for a name that the model may have meant


class Building:
    def __init__(
        self, model: Gateway, examiner: Examiner, draft: Draft, progress: Callable[[str], None]
    ) -> None:
        self._model, self._examiner, self._draft, self._progress = model, examiner, draft, progress
        self._actions, self._samples = examiner.actions, examiner.samples
        self._defined: list[str] = []
        self._unsampled: list[str] = []
        self._untested: str | None = None  # code that waits for a sample
        self._versions: list[Version] = []
        self._told: set[str] = set()  # the doubts that the model has had a chance to answer
        self._fresh_starts: set[str] = set()
        self._submitted = False

    async def run(self, shortlist: Sequence[str], facts: Sequence[str]) -> Version | None:
        """The version that was submitted, or else the best that passed. The rest goes into the draft."""
        room = room_of(self._model).prompt - _FIXED_TOKENS
        text, first_offer = opening(self._examiner, shortlist, facts)
        if tokens_in(text) > room:
            raise InputError("The description, with its sample and any code, is too long for this model.")
        offer = first_offer or self._offer()
        turns: list[tuple[str, str]] = []
        start = None  # how many turns came before the first code, and what asked for it
        for _ in range(STEPS):
            if (reply := await self._ask(text, turns, offer)) is None:
                break
            count = len(self._versions)
            if start is None and any(isinstance(call, ImplementWorkflow) for call in reply.calls):
                start = len(turns), text
            turns.append((inert(text), as_reply([call.model_dump() for call in reply.calls])))
            notes = [note for call in reply.calls if (note := await self._apply(call))]
            if self._submitted or self._draft.questions or self._draft.teach:
                break
            text, offer = self._next(notes), self._offer(idle=count == len(self._versions) > 0)
            is_full = tokens_in(text) + sum(tokens_in(said + replied) for said, replied in turns) > room
            if start and self._versions and not self._unsampled and (is_full or self._is_stuck(count)):
                # A small model copies its last answer, so it does better without seeing it.
                findings = [finding for version in self._versions for finding in version.findings[:2]]
                turns, text = turns[: start[0]], afresh(start[1], findings)
                if text in self._fresh_starts or not self._versions[-1].findings:
                    break
                self._fresh_starts.add(text)
        return self._outcome()

    async def _ask(self, text: str, turns: list[tuple[str, str]], offer: type[Calls]) -> Calls | None:
        limit = room_of(self._model).reply
        question = Question(INSTRUCTIONS, inert(text), offer, EXAMPLES, turns=turns, reply_limit=limit)
        try:
            return await self._model.ask(question)
        except ModelError as error:
            if not self._draft.trace:
                raise
            self._draft.message = str(error)
            return None

    def _offer(self, idle: bool = False) -> type[Calls]:
        if self._unsampled:
            return offering(on(ImplementAction, *self._unsampled))
        if idle and self._versions[-1].findings:
            return offering(ImplementWorkflow, most=1)
        if self._examiner.is_small and self._versions and not self._versions[-1].findings:
            return offering(Submit, most=1)
        return offering(ImplementWorkflow, Submit, ImplementAction, AskUser, TeachFirst)

    def _next(self, notes: list[str]) -> str:
        if self._unsampled:
            return "\n".join(
                [*notes, f"Now give sample outputs of {self._unsampled[0]}, with implement_action."]
            )
        if not self._versions:
            return "\n".join([*notes, *before_code(self._examiner, self._defined), NOW_THE_CODE])
        last = self._versions[-1]
        self._told.update(last.doubts)
        if last.faults:
            return "\n".join([*notes, f"Mend that. {NOW_THE_CODE}"])
        if last.doubts:
            return "\n".join([*notes, f"Mend that, unless it is right as it is. {NOW_THE_CODE}"])
        return "\n".join([*notes, "Submit it, if that is what the task says."])

    def _is_stuck(self, count: int) -> bool:
        """Whether a version that is new since there were `count` has the findings of an earlier one."""
        findings = [version.findings for version in self._versions]
        return len(findings) > count and bool(findings[-1]) and findings[-1] in findings[:-1]

    async def _apply(self, call: Operation) -> str:
        """What the model has to be told, if anything."""
        if self._submitted:
            return ""
        arguments = call.model_dump(exclude={"op", "comment", "plan"})
        self._progress(clip(f"{call.op} {arguments.get('action', '')}".strip() + f": {call.comment}", 200))
        note = ""
        match call:
            case DefineAction():
                note = self._define(call.action)
            case ImplementAction():
                note = await self._implement(call)
            case ImplementWorkflow():
                note = await self._test(call.code)
            case Submit():
                note = self._submit(call.name)
            case AskUser():
                self._draft.questions.append(call.question)
            case TeachFirst() if _as_function(call.recipe) in self._actions:
                note = f"That is there already: {self._examiner.usage(_as_function(call.recipe))}"
            case TeachFirst():
                self._draft.teach.append(Lack(recipe=slug(call.recipe) or "recipe", say=call.say))
        step = Step(operation=call.op, comment=call.comment, plan=call.plan, arguments=arguments, result=note)
        self._draft.trace.append(step)
        for line in note.splitlines():
            self._progress(f"  {line}")
        return note

    def _define(self, action: str) -> str:
        if (name := _as_function(action)) not in self._actions:
            near = process.extract(
                name, list(self._actions), scorer=fuzz.ratio, limit=2, score_cutoff=_LOOKS_ALIKE
            )
            others = "".join(f" There is {self._examiner.usage(other)}." for other, _, _ in near)
            return f"There is no action {clip(name, 60)}.{others} {NO_SUCH_ACTION}"
        self._defined.append(name)
        if self._samples.lacks(name) and name not in self._unsampled:
            self._unsampled.append(name)
        return ""

    async def _implement(self, call: ImplementAction) -> str:
        name = _as_function(call.action)
        if name not in (*self._actions, TRIGGER):
            return self._define(name)
        if name not in (TRIGGER, "http_request", "run_workflow", "read_sheet"):
            return self._misfit(name, call.inputs)  # its outputs are known
        try:
            self._samples.expect(name, call.inputs, literal(call.outputs or "None"))
        except ValueError as error:
            return f"{name}: {error}."
        self._unsampled = [other for other in self._unsampled if other != name]
        if self._untested is not None and not self._unsampled:
            return await self._test(self._untested)
        return "" if name == TRIGGER else self._misfit(name, call.inputs)

    def _misfit(self, name: str, inputs: str) -> str:
        try:
            call = ast.parse(f"f({inputs})", mode="eval").body
        except (SyntaxError, ValueError):
            call = None
        known = list(parameters_of(self._actions[name]))
        fits = (
            isinstance(call, ast.Call)
            and len(call.args) <= len(known)
            and all(each.arg in known[len(call.args) :] for each in call.keywords)
        )
        return "" if fits else f"Those inputs do not fit {self._examiner.usage(name)}"

    async def _test(self, code: str) -> str:
        self._untested = None
        try:
            version = await self._examiner.examine(code, self._defined)
        except Unsampled as missing:
            self._untested, self._unsampled = code, [missing.name]
            return f"The test needs a sample of {missing.name}."
        self._versions.append(version)
        if version.faults:
            return "\n".join(["The test failed.", *version.faults[:_MOST_FINDINGS]])
        if version.doubts:
            return "\n".join(["The test ran, but:", *version.doubts[:_MOST_FINDINGS]])
        if self._examiner.is_small:  # reading takes it long, and it draws no conclusion
            return "The test passed."
        effects = version.effects[:_MOST_EFFECTS] or ["do nothing"]
        return "\n".join(["The test passed. It would:", *effects])

    def _submit(self, name: str) -> str:
        self._draft.name = self._draft.name or slug(name)
        if self._untested is None and not self._versions:
            return "There is no code to submit yet."
        last = None if self._untested is not None else self._versions[-1]
        # A small model that submits in spite of a doubt has more likely ignored it than answered it.
        answered = self._told if self._fresh_starts or not self._examiner.is_small else set()
        self._submitted = last is not None and not last.faults and answered.issuperset(last.doubts)
        return "" if self._submitted else "It is not submitted."

    def _outcome(self) -> Version | None:
        draft, passed = self._draft, [version for version in self._versions if not version.faults]
        if self._submitted:
            return self._versions[-1]
        if draft.teach or draft.questions:
            return None
        if passed:
            draft.warnings.append(
                "The model submitted nothing. This is its best version that passed the test."
            )
            return min(reversed(passed), key=lambda version: len(version.doubts))
        # A small model seldom asks. What it made up instead shows what it lacked.
        last = (
            self._versions[-1] if self._versions else Version("", ["It wrote no code that could be tested."])
        )
        draft.teach = [
            Lack(recipe=slug(name), say=name.replace("_", " ").capitalize()) for name in last.no_actions
        ]
        draft.questions = [
            f"What should stand in place of {name}, which the model made up?" for name in last.made_up
        ]
        cause = draft.message or last.faults[0]
        draft.message = f"The model built no workflow that passes its test. {cause}"
        return None


def slug(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", words.lower())[:5])[:60]


def _as_function(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.partition("(")[0].strip())
