"""Making up names for parameters, secrets and outputs."""

import keyword
import re
from collections.abc import Collection
from itertools import count


def unused_name(base: str, taken: Collection[object]) -> str:
    """The first of `base`, `base_2`, `base_3`... that is not taken."""
    names = (base if number == 1 else f"{base}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def plural(noun: str) -> str:
    return noun if noun.endswith("s") else re.sub(r"(?<![aeiou])y$", "ie", noun) + "s"


def name_from(label: str, otherwise: str) -> str:
    """A parameter's name, made of the first words of a label."""
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"\{.*?\}", "", label).lower())[:4]).lstrip("0123456789_")
    return name + "_" * keyword.iskeyword(name) or otherwise
