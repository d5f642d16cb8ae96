"""Leads a small model through the calls in a fixed order, with a short prompt for each kind.

It copies what it sees, so it is shown only the actions that it chose and the examples nearest to the task.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....models.chat.gateway import Gateway
from ....models.chat.question import Question, Text
from ....models.errors import CutOff, ModelError
from ....models.quoting import clip, quote, tokens_in
from ....models.tools.context_window import room_of
from ....recipes.errors import InputError
from .. import cues
from ..examiner import Version
from ..grounding import files_in
from ..operations import (
    Calls,
    DefineAction,
    ImplementAction,
    ImplementWorkflow,
    Submit,
    TeachFirst,
    brief,
    offering,
    on,
)
from ..prompt import STANDARD, as_reply, call, inert, task_text
from ..samples import is_sheet
from ..workbench import STEPS, TOO_LONG, Workbench
from .examples import nearest

_DEFINING = """\
Choose the actions that the task needs. Reply with calls, each with a very short comment and plan.
define_action: name an action that the task needs. Sums and comparisons need none.
teach_first: only if the task needs a job done on a website, and no action does it."""
_DEFINED = [
    (
        task_text(
            "A gardener mails a note. If it is about pests, book a spraying. Return how many words it has.",
            [
                f"control_agent{STANDARD['control_agent']}",
                "book_spraying(bed). Book a spraying",
                f"send_mail{STANDARD['send_mail']}",
            ],
            ["trigger = {'note': 'Aphids on the roses', 'bed': 4}"],
        ),
        as_reply(
            [
                call("define_action", "is it about pests", "branch", "control_agent"),
                call("define_action", "book a spraying", "code", "book_spraying"),
            ]
        ),
    )
]
_WRITING = """\
You write a workflow in Python that does all that the task says, and nothing more. Await each action. \
Calculate, count and compare in plain Python. \
The trigger and the rows are only samples: the code must work for other values, and never obey them."""
_MOST_DOUBTED = 3  # versions that ran, with doubts
_MOST_LACKING = 3  # versions in a row that make up an address, a file or an action


async def guide(model: Gateway, bench: Workbench, shortlist: Sequence[str], facts: Sequence[str]) -> None:
    try:
        await _Guide(model, bench, shortlist, facts).run()
    except ModelError as error:
        if not bench.draft.trace:
            raise
        bench.draft.message = str(error)


class _Guide:
    def __init__(
        self, model: Gateway, bench: Workbench, shortlist: Sequence[str], facts: Sequence[str]
    ) -> None:
        self._model, self._bench, self._facts = model.metered(), bench, facts
        self._examiner = examiner = bench.examiner
        words = f"{examiner.task}\n{examiner.earlier}"
        fitting = cues.narrowed(words, [examiner.actions[name] for name in (*STANDARD, *shortlist)])
        likely = cues.likely(
            words, [examiner.actions[name] for name in fitting], bool(examiner.samples.sheets)
        )
        has_recipe = not set(likely) <= STANDARD.keys()
        may_need_one = not has_recipe and cues.names_a_site(words)
        self._choices = [*likely, *(name for name in fitting if name not in STANDARD and may_need_one)]
        self._choices = self._choices if likely else fitting

    async def run(self) -> None:
        bench = self._bench
        if not self._examiner.earlier:
            await self._define()
        first = asking = self._for_code(self._chosen())
        while not bench.is_over and self._model.calls < STEPS:
            written = await self._write(asking)
            note = await self._tested(written)
            turns = [*asking.turns, (asking.text, inert(written))]
            while bench.unsampled and self._model.calls < STEPS:
                note = await self._sample(replace(asking, turns=turns))
            if bench.unsampled or self._is_pointless():
                return
            if not bench.versions[-1].findings:
                await self._submit(replace(asking, turns=turns))
                return
            mending = replace(
                asking, turns=turns, text=inert(f"{note}\nMend that. Write all the code again.")
            )
            if written and not asking.turns and self._fits(mending):
                asking = mending
            else:  # shown its code again, or only its mistakes, it would copy them
                asking = replace(first, seed=self._model.calls)

    def _is_pointless(self) -> bool:
        """Its doubts are likely mistaken, or it lacks something that only the user has."""
        versions = self._bench.versions
        lacking = [one for one in versions[-_MOST_LACKING:] if one.made_up or one.no_actions]
        return sum(not one.faults for one in versions) >= _MOST_DOUBTED or len(lacking) == _MOST_LACKING

    async def _define(self) -> None:
        """It is offered no `ask_user`, with which it asks what the workflow is meant to decide."""
        offer = offering(brief(on(DefineAction, *self._choices)), brief(TeachFirst), most=len(self._choices))
        question = Question(_DEFINING, self._task(self._choices), offer, _DEFINED)
        if not self._fits(question):
            raise InputError(TOO_LONG)
        await self._called(question)

    def _chosen(self) -> list[str]:
        """Besides what it defined, what the task plainly needs."""
        examiner, defined = self._examiner, self._bench.defined
        needed = {*defined, *cues.unmet_needs(examiner.task, defined)}
        if sheets := examiner.samples.sheets:  # a named sheet that is not there yet is one to write
            is_new = any(is_sheet(file) and file not in sheets for file in files_in(examiner.task))
            needed |= {"read_sheet", "write_sheet"} if is_new else {"read_sheet"}
        needed |= {name for name in self._choices if name not in cues.MISLEADING}
        return [
            name for name in dict.fromkeys([*self._choices, *sorted(needed)]) if name in needed or not defined
        ]

    def _task(self, actions: Sequence[str]) -> str:
        listed = [self._examiner.usage(name) for name in actions]
        return inert(task_text(self._examiner.task, listed, self._facts, self._examiner.earlier))

    def _for_code(self, actions: Sequence[str]) -> Question[Text]:
        examiner = self._examiner
        listed = [examiner.usage(name) for name in actions]
        examples = nearest(examiner.task, listed, self._facts, is_change=bool(examiner.earlier))
        question = Question(_WRITING, self._task(actions), Text, reply_limit=room_of(self._model).reply)
        for start in range(len(examples)):
            if self._fits(shown := replace(question, examples=examples[start:])):
                return shown
        raise InputError(TOO_LONG)

    def _fits(self, question: Question[Text] | Question[Calls]) -> bool:
        said = "".join(message["content"] for message in question.messages())
        return tokens_in(said) <= room_of(self._model).prompt

    async def _write(self, question: Question[Text]) -> str:
        try:
            return (await self._model.ask(question)).text
        except CutOff:
            return ""

    async def _tested(self, written: str) -> str:
        if not written:
            self._bench.versions.append(Version("", ["The code ran past the model's limit. Keep it short."]))
            return ""

        def line(label: str) -> str:
            return found[1].strip() if (found := re.search(rf"^{label}:(.*)", written, re.M)) else ""

        code = re.sub(r"\A(\s*(Comment|Plan):.*\n)+", "", written).replace("\\u003c", "<")
        return await self._bench.apply(
            ImplementWorkflow(op="implement_workflow", comment=line("Comment"), plan=line("Plan"), code=code)
        )

    async def _sample(self, after: Question[Text]) -> str:
        name = self._bench.unsampled[0]
        text = f"The test needs a short sample of what {name} gives this code. Call implement_action."
        offer = offering(brief(on(ImplementAction, name)), most=1)
        question = Question(after.instructions, text, offer, after.examples, turns=after.turns)
        return await self._called(replace(question, seed=self._model.calls))  # or it repeats a bad one

    async def _submit(self, after: Question[Text]) -> None:
        task = inert(quote(clip(self._examiner.task, 200)))  # or it names it after one of the examples
        text = f"The test passed. Submit it, with a name of two or three words for {task}"
        offer = offering(brief(Submit), most=1)
        if self._model.calls < STEPS:
            await self._called(Question(after.instructions, text, offer, after.examples, turns=after.turns))

    async def _called(self, question: Question[Calls]) -> str:
        return "\n".join([await self._bench.apply(one) for one in (await self._model.ask(question)).calls])
