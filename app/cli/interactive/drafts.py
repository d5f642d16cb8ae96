"""A person's review of a workflow that a model has built: see it, answer it, change it, save it."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ....recipes.results import EXIT_CODES
from ....recipes.shell import quoted
from ....synthesizer.fitted.acts import listed_act
from ....workflows.builder.draft import Access, Draft
from ...workflows.building import Builder
from ..terminal.keyboard import answer_to, confirm, has_terminal
from ..terminal.output import note, print_json, say

_MOST_EFFECTS = 12
_DIFFERENCES = {"+": "green", "-": "red", "@": "dim"}


@dataclass
class DraftReview:
    builder: Builder
    yes: bool
    as_json: bool

    @property
    def _may_ask(self) -> bool:
        return has_terminal() and not self.yes

    def allowed_samples(self, text: str, trigger: Any, files: Sequence[Path], hosts: Sequence[str]) -> Access:
        if not self._may_ask:
            return Access()
        return _allowed(
            self.builder.unreadable(text, trigger, files, hosts), "Let it {}, and test on that sheet?"
        )

    async def of(self, draft: Draft) -> int:
        """The exit code."""
        draft, agreed = await self._settled(draft)
        if agreed:
            more = _allowed(draft.wanted, "Let it {}?") if self._may_ask else Access()
            saved = await self.builder.accept(draft, **more.model_dump())
            draft.granted = Access(files=saved.files, writes=saved.writes, hosts=saved.hosts)
            draft.wanted = Access(
                files=[file for file in draft.wanted.files if file not in more.files],
                writes=[file for file in draft.wanted.writes if file not in more.writes],
                hosts=[host for host in draft.wanted.hosts if host not in more.hosts],
            )
            self._show_next_steps(draft)
        elif draft.status == "ready" and not has_terminal():
            note("Nothing was saved. Add --yes to save it without a review.")
        else:
            note("Nothing was saved.")
        if self.as_json:
            print_json(draft.model_dump(mode="json") | {"saved": agreed})
        return 0 if agreed else EXIT_CODES["stopped"]

    async def _settled(self, draft: Draft) -> tuple[Draft, bool]:
        """The draft after every answer and change, and whether to save it."""
        ready = None
        while True:
            self._show(draft)
            if not self._may_ask:
                return draft, self.yes and draft.status == "ready"
            if draft.status == "ready":
                ready = draft
            elif draft.status == "needs_input" and (answer := answer_to(">")):
                draft = await self.builder.revise(draft, answer)
                continue
            elif ready is None:
                return draft, False
            else:
                note("The version before that change still stands.")
            reply = answer_to(f"Save it as {ready.name}? [y/N, or say what to change]")
            if not reply or listed_act(reply) in ("yes", "cancel"):
                return ready, listed_act(reply) == "yes"
            draft = await self.builder.revise(ready, reply)

    def _show(self, draft: Draft) -> None:
        if draft.status != "ready":
            self._say(draft.message, "yellow")
            for lack in draft.teach:
                self._say(f"Teach it first: showonce teach {lack.recipe} URL --say {quoted(lack.say)}")
            return
        self._say(f"\n{draft.source}")
        if draft.replaces is not None:
            changed = difflib.unified_diff(
                draft.replaces.splitlines(), draft.source.splitlines(), n=0, lineterm=""
            )
            self._say("What changes:", "bold")
            for line in list(changed)[2:]:
                self._say(f"  {line}", _DIFFERENCES.get(line[:1], ""))
            self._say("")
        self._say(f"{draft.diagram}\n")
        more = len(draft.effects) - _MOST_EFFECTS
        effects = [*draft.effects[:_MOST_EFFECTS], *([f"and {more} more"] if more > 0 else [])]
        self._list("With the sample, on one branch or another, it would:", effects or ["do nothing"])
        self._list("You allow it to:", draft.granted.words())
        self._list("It also wants to:", draft.wanted.words(), "yellow")
        self._list("Check:", draft.warnings, "yellow")

    def _show_next_steps(self, draft: Draft) -> None:
        given = "" if draft.input is None else " --input JSON"
        self._say(
            f"Saved {draft.name}. Rehearse it: showonce workflow run {draft.name}{given} --dry-run", "green"
        )
        options = [f"--allow-file {quoted(file)}" for file in draft.wanted.files]
        options += [f"--allow-write {quoted(file)}" for file in draft.wanted.writes]
        options += [f"--allow-host {quoted(host)}" for host in draft.wanted.hosts]
        if options:
            command = f"showonce workflow grant {draft.name} {' '.join(options)}"
            self._say(f"It will stop until you allow the rest: {command}", "yellow")

    def _list(self, heading: str, lines: Sequence[str], style: str = "") -> None:
        if lines:
            self._say(heading, "bold")
        for line in lines:
            self._say(f"  {line}", style)

    def _say(self, words: str, style: str = "") -> None:
        say(words, style, stderr=self.as_json)


def _allowed(wanted: Access, question: str) -> Access:
    return Access(
        files=[file for file in wanted.files if confirm(question.format(f"read {file}"))],
        writes=[file for file in wanted.writes if confirm(question.format(f"write {file}"))],
        hosts=[host for host in wanted.hosts if confirm(question.format(f"reach {host}"))],
    )
