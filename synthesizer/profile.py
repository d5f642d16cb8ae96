"""What a recipe's examples show about how it is asked for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..recipes.recipe import Recipe
from ..recipes.template import Hole, pieces, placeholders
from ..store.wordings.learned import Learned
from .text.lexicon import is_cjk, lexicon, stem
from .text.tokens import HOLE, Token, tokens
from .text.wording import only_reads, tidy, without_ending

BROAD_FROM = 3  # examples; with fewer, a word that none of them has may well change the task
_ARTICLES = frozenset(
    {"the", "a", "an", "my", "our", "this", "that", "his", "her", "their", "さん", "(", ","}
)


@dataclass(frozen=True)
class Gist:
    """What a request must say to mean the same as one example."""

    action: str | None
    keys: frozenset[str]  # its other senses, without those that only say what kind of thing a value is
    nouns: frozenset[str]  # those


@dataclass(frozen=True)
class Setting:
    """Where a value stands: the parts that it may play, and the words on its two sides."""

    parts: frozenset[str]
    left: str
    right: str


class Profile:
    def __init__(
        self, recipe: Recipe, learned: Sequence[Learned] = (), names: Mapping[str, list[str]] | None = None
    ) -> None:
        """`names` are those of the site's records, by the parameter that chooses one."""
        self.names = {param: own for param, own in (names or {}).items() if param in recipe.params}
        self.recipe = recipe
        self.name = recipe.name
        self.learned = [
            one for one in learned if {*placeholders(one.example), *one.values} <= {*recipe.params}
        ]
        self.taught = recipe.examples or [re.sub("[-_]", " ", recipe.name)]
        self.examples = [*recipe.examples, *(one.example for one in self.learned)]
        self.reads = only_reads(recipe)
        self.is_broad = len(self.examples) >= BROAD_FROM

    @cached_property
    def quoted(self) -> frozenset[str]:
        """Parameters that an example puts in quotes."""
        return frozenset(re.findall("[\"'“‘「«]{(\\w+)}[\"'”’」»]", " ".join(self.taught)))

    @cached_property
    def sentences(self) -> list[str]:
        """What to embed. A demonstrated value would draw any request that names it, so its name stands in."""
        sentences = [fill(example, {}) for example in self.taught]
        sentences += [fill(one.example, one.values) for one in self.learned]
        name = (
            re.sub("[-_]", " ", self.name) if self.is_broad else ""
        )  # a poor one would outweigh few examples
        return [text for text in [name, self.recipe.description] if text] + sentences

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """The values seen for each parameter. They help to recognise one, and never stand in for one."""
        seen = {}
        for name, param in self.recipe.params.items():
            shown = [param.example] if isinstance(param.example, str) else param.example or []
            said = [one.values[name] for one in self.learned if name in one.values]
            seen[name] = list(
                dict.fromkeys(filter(None, [*shown, *said, *param.choices, *self.names.get(name, ())]))
            )
        return seen

    @cached_property
    def filled(self) -> list[Learned]:
        """The examples whose values are known, each once: the demonstrated one, then the learned."""
        params, names = self.recipe.params, placeholders(self.taught[0])
        shown = {n: text for n in names if n in params and isinstance(text := params[n].example, str)}
        taught = [Learned(example=self.taught[0], values=shown)] if shown.keys() == {*names} else []
        return list({one.model_dump_json(): one for one in [*taught, *self.learned]}.values())

    @cached_property
    def records(self) -> frozenset[str]:
        """Parameters that say what to click. A wrong one stops the run, where a typed one would be saved."""
        return record_params(self.recipe)

    @cached_property
    def words(self) -> list[Token]:
        """Those of the recipe's own that carry a sense."""
        labels = re.sub("[-_]", " ", " . ".join([self.name, *self.recipe.params])).lower()
        texts = [*(found for found, _ in self._parsed), tokens(labels), tokens(self.recipe.description or "")]
        return [token for found in texts for token in found if token.sense or token.kind == "quoted"]

    @cached_property
    def senses(self) -> frozenset[str]:
        return frozenset(token.sense or stem(token.text) for token in self.words)

    @cached_property
    def whole_words(self) -> frozenset[str]:
        texts = [token.text for token in self.words] + [
            text for seen in self.values.values() for text in seen
        ]
        return frozenset(text for text in texts if is_cjk(text))

    @cached_property
    def gists(self) -> list[Gist]:
        return [self._gist(found) for found, _ in self._parsed[: len(self.taught)]]

    @cached_property
    def settings(self) -> dict[str, list[Setting]]:
        settings = defaultdict(list)
        for found, names in self._parsed:
            holes = [index for index, token in enumerate(found) if token.kind == "hole"]
            for index, name in zip(holes, names, strict=False):
                settings[name].append(setting(found, index, index, self.senses))
        return settings

    @cached_property
    def _parsed(self) -> list[tuple[list[Token], list[str]]]:
        parsed = []
        for example in [*self.taught, *(one.example for one in self.learned)]:
            text = "".join(HOLE if isinstance(piece, Hole) else piece for piece in pieces(example))
            text = re.sub(f"[\"'“‘「«]{HOLE}[\"'”’」»]", HOLE, text)
            parsed.append((tokens(without_ending(tidy(text))), placeholders(example)))
        return parsed

    def _gist(self, found: list[Token]) -> Gist:
        meant = [token for token in found if token.sense and token.sense != "find"]
        verbs = [token.sense for token in meant if token.is_action]
        if found and is_cjk(found[-1].text) and any("ぁ" <= token.text[0] <= "ん" for token in found):
            verbs.reverse()  # Japanese ends on its verb
        elif verbs[:1] == ["send"] and len(verbs) > 1:  # "send it as a reply"
            meant, verbs = [token for token in meant if token.sense != "send"], verbs[1:]
        elif meant and meant[0] is found[0] and not is_cjk(meant[0].text):
            verbs = [meant[0].sense]
        if not verbs and found and "change" in found[0].senses:
            verbs = ["change"]
        beside = {
            found[other].sense
            for index, token in enumerate(found)
            if token.kind == "hole"
            for other in (index - 1, index + 1)
            if 0 <= other < len(found) and found[other].kind == "word" and not found[other].is_action
        }
        named = {token.sense for name in self.records for token in tokens(name.replace("_", " "))}
        senses = {token.sense for token in meant if token.sense} - {"latest", *verbs[:1]}
        places = {
            token.sense
            for index, token in enumerate(found)
            if "in" in setting(found, index, index, frozenset()).parts
        }
        senses -= places if verbs and verbs[0] not in ("create", "change") else set()
        nouns = frozenset(senses & (beside | named))
        keys = frozenset(senses - nouns)
        if verbs[:1] == ["create"]:  # what is created needs naming, and its fields do not
            fields = {token.sense for name in self.recipe.params for token in tokens(name.replace("_", " "))}
            nouns = nouns - fields or nouns
        return Gist(verbs[0] if verbs else None, keys, nouns)


def record_params(recipe: Recipe) -> frozenset[str]:
    targets = (step.target for step in recipe.all_steps() if step.target)
    return frozenset(name for target in targets for text in target.naming() for name in placeholders(text))


def fill(example: str, values: dict[str, str]) -> str:
    return "".join(
        values.get(piece.name, piece.name) if isinstance(piece, Hole) else piece for piece in pieces(example)
    )


def setting(found: Sequence[Token], first: int, last: int, own: frozenset[str]) -> Setting:
    """Of the value that runs from the first of these tokens to the last."""

    def passed(token: Token) -> bool:  # as in "to the group Editors"
        return token.text.casefold() in _ARTICLES or (token.sense in own - lexicon().actions)

    following = next((token for token in found[last + 1 :] if token.text != "さん"), None)
    leading = next((token for token in reversed(found[:first]) if not passed(token)), None)
    before, after = leading and leading.entry.before, following and following.entry.after
    sides = [found[index] if 0 <= index < len(found) else None for index in (first - 1, last + 1)]
    left, right = ((token.sense or token.text.casefold()) if token else "" for token in sides)
    return Setting(frozenset(filter(None, [before, after])), left, right)
