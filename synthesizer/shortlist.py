"""Which recipes are worth showing to the model, or to a user whose request matched none."""

import math
from collections import Counter

from ..recipes.recipe import Recipe
from .wording import own_text, words

_STEM_LETTERS = 5


def nearest(request: str, recipes: list[Recipe], count: int) -> list[Recipe]:
    """The recipes that share most words with the request. A rare word counts for more."""
    stems = {recipe.name: _stems(f"{own_text(recipe)} {_about_params(recipe)}") for recipe in recipes}
    spread = Counter(stem for own in stems.values() for stem in own)
    asked = _stems(request)

    def score(recipe: Recipe) -> float:
        return sum(math.log(1 + len(recipes) / spread[stem]) for stem in sorted(asked & stems[recipe.name]))

    return sorted(recipes, key=lambda recipe: (-score(recipe), recipe.name))[:count]


def _about_params(recipe: Recipe) -> str:
    return " ".join(f"{name} {' '.join(param.choices)}" for name, param in recipe.params.items())


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in words(text)}
