"""Deciding which demonstrated values are parameters, and what they are called."""

import keyword
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import PurePath

from ...browser.provenance.spelling import letters
from ...browser.vocabulary import words_of
from ...recipes.names import unused_name
from ...recipes.params import Param, ParamType
from ...recipes.template import Hole, literal
from ...recipes.values import Value, fold, parse_date, show
from ..capture.events import Described
from .formats import date_form, output_as, param_for, spelled_day, written_as
from .sentence import Sentence, Span, same_value, unsigned, whole_token

_STATES = {True: ("true", "yes", "on"), False: ("false", "no", "off")}
_CASE = re.compile(r"\b(upper|lower)[ -]?case\b", re.IGNORECASE)
_MENU_ROLES = ("link", "tab", "menuitem", "button", "text")
MIN_EMBEDDED = 3  # a shorter value inside a longer text is a coincidence


@dataclass(eq=False)
class Mention:
    """A value that the teacher named, in the sentence or with --param."""

    value: str
    spans: list[Span] = field(default_factory=list)
    name: str | None = None
    fields: list[object] = field(default_factory=list)  # those that it was typed into
    names_record: bool = False
    chosen_on: str = ""  # the endpoint of the page on which it last did
    entered: bool = False  # typed or selected, at any point
    searched: bool = False
    is_option: bool = False  # chosen from a field's own list
    is_label: bool = False  # of a value that was read
    read_at: float = 0  # when it was read from a page, if it is an output and no parameter
    read_on: str = ""
    meaning: Decimal | date | None = None  # of what was read
    form: str | None = None  # it is what the app made of that parameter's value


