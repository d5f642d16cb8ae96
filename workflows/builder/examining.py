"""All that happens to each version of the code: it is mended, checked, read and tried on the samples."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...models.quoting import clip
from ..action import Action, ActionFailed
from ..sandbox import check
from . import grounding, review
from .draft import Access
from .mending import mend, mend_keys, mend_results
from .prompt import STANDARD
from .samples import Samples, keys_in, kinds_in, texts_in
from .syntax import calls_of, quoting
from .trial import Trial

_GUESSES = {
    "trigger": "The test used a trigger that the model made up. Give a sample input to test a real one.",
    "read_sheet": "The test used a sheet whose columns the model made up. Grant a real one to test that.",
    "http_request": "No request is sent in a test, so it used the answer that the model expects.",
    "run_workflow": "No other workflow runs in a test, so it used the result that the model expects.",
}
NO_SUCH_ACTION = "Write that part in plain Python. If it is a job on a website, call teach_first."


@dataclass
class Version:
    source: str
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # for the user alone
    effects: list[str] = field(default_factory=list)
    uses: Access = field(default_factory=Access)


@dataclass(frozen=True)
class Examiner:
    actions: Mapping[str, Action]
    samples: Samples
    task: str
    """What is asked for now."""
    given: str
    """All that the user has said or accepted, and granted."""
    earlier: str = ""
    """The code that is to be changed."""
    is_small: bool = False
    """Whether the model is the local one."""

    async def examine(self, code: str, defined: Collection[str]) -> Version:
        """Raises Unsampled."""
        source, actions = mend(code, self.actions), list(self.actions.values())
        if _is_python(source):
            source = mend_results(mend_keys(source, self._keys()), self._only_keys(), self.actions)
        if problems := await check(source, actions):
            return Version(source, [_worded(problem, source) for problem in problems])
        if self.earlier and ast.dump(ast.parse(source)) == ast.dump(
            ast.parse(mend(self.earlier, self.actions))
        ):
            return Version(source, ["This is the same code as before. Make the change."])
        trial = Trial(source, actions, self.samples, self.given)
        faults = _once(grounding.invented(source, self.given), review.misused_results(source))
        if not faults:
            await trial.run()
            faults = [self._with_keys(fault) for fault in trial.faults]
        if faults:
            return Version(source, faults)
        cautions = [_GUESSES[name] for name in sorted(trial.guessed)]
        cautions += [
            f"{quoting(source, call.lineno)} the sample never reached this {name}, so it is untested."
            for name, call in calls_of(ast.parse(source), self.actions)
            if trial.reached.isdisjoint(range(call.lineno, (call.end_lineno or 0) + 1))
        ]
        doubts = self._doubts(trial)
        for name, unused in review.unused_definitions(source, defined).items():
            # A small model defines too much, and if told so, it makes up a use for it.
            is_told = not self.is_small or name in ("control_agent", "ask_approval")
            (doubts if is_told else cautions).append(unused)
        return Version(source, [], doubts, cautions, trial.effects, trial.uses)

    def _doubts(self, trial: Trial) -> list[str]:
        source, sheets = trial.source, self.samples.sheets
        kinds = {column: values for rows in sheets.values() for column, values in kinds_in(rows).items()}
        values = {text for _, text in texts_in([self.samples.trigger, sheets])}
        # In a change, the words may as well say what is to go.
        whole = [] if self.earlier else [grounding.left_out(source, self.task)]
        whole += [] if self.earlier else [review.doubts(source, self.task, self.actions)]
        keys = self._keys() | trial.keys | self._output_keys(source)
        return _once(
            review.unknown_keys(source, keys, self.given),
            review.unlike_values(source, kinds),
            review.copied_samples(source, self.given, values, self.actions),
            review.early_returns(source),
            grounding.stray_numbers(source, self.given),
            trial.doubts,
            *whole,
        )

    def _keys(self) -> set[str]:
        samples = self.samples
        expected = [outputs for by_inputs in samples.expected.values() for outputs in by_inputs.values()]
        return keys_in([samples.trigger, *samples.sheets.values(), *expected])

    def _output_keys(self, source: str) -> set[str]:
        return keys_in(
            [result_of(self.actions[name]) for name, _ in calls_of(ast.parse(source), self.actions)]
        )

    def _only_keys(self) -> dict[str, str]:
        results = {name: result_of(action) for name, action in self.actions.items()}
        return {
            name: next(iter(one)) for name, one in results.items() if isinstance(one, dict) and len(one) == 1
        }

    def _with_keys(self, fault: str) -> str:
        if "KeyError" not in fault:
            return fault
        holders = [("The trigger", self.samples.trigger)]
        holders += [("A row", rows[0]) for rows in list(self.samples.sheets.values())[:2] if rows]
        return " ".join(
            [
                f"{fault}.",
                *(f"{who} has {clip(str(list(one)), 200)}." for who, one in holders if isinstance(one, dict)),
            ]
        )


def result_of(action: Action) -> Any:
    """A sample of what a recipe gives."""
    if action.name in STANDARD:
        return None
    fields = action.inputs.model_fields.items()
    examples = {
        spec.alias or name: (spec.examples or ["1"])[0] for name, spec in fields if spec.is_required()
    }
    try:
        return action.simulate(examples)
    except ActionFailed:
        return None


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _worded(problem: str, source: str) -> str:
    line, cause = problem.removeprefix("line ").split(": ", 1)
    undefined = re.match(r"Name `(\w+)` used when not defined", cause)
    advice = f". {NO_SUCH_ACTION}" if undefined and f"{undefined[1]}(" in source else ""
    return f"{quoting(source, int(line))} {clip(cause, 200)}{advice}"


def _once(*findings: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(finding for some in findings for finding in some))
