import ssl
import textwrap
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from showonce.store.home import Home
from showonce.workflows.action import ActionCall, ActionFailed
from showonce.workflows.actions import built_in_actions
from showonce.workflows.grants import Grants
from support.scrap_site import Site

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


@pytest.fixture
def act(home, folder):
    """Performs one action of a workflow that may use its folder."""

    async def act(name, *arguments, hosts=(), files=(folder,), call=None):
        paths = tuple(map(str, files))
        grants = Grants("flow", paths, tuple(hosts), folder, home=home.path, writes=paths)
        action = next(one for one in built_in_actions(Home(), grants) if one.name == name)
        return await action.perform(action.bind(arguments, {}), call or ActionCall("key"))

    return act


@pytest.fixture
def failure():
    async def failure(performing):
        with pytest.raises(ActionFailed) as failed:
            await performing
        return f"{failed.value.status}: {failed.value.message}"

    return failure


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """A server's context, whose certificate is trusted."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    hosts = map(x509.DNSName, ["localhost", "docs.google.com", "*.googleusercontent.com"])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName(hosts), critical=False)
        .sign(key, hashes.SHA256())
    )
    (file := tmp_path / "server.pem").write_bytes(
        certificate.public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context
