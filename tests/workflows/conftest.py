import textwrap

import pytest
from scrap_site import Site

from examples.servers import HttpServer, SmtpServer


@pytest.fixture
def site():
    with Site() as served:
        yield served


@pytest.fixture
def web(home, monkeypatch):
    with HttpServer() as server:
        monkeypatch.setenv("SHOWONCE_SLACK_URL", server.slack_url)
        yield server


@pytest.fixture
def smtp(home, monkeypatch):
    with SmtpServer() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The user's working folder."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def add(cli, folder):
    """Adds a workflow whose main has this body."""

    def add(body, *grants, name="flow"):
        (folder / "flow.py").write_text(
            f"async def main(trigger):\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n"
        )
        added = cli("workflow", "add", name, "flow.py", *grants)
        assert added.code == 0, added.err

    return add
