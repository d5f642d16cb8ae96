"""Recorded DevTools steps as a recipe's steps: focus clicks and corrections merge into one fill a field."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from ..recipe import origin_of
from ..template import literal
from .format import RecordedStep, Recording, by_position, target_of

_NOT_NEEDED = {
    "setViewport": "a run uses its own window size",
    "scroll": "a run scrolls to each target",
    "emulateNetworkConditions": "a run uses the real network",
}
_MODIFIERS = {"Control": "ControlOrMeta", "Meta": "ControlOrMeta", "Alt": "Alt", "Shift": "Shift"}
_TABBING = re.compile(r"(Shift\+)?Tab")
_EDITING = re.compile(
    r"(Shift\+)?(.|Tab|CapsLock|Dead)|ControlOrMeta\+[acvxyz]|(\w+\+)*(Backspace|Delete|Home|End|Arrow(Left|Right))"
)


@dataclass
class Action:
    """A step before its value has become a parameter or a secret."""

    kind: str
    operand: Any  # a target, or the address or key
    origin: str  # of the page it happened on
    selectors: str = ""
    value: str = ""
    navigates: bool = False
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return next(iter(self.operand.values())) if isinstance(self.operand, dict) else ""


class Unsupported(Exception):
    """Why a recorded step has no counterpart."""


class Translation:
    def __init__(self, recording: Recording) -> None:
        self.actions: list[Action] = []
        self.warnings: list[str] = []
        self.unsupported: list[str] = []
        self.site = ""
        self.pages: list[str] = []  # that it arrived at
        self._origin = ""  # of the first tab's page
        self._held: list[str] = []
        for number, step in enumerate(recording.steps, 1):
            self._name = f"step {number} ({step.type})"
            try:
                self._translate(step, is_last=number == len(recording.steps))
            except Unsupported as reason:
                self.unsupported.append(f"{self._name}: {reason}")

    def _translate(self, step: RecordedStep, is_last: bool) -> None:
        if step.target != "main" and not _origin(step.target) and step.target != "about:blank":
            raise Unsupported(f'its tab "{step.target}" is neither main nor a web address')
        match step.type:
            case "navigate":
                self._navigate(step)
            case "click" | "doubleClick" | "hover":
                self._point(step)
            case "change":
                self._change(step)
            case "keyDown" | "keyUp":
                self._key(step)
            case "waitForElement":
                self._wait(step)
            case "close" if is_last:
                self._warn("is not needed: a run closes its own tabs")
            case kind if kind in _NOT_NEEDED:
                self._warn(f"is not needed: {_NOT_NEEDED[kind]}")
            case "waitForExpression":
                raise Unsupported("a recipe runs no JavaScript")
            case _:
                raise Unsupported("a recipe has no such step")
        for event in step.assertedEvents:
            self._arrive(step, event.url)
            if self.actions:
                self.actions[-1].navigates = True

    def _arrive(self, step: RecordedStep, url: str | None) -> None:
        if not url or not _origin(url):
            return
        if step.target == "main" and not step.frame:
            self._origin = _origin(url)
        self._note_page(url)

    def _note_page(self, url: str) -> None:
        """Without the values in its query, which may be tokens."""
        parts = urlsplit(url)
        names = urlencode(dict.fromkeys(parse_qs(parts.query, keep_blank_values=True), ""))
        if (page := (parts.path or "/") + f"?{names}" * bool(names)) not in self.pages:
            self.pages.append(page)

    def _navigate(self, step: RecordedStep) -> None:
        origin = _origin(step.url)
        if not origin and not self.actions and (step.url or "").startswith(("chrome:", "edge:", "about:")):
            return self._warn("is not needed: it opens the browser's own start page")
        if not origin:
            raise Unsupported("only http and https addresses can be opened")
        self.site = self.site or origin
        self._arrive(step, step.url)
        parts = urlsplit(step.url or "")
        if parts.password:
            self._warn("had a password in its address, which was left out")
        path = parts._replace(scheme="", netloc="", path=parts.path or "/").geturl()
        on_site = origin == self.site and not path.startswith("//")
        return self._add(step, "open", literal(path if on_site else origin + path))

    def _point(self, step: RecordedStep) -> None:
        kinds = {
            ("click", "primary"): "click",
            ("click", "secondary"): "right_click",
            ("doubleClick", "primary"): "double_click",
            ("hover", "primary"): "hover",
        }
        kind = kinds.get((step.type, step.button))
        if kind is None:
            raise Unsupported(f"a recipe does not use the {step.button} mouse button")
        target = self._target(step, "text")
        while self._last("press") and _TABBING.fullmatch(str(self.actions[-1].operand)):
            self.actions.pop()
        for _ in range(2 if kind == "double_click" else 0):  # its two clicks are recorded as well
            if self._last("click", step):
                self.actions.pop()
        if kind == "click" and self._last("click") and self._is_namesake(step, target):
            if not step.css:
                return  # the label's click, logged once more as its field's
            target = {"css": step.css[0]}  # so that a run can tell a label from its field
        self._add(step, kind, target)
        if kind == "click" and self._held:
            self.actions[-1].extra["holding"] = list(self._held)

    def _is_namesake(self, step: RecordedStep, target: dict[str, Any]) -> bool:
        """Whether it is another element than the last step's, with the same target."""
        last = self.actions[-1]
        is_known = bool(step.css) or "aria/" not in last.selectors
        return last.operand == target and last.selectors != step.identity and is_known

    def _change(self, step: RecordedStep) -> None:
        if step.value is None:
            raise Unsupported("it has no value")
        if step.value.startswith("C:\\fakepath\\"):
            raise Unsupported("the Recorder does not keep a chosen file; add an upload step")
        target = self._target(step, "textbox")
        while self._last_only_prepared(step):
            self.actions.pop()
        self._add(step, "fill", target)
        self.actions[-1].value = step.value

    def _last_only_prepared(self, change: RecordedStep) -> bool:
        if self._last("press"):
            return bool(_EDITING.fullmatch(str(self.actions[-1].operand)))
        return any(self._last(kind, change) for kind in ("click", "double_click", "fill"))

    def _key(self, step: RecordedStep) -> None:
        if not step.key:
            raise Unsupported("it names no key")
        if modifier := _MODIFIERS.get(step.key):
            self._held = [held for held in self._held if held != modifier]
            self._held += [modifier] if step.type == "keyDown" else []
        elif step.type == "keyDown":
            self._add(step, "press", "+".join([*self._held, "Space" if step.key == " " else step.key]))

    def _wait(self, step: RecordedStep) -> None:
        plain = step.visible and step.count == 1 and step.operator != "<="
        if not plain or step.properties or step.attributes:
            raise Unsupported("a recipe can wait for one element to show, but not count or inspect it")
        self._add(step, "read", self._target(step, "text"))

    def _target(self, step: RecordedStep, unknown_role: str) -> dict[str, Any]:
        target = target_of(step, unknown_role)
        if target is None:
            raise Unsupported("it has no ARIA, text or CSS selector")
        if by_position(target.get("css", "")):
            self._warn("finds its target by position. If that is a row, name it: in: {row: TEXT}")
        return target

    def _add(self, step: RecordedStep, kind: str, operand: Any) -> None:
        origin = _origin(step.target) or self._origin
        self.actions.append(Action(kind, operand, origin, step.identity))
        if window := self._window(step, kind):
            self.actions[-1].extra["window"] = window

    def _window(self, step: RecordedStep, kind: str) -> dict[str, Any]:
        """A step's `target` is the address that its tab, or its frame of another site, had at that moment."""
        if step.target == "main":
            return {"frames": step.frame} if step.frame else {}
        if kind == "open":  # the address is not open yet
            earlier = (action.extra.get("window", {}) for action in reversed(self.actions))
            return next(({"address": one["address"]} for one in earlier if "address" in one), {})
        if not (origin := _origin(step.target)):
            return {"address": step.target, "frames": step.frame}
        self._note_page(step.target)
        path = urlsplit(step.target).path or "/"
        return {"address": path if origin == self.site else origin + path, "frames": step.frame}

    def _last(self, kind: str, same_as: RecordedStep | None = None) -> bool:
        """Whether the last action is of this kind, stayed on its page, and had that step's element."""
        if not self.actions or self.actions[-1].kind != kind or self.actions[-1].navigates:
            return False
        return same_as is None or self.actions[-1].selectors == same_as.identity

    def _warn(self, text: str) -> None:
        self.warnings.append(f"Recorded {self._name} {text}.")


def _origin(url: str | None) -> str:
    try:
        return origin_of(url or "")
    except ValueError:
        return ""
