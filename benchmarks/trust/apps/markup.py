"""Scraps of HTML."""

from collections.abc import Mapping
from html import escape
from typing import Literal

from ..fields import Field, Kind

Tone = Literal["good", "warn", "bad"]

ICONS = {
    "check": "M2 9l4 4 8-10",
    "double-check": "M1 9l3 4 7-10M7 12l1 1 7-10",
    "cross": "M3 3l10 10M13 3L3 13",
    "plus": "M8 2v12M2 8h12",
    "back": "M10 2L4 8l6 6",
    "disk": "M2 2h10l2 2v10H2zM5 2v4h5V2M5 14V9h6v5",
    "disks": "M4 1h9l2 2v9H4zM1 4v11h11M7 1v3h4V1",
    "bin": "M2 4h12M4 4l1 10h6l1-10M6 4V2h4v2",
    "box": "M2 3h12v3H2zM3 6v8h10V6M6 9h4",
    "send": "M1 8l14-6-5 13-3-5z",
}
TONE_MARKUP = {
    "good": 'class="notice alert-success" role="status"',
    "warn": 'class="notice alert-warning" role="alert"',
    "bad": 'class="notice alert-danger" role="alert"',
}
TONE_COLOURS = {"good": "#15803d", "warn": "#b45309", "bad": "#dc2626"}


def label(text: str) -> str:
    if text.startswith("icon:"):
        return f'<svg viewBox="0 0 16 16"><path d="{ICONS[text.removeprefix("icon:")]}"/></svg>'
    return escape(text)


def notice(tone: Tone, text: str, plain: bool) -> str:
    attributes = f'class="notice" style="color: {TONE_COLOURS[tone]}"' if plain else TONE_MARKUP[tone]
    return f"<div {attributes}>{escape(text)}</div>"


def hidden(values: Mapping[str, str]) -> str:
    return "".join(
        f'<input type="hidden" name="{name}" value="{escape(text)}">' for name, text in values.items()
    )


def control(field: Field, stored: str, prefix: str = "") -> str:
    """A field with its label."""
    text, names = escape(field.spell(stored)), f'id="f-{field.name}" name="{prefix}{field.name}"'
    match field.kind:
        case Kind.CHOICE:
            options = "".join(
                f'<option value="{code}"{" selected" * (option == stored)}>{escape(option)}</option>'
                for code, option in field.codes.items()
            )
            element = f"<select {names}>{options}</select>"
        case Kind.FLAG:
            element = f'<input type="checkbox" {names}{" checked" * (stored == "yes")}>'
        case Kind.FILE:
            element = f'<input type="file" {names}> <small>{text}</small>'
        case Kind.LONG_TEXT:
            element = f"<textarea {names}>{text}</textarea>"
        case Kind.RICH_TEXT:
            editor = (
                f'<div id="f-{field.name}" role="textbox" aria-label="{field.label}" contenteditable></div>'
            )
            return f'<div class="field"><span>{field.label}</span>{editor}</div>'
        case _:
            element = f'<input {names} value="{text}" autocomplete="off">'
    return f'<div class="field"><label for="f-{field.name}">{field.label}</label>{element}</div>'


def document(title: str, language: str, body: str, script: str = "") -> str:
    lang = "" if language == "none" else f' lang="{language}"'
    module = f'<script type="module" src="/static/{script}"></script>' if script else ""
    return (
        f'<!doctype html><html{lang}><head><meta charset="utf-8"><title>{title}</title>'
        f'<link rel="icon" href="data:,"><link rel="stylesheet" href="/static/style.css">{module}</head>'
        f"<body>{body}</body></html>"
    )
