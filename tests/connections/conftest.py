from contextlib import ExitStack

import pytest
from support.office.certificates import Certified
from support.office.servers import squid
from support.scrap_site import Site, field, form, redirect


@pytest.fixture(autouse=True)
def plain_machine(monkeypatch):
    for name in ("SSL_CERT_FILE", "http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name.lower(), raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def company(tmp_path):
    return Certified(tmp_path, "company")


@pytest.fixture
def issued(tmp_path, company, monkeypatch):
    """A certificate of the company's authority, which this computer trusts."""
    monkeypatch.setenv("SSL_CERT_FILE", str(company.file))
    return Certified(tmp_path, "issued", company)


@pytest.fixture
def serve():
    def one_form(tls=None):
        site = stack.enter_context(Site(tls))
        site.page("/", form(field("City")))

        def store(request):
            site.saved.append(request.fields)
            return {} if "json" in request.raw.content_type else redirect("/saved")

        site.route("/save", store)
        site.inside = site.url.replace("127.0.0.1", "intranet.test")
        return site

    with ExitStack() as stack:
        yield one_form


@pytest.fixture(scope="session")
def proxy():
    with squid() as address:
        yield address
