"""All the text of a mail, in order, whichever way its parts are nested."""

import re
from email.message import Message
from html.parser import HTMLParser
from typing import Any

from ..charsets import decoded

_BLOCKS = {"br", "p", "div", "tr", "li", "table", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "hr"}
_UNSEEN = {"script", "style", "title"}
_FORWARDED = "---------- Forwarded message ----------"


def text_of(part: Message) -> str:
    if not part.is_multipart():
        return _decoded(part).strip() if _is_text(part) else ""
    inner: Any = part.get_payload()
    match part.get_content_type():
        case "multipart/alternative":  # some senders leave the plain part empty
            texts = map(text_of, sorted(inner, key=lambda one: not _has_plain_text(one)))
            return next(filter(None, texts), "")
        case "message/rfc822" | "message/global":
            return "\n\n".join(map(_forwarded, inner))
        case _:
            return "\n\n".join(filter(None, map(text_of, inner)))


def _is_text(part: Message) -> bool:
    """Whether it is part of what the mail says, and no file."""
    is_file = part.get_content_disposition() == "attachment" or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_file


def _has_plain_text(part: Message) -> bool:
    return any(_is_text(one) and one.get_content_subtype() == "plain" for one in part.walk())


def _forwarded(mail: Message) -> str:
    headers = [f"{name}: {mail[name]}" for name in ("From", "Date", "Subject", "To") if name in mail]
    return "\n".join([_FORWARDED, *headers, "", text_of(mail)]).strip()


def _decoded(part: Message) -> str:
    data = part.get_payload(decode=True)
    text = decoded(data if isinstance(data, bytes) else b"", part.get_content_charset())
    text = text.replace("\r\n", "\n").encode(errors="replace").decode()
    if part.get_content_subtype() == "html":
        return _Words.of(text)
    if str(part.get_param("format")).lower() == "flowed":
        return re.sub(r"(?<!^--) \n", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M)
    return text


class _Words(HTMLParser):
    """A line for each block, and a tab between the cells of a table."""

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._is_unseen = self._is_in_cell = False

    @classmethod
    def of(cls, markup: str) -> str:
        parser = cls()
        parser.feed(markup.replace("<![", "<!"))  # Outlook's marked sections make the parser raise
        parser.close()
        lines = (
            "\t".join(cell.strip() for cell in line.split("\t"))
            for line in "".join(parser._pieces).split("\n")
        )
        return "\n".join(line.rstrip("\t") for line in lines if line.strip())

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_unseen = tag in _UNSEEN
        self._is_in_cell = tag in ("td", "th") or (self._is_in_cell and tag != "tr")
        self._break_at(tag)

    def handle_endtag(self, tag: str) -> None:
        self._is_unseen = False
        if tag in ("td", "th"):
            self._is_in_cell = False
            self._pieces.append("\t")
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        if not self._is_unseen:
            self._pieces.append(re.sub(r"\s+", " ", data))

    def _break_at(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._pieces.append(" " if self._is_in_cell and tag != "br" else "\n")
