"""Lists as a person says them."""

import re


def items(said: str) -> list[str]:
    """The names in "Ann, Bo and Cy", in English, German or Japanese."""
    return re.split(r", | and | und |、", said)
