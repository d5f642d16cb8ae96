"""Training pairs for one recipe: requests and replies, with the place of each value in them."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...recipes.template import Hole, pieces
from ..profile import Profile
from ..text.lexicon import is_cjk, lexicon
from ..text.wording import Span
from .features import Describer, Setting, kind_of
from .phrases import phrases

OLD = "-"  # the label of a value that is taken back; no parameter has that name
Part = tuple[str, str]  # a text, and the parameter that it is a value of, if any
_SYLLABLES = [first + second for first in "bdgklmnprstvz" for second in "aeiou"]


@dataclass(frozen=True)
class Pair:
    text: str
    values: list[tuple[Span, str]]
    setting: Setting


class Generator:
    """The same recipe always gives the same pairs."""

    def __init__(self, profile: Profile, describer: Describer) -> None:
        self._profile, self._about, self._params = profile, describer, describer.params
        self._chance, self._frames = random.Random(profile.name), phrases().frames
        self._ordinary = sorted(word for word in phrases().vocabulary if word.isalpha() and word.isascii())
        self._known = [
            word for word, one in lexicon().exact.items() if one.sense and re.fullmatch("[a-z]+", word)
        ]

    def pairs(self, count: int) -> Iterator[Pair]:
        for number in range(count):
            yield self._request() if number % 4 == 0 else self._reply()

    def _maybe(self, share: float) -> bool:
        return self._chance.random() < share

    def _request(self) -> Pair:
        """An example with values left out, in another order, and with other words round them."""
        choose = self._chance.choice
        clauses: list[list[Part]] = [[]]
        freely = choose((0, 0.3, 0.6, 0.9))
        for piece in pieces(choose(self._profile.examples or self._profile.taught)):
            if isinstance(piece, Hole):
                clauses[-1].append(
                    (self._value(piece.name), piece.name) if piece.name in self._params else ("", "")
                )
                clauses.append([])
            else:
                clauses[-1] += [(word.lower(), "") for word in piece.strip("\"'").split()]
        verb = clauses[0][:1] if clauses[0] and not clauses[0][0][1] else []
        clauses[0] = clauses[0][len(verb) :]
        kept = [
            self._varied(one, freely) for one in clauses if one and (one is clauses[0] or self._maybe(0.8))
        ]
        if kept and self._maybe(0.2):
            kept[0] = [part for part in kept[0] if not part[1]]
        if self._maybe(freely / 2):
            self._chance.shuffle(kept)
        start = self._filled(choose(self._frames["asking"]), "", {}) if self._maybe(0.3) else []
        verb = [(self._any_word(), "")] if self._maybe(freely) else verb
        verb += [(choose(self._frames["small"]), "")] * self._maybe(freely / 2)
        first = kept.pop(0) if kept and self._maybe(freely / 5) else []
        parts = [*(first[-1:] if first else start), *verb, *(part for one in kept for part in one)]
        tail = self._padding(freely / 3)
        return self._pair([*parts, *[(choose((",", "for", "in")), "")] * bool(tail), *tail], Setting())

    def _varied(self, clause: list[Part], freely: float) -> list[Part]:
        *cue, (value, name) = clause
        if not name or not self._maybe(freely):
            return clause
        choose, said = self._chance.choice, self._about.names[name]
        noun = [part for part in cue if part[0] not in (*self._frames["linking"], "the", "a", "an")][-1:]
        link = (
            [part for part in cue if part[0] in self._frames["linking"]][:1]
            if self._maybe(0.6)
            else [(choose(self._frames["linking"]), "")]
        )
        given: list[Part] = [(value, name)]
        ways = [
            [*link, *given],
            [*link, *given],
            [*link, ("the", ""), *given, *(noun or [(said, "")])],
            [*given, ("'s", ""), *noun],
            [(",", ""), (said, ""), *given],
            [*self._padding(1), *link, *given],
            [(choose(("a", "an", "the")), ""), *given, *self._padding(0.5)],
            [*noun, *given],
            [(choose(("called", "named", "titled")) if self._about.is_called(name) else "", ""), *given],
        ]
        return choose(ways)

    def _padding(self, share: float) -> list[Part]:
        return (
            [(self._any_word(), "") for _ in range(self._chance.randint(1, 3))] if self._maybe(share) else []
        )

    def _reply(self) -> Pair:
        choose, names = self._chance.choice, list(self._params)
        asked = choose(names) if self._maybe(0.45) else None
        had = [
            name for name in names if not asked or names.index(name) < names.index(asked) or self._maybe(0.3)
        ]
        values = {name: self._value(name).strip('"') for name in had if name != asked}
        setting = Setting(asked, values, is_reply=True)
        if self._maybe(0.22):
            asides = [self._aside(values) for _ in range(choose((1, 1, 2)))]
            return self._pair([*asides[0], *([(",", ""), *asides[1]] if asides[1:] else [])], setting)
        open_ones = [name for name in names if name not in values] if asked and self._maybe(0.9) else names
        given = self._chance.sample(open_ones, min(choose((1, 1, 1, 2, 2, 3)), len(open_ones)))
        given = [asked, *(one for one in given[1:] if one != asked)] if asked and self._maybe(0.75) else given
        given = sorted(given, key=names.index) if self._maybe(0.8) else given
        parts: list[Part] = [(choose(self._frames["opening"]), "")] * self._maybe(0.15 if asked else 0.5)
        parts += [*self._aside(values), (",", "")] * self._maybe(0.12)
        for place, name in enumerate(given):
            parts += [(choose(self._frames["joining"]), "")] * bool(place)
            parts += self._filled(self._frame_for(name, setting, is_first=not place), name, values)
        parts += [(choose(self._frames["closing"]), "")] * self._maybe(0.25)
        parts += [(",", ""), *self._aside(values)] * self._maybe(0.08)
        return self._pair(parts, setting)

    def _frame_for(self, name: str, setting: Setting, is_first: bool) -> str:
        """One that does not say whose value it is, is used only where a listener could tell."""
        has_rival = any(other != name and self._kind(other) == self._kind(name) for other in self._params)
        is_rival_asked = setting.asked not in (None, name) and self._kind(
            setting.asked or name
        ) == self._kind(name)
        bare = (
            0.1 * (not is_first) if is_rival_asked else 0.7 if setting.asked == name or not has_rival else 0.4
        )
        if name in setting.values and self._maybe(0.24):
            return self._chance.choice(self._frames["swapping"])
        if self._about.is_called(name) and self._maybe(0.2):
            return self._chance.choice(self._frames["calling"])
        if self._maybe(bare):
            return self._chance.choice(self._frames["bare"]) if is_first and self._maybe(0.75) else "{v}"
        return self._chance.choice(self._frames["naming"][: None if is_first or self._maybe(0.5) else 4])

    def _kind(self, name: str) -> str:
        param = self._params[name]
        if param.type != "text":
            return name if param.type == "choice" else param.type
        return kind_of(str(param.example or ""))

    def _aside(self, values: dict[str, str]) -> list[Part]:
        if self._maybe(0.55):
            return [(self._chance.choice(self._chance.choice(list(phrases().acts.values()))), "")]
        return self._filled(
            self._chance.choice(self._frames["aside"]), self._chance.choice(list(self._params)), values
        )

    def _filled(self, frame: str, name: str, values: dict[str, str]) -> list[Part]:
        choose, own = self._chance.choice, self._about.own or ["do"]
        cue, after = choose(self._about.surroundings.get(name) or [("", "")])
        cue_words = cue.lower().split()
        cue = " ".join(cue_words[-choose((1, 1, 2, 3, 4)) :]) if self._maybe(0.8) else " ".join(cue_words[:1])
        parts: list[Part] = []
        for piece in re.split(r"(\{\w+\})", frame):
            if piece == "{v}":
                parts.append((self._value(name, values.get(name)), name))
            elif piece == "{old}":
                parts.append((values[name], OLD) if name in values else ("that", ""))
            else:
                texts = {
                    "{name}": self._about.names.get(name, ""),
                    "{cue}": cue,
                    "{after}": after,
                    "{do}": own[0],
                }
                texts |= {"{thing}": choose(own), "{x}": self._made_up(), "{who}": self._made_up().title()}
                parts.append((texts.get(piece, piece).strip(), ""))
        return parts

    def _pair(self, parts: list[Part], setting: Setting) -> Pair:
        text, values = "", []
        for words, name in (part for part in parts if part[0]):
            is_joined = not text or words[0] in ",.;:!?'" or is_cjk(text[-1] + words[0])
            text += " " * (not is_joined)
            opens = (
                not text
                and not name
                and self._maybe(0.1 if setting.is_reply and words.endswith("x") else 0.3)
            )
            values += [((len(text), len(text) + len(words)), name)] * bool(name)
            text += words[0].upper() + words[1:] if opens else words
        return Pair(text, values, setting)

    def _value(self, name: str, instead_of: str | None = None) -> str:
        param, choose = self._params[name], self._chance.choice
        seen = self._profile.values[name] or ["Any Name"]
        if param.type == "number":
            return choose(("7", "42", "8.50", "130", "nine", "$15"))
        if param.type == "date":
            return choose(("2027-03-04", "5 May 2027", "June 7th", "tomorrow", "next Friday"))
        if param.choices and (not param.others or self._maybe(0.95)):
            choice = choose(param.choices)
            choice = choice.split()[0] if self._maybe(0.15) else choice
            return choice.lower() if self._maybe(0.5) else choice
        if (kind := self._kind(name)) != "text" and param.type == "text":
            made = {"email": "{}@mail.example", "code": "{}-481", "digits": "481"}[kind].format(
                self._made_up()
            )
            return made if self._maybe(0.95) else made.upper()
        shown = choose(seen)
        if self._maybe(0.12):
            return shown if self._maybe(0.6) else shown.lower()
        if instead_of and " " in instead_of and self._maybe(0.3):
            words = instead_of.split()
            words[self._chance.randrange(len(words))] = self._made_up().title()
            return " ".join(words)
        text = self._like(shown, name not in self._profile.records)
        is_new_text = name not in self._profile.records and (
            self._about.is_called(name) or not shown.istitle()
        )
        return (
            f'"{text}"'
            if self._maybe(0.25 if is_new_text else 0.04)
            else text.lower()
            if self._maybe(0.08)
            else text
        )

    def _like(self, shown: str, is_new: bool) -> str:
        choose = self._chance.choice
        if is_cjk(shown) or self._maybe(0.03):
            return "".join(chr(self._chance.randrange(0x6000, 0x7000)) for _ in range(choose((2, 3, 4))))
        is_a_phrase = any(word.islower() for word in shown.split())
        if self._maybe(0.75 if is_a_phrase else 0.25 if is_new else 0.04):
            count = choose((0, 0, 1, 1, 2, 3))
            more = [
                choose(self._frames["within_a_title"]) if self._maybe(0.3) else self._content_word()
                for _ in range(count)
            ]
            more = [word.title() if self._maybe(0.1) else word for word in (*more, self._content_word())]
            words = [self._content_word() if shown.islower() else self._content_word().title(), *more]
            is_short = shown.count(" ") < 2 and self._maybe(0.7)
            return " ".join(words[: 1 if self._maybe(0.12) else choose((1, 2)) if is_short else None])
        words = [self._any_word(0.25).title() for _ in range(choose((1, 1, 2, 2, 2, 3)))]
        words[1:1] = [choose(("of", "and", "in", "the", "&"))] * (len(words) > 1 and self._maybe(0.08))
        return " ".join([*words, *[choose(("2", "B", "4B"))] * self._maybe(0.06)])

    def _any_word(self, ordinary: float = 0.5) -> str:
        return self._chance.choice(self._ordinary) if self._maybe(ordinary) else self._content_word()

    def _made_up(self) -> str:
        return f"{self._chance.choice(_SYLLABLES)}{self._chance.choice(_SYLLABLES)}x"

    def _content_word(self) -> str:
        """Unknown, or one of the lexicon's or of the recipe's own, as in "Duplicate emails"."""
        if self._maybe(0.6):
            return self._made_up()
        return self._chance.choice(self._known if self._maybe(0.8) else self._ordinary)
