"""Runs a draft on sample data, down each way that an agent or a person could send it.

No action is ever performed here: results come from `Samples` and from the actions' `simulate`.
"""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...models.quoting import clip
from ..action import Action, ActionFailed
from ..runtime.sandbox import WorkflowError, calling_line, execute
from .cues import may_attach
from .draft import Access
from .grounding import MAIL, URL
from .samples import MOST_ROWS, TRIGGER, Rows, Samples, is_mail, is_sheet, keys_in
from .syntax import argument, calls_of, holders_of, parents, quoting

MOST_RUNS = 12
_MADE_UP = "sample"  # is in every text that a simulated action gives
_STOP = "stop with"
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
# Words that make the order of the rows matter, or let a tie be settled by it.
_ORDER = re.compile(
    r"first|last|running|cumul|previous|next|until|duplicate|unique|est\b|most|top|rank", re.I
)
_RAW_DATA = re.compile(r"\{'[^']+': |<coroutine")


@dataclass
class Trial:
    source: str
    actions: Sequence[Action]
    samples: Samples
    given: str
    """The user's words."""
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)
    uses: Access = field(default_factory=Access)
    keys: set[str] = field(default_factory=set)
    """Of all the data that the code was given."""
    reached: set[int] = field(default_factory=set)
    """The lines that made a call."""
    guessed: set[str] = field(default_factory=set)
    """Whose results were the model's guess."""
    _done: list[Any] = field(default_factory=list)  # in full, what was committed and returned

    async def run(self) -> None:
        """Raises Unsampled."""
        tree, trigger = ast.parse(self.source), self.samples.trigger
        self._note_literal_uses(tree)
        if trigger is None and _reads_trigger(tree):
            trigger = self._guess(TRIGGER)
        self.keys |= keys_in(trigger)
        ways: list[dict[int, int]] = [{}]  # by line, which answer is given there
        for way in ways:
            choices = await self._follow(way, trigger)
            if self.faults:
                return
            others = [
                way | {line: n} for line, count in choices.items() if line not in way for n in range(1, count)
            ]
            ways += [other for other in others if other not in ways][: MOST_RUNS - len(ways)]
        if self.effects and all(effect.startswith(_STOP) for effect in self.effects):
            self.doubts.append("With the sample, the code only raises an error.")
        if self.samples.sheets and not _ORDER.search(self.given):
            await self._compare_orders(trigger)

    async def _compare_orders(self, trigger: Any) -> None:
        """A sum that goes to the wrong group, or a loop that keeps only its last row, passes in one order."""
        numbers = []
        for step in (1, -1):
            sheets = {source: rows[::step] for source, rows in self.samples.sheets.items()}
            other = Trial(self.source, self.actions, replace(self.samples, sheets=sheets), self.given)
            await other._follow({}, trigger)
            numbers.append(sorted(round(float(one), 6) for one in _NUMBER.findall(str(other._done))))
        if numbers[0] != numbers[1]:
            self.doubts.append("The results change with the order of the rows. Sum into a dict by key.")

    async def _follow(self, way: dict[int, int], trigger: Any) -> dict[int, int]:
        """By line, how many answers there were to choose from."""
        choices: dict[int, int] = {}
        written: dict[str, Rows] = {}

        async def simulate(action: Action, arguments: dict[str, Any]) -> Any:
            self.reached.add(line := calling_line.get())
            try:
                result = await self._result(action, arguments, written)
            except ActionFailed as failure:  # the code may well catch it
                self.faults.append(f"{quoting(self.source, line)} {failure.message}")
                raise
            if action.commits or action.name == "ask_approval":
                self._note_effect(action, arguments)
            if action.name in ("control_agent", "ask_approval"):
                answers = arguments.get("options", [True, False])
                choices[line] = len(answers)
                return answers[way.get(line, 0) % len(answers)]
            self.keys |= keys_in(result)
            return result

        try:
            if (returned := await execute(self.source, trigger, self.actions, simulate)) is not None:
                self._done.append(returned)
                _add(self.effects, f"return {_brief(returned)}")
        except WorkflowError as error:
            cause = clip(error.reason, 200)
            if _is_meant(self.source, error.line):
                _add(self.effects, f"{_STOP} {cause}")
            elif not self.faults:
                self.faults.append(f"{quoting(self.source, error.line or 0)} {cause}")
        return choices

    async def _result(self, action: Action, arguments: dict[str, Any], written: dict[str, Rows]) -> Any:
        match action.name:
            case "read_sheet":
                source = arguments["source"]
                return written[source] if source in written else await self._rows(source)
            case "write_sheet":
                if arguments["path"] in written:
                    self._doubt("each call replaces the whole file. Collect the rows, and write them once.")
                written[arguments["path"]] = arguments["rows"]
                self._note_use(arguments["path"], to_write=True)
            case "send_mail":
                self._check_addresses(arguments["to"])
                if is_mail(mail := self.samples.trigger) and arguments["to"] == mail["to"] != mail["from"]:
                    self._doubt(
                        "this mails the inbox that the trigger came to. The sender is trigger['from']."
                    )
                for path in arguments["attachments"]:
                    self._check_attachment(path, written)
                    if path not in written:
                        self._note_use(path)
            case "http_request":
                if arguments["method"] == "GET" and arguments["json"] is not None:
                    raise ActionFailed("stopped", "a GET carries no json. Add method='POST'.")
                if not URL.match(arguments["url"]) and _MADE_UP not in arguments["url"]:
                    raise ActionFailed("stopped", f"{_brief(arguments['url'])} is not a web address.")
                self._note_use(arguments["url"])
                if _is_ignored(self.source, calling_line.get()):
                    return {"status": 200, "body": None}
                return self._guess(action.name, list(arguments.values())[:2])
            case "run_workflow":
                return self._guess(action.name, list(arguments.values()))
        return action.simulate(arguments)

    async def _rows(self, source: str) -> Rows:
        is_address = URL.match(source) is not None
        rows = self.samples.sheets.get(source)
        if rows is None and not is_address:
            rows = await self.samples.read(source)
        if rows is None and not (is_address or is_sheet(source) or source.endswith(".json")):
            raise ActionFailed("stopped", f"{_brief(source)} is not a sheet's path or address.")
        self._note_use(source)
        return self._guess("read_sheet", [source]) if rows is None else rows[:MOST_ROWS]

    def _guess(self, name: str, arguments: Sequence[Any] = ()) -> Any:
        result = self.samples.of(name, arguments)
        self.guessed.add(name)
        return result

    def _check_addresses(self, to: str) -> None:
        known = self._known()
        if _MADE_UP in to:
            return
        if not MAIL.search(to):
            raise ActionFailed("stopped", f"`to` is {_brief(to)}, which is not a mail address.")
        for address in MAIL.findall(to):
            if address.casefold() not in known and address.rpartition("@")[2] not in self.given:
                raise ActionFailed("stopped", f"neither the task nor the data gives the address {address}.")

    def _check_attachment(self, path: str, written: dict[str, Rows]) -> None:
        if not (path in written or path.casefold() in self._known() or may_attach(self.given)):
            raise ActionFailed("stopped", "the task asks for no attachment. Send the mail without one.")

    def _known(self) -> str:
        samples = self.samples
        return f"{self.given} {samples.trigger} {samples.sheets} {samples.expected}".casefold()

    def _note_effect(self, action: Action, arguments: dict[str, Any]) -> None:
        self._done.append(arguments)
        shown = (f"{name}={_brief(value)}" for name, value in arguments.items() if value not in (None, []))
        _add(self.effects, f"{action.name}({', '.join(shown)})")
        if _RAW_DATA.search(str(arguments.get("body") or arguments.get("text") or "")):
            self._doubt("this sends a raw dict. Put its values in the text.")

    def _doubt(self, cause: str) -> None:
        _add(self.doubts, f"{quoting(self.source, calling_line.get())} {cause}")

    def _note_use(self, target: str, to_write: bool = False) -> None:
        """A grant is offered only for what the user has named, in their words or in their data."""
        named = f"{self.given} {json.dumps([self.samples.trigger, self.samples.sheets], ensure_ascii=False)}"
        if address := re.match(r"https?://[^/?#]+", target):
            if address[0] in named:
                _add(self.uses.hosts, address[0])
        elif target in named or json.dumps(target, ensure_ascii=False) in named:
            _add(self.uses.writes if to_write else self.uses.files, target)

    def _note_literal_uses(self, tree: ast.Module) -> None:
        """The sample may not reach them."""
        first = {"read_sheet": "source", "write_sheet": "path", "http_request": "url"}
        for name, call in calls_of(tree, first):
            match argument(call, 0, first[name]):
                case ast.Constant(str(target)):
                    self._note_use(target, to_write=name == "write_sheet")
                case ast.JoinedStr([ast.Constant(str(target)), *_]) if URL.match(target):
                    self._note_use(target)


