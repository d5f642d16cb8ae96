"""What the fitted models make of a reply's words, given the call that is open."""

import re
from dataclasses import replace
from functools import cached_property

from ..fitted.acts import Act, listed_act
from ..fitted.features import Setting, kind_of
from ..fitted.finder import Found
from ..fitted.phrases import words_of
from ..index.catalogue import Catalogue
from ..plan import PlannedRun
from ..text.lexicon import is_cjk
from ..text.tokens import tokens
from ..text.wording import blank, is_quoted, without_ending

_CONDITION = re.compile(r"\b(?:if|unless|as long as|provided)\b|如果|的话|なら", re.I)
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "for", "in", "on", "to", "and", "&"})
_ARTICLES = frozenset({"a", "an", "the", "my", "our", "all"})


class Utterance:
    def __init__(self, text: str, call: PlannedRun, catalogue: Catalogue) -> None:
        self.text, self.bare = text, without_ending(text)
        self._call, self._acts, self._profile = call, catalogue.acts, catalogue.profiles[call.recipe]
        self._finder, self._params = catalogue.finder(self._profile), self._profile.recipe.params
        self._asked = next(iter(call.problems), None)

    @cached_property
    def found(self) -> Found:
        about = self._finder.describer
        values = {name: str(value) for name, value in self._call.params.items() if name in about.params}
        asked = self._asked if self._asked in about.params else None
        found = self._finder.find(self.text, Setting(asked, values, is_reply=True))
        if (
            not (asked and self.may_be_the_text)
            or found.said.keys() - {asked}
            or re.search("[,;:]", self.bare)
        ):
            return found
        # "Billed to the wrong department" does not lead up to its last words.
        lead, example = (
            words_of(self.text[: found.spans[0][0]]) if found.spans else [],
            str(self._params[asked].example),
        )
        is_phrase = " " in example and not example.istitle() and not about.knows(lead)
        whole = replace(found, said={asked: self.bare}, spans=[(0, len(self.bare))], spare=[], rival=None)
        return whole if self.is_title or is_phrase else found

    @cached_property
    def act(self) -> Act:
        text, own = self.text, self._finder.describer.own
        actions = {gist.action for gist in self._profile.gists}
        for token in reversed(tokens(text) if own and listed_act(text) is None else []):
            if token.is_action and token.sense in actions:  # "get rid of it", where deleting is the task
                text = text[: token.start] + own[0] + text[token.end :]
        values = words_of(" ".join(map(str, self._call.params.values())))
        return self._acts.of(text, {*own[1:], *values}, own[0] if own else "", self._params)

    @property
    def may_be_the_text(self) -> bool:
        """That was asked for. Words are no address and no code."""
        param = self._params.get(self._asked or "")
        return bool(
            param and param.type == "text" and kind_of(str(param.example)) in ("text", kind_of(self.text))
        )

    @cached_property
    def is_title(self) -> bool:
        """Every word but the smallest has a capital, as in "No Stick Pan"."""
        words = self.bare.split()
        telling = [*words[:1], *(word for word in words if word not in _SMALL_WORDS), *words[-1:]]
        return (
            bool(words)
            and all(word[0].isupper() for word in telling)
            and not (self.text.isupper() or is_cjk(self.text))
        )

    @property
    def has_condition(self) -> bool:
        return bool(_CONDITION.search(blank(self.text, self.found.spans)))

    @property
    def is_another_order(self) -> bool:
        """It opens with a verb of neither the recipe nor a reply, as in "archive the invoice 77"."""
        words, opening = words_of(self.text), tokens(self.text.lower())[:1]
        if not opening or self._finder.describer.knows(words[:1]) or opening[0].senses & self._profile.senses:
            return False
        is_a_value = any(start == 0 for start, _ in self.found.spans)
        return (opening[0].is_action and not is_a_value) or not _ARTICLES.isdisjoint(words[1:2])

    def may_be_mere_words(self, values: dict[str, str]) -> bool:
        """Such as "thinking outdoors" for a name with capitals, which nobody had asked for."""
        is_unnamed = not self._asked and self._params.keys().isdisjoint(words_of(self.text))
        return is_unnamed and all(
            self._params[name].type == "text"
            and one.islower()
            and " " in one
            and not str(self._call.params.get(name, "")).islower()
            for name, one in values.items()
        )

    def refuses(self, values: dict[str, str]) -> bool:
        """A refusal never becomes a value: "Forget the whole thing" is written like the title of a ticket."""
        if self.is_title or any(
            self._params[name].type != "text" or is_quoted(one) for name, one in values.items()
        ):
            return False
        if any(
            listed_act(one) == "cancel" or (" " in one and self._acts.cancels_plainly(one))
            for one in values.values()
        ):
            return True
        if not all(one.islower() and one.replace(" ", "").isalpha() for one in values.values()):
            return False
        is_expected = self._asked or all(str(self._params[name].example).islower() for name in values)
        return self._acts.cancels_plainly(self.text) or not (is_expected or self.act in ("unsure", "other"))
