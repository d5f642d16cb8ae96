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
from . import cues
from .draft import Draft, Lack, Step
from .examining import NO_SUCH_ACTION, Examiner, Version, result_of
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
from .prompt import (
    EXAMPLES,
    INSTRUCTIONS,
    NOW_THE_CODE,
    STANDARD,
    as_reply,
    checklist,
    inert,
    listing,
    may_help,
    task_text,
)
from .samples import TRIGGER, Unsampled, literal

STEPS = 8  # replies of the model
_MOST_FINDINGS = 3  # in one message; a small model mends no more at once
_SHORT_TASK = 800  # characters that are worth reading twice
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
        self._submitted = False

    async def run(self, shortlist: Sequence[str], facts: Sequence[str]) -> Version | None:
        """The version that was submitted, or else the best that passed. The rest goes into the draft."""
        room = room_of(self._model)
        text, offer = self._opening(shortlist, facts)
        if tokens_in(text) > room.opening:
            raise InputError("The description, with its sample and any code, is too long for this model.")
        turns: list[tuple[str, str]] = []
        start: tuple[int, str] | None = (
            None  # how many turns came before the first code, and what asked for it
        )
        asked = set()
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
            is_full = sum(tokens_in(said + replied) for said, replied in turns) > room.opening
            if start and not self._unsampled and (is_full or self._is_stuck(count)):
                # A small model copies its last answer, so it does better without seeing it.
                turns, text, offer = turns[: start[0]], self._afresh(start[1]), self._offer()
                if text in asked:
                    break
                asked.add(text)
        return self._outcome()

    def _opening(self, shortlist: Sequence[str], facts: Sequence[str]) -> tuple[str, type[Calls]]:
        task, earlier = self._examiner.task, self._examiner.earlier
        names = [*STANDARD, *shortlist]
        if self._examiner.is_small:  # it uses whatever it is shown
            names = [
                name for name in names if not cues.is_unlikely(f"{task}\n{earlier}", self._actions[name])
            ]
        recipes = [self._listing(name) for name in names if name not in STANDARD]
        if earlier:
            return f"{task_text(task, recipes, facts, earlier)}\n{NOW_THE_CODE}", self._offer()
        likely = cues.likely(task, map(self._actions.__getitem__, names), bool(self._samples.sheets))
        text = task_text(task, recipes, [*facts, may_help(likely)] if likely else facts)
        if not (self._examiner.is_small and likely):
            return text, offering(DefineAction, ImplementAction, AskUser, TeachFirst)
        choices = [name for name in names if name in likely or name not in STANDARD]
        unseen = [name for name in choices if self._is_unseen(name)]
        operations = [on(DefineAction, *choices), *([on(ImplementAction, *unseen)] if unseen else [])]
        return text, offering(*operations, AskUser, TeachFirst, most=len(choices) + len(unseen))

    def _is_unseen(self, name: str) -> bool:
        """Whether only the model can say what it gives."""
        return name in ("http_request", "run_workflow") or (name == "read_sheet" and not self._samples.sheets)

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
        if idle and self._versions[-1].faults:
            return offering(ImplementWorkflow, most=1)
        return offering(ImplementWorkflow, Submit, ImplementAction, AskUser, TeachFirst)

    def _next(self, notes: list[str]) -> str:
        if self._unsampled:
            return "\n".join(
                [*notes, f"Now give sample outputs of {self._unsampled[0]}, with implement_action."]
            )
        if not self._versions:
            task = self._examiner.task
            needs = [] if self._examiner.earlier else cues.unmet_needs(task, self._defined)
            again = checklist(task) if self._examiner.is_small and len(task) < _SHORT_TASK else []
            return "\n".join([*notes, *needs, *again, NOW_THE_CODE])
        last = self._versions[-1]
        self._told.update(last.doubts)
        if last.faults:
            return "\n".join([*notes, f"Mend that. {NOW_THE_CODE}"])
        if last.doubts:
            return "\n".join([*notes, f"Mend that, unless it is right as it is. {NOW_THE_CODE}"])
        return "\n".join([*notes, "Submit it, if that is what the task says."])

    def _is_stuck(self, count: int) -> bool:
        *earlier, last = self._versions or [None]
        return bool(
            last and last.faults and len(earlier) >= count and last.faults in (one.faults for one in earlier)
        )

    def _afresh(self, text: str) -> str:
        findings = [finding for one in self._versions for finding in (one.faults or one.doubts)[:2]]
        lessons = list(dict.fromkeys(findings))[-_MOST_FINDINGS:]
        return "\n".join([text.removesuffix(NOW_THE_CODE) + "Avoid these mistakes:", *lessons, NOW_THE_CODE])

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
                note = f"That is there already: {self._listing(_as_function(call.recipe))}"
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
            others = "".join(f" There is {self._listing(other)}." for other, _, _ in near)
            return f"There is no action {clip(name, 60)}.{others} {NO_SUCH_ACTION}"
        self._defined.append(name)
        if self._is_unseen(name) and name not in (*self._samples.expected, *self._unsampled):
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
        fields = self._actions[name].inputs.model_fields
        try:
            call = ast.parse(f"f({inputs})", mode="eval").body
        except (SyntaxError, ValueError):
            call = None
        known = [spec.alias or key for key, spec in fields.items()]
        fits = (
            isinstance(call, ast.Call)
            and len(call.args) <= len(known)
            and all(each.arg in known[len(call.args) :] for each in call.keywords)
        )
        return "" if fits else f"Those inputs do not fit {self._listing(name)}"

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
        return "\n".join(
            ["The test passed. It would:", *(version.effects[:_MOST_FINDINGS] or ["do nothing"])]
        )

    def _submit(self, name: str) -> str:
        self._draft.name = self._draft.name or slug(name)
        if self._untested is None and not self._versions:
            return "There is no code to submit yet."
        last = None if self._untested is not None else self._versions[-1]
        self._submitted = last is not None and not last.faults and self._told.issuperset(last.doubts)
        return "" if self._submitted else "It is not submitted."

    def _outcome(self) -> Version | None:
        draft, passed = self._draft, [version for version in self._versions if not version.faults]
        if self._submitted:
            draft.status = "ready"
            return self._versions[-1]
        if draft.teach or draft.questions:
            draft.status = "needs_recipe" if draft.teach else "needs_input"
        elif passed:
            draft.status = "ready"
            draft.warnings.append(
                "The model did not submit this version; it is the best that passed the test."
            )
            return min(reversed(passed), key=lambda version: len(version.doubts))
        else:
            last = (
                self._versions[-1].faults[0] if self._versions else "It wrote no code that could be tested."
            )
            draft.message = f"The model built no workflow that passes its test. {draft.message or last}"
        return None

    def _listing(self, name: str) -> str:
        action = self._actions[name]
        return name + STANDARD[name] if name in STANDARD else listing(action, result_of(action))


def slug(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", words.lower())[:5])[:60]


def _as_function(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.partition("(")[0].strip())
