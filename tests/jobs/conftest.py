"""The payments site, and a sheet of payments for it."""

import pytest
from showonce.store.secrecy.variables import variable_name
from support.paying_jobs import Bank
from support.scrap_site import Site


@pytest.fixture
def bank(home, monkeypatch):
    with Site() as site:
        monkeypatch.setenv(variable_name(site.url, None, "password"), "open-sesame")
        bank = Bank(site, home)
        bank.teach()
        yield bank
        bank.release.set()


@pytest.fixture
def sheet(tmp_path):
    def write(*rows, header="payee,amount"):
        (tmp_path / "pay.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return tmp_path / "pay.csv"

    return write
