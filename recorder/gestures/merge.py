"""Merging events into gestures: one for each thing the person did, with what followed it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...browser.network.request import Request
from ..capture.events import Described, Event, Message

ENTRIES = ("fill", "select", "check", "slide")
READS = ("read", "read_list")
PASSING = 0.7  # seconds after an answer, within which no notice of its outcome goes away
HEARD_LATE = 0.1  # seconds by which we may hear of an answer after the page has drawn it


@dataclass(eq=False)
class Gesture:
    kind: str  # a kind of step
    event: Event  # the last of those that it was made from
    began: float
    page: str  # the tab's address before it
    effects: list[Event] = field(default_factory=list)
    paged_by: "Gesture | None" = None  # what showed more of the list that it read
    pages_turned: int = 0  # of its list, just before it

    @property
    def element(self) -> Described | None:
        return self.event.element

    @property
    def acted_on(self) -> Described:
        """Its element, for a kind of gesture that always has one."""
        assert self.element
        return self.element

    @property
    def label(self) -> str:
        return self.element.name if self.element else ""

    @property
    def requests(self) -> list[Request]:
        return [effect.whole_request or effect.request for effect in self.effects if effect.request]

    @property
    def messages(self) -> list[Message]:
        return [message for effect in self.effects for message in effect.messages]

    @property
    def led_to(self) -> str | None:
        """The address at which its tab ended up, if another."""
        reached = [effect.url for effect in self.of("navigated") if effect.tab == self.event.tab]
        return reached[-1] if reached and reached[-1] != self.page else None

    @property
    def links_after(self) -> list[str]:
        """Where the links of the page that it led to lead."""
        return next((effect.links for effect in reversed(self.effects) if effect.links), [])

    @property
    def lines_after(self) -> list[str]:
        """Those of the page as it was last seen."""
        return next((effect.lines for effect in reversed(self.effects) if effect.lines), [])

    @property
    def was_refused(self) -> bool:
        """By the answer to one of its requests."""
        return any(
            request.may_write and (request.error or (request.status or 0) >= 400) for request in self.requests
        )

    @property
    def sent(self) -> list[Request]:
        """Its requests that may write, without analytics."""
        return [one for one in self.requests if one.may_write and not one.looks_like_telemetry]

    @property
    def only_lists(self) -> bool:
        """Whether all that it sent brought a list or a page, with no word of a change."""
        return not self.sent or (not self.is_announced and all(map(brings_list, self.sent)))

    @property
    def is_announced(self) -> bool:
        """Whether a notice told of its outcome. A count does not, nor one that only asked for patience."""
        answered = min((one.finished or 0 for one in self.sent if one.kind != "document"), default=0)
        views = [one for one in self.of("change") if one.lines and one.at < answered + PASSING]

        def was_passing(message: Message, at: float) -> bool:
            went = any(view.at > at and message.text not in " ".join(view.lines or ()) for view in views[-1:])
            return (went or at < answered - HEARD_LATE) and not message.tells_of_success

        return any(
            one.notice
            and not (one.is_furniture or any(map(str.isdigit, one.text)) or was_passing(one, effect.at))
            for effect in self.effects
            for one in effect.messages
        )

    def of(self, *kinds: str) -> list[Event]:
        return [effect for effect in self.effects if effect.kind in kinds]

    def is_on(self, element: Described | None) -> bool:
        return bool(self.element and element and self.element.id == element.id)

    def amend(self, **changes: object) -> None:
        self.event = self.event.model_copy(update=changes)


def is_plain_post(request: Request) -> bool:
    """Or a socket's message: answered as a read would be, with no other status and no redirect."""
    return request.method in ("POST", "WS") and request.status in (200, None) and not request.redirects


def brings_list(request: Request) -> bool:
    return is_plain_post(request) and (
        request.brought_html or any(reply.has_list for reply in request.replies)
    )


def merge(events: Sequence[Event]) -> list[Gesture]:
    gestures: list[Gesture] = []
    for event in _in_force(events):
        if event.kind in _MERGERS:
            _MERGERS[event.kind](gestures, event)
        elif acted := next((one for one in reversed(gestures) if one.kind not in READS), None):
            acted.effects.append(event)
    _mark_furniture(gestures)
    return gestures


def _mark_furniture(gestures: list[Gesture]) -> None:
    """A notice that following a plain link brings says nothing of a save."""
    links = [
        one
        for one in gestures
        if one.element and one.element.role == "link" and one.led_to and one.requests and not one.sent
        if not any(request.redirects for request in one.requests) and one is not gestures[-1]
    ]
    usual = {
        message.text
        for one in links
        for message in one.messages
        if message.notice and not message.tells_of_success
    }
    for message in (message for one in gestures for message in one.messages):
        message.is_furniture = message.hint or message.text in usual


def _in_force(events: Sequence[Event]) -> list[Event]:
    """In order of time, without what was undone, and with each request as it ended."""
    undone = [(event.since, event.at) for event in events if event.kind == "undo"]
    requests = {event.request_id: event for event in events if event.request}
    kept = [event for event in events if not event.request or requests[event.request_id] is event]
    kept = [event for event in kept if not any(start <= event.at <= end for start, end in undone)]
    return sorted(kept, key=lambda event: event.at)


def _add(gestures: list[Gesture], kind: str, event: Event) -> None:
    gestures.append(Gesture(kind, event, event.at, event.page))


