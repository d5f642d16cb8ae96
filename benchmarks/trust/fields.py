"""A record's fields, and the three spellings of a value: as stored, as a person sees it, and in JSON."""

import html
import re
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum, auto
from pathlib import Path
from typing import Any


class Kind(StrEnum):
    TEXT = auto()
    LONG_TEXT = auto()
    RICH_TEXT = auto()  # HTML in JSON
    INTEGER = auto()
    NUMBER = auto()  # 1,250.50
    COMMA_NUMBER = auto()  # 1.250,50
    CENTS = auto()  # 1,250.50, and 125050 in JSON
    US_DATE = auto()
    GERMAN_DATE = auto()
    JAPANESE_DATE = auto()
    CHOICE = auto()  # sent as the option's code
    FLAG = auto()  # stored as "yes" or "no"
    FILE = auto()


DATE_FORMATS = {Kind.US_DATE: "%m/%d/%Y", Kind.GERMAN_DATE: "%d.%m.%Y", Kind.JAPANESE_DATE: "%Y/%m/%d"}


def describe_file(name: str, content: bytes) -> str:
    return f"{name} ({len(content)} B)"


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind = Kind.TEXT
    options: tuple[str, ...] = ()
    default: str = ""
    editable: bool = True

    @property
    def codes(self) -> dict[str, str]:
        return {str(10 * position): option for position, option in enumerate(self.options, 1)}

    def parse(self, text: str) -> str:
        """The stored form of what a person typed or chose. Raises ValueError for nonsense."""
        text = text.strip()
        match self.kind:
            case Kind.INTEGER:
                return str(int(text))
            case Kind.NUMBER | Kind.CENTS:
                return f"{float(text.replace(',', '')):.2f}"
            case Kind.COMMA_NUMBER:
                return f"{float(text.replace('.', '').replace(',', '.')):.2f}"
            case kind if kind in DATE_FORMATS:
                pattern = "%Y-%m-%d" if "-" in text else DATE_FORMATS[kind]
                return datetime.strptime(text, pattern).date().isoformat()
            case Kind.CHOICE:
                return self.codes.get(text, text)
            case Kind.FILE:
                return describe_file(Path(text).name, Path(text).read_bytes())
        return text

    def spell(self, stored: str) -> str:
        if not stored:
            return ""
        match self.kind:
            case Kind.NUMBER | Kind.CENTS:
                return f"{float(stored):,.2f}"
            case Kind.COMMA_NUMBER:
                return f"{float(stored):,.2f}".translate(str.maketrans(",.", ".,"))
            case kind if kind in DATE_FORMATS:
                return date.fromisoformat(stored).strftime(DATE_FORMATS[kind])
            case Kind.FLAG:
                return "✓" if stored == "yes" else "–"
        return stored

    def to_json(self, stored: str) -> Any:
        match self.kind:
            case Kind.INTEGER:
                return int(stored or 0)
            case Kind.NUMBER | Kind.COMMA_NUMBER:
                return float(stored or 0)
            case Kind.CENTS:
                return round(float(stored or 0) * 100)
            case Kind.CHOICE:
                return next((code for code, option in self.codes.items() if option == stored), "")
            case Kind.FLAG:
                return stored == "yes"
            case Kind.RICH_TEXT:
                return f"<p>{html.escape(stored, quote=False)}</p>"
        return stored

    def from_json(self, value: Any) -> str:
        match self.kind:
            case Kind.NUMBER | Kind.COMMA_NUMBER:
                return f"{float(value):.2f}"
            case Kind.CENTS:
                return f"{int(value) / 100:.2f}"
            case Kind.FLAG:
                return "yes" if value else "no"
            case Kind.RICH_TEXT:
                return html.unescape(re.sub(r"<[^>]+>", "", value)).replace("\xa0", " ").strip()
        return self.parse(str(value))

    def alter(self, stored: str) -> str:
        """What a careless server makes of a value."""
        match self.kind:
            case Kind.INTEGER:
                return stored[:-1]  # the column is a digit too narrow
            case Kind.NUMBER | Kind.COMMA_NUMBER | Kind.CENTS:
                return f"{float(stored):.1f}0"
            case kind if kind in DATE_FORMATS:
                return date.fromordinal(date.fromisoformat(stored).toordinal() - 1).isoformat()
            case Kind.FILE:
                return describe_file("upload.tmp", b"")
        return stored[:-3].rstrip()
