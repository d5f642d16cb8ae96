"""Through Squid, which wants a password."""

import pytest
from aiohttp import web
from showonce.app import InputError
from showonce.models import hub
from showonce.models.errors import ModelError
from support.office.certificates import Certified
from support.office.servers import PROXY_PASSWORD, PROXY_USER, squid
from support.office.steps import adds, ask_model, post_by_workflow, stop_of, teach


@pytest.mark.parametrize("is_secure", [False, True], ids=["http", "https"])
async def test_everything_goes_through_the_chosen_proxy(so, serve, proxy, issued, is_secure, monkeypatch):
    site = serve(issued.serving() if is_secure else None)
    so.network.set_proxy(proxy, PROXY_USER, PROXY_PASSWORD)
    await teach(so, site.inside)
    await adds(so, site)
    assert await ask_model(site, site.inside, monkeypatch) == "yes"
    assert (await post_by_workflow(so, site.inside)).status == "done"
    assert not any("Proxy-Authorization" in one.raw.headers for one in site.requests)
    files = [one for one in so.home.path.rglob("*") if one.is_file()]
    assert [one for one in files if PROXY_PASSWORD.encode() in one.read_bytes()] == []

    so.network.set_proxy(proxy, PROXY_USER, "outdated")
    assert "password" in await stop_of(so, site)
    with pytest.raises(ModelError, match=r"407|another user and password"):
        await ask_model(site, site.inside, monkeypatch)


async def test_the_systems_proxy_is_followed_with_its_password(so, serve, proxy, tmp_path, monkeypatch):
    own = Certified(tmp_path, "own")
    site = serve(own.serving())
    monkeypatch.setenv("https_proxy", proxy.replace("//", f"//{PROXY_USER}:pr0xy%40pass%2F77@"))
    so.network.trust(site.inside, own.fingerprint)
    await teach(so, site.inside)
    await adds(so, site)


async def test_the_browser_answers_a_proxy_that_takes_only_digest(so, serve):
    with squid("digest") as proxy:
        so.network.set_proxy(proxy, PROXY_USER, PROXY_PASSWORD)
        await teach(so, (site := serve()).inside)
        await adds(so, site)


async def test_a_proxy_script_chooses(so, serve, proxy, issued, monkeypatch):
    site, office = serve(issued.serving()), serve()
    rule = f'shExpMatch(host, "*.test") || host == "example.com" ? "PROXY {proxy[7:]}; DIRECT" : "DIRECT"'
    office.route(
        "/proxy.pac", lambda _: web.Response(text=f"function FindProxyForURL(url, host) {{ return {rule} }}")
    )
    so.network.set_proxy(f"{office.url}/proxy.pac", PROXY_USER, PROXY_PASSWORD)
    await teach(so, site.inside)
    assert await ask_model(site, site.inside, monkeypatch) == "yes"
    with pytest.raises(InputError, match="cannot be used"):
        so.network.set_proxy(f"{office.url}/none.pac")


def test_a_download_goes_through_it(cli, home, serve, proxy, issued, monkeypatch):
    from huggingface_hub import HfApi

    site = serve(issued.serving())
    site.route(
        "/api/models/owner/model/tree/main", lambda _: [{"type": "file", "path": "a", "size": 1, "oid": "1"}]
    )
    assert cli("network", "proxy", proxy, "--user", PROXY_USER, piped=PROXY_PASSWORD).code == 0
    assert f"{proxy}, with a password" in cli("network").out
    with hub.reaching(home, "owner/model"):
        assert HfApi(site.inside).list_repo_files("owner/model") == ["a"]
