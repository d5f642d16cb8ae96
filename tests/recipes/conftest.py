import re
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def docs():
    return Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="session")
def example(docs):
    """The YAML that the manual opens with."""
    page = (docs / "recipe-format.md").read_text(encoding="utf-8")
    return re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