class Parameters:
    def __init__(self, say: str | None, given: Mapping[str, str], seen: Iterable[str]) -> None:
        """`seen` is every text of the demonstration that could be a value."""
        self.sentence = Sentence(say or "")
        self.params: dict[str, Param] = {}
        self.mentions = [Mention(value, name=name) for name, value in given.items()]
        self.outputs: list[Mention] = []
        self.lists: dict[str, list[str]] = {}  # given with --param, and shown item by item
        self.has_sentence = bool(say)
        for text in [*self.sentence.quoted, *seen]:
            if not self.mention_of(text) and self.sentence.find(text):
                self.mentions.append(Mention(text))
        # "Kitchen" inside "Kitchen Scale" is no mention of Kitchen.
        taken: list[Span] = []
        for mention in sorted(self.mentions, key=lambda one: -len(one.value)):
            free = [span for span in self.sentence.find(mention.value) if not any(map(span.overlaps, taken))]
            if mention.value in self.sentence.quoted:  # then the same word in lower case is only a word
                free = [span for span in free if span.text == mention.value]
            shared = sum(same_value(other.value, mention.value) for other in self.mentions) > 1
            mention.spans = free[:1] if shared else free
            taken += mention.spans
        self.mentions = [mention for mention in self.mentions if mention.spans or mention.name]

    def go_on_from(
        self, params: Mapping[str, Param], entered: Collection[str], picked: Collection[str]
    ) -> None:
        """For a part of a task. Other values get defaults, since nobody who runs it knows of them."""
        self.params, self.has_sentence = dict(params), True
        for mention in self.mentions:
            mention.names_record = mention.name in picked
            if mention.name in entered and not mention.names_record:
                mention.entered, mention.fields = True, ["earlier"]

    def recall(self, at: float, test: Callable[[Mention], bool] = lambda _: True) -> None:
        """Take for mentions the outputs that had been read by then, the latest first."""
        known = [one for one in reversed(self.outputs) if one.read_at < at and test(one)]
        self.mentions = [one for one in self.mentions if not one.read_at] + known

    def mention_of(self, text: str) -> Mention | None:
        return next((one for one in self.mentions if text.strip() and same_value(one.value, text)), None)

    def signed_mention_of(self, text: str) -> Mention | None:
        """The same with a sign before it, as "#17" is of 17."""
        return self.mention_of(text) or self.mention_of(unsigned(text))

    def forget_field_names(self, options: Collection[str], fields: Collection[str]) -> None:
        """In "to the milestone 3.0", an option "Milestone" only chose the field that 3.0 went into."""
        named = {letters(re.sub(r"\d", "", field)) for field in fields}
        for mention in [one for one in self.mentions if one.value in options and not one.name]:
            if letters(mention.value) in named and self._is_noun(mention, is_label=True):
                self.mentions.remove(mention)

    def forget_common_nouns(self, used: Sequence[Described]) -> None:
        """In "Add the user Ann", "user" says what the value is, though a link or a label has it too."""
        labels = {
            fold(one.name) for one in used if one.role in _MENU_ROLES and not (one.column or one.links_by_id)
        }
        labels |= {
            fold(row.text) for one in used for row in one.row_texts if one.is_field and row.text.islower()
        }
        for mention in [one for one in self.mentions if not (one.entered or one.name)]:
            if self._is_noun(mention, is_label=fold(mention.value) in labels):
                self.mentions.remove(mention)

    def _is_noun(self, mention: Mention, *, is_label: bool) -> bool:
        starts = [span.start for one in self.mentions if one is not mention for span in one.spans]
        return all(self.sentence.is_noun_of(span, starts, is_label=is_label) for span in mention.spans)

    def is_named(self, text: str) -> bool:
        return bool(self.mention_of(text) or self.mention_within(text))

    def mention_within(self, text: str) -> Mention | None:
        """The longest mention that is part of the text."""
        inside = [
            one
            for one in self.mentions
            if self._place_in(text, one) and (_stands_out(one, text) or (one.name and not one.read_at))
        ]
        return max(inside, key=lambda one: len(one.value), default=None)

    def hole(
        self,
        mention: Mention,
        shown: str,
        suggestion: str,
        element: Described | None = None,
        kind: ParamType | None = None,
    ) -> str:
        """The template for a mention that the page has as `shown`; the first use defines its parameter."""
        mention.name = mention.name or self.free_name(suggestion)
        if mention.form:
            return str(Hole(mention.name, mention.form))
        if mention.read_at:
            return output_as(shown, mention.name, mention.value, mention.meaning)
        if mention.name not in self.params:
            said = mention.spans[0].text if mention.spans else mention.value
            self.params[mention.name] = param_for(shown, said, element, kind)
        case = _CASE.search(self.sentence.text)
        if (
            case
            and element
            and element.takes_typing
            and shown == show(shown, case[1].lower()) != shown.swapcase()
        ):
            return str(Hole(mention.name, case[1].lower()))
        return written_as(shown, mention.name, self.params[mention.name], element)

    def entered(self, text: str, element: Described, suggestion: str, kind: ParamType | None = None) -> str:
        """The template for a value that was typed or chosen."""
        if mention := self._mention_for_field(text, element):
            return self.hole(mention, text, suggestion, element, kind)
        if not text.strip():
            return literal(text)
        if kind is None and (embedded := self.embedded(text, suggestion)) != literal(text):
            return embedded
        name = self.free_name(suggestion)
        param = self.params[name] = param_for(text, text, element, kind)
        if self.has_sentence or kind == "choice":
            param.default, param.example = param.example, None
        return written_as(text, name, param, element)

    def embedded(self, text: str, suggestion: str | None = None) -> str:
        """The text with mentions as holes. Without a suggestion, only those that are parameters already."""
        usable = [
            one
            for one in self.mentions
            if (suggestion or one.name in self.params or one.read_at)
            and (_stands_out(one, text) or (suggestion and one.name and not one.read_at))
        ]
        for mention in sorted(usable, key=lambda one: -len(one.value)):
            if match := self._place_in(text, mention, in_address=suggestion is None):
                hole = self.hole(mention, match[0], suggestion or "")
                return (
                    self.embedded(text[: match.start()], suggestion)
                    + hole
                    + self.embedded(text[match.end() :], suggestion)
                )
        return literal(text)

    def without_days(self, template: str) -> str:
        """With `{*}` where it spells out a day that was entered, as in "Publish on September 22nd"."""
        for param in self.params.values():
            if param.type == "date":
                template = spelled_day(parse_date(str(param.shown))).sub("{*}", template)
        return template

    def derive(self, text: str) -> None:
        """Know the text from now on, if it is a name that the app made of a value, such as its slug."""
        if self.mention_of(text) or len(letters(text)) < MIN_EMBEDDED:
            return
        for one in self.mentions:
            is_entry = one.name in self.params and (one.form == "stem" or (one.fields and not one.searched))
            if is_entry and letters(one.value) == letters(text):
                # Where no form writes it so, a run stops at it rather than use the demonstrated one.
                form = "slug" if show(one.value, "slug") == fold(text) else one.form or "lower"
                self.mentions.append(Mention(text, name=one.name, form=form))
                return

    def adopt(self, text: str, suggestion: str) -> Mention:
        """Make a parameter of a record that was searched for, though the teacher did not name it."""
        mention = Mention(text, name=self.free_name(suggestion))
        self.params[str(mention.name)] = Param(default=text) if self.has_sentence else Param(example=text)
        self.mentions.append(mention)
        return mention

    def listed(self, labels: list[str], element: Described) -> str:
        """One list parameter for several options. In the sentence it takes the place of them all."""
        whole = next(
            (
                one
                for one in self.mentions
                if one.name and sorted(re.split(r",\s*", fold(one.value))) == sorted(map(fold, labels))
            ),
            None,
        )
        parts = [one for label in labels if (one := self.mention_of(label)) and one is not whole]
        spans = sorted(
            (span for one in [*parts, *filter(None, [whole])] for span in one.spans[:1]),
            key=lambda span: span.start,
        )
        self.mentions = [one for one in self.mentions if one not in parts and one is not whole]
        name = whole.name if whole and whole.name else self.free_name(element.name)
        self.mentions.append(
            Mention(", ".join(labels), [Span(spans[0].start, spans[-1].end, "")] if spans else [], name)
        )
        shown = {"example" if spans or whole else "default": labels}
        self.params[name] = Param.model_validate(
            {"type": "list", "choices": element.options, "others": True, **shown}
        )
        return f"{{{name}}}"

    def switch(self, ticked: bool, label: str) -> str:
        """A checkbox's state. `--param gift=yes` names it."""
        flag = Param(type="boolean", default=str(ticked).lower())
        unused = [
            one
            for one in self.mentions
            if one.name and one.name not in self.params and fold(one.value) in _STATES[ticked]
        ]
        mention = max(
            unused, key=lambda one: len(set(words_of(str(one.name))) & set(words_of(label))), default=None
        )
        name = str(mention.name) if mention else self.free_name(label)
        self.params[name] = flag
        return f"{{{name}}}"

    def file(self, names: list[str]) -> str:
        """A page tells only a file's name, so its path is always asked for."""
        mention = next((one for one in self.mentions if names and PurePath(one.value).name == names[0]), None)
        name = mention.name if mention and mention.name else self.free_name("file")
        if mention:
            mention.name, mention.form, mention.entered = name, "name" if len(names) == 1 else None, True
        if len(names) == 1:
            self.mentions += [
                Mention(show(names[0], form), name=name, form=form, entered=True) for form in ("name", "stem")
            ]
        self.params[name] = (
            Param(type="list", example=names)
            if names[1:]
            else Param(type="file", example=names[0] if names else None)
        )
        return f"{{{name}}}"

    def free_name(self, suggestion: str) -> str:
        words = [
            word
            for word in words_of(re.sub(r"\(.*?\)|^\w+\[(?=[^\W_]\w*\]$)", "", suggestion))
            if word not in ("the", "your", "a", "enter", "id")
        ]
        base = "_".join(words[:4]).lstrip("0123456789_") or (
            "id" if "id" in words_of(suggestion) else "value"
        )
        base += "_" * keyword.iskeyword(base)
        return unused_name(base, {*self.params, *(mention.name for mention in self.mentions)})

    def example(self) -> str:
        holes = {}
        for mention in self.mentions:
            if mention.name and mention.name in self.params:
                for span in mention.spans:
                    is_date = self.params[mention.name].type == "date"
                    form = date_form(span.text, str(self.params[mention.name].example)) if is_date else None
                    holes[span] = Hole(mention.name, form)
        return self.sentence.as_example(holes)

    def demonstrated(self) -> dict[str, Value]:
        shown = {name: param.example or param.default for name, param in self.params.items()}
        shown |= {str(one.name): one.value for one in self.mentions if one.read_at and one.fields}
        # No page or request has these as text.
        told = {name for name, param in self.params.items() if param.type in ("boolean", "ordinal")}
        return {name: value for name, value in shown.items() if value and name not in told}

    def entered_values(self) -> dict[str, Value]:
        """Those that were put into the app, and not only used to find something in it."""
        finding = {mention.name for mention in self.mentions if mention.searched or not mention.fields}
        return {name: value for name, value in self.demonstrated().items() if name not in finding}

    def _place_in(self, text: str, mention: Mention, *, in_address: bool = False) -> re.Match[str] | None:
        """Unlike in a sentence, a value may be followed by a file's extension or a path.

        It is half of a mail address only if that is allowed, or if the other half is a value too.
        """
        pairs = ((one.value, mention.value)[::way] for one in self.mentions for way in (1, -1))
        in_address |= "@" in text and any(fold("@".join(pair)) in fold(text) for pair in pairs)
        pattern = whole_token(mention.value).pattern.replace("[.@/-]", r"[^\s\S]" if in_address else "[@]")
        return re.search(pattern, text, re.IGNORECASE)

    def _mention_for_field(self, text: str, element: Described) -> Mention | None:
        """One value in two fields is one parameter, unless the teacher named it twice."""
        alike = [one for one in self.mentions if text.strip() and same_value(one.value, text)]
        if not alike:
            return None
        mention = next((one for one in alike if not one.fields or element.identity in one.fields), alike[0])
        if mention.fields and element.identity not in mention.fields and len(mention.spans) > 1:
            mention = Mention(mention.value, [mention.spans.pop(1)])
            self.mentions.append(mention)
        mention.fields.append(element.identity)
        return mention


def _stands_out(mention: Mention, text: str) -> bool:
    return len(mention.value) >= MIN_EMBEDDED or unsigned(text) == mention.value
