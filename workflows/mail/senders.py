"""Whose mail starts a workflow."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message

from pydantic import BaseModel

from ...recipes.errors import InputError
from .authentication import doubt_about
from .parsing import addresses_in

ANYONE, NOBODY = "anyone", "nobody"
MAILER = "Showonce"  # the X-Mailer of a workflow's own mail
_DOMAIN = r"[\w-]+(\.[\w-]+)*"
# Besides In-Reply-To, these mark the absence notices that do not call themselves `auto-replied`.
_OF_REPLIES = ("In-Reply-To", "References", "X-MS-Exchange-Inbox-Rules-Loop")
_OF_RESPONDERS = ("X-Autoreply", "X-Autorespond", "X-MS-Exchange-Generated-Message-Source")


@dataclass(frozen=True)
class Refusal:
    cause: str  # goes on from "the mail"
    is_alarming: bool = False  # it may be forged, or be a wanted mail that is lost


class Senders(BaseModel):
    """The database holds it across upgrades. The defaults are those of a watch that was set up without it."""

    allowed: list[str] = [ANYONE]  # addresses, and domains as @example.com
    checker: str | None = None  # the name in the server's Authentication-Results; None until it is known
    automatic: bool = False  # whether mail that a program wrote counts

    @classmethod
    def named(cls, allowed: Iterable[str], checker: str | None, automatic: bool) -> "Senders":
        """Raises InputError."""
        names = [
            *dict.fromkeys(
                one.strip().lower() for one in ([allowed] if isinstance(allowed, str) else allowed)
            )
        ]
        if not names:
            raise InputError(f"Say whose mail starts it: --from ann@example.com, @example.com or {ANYONE}.")
        for name in names:
            if not re.fullmatch(rf"{ANYONE}|[^\s@<>,;*]*@{_DOMAIN}", name):
                raise InputError(
                    f'"{name}" is not a sender such as ann@example.com, @example.com or {ANYONE}.'
                )
        if checker is not None and not re.fullmatch(_DOMAIN, checker := checker.strip().lower()):
            raise InputError(f'"{checker}" is not the name of a mail server, such as mx.example.com.')
        return cls(allowed=names, checker=checker, automatic=automatic)

    @property
    def words(self) -> str:
        return f"from {', '.join(self.allowed)}, checked by {self.checker or NOBODY}"

    def refusal(self, headers: Message) -> Refusal | None:
        """Why this mail starts no run. None if it starts one."""
        found = [address for _, address in addresses_in(headers, "From")]
        sender = found[0] if found else "no address"
        origin = f"from {ascii(sender[:100])[1:-1]}"
        if {ANYONE, sender.lower(), "@" + sender.lower().rpartition("@")[2]}.isdisjoint(self.allowed):
            return Refusal(f"{origin} is not from one of its senders")
        if _is_automatic_reply(headers):
            return Refusal(f"{origin} is an automatic reply, a bounce or a workflow's own")
        if _is_automatic(headers) and not self.automatic:
            return Refusal(f"{origin} is marked as automatic, and such mail runs only with --automatic")
        if self.checker in (None, NOBODY):
            return None
        if len(found) != 1:
            return Refusal("does not name exactly one sender", is_alarming=True)
        doubt = doubt_about(sender, headers, self.checker)
        return Refusal(f"says that it is {origin}, but {doubt}", is_alarming=True) if doubt else None


def _is_automatic(headers: Message) -> bool:
    """By RFC 3834, and the older mark that it mentions."""
    return _keyword(headers, "Auto-Submitted") not in ("", "no") or _keyword(headers, "Precedence") == "junk"


def _is_automatic_reply(headers: Message) -> bool:
    """A workflow's own mail may have caused it, so a run for it could go on for ever."""
    return (
        _keyword(headers, "Auto-Submitted") == "auto-replied"
        or _keyword(headers, "Precedence") == "auto_reply"
        or _keyword(headers, "X-Mailer") == MAILER.lower()
        or _keyword(headers, "Return-Path") == "<>"
        or headers.get_content_type() == "multipart/report"
        or any(name in headers for name in _OF_RESPONDERS)
        or (_is_automatic(headers) and any(name in headers for name in _OF_REPLIES))
    )


def _keyword(headers: Message, name: str) -> str:
    return re.sub(r"\([^)]*\)|;.*|\s", "", str(headers.get(name, ""))).lower()