def _replace(gestures: list[Gesture], count: int, kind: str, event: Event) -> None:
    """Make one gesture of the last few and this event."""
    if not count:
        return _add(gestures, kind, event)
    parts = gestures[-count:]
    event = event.model_copy(update={"picture": parts[0].event.picture or event.picture})
    effects = [effect for part in parts for effect in part.effects]
    gestures[-count:] = [Gesture(kind, event, parts[0].began, parts[0].page, effects)]
    return None


def _trailing(gestures: list[Gesture], test: Callable[[Gesture], bool], most: int = 1) -> int:
    """How many of the last gestures pass the test."""
    count = 0
    while count < min(most, len(gestures)) and test(gestures[-1 - count]):
        count += 1
    return count


def _click(gestures: list[Gesture], event: Event) -> None:
    if event.keyboard:  # the arrow keys only led here
        arrows = _trailing(gestures, lambda one: one.event.key.startswith("Arrow") and not one.messages, 100)
        del gestures[len(gestures) - arrows :]
    if event.day is not None:
        _calendar(gestures, event)
    else:
        _add(gestures, "right_click" if event.right else "click", event)


def _calendar(gestures: list[Gesture], event: Event) -> None:
    def turns_calendar(gesture: Gesture) -> bool:
        """Its year may be typed."""
        before = gestures[gestures.index(gesture) - 1]
        is_year = gesture.kind == "fill" and gesture.event.value == (event.day or "")[:4]
        return gesture.event.day == "" or (is_year and before.event.day == "")

    turns = _trailing(gestures, turns_calendar, 1000)
    _replace(gestures, turns, "pick_day", event)


def _double(gestures: list[Gesture], event: Event) -> None:
    count = _trailing(gestures, lambda one: one.kind == "click" and event.at - one.began < 1.5, 2)
    if count and event.element and not event.element.takes_typing:
        # The first click saw the page as a replay will.
        _replace(gestures, count, "double_click", gestures[-count].event)


def _input(gestures: list[Gesture], event: Event) -> None:
    same = _trailing(gestures, lambda one: one.is_on(event.element) and one.event.newline, 50)
    previous = gestures[-1 - same] if len(gestures) > same else None
    continues = previous is not None and previous.kind == "fill" and previous.is_on(event.element)
    lines_before = (previous.event.value if previous and continues else event.had).count("\n")
    if same and event.value.count("\n") <= lines_before:  # that Enter sent the text
        same, continues = 0, False
    if previous and continues:
        before = previous.event.before if event.before == event.had or event.had == previous.event.had else ""
        before = before if event.before or not event.had else ""
        event = event.continuing(previous.event, before)
    _replace(gestures, same + continues, "fill", event)


def _select(gestures: list[Gesture], event: Event) -> None:
    if event.day is not None:
        _calendar(gestures, event)
    else:
        _add(gestures, "select", event)


def _from_press(kind: str) -> Callable[[list[Gesture], Event], None]:
    """For what began as a press of the mouse, and so was first taken for a click."""

    def merge_press(gestures: list[Gesture], event: Event) -> None:
        count = _trailing(gestures, lambda one: one.kind in ("click", kind) and one.is_on(event.element))
        _replace(gestures, count, kind, event)

    return merge_press


def _chooser(gestures: list[Gesture], event: Event) -> None:
    if gestures and gestures[-1].kind == "click":
        gestures[-1].kind = "upload"


def _chooser_cancelled(gestures: list[Gesture], event: Event) -> None:
    if gestures and gestures[-1].kind == "upload" and not gestures[-1].event.values:
        gestures.pop()


def _upload(gestures: list[Gesture], event: Event) -> None:
    last = gestures[-1] if gestures else None
    if (
        last
        and not event.drop
        and ((last.kind == "upload" and not last.event.values) or last.is_on(event.element))
    ):
        last.kind = "upload"
        last.amend(values=event.values, at=event.at)
    elif event.element:
        _add(gestures, "upload", event)


def _open(gestures: list[Gesture], event: Event) -> None:
    """The first address is heard of twice, and a new tab loads the address that its opener gave it."""
    repeated = len(gestures) == 1 and not gestures[0].of("navigated")
    if not gestures or not (repeated or (event.tab > 1 and not event.page.startswith(("http", "chrome")))):
        _add(gestures, "open", event)


def _go(gestures: list[Gesture], event: Event) -> None:
    scripted = (
        [one for one in gestures[-1].of("scripted_navigation") if event.at - one.at < 1] if gestures else []
    )
    if not scripted:
        _add(gestures, "go", event)


def _scripted_navigation(gestures: list[Gesture], event: Event) -> None:
    """The page's own `history.back()` looks like the Back button, and may be heard of second."""
    if gestures and gestures[-1].kind == "go" and event.at - gestures[-1].began < 1:
        effects = gestures.pop().effects
        gestures[-1].effects += effects
    elif gestures:
        gestures[-1].effects.append(event)


def _as(kind: str) -> Callable[[list[Gesture], Event], None]:
    return lambda gestures, event: _add(gestures, kind, event)


_MERGERS: dict[str, Callable[[list[Gesture], Event], None]] = {
    "open": _open,
    "go": _go,
    "scripted_navigation": _scripted_navigation,
    "hover": _as("hover"),
    "check": _as("check"),
    "read": _as("read"),
    "read_list": _as("read_list"),
    "key": _as("press"),
    "click": _click,
    "double": _double,
    "input": _input,
    "select": _select,
    "drag": _from_press("drag"),
    "slide": _from_press("slide"),
    "chooser": _chooser,
    "chooser_cancelled": _chooser_cancelled,
    "upload": _upload,
}
