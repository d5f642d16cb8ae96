"""The shape of an answer, without its data: what a later answer is compared with.

For each field near the top it has `true`, `false`, `zero`, `minus`, `2xx` or `4xx` (a number that reads
as a status), `#` and the digest of a word or sentence, or `yes` for anything else that is set.
"""

import re
from collections.abc import Collection
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ...recipes.evidence import Origin
from ...recipes.values import fold
from ..network.bodies import family_of, leaves
from ..network.request import Request
from .fields import is_id_of
from .sources import Sources
from .spelling import digest, is_token, letters, spelling_of

MAX_DEPTH = 4
MAX_KEYS = 40
MAX_SENTENCE = 200


def shape_of(data: Any, values: Collection[str]) -> dict[str, str]:
    """`values` are this run's own, which an answer may repeat."""
    shape: dict[str, str] = {}
    for path, text in sorted(leaves(data), key=lambda leaf: leaf[0].count(".")):
        family = family_of(path)
        # A socket's message is often a list whose places have fixed meanings.
        name = family if "*" in family.partition(".")[2] else path
        if text and path.count(".") < MAX_DEPTH and len(shape) < MAX_KEYS:
            shape[name] = "yes" if "*" in name else _kind_of(text, values)
    return shape


def own_replies(message: Request, sources: Sources) -> list[Any]:
    """Other talk on a socket is mixed in. The answer repeats the message's number, or else its data."""
    replies = [reply.data for reply in message.replies]
    if message.redirects:  # all that such an answer says is in its address
        return [dict(parse_qsl(urlsplit(message.redirects[-1]).query))]
    if message.method != "WS":
        return replies
    given = given_texts(sources)
    numbers = {
        (name.rpartition(".")[2], text)
        for name, text in message.fields.items()
        if (is_token(text) or re.fullmatch(r"\D{0,4}\d+", text))
        and fold(text) not in given
        and name.count(".") < 3
    }
    data = {fold(text) for text in message.fields.values()} & given
    numbered = _repeating(numbers, replies)
    about = [one for one in numbered or replies if data & {fold(text) for _, text in leaves(one)}]
    return numbered or about or replies


def _repeating(numbers: set[tuple[str, str]], replies: list[Any]) -> list[Any]:
    """Those that repeat one of a message's numbers, which are pairs of a key and a text.

    Every reply may repeat the session's. One that has another number where a better one has the message's
    is the answer to another message.
    """
    fields = [dict(leaves(one)) for one in replies]
    matches = [
        frozenset(path for path, text in one.items() if (path.rpartition(".")[2], text) in numbers)
        for one in fields
    ]
    kinds = set(matches)
    return [
        reply
        for reply, own, paths in zip(replies, fields, matches, strict=True)
        if paths and not any(paths < better and (better - paths) & own.keys() for better in kinds)
    ]


def given_texts(sources: Sources) -> set[str]:
    """All that the steps entered, and all that their records are known by. Folded."""
    texts = [text for act in sources.acts for found in act.texts.values() for text in found]
    for act in sources.acts:
        ids = sources.ids_of(act) if act.record is not None else {}
        texts += [
            text
            for slot, found in ids.items()
            if slot in ("markup", "name", "address", "data:id")
            for text in found
            if not (act.is_option and text == "0")  # its place in a list
        ]
    return {fold(text) for text in texts if text.strip()}


def echoes_in(data: Any, sources: Sources) -> dict[str, Origin]:
    """The fields of an answer, outside any list, that give back what a step entered."""
    found: dict[str, Origin] = {}
    for act in sources.entries:
        for given in act.texts.get("text", [])[:1] if not act.adds else ():
            echoes = [
                (path, origin)
                for path, text in leaves(data)
                if "*" not in family_of(path).partition(".")[2]
                and (origin := spelling_of(text, given, act.step, "text"))
                and origin.spelling not in ("letters", "within")
                and not any(
                    is_id_of(text, sources.ids_of(one)["markup"]) for one in sources.acts if one.picks
                )
            ]
            found |= dict(echoes) if len(echoes) == 1 and len(given) > 1 else {}
    return found


def _is_random(text: str) -> bool:
    """A short key may happen to have no digit, but no word mixes its cases so evenly."""
    capitals, small = (sum(map(test, text)) for test in (str.isupper, str.islower))
    return is_token(text) or (
        bool(re.fullmatch(r"[\w-]{8,}", text)) and 3 * min(capitals, small) >= len(text) - 2
    )


def _kind_of(text: str, values: Collection[str]) -> str:
    if text in ("true", "false"):
        return text
    if fold(text) in values or _is_random(text) or len(text) > MAX_SENTENCE or re.search("[</@]", text):
        return "yes"
    if re.fullmatch(r"-?[\d.]+", text):
        status = "2xx" if re.fullmatch(r"20\d", text) else "4xx" if re.fullmatch(r"[45]\d\d", text) else "yes"
        return "minus" if text.startswith("-") else "zero" if not text.strip("0.") else status
    rest = fold(text)
    for value in sorted(values, key=len, reverse=True):
        rest = rest.replace(value, "") if len(value) > 2 else rest
    rest = letters(re.sub(r"\S*\d\S*" if rest.isascii() else r"\d", "", rest))
    return f"#{digest(rest)}" if rest else "yes"
