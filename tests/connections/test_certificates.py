"""Real TLS on loopback, for the browser, the model and HTTP actions."""

import pytest
from showonce.app import InputError
from showonce.app.doctor import examine
from showonce.models.errors import ModelError
from support.office.certificates import Certified
from support.office.steps import adds, ask_model, post_by_workflow, stop_of, teach


async def test_an_authority_of_this_computer_is_trusted_with_no_setting(so, serve, issued, monkeypatch):
    site = serve(issued.serving())
    lesson = await teach(so, site.url)
    await adds(so, site)
    assert (lesson.warnings, so.network.settings().trusted) == ([], [])
    assert await ask_model(site, site.url, monkeypatch) == "yes"


async def test_a_self_signed_certificate_is_trusted_at_its_own_site_alone(so, serve, tmp_path, monkeypatch):
    own = Certified(tmp_path, "own")
    site, twin = serve(own.serving()), serve(own.serving())
    with pytest.raises(InputError, match=r"certificate is not trusted.*network trust"):
        await teach(so, site.url)
    with pytest.raises(InputError, match="another fingerprint"):
        so.network.trust(site.url, "00" * 32)
    so.network.trust(site.url, own.fingerprint.upper())
    await teach(so, site.url)
    await adds(so, site)
    assert await ask_model(site, site.url, monkeypatch) == "yes"
    assert (await post_by_workflow(so, site.url)).status == "done"

    with pytest.raises(InputError, match="not trusted"):
        await teach(so, twin.url, "twin")
    with pytest.raises(ModelError, match="certificate is not trusted"):
        await ask_model(twin, twin.url, monkeypatch)
    assert twin.requests == []
    so.network.forget(site.url)
    assert "not trusted" in await stop_of(so, site)


async def test_another_certificate_at_a_trusted_site_stops_the_run(so, serve, tmp_path):
    own, other = Certified(tmp_path, "own"), Certified(tmp_path, "other")
    site = serve(context := own.serving())
    so.network.trust(site.url, own.fingerprint)
    await teach(so, site.url)
    other.file.write_bytes(
        other.file.read_bytes() + own.file.read_bytes()
    )  # which would fool Chrome's own list
    context.load_cert_chain(other.file, other.key_file)
    assert "not trusted" in await stop_of(so, site)
    assert site.requests == []


def test_an_expired_certificate_cannot_be_trusted(cli, serve, tmp_path):
    old = Certified(tmp_path, "old", days=-1)
    site = serve(old.serving())
    asked = cli("network", "trust", site.url)
    assert asked.code == 2 and old.fingerprint in asked.err
    assert "is not valid now" in cli("network", "trust", site.url, typed="y\n").err
    assert "trusted" not in cli("network").out


async def test_a_client_certificate_is_shown_to_its_site_and_kept_encrypted(
    so, serve, company, issued, tmp_path, monkeypatch
):
    clerk, site = Certified(tmp_path, "clerk", company), serve(issued.serving(clients_of=company))
    with pytest.raises(InputError, match="its password is another"):
        so.network.add_client_certificate(site.url, clerk.as_p12("right"), "wrong")
    so.network.add_client_certificate(site.url, clerk.as_p12("right"), "right")
    await teach(so, site.url)
    await adds(so, site)
    assert await ask_model(site, site.url, monkeypatch) == "yes"
    assert (await post_by_workflow(so, site.url)).status == "done"
    key = clerk.key_file.read_bytes().splitlines()[1]
    assert [one for one in so.home.path.rglob("*") if one.is_file() and key in one.read_bytes()] == []
    other = serve(issued.serving(clients_of=company))
    with pytest.raises(InputError, match="did not open"):
        await teach(so, other.url, "other")
    assert other.requests == []


def test_the_doctor_names_a_site_that_is_not_trusted(home, serve, tmp_path):
    site = serve(Certified(tmp_path, "own").serving())
    (folder := home.library.root / "add").mkdir()
    (folder / "recipe.yaml").write_text(f"format: 1\nname: add\nsite: {site.url}\nsteps:\n- open: /\n")
    problems = {one.subject: one.detail for one in examine(home) if not one.ok}
    assert list(problems) == ["network"], problems
    assert f"{site.url} cannot be reached: its certificate is not trusted" in problems["network"]
