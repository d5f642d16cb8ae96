"""Splitting the login off a demonstration, and naming its secrets."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from ...browser.vocabulary import actions_in
from ...recipes.recipe import origin_of
from .merge import Gesture

_LEADS_IN = re.compile(r"\b(sso|single sign|continue with|account)\b", re.IGNORECASE)
_SHOWS = re.compile(r"password|show|reveal|eye|visib|^$", re.IGNORECASE)
_STAY = re.compile(r"\b(stay signed|remember|trust this|authori[sz]e|allow access)\b", re.IGNORECASE)


@dataclass
class Login:
    gestures: list[Gesture] = field(default_factory=list)
    account_field: Gesture | None = None

    @property
    def account(self) -> str | None:
        return self.account_field.event.value if self.account_field else None


@dataclass(frozen=True)
class TypedSecret:
    name: str
    origin: str
    value: str | None  # None after a crash: secrets are never in the log


def secrecy(gesture: Gesture) -> str | None:
    return gesture.element.secrecy if gesture.kind == "fill" and gesture.element else None


def find_login(gestures: list[Gesture], is_said: Callable[[str], object]) -> Login:
    """A leading password form that is followed by more steps. `is_said` asks the teacher's sentence."""
    at = next((index for index, one in enumerate(gestures) if secrecy(one)), None)
    element = gestures[at].element if at is not None else None
    if at is None or not element or element.passwords > 1:
        return Login()
    start = at
    while start > 1 and _leads_to_password(gestures[start - 1], gestures[start]):
        start -= 1
    end = _submitted(gestures, at)
    submit = gestures[end - 1]
    creates = actions_in(submit.label) & {
        "add",
        "save",
        "register",
        "delete",
        "pay",
    } and "log in" not in actions_in(submit.label)
    typed = [one for one in gestures[start:end] if one.kind == "fill" and not secrecy(one)]
    earlier_entry = any(one.kind in ("fill", "select", "upload") for one in gestures[:start])
    # Some sites mark their login's password as a new one, to keep browsers from filling it in.
    is_new = element.secrecy == "new_password" and (
        start > 1 or any(is_said(one.event.value) for one in typed)
    )
    if creates or is_new or len(typed) > 2 or earlier_entry or (end == at + 1 and not submit.requests):
        return Login()
    while end < len(gestures) and (
        secrecy(gestures[end]) or _is_code(gestures[end]) or _asks_to_stay(gestures[end], gestures[end - 1])
    ):
        if _is_code(gestures[end]) and (code := gestures[end].element):
            code.secrecy = "code"
        end = _submitted(gestures, end) if gestures[end].kind == "fill" else end + 1
    if end >= len(gestures):
        return Login()
    return Login(gestures[start:end], typed[-1] if typed else None)


def without_refused_logins(gestures: list[Gesture]) -> list[Gesture]:
    """The app refused a login if the teacher's next deed was to fill in and send the same form."""
    while password := next(filter(secrecy, find_login(gestures, lambda _: None).gestures), None):
        at = gestures.index(password)
        end = _submitted(gestures, at)
        in_form = takewhile(lambda one: one.kind in ("fill", "check") or not one.requests, gestures[end:])
        again = next((one for one in in_form if _identity(one) == _identity(password)), None)
        last = _submitted(gestures, gestures.index(again)) if again else 0
        sending = [gestures[end - 1], gestures[last - 1]]
        if not again or (
            all(one.kind == "click" for one in sending) and sending[0].label != sending[1].label
        ):
            break
        redone = {_identity(one) for one in gestures[end:last]}
        gestures = [
            one for one in gestures[: end - 1] if not (one.element and _identity(one) in redone)
        ] + gestures[end:]
    return gestures


def _identity(gesture: Gesture) -> object:
    return gesture.element and (gesture.kind, gesture.element.identity)


def rest_of_login(gestures: list[Gesture], found: Login, account: str) -> Login:
    """Of a person who took over while a run was signing in: all that they did, up to the login's end."""
    own = gestures[1 : gestures.index(found.gestures[-1]) + 1 if found.gestures else None]
    names = (one for one in own if one.kind == "fill" and not secrecy(one) and one.event.value == account)
    return Login(own, next(names, None))


def _leads_to_password(gesture: Gesture, after: Gesture) -> bool:
    if gesture.kind in ("fill", "check", "select", "press"):
        return True
    does = actions_in(gesture.label)
    goes_on = bool(does & {"next", "submit"}) and after.kind == "fill" and secrecy(after) is not None
    shows_password = (
        gesture.page == after.page and not gesture.requests and bool(_SHOWS.search(gesture.label))
    )
    consents = gesture.element is not None and gesture.element.consent and gesture.page == after.page
    return gesture.kind == "click" and (
        "log in" in does or goes_on or shows_password or consents or bool(_LEADS_IN.search(gesture.label))
    )


def _submitted(gestures: list[Gesture], at: int) -> int:
    """The index after the gesture that sends the form which gesture `at` fills."""
    for index in range(at, len(gestures)):
        gesture = gestures[index]
        sends = gesture.sent or gesture.led_to
        pressed = gesture.event.key == "Enter" or (
            gesture.kind == "click" and actions_in(gesture.label) & {"log in", "submit", "next", "confirm"}
        )
        left = index + 1 < len(gestures) and gestures[index + 1].page != gesture.page
        if pressed or (sends and (gesture.kind != "fill" or left)):
            return index + 1
    return at + 1


def _is_code(gesture: Gesture) -> bool:
    element = gesture.element
    looks = element is not None and (
        element.boxed or bool(re.search(r"\b(code|token)\b", element.name, re.IGNORECASE))
    )
    return gesture.kind == "fill" and looks and bool(re.fullmatch(r"\d{6,8}", gesture.event.value))


def _asks_to_stay(gesture: Gesture, before: Gesture) -> bool:
    asked = any(_STAY.search(message.text) for message in before.messages) and len(before.messages) < 15
    return (
        gesture.kind in ("click", "check")
        and asked
        and (bool(_STAY.search(gesture.label)) or gesture.label in ("Yes", "No", "Allow"))
    )


def login_secrets(login: Login, typed: Mapping[str, str]) -> dict[Gesture, TypedSecret]:
    """`typed` has each secret field's value, by the element's id."""
    secrets: dict[Gesture, TypedSecret] = {}
    for gesture in login.gestures:
        if secrecy(gesture) and gesture.element:
            is_code = secrecy(gesture) == "code"
            count = sum(secret.name != "code" for secret in secrets.values())
            name = "code" if is_code else f"password_{count + 1}" if count else "password"
            value = None if is_code else typed.get(gesture.element.id)
            secrets[gesture] = TypedSecret(name, origin_of_frame(gesture), value)
    return secrets


def origin_of_frame(gesture: Gesture) -> str:
    return origin_of(gesture.event.url if gesture.event.url.startswith("http") else gesture.page)
