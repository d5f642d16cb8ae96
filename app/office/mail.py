"""`Showonce.mail`: signing in to a mailbox in the user's own browser, which comes back to loopback."""

import secrets
import time
from collections.abc import Callable, Sequence
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

from ...recipes.errors import InputError
from ...store.home import Home
from ...workflows.mail.oauth import GOOGLE, Provider, SignIn, SignIns, ask, microsoft

WAIT_SECONDS = 600
_PAGE = b"<!doctype html><title>Showonce</title><p>You can close this tab, and go back to Showonce."


class MailApi:
    def __init__(self, home: Home) -> None:
        self._home, self._sign_ins = home, SignIns(home)

    def signed_in(self) -> dict[str, list[str]]:
        """By user, the servers that the sign-in is for."""
        return {one.user: one.hosts for one in self._sign_ins.all()}

    def sign_in(
        self,
        user: str,
        provider: str,
        client_id: str,
        client_secret: str | None = None,
        *,
        tenant: str | None = None,
        hosts: Sequence[str] = (),
        scopes: Sequence[str] = (),
        visit: Callable[[str], object],
    ) -> None:
        """`provider` is microsoft, google or an issuer's address. `visit` gets the address to sign in at."""
        from oauthlib.oauth2 import WebApplicationClient

        chosen = _provider(provider, tenant, hosts, scopes)
        found = ask(self._home, f"{chosen.issuer.rstrip('/')}/.well-known/openid-configuration")
        start, tokens = (str(found.get(f"{one}_endpoint", "")) for one in ("authorization", "token"))
        if not all(map(_is_secure, (start, tokens))):
            said = str(found.get("error_description", "it names no secure address to sign in at"))
            raise InputError(f"{chosen.issuer} cannot be used: {said.splitlines()[0][:200].rstrip('.')}.")
        client, state = WebApplicationClient(client_id.strip()), secrets.token_urlsafe()
        verifier = client.create_code_verifier(96)
        with _Return(state) as listener:
            back = f"http://{chosen.comes_back_to}:{listener.server_port}"
            challenge = client.create_code_challenge(verifier, "S256")
            query = {"login_hint": user, **dict(chosen.asking)}
            visit(
                client.prepare_request_uri(start, back, [*chosen.scopes], state, challenge, "S256", **query)
            )
            code = listener.code()
        wanted = SignIn(
            user=user.strip(),
            hosts=list(chosen.hosts),
            token_endpoint=tokens,
            client_id=client_id.strip(),
            client_secret=client_secret or None,
        )
        self._sign_ins.exchange(
            wanted, grant_type="authorization_code", code=code, redirect_uri=back, code_verifier=verifier
        )

    def sign_out(self, user: str) -> None:
        if not self._sign_ins.forget(user):
            raise InputError(f"{user} is not signed in.")


def _provider(name: str, tenant: str | None, hosts: Sequence[str], scopes: Sequence[str]) -> Provider:
    if name.lower() in ("microsoft", "google"):
        return GOOGLE if name.lower() == "google" else microsoft(tenant or "organizations")
    if not (_is_secure(name) and hosts):
        raise InputError(
            "The provider is microsoft, google, or an https address together with its mail servers."
        )
    return Provider(name, scopes or ["openid", "email", "offline_access"], [one.lower() for one in hosts])


def _is_secure(address: str) -> bool:
    return address.startswith("https://")


class _Return(HTTPServer):
    timeout = 1

    def __init__(self, state: str) -> None:
        answers: list[dict[str, str]] = []

        class Handler(BaseHTTPRequestHandler):
            timeout = 2  # a browser opens connections that it may never use

            def do_GET(self) -> None:
                query = dict(parse_qsl(urlsplit(self.path).query))
                if not secrets.compare_digest(query.get("state", "").encode(), state.encode()):
                    return self.send_error(404)
                answers.append(query)
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(_PAGE)
                return None

            def log_message(self, format: str, *args: object) -> None:
                """The address holds the code."""

        super().__init__(("127.0.0.1", 0), Handler)
        self._answers = answers

    def code(self) -> str:
        deadline = time.monotonic() + WAIT_SECONDS
        while not self._answers:
            if time.monotonic() > deadline:
                raise InputError(f"Nobody signed in within {WAIT_SECONDS // 60} minutes.")
            self.handle_request()
        answer = self._answers[0]
        if "code" not in answer:
            said = answer.get("error_description") or answer.get("error", "no reason was given")
            raise InputError(f"The sign-in was refused: {said.splitlines()[0][:300].rstrip('.')}.")
        return answer["code"]