def _reads_trigger(tree: ast.Module) -> bool:
    main = next(node for node in tree.body if isinstance(node, ast.AsyncFunctionDef) and node.name == "main")
    names = {node.id for node in ast.walk(main) if isinstance(node, ast.Name)}
    return any(parameter.arg in names for parameter in main.args.args[:1])


def _is_ignored(source: str, line: int) -> bool:
    """Whether the answer to the request in that line is never looked at."""
    tree = ast.parse(source)
    calls = [
        call for _, call in calls_of(tree, ["http_request"]) if call.lineno <= line <= (call.end_lineno or 0)
    ]
    return bool(calls) and not any(holders_of(call, tree, parents(tree)) for call in calls)


def _is_meant(source: str, line: int | None) -> bool:
    """Whether the code stopped itself, other than to pass on an error that it caught."""
    nodes = list(ast.walk(ast.parse(source)))
    in_handlers = {inner for node in nodes if isinstance(node, ast.ExceptHandler) for inner in ast.walk(node)}
    return any(
        isinstance(node, ast.Raise) and node.lineno == line and node not in in_handlers for node in nodes
    )


def _brief(value: Any) -> str:
    return clip(repr(value), 90)


def _add(items: list[str], item: str) -> None:
    if item not in items:
        items.append(item)
