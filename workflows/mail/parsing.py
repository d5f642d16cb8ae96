"""From a mail as people send it to the trigger of a workflow."""

import hashlib
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.headerregistry import BaseHeader, HeaderRegistry
from email.message import EmailMessage, Message
from email.utils import getaddresses, parsedate_to_datetime
from pathlib import PureWindowsPath
from typing import Any

from ..charsets import codec_for
from .text import text_of

LONGEST_TEXT = 200_000
MOST_ATTACHMENTS = 100
IDENTIFYING = ("Message-ID", "From", "Date", "Subject")
_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CON(IN|OUT)\$|(COM|LPT)[1-9¹²³]) *(\.|$)", re.I)  # names on Windows
_LONGEST_STEM = 50  # characters, of up to four bytes each
_LABEL = re.compile(r"(?<==\?)[\w.:-]+(?=(\*[\w-]*)?\?[bBqQ]\?)|(?<=\*=)[\w.:-]+(?='[\w-]*')")


class TooMuch(Exception):
    """A workflow gets a mail whole or not at all. The text goes on from "the mail"."""


class _Headers(HeaderRegistry):
    def __init__(self) -> None:
        super().__init__()
        # The standard parsers of addresses and ids raise on much of what is really sent.
        for name in ("from", "to", "cc", "message-id", "date"):
            self.map_to_type(name, self.default_class)  # pyright: ignore[reportArgumentType]

    def __call__(self, name: str, value: Any) -> BaseHeader:
        """With the charsets of encoded words and file names taken as those of the text are."""
        return super().__call__(name, _LABEL.sub(lambda label: codec_for(label[0]), value))


_POLICY = policy.default.clone(header_factory=_Headers())


@dataclass(frozen=True)
class Mail:
    fields: dict[str, str]  # from, name, to, subject, date and text
    attachments: dict[str, bytes]  # by a name that is safe for a file


def parsed(data: bytes) -> EmailMessage:
    return message_from_bytes(data, policy=_POLICY)


def read_mail(data: bytes) -> Mail:
    """Raises TooMuch."""
    message = parsed(data)
    name, sender = next(iter(addresses_in(message, "From")), ("", ""))
    text, files, date = _clean(text_of(message)), list(_attached(message)), ""
    if len(text) > LONGEST_TEXT:
        raise TooMuch(f"has a text that is over the limit of {LONGEST_TEXT:,} characters")
    if len(files) > MOST_ATTACHMENTS:
        raise TooMuch(f"has more than the limit of {MOST_ATTACHMENTS} attachments")
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(str(message.get("Date", ""))).isoformat()
    fields = {
        "from": sender,
        "name": name,
        "to": ", ".join(address for _, address in addresses_in(message, "To")),
        "subject": " ".join(_clean(str(message.get("Subject", ""))).split()),
        "date": date,
        "text": text,
    }
    attachments: dict[str, bytes] = {}
    for part in files:
        content = part.get_payload(decode=True)
        attachments[_file_name(part, attachments)] = content if isinstance(content, bytes) else b""
    return Mail(fields, attachments)


def identity(headers: bytes, size: int) -> tuple[str, bool]:
    """What a message is known by when its folder is renumbered, and whether it has an id of its own."""
    raw = {name.lower(): value for name, value in message_from_bytes(headers).raw_items()}
    values = [" ".join(raw.get(name.lower(), "").split()) for name in IDENTIFYING]
    return hashlib.sha256(ascii([*values, 0 if values[0] else size]).encode()).hexdigest()[:32], bool(
        values[0]
    )


def addresses_in(message: Message, header: str) -> list[tuple[str, str]]:
    """Names and addresses. Split before they are decoded, since an encoded name may hold commas."""
    raw = [" ".join(value.split()) for name, value in message.raw_items() if name.lower() == header.lower()]
    return [
        (_clean(str(_POLICY.header_factory("name", name))), _clean(address))
        for name, address in getaddresses(raw)
        if "@" in address
    ]


def _clean(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace").replace("\0", "")


def _attached(message: EmailMessage) -> Iterator[EmailMessage]:
    """Also those of a forwarded mail, but not a signature or the pictures in the text."""
    for part in message.walk():
        if part.is_multipart() or part.get_content_subtype().endswith("-signature"):
            continue
        is_in_text = part.get_content_maintype() == "image" and "Content-ID" in part
        if part.is_attachment() or (part.get_filename() and not is_in_text):
            yield part


def _file_name(part: EmailMessage, taken: dict[str, bytes]) -> str:
    given = PureWindowsPath(_clean(part.get_filename() or "")).name
    path = PureWindowsPath(re.sub(r'[\x00-\x1f<>:"|?*]', "_", given).strip(". ") or "attachment")
    suffix = path.suffix[:10] or mimetypes.guess_extension(part.get_content_type()) or ""
    stem, number = ("_" * bool(_DEVICE.match(path.name)) + path.stem)[:_LONGEST_STEM], 1
    name = stem + suffix
    while name.casefold() in map(str.casefold, taken):
        number += 1
        name = f"{stem} ({number}){suffix}"
    return name
