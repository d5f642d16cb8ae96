from dataclasses import replace

import pytest
from support.order_desk import Clerk, Desk


@pytest.fixture
def desk(site):
    return Desk(site)


@pytest.fixture
def attended(so, monkeypatch):
    """`attended("Yes")` puts a person with that answer beside the runs."""

    def attend(answer):
        monkeypatch.setattr(so, "_services", replace(so._services, person=Clerk(answer)))
        return so._services.person

    return attend
