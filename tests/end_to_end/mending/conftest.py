import pytest
from support.changing_shop import Shop


@pytest.fixture
def shop(site):
    return Shop(site)
