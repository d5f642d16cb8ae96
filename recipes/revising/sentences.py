"""What a recipe's sentence says of a longer text on the page."""

import re
from difflib import SequenceMatcher

from ..recipe import Recipe
from ..template import pieces

MIN_SAID = 4  # characters, unless it has a digit


def said_in(text: str, recipe: Recipe) -> str:
    """Its longest run of words that stands in an example as it is, as a title does in its card's text."""
    words = list(re.finditer(r"\w+", text))
    runs = [""]
    for piece in (
        piece for example in recipe.examples for piece in pieces(example) if isinstance(piece, str)
    ):
        matcher = SequenceMatcher(None, [one[0] for one in words], re.findall(r"\w+", piece), autojunk=False)
        start, _, count = matcher.find_longest_match()
        runs += [text[words[start].start() : words[start + count - 1].end()]] if count else []
    longest = max(runs, key=len)
    return longest if len(longest) >= MIN_SAID or re.search(r"\d", longest) else ""
