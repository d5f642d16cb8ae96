"""Digest and Windows authentication, single sign-on, and mail by OAuth 2."""

import asyncio
import base64
import hashlib
import secrets
import ssl
from urllib.parse import urlencode
from urllib.request import parse_http_list, parse_keqv_list

import httpx2
import pytest
import spnego
from aiohttp import web
from showonce.app import InputError
from showonce.workflows.mail.oauth import SignIns
from showonce.workflows.mail.servers import MailServer
from support.mail_sink import mail_sink
from support.office.servers import PASSWORD, PROXY_PASSWORD, PROXY_USER, USER, dovecot, identity_provider
from support.office.steps import adds, stop_of, teach
from support.scrap_site import field, form, html, redirect
from support.teaching import press, type_into


def behind(site, check):
    """`check` gives the answer to a request that may not pass."""
    for path, handler in (("/", lambda _: form(field("City"))), ("/save", site.store)):
        site.route(path, lambda one, handler=handler: no if (no := check(one)) is not None else handler(one))


def digest(request):
    def md5(*parts):
        return hashlib.md5(":".join(parts).encode()).hexdigest()

    said = parse_keqv_list(parse_http_list(request.raw.headers.get("Authorization", "")[7:]))
    if said:
        asked = md5(request.method, said["uri"])
        if said["response"] == md5(
            md5("clerk", "Stores", PASSWORD), "n0nce", said["nc"], said["cnonce"], "auth", asked
        ):
            return None
    return html("No", 401, {"WWW-Authenticate": 'Digest realm="Stores", qop="auth", nonce="n0nce"'})


def ntlm():
    by_connection = {}

    def check(request):
        token = base64.b64decode(request.raw.headers.get("Authorization", "")[5:])
        if token[8:9] == b"\1":
            by_connection[request.raw.transport] = spnego.server(protocol="ntlm")
        server, reply = by_connection.get(request.raw.transport), b""
        try:
            reply = server.step(token) if server and token else b""
        except spnego.exceptions.SpnegoError:
            server = None
        if server and server.complete:
            return None
        return html("No", 401, {"WWW-Authenticate": f"NTLM {base64.b64encode(reply).decode()}".strip()})

    return check


@pytest.mark.parametrize(
    ("user", "check"), [("clerk", digest), ("OFFICE\\clerk", ntlm())], ids=["digest", "windows"]
)
async def test_the_browsers_own_sign_in_takes_the_stored_password(
    so, serve, user, check, tmp_path, monkeypatch
):
    (users := tmp_path / "users").write_text(f"OFFICE:clerk:{PASSWORD}\n")
    monkeypatch.setenv("NTLM_USER_FILE", str(users))
    behind(site := serve(), check)
    so.home.secrets.set(site.url, None, "http_auth", f"{user}:{PASSWORD}")
    await teach(so, site.url)
    await adds(so, site)
    so.home.secrets.set(site.url, None, "http_auth", f"{user}:outdated")
    assert "refused the user and password" in await stop_of(so, site)
    so.home.secrets.remove(site.url, None, "http_auth")
    so.home.secrets.set(site.url, user, "password", PASSWORD)
    await adds(so, site, account=user)


async def sign_in(page):
    await type_into(page, "[name=login]", USER)
    await type_into(page, "[name=password]", PASSWORD)
    await press(page, "Sign in")
    await page.wait_for_url("http://127.0.0.1*/**")


async def test_single_sign_on_through_another_origin(so, serve, company, issued):
    site, sessions = serve(), set()
    with identity_provider(issued, site.url) as issuer:
        asking = {"client_id": "web", "redirect_uri": f"{site.url}/callback"}

        def to_provider(request):
            query = {**asking, "response_type": "code", "scope": "openid", "state": secrets.token_hex()}
            return (
                None
                if request.cookies.get("app") in sessions
                else redirect(f"{issuer}/auth?{urlencode(query)}")
            )

        def callback(request):
            grant = {**asking, "grant_type": "authorization_code", "code": request.fields["code"]}
            trusting = ssl.create_default_context(cafile=company.file)
            httpx2.post(
                f"{issuer}/token", data=grant, auth=("web", "web-secret"), verify=trusting
            ).raise_for_status()
            sessions.add(session := secrets.token_hex())
            return web.Response(status=303, headers={"Location": "/", "Set-Cookie": f"app={session}"})

        behind(site, to_provider)
        site.route("/callback", callback)
        lesson = await teach(so, site.url, before=sign_in)
        assert lesson.recipe.secret_sites == {"password": issuer}
        await adds(so, site)
        sessions.clear()  # the app's session ends, and the provider's goes on
        await adds(so, site)


async def test_mail_is_read_and_sent_by_oauth(so, serve, company, issued, proxy, cli):
    def in_the_users_browser(address):
        async def visit():
            async with so._browsers.page(cdp=None, headless=True) as page:
                await page.goto(address)
                await sign_in(page)

        visits.append(asyncio.run_coroutine_threadsafe(visit(), loop))

    loop, visits = asyncio.get_running_loop(), []
    with (
        identity_provider(issued, "http://127.0.0.1:1") as issuer,
        mail_sink() as sink,
        dovecot(issued, company, issuer, sink.port) as ports,
    ):
        so.network.set_proxy(proxy, PROXY_USER, PROXY_PASSWORD)
        folder = f"imaps://{USER}@mail.test:{ports.imaps}"
        so.workflows.add("sort", "async def main(trigger):\n    return 1\n")
        options = {"senders": ["anyone"], "checked_by": "mail.test"}
        with pytest.raises(InputError, match=r"refused the password.*OAuth 2"):
            so.workflows.watch_mail("sort", folder, PASSWORD, **options)
        await asyncio.to_thread(
            so.mail.sign_in, USER, issuer, "desktop", hosts=["mail.test"], visit=in_the_users_browser
        )
        await asyncio.wrap_future(visits[0])
        first = SignIns(so.home).all()[0]

        assert so.workflows.watch_mail("sort", folder, **options) == 0
        so.notices.set_mail_server(f"smtp://{USER}@mail.test:{ports.submission}")
        so.notices.set(mail="desk@example.com")
        assert so.notices.test() == {"Mail": None}
        assert [mail["From"] for mail in sink.mails] == [USER]
        latest = SignIns(so.home).all()[0]
        assert latest.refresh_token != first.refresh_token
        assert SignIns(so.home).token_for(MailServer.at(f"imaps://{USER}@localhost", "imap")) is None
        report = (await asyncio.to_thread(cli, "doctor")).out
        assert f"signed in at smtp://mail.test:{ports.submission}, {folder}" in report
        assert not any(one in report for one in (PROXY_PASSWORD, latest.refresh_token, latest.access_token))
        with pytest.raises(InputError, match="Sign in again"):  # one that was used before
            SignIns(so.home).exchange(first, grant_type="refresh_token", refresh_token=first.refresh_token)
