"""A user and password in an address go to the secret store, and answer that origin alone."""

from base64 import b64encode

import pytest
from aiohttp import web
from showonce.recipes.evidence import Evidence
from showonce.recipes.yaml.io import loads
from support.scrap_site import Site, field, form, redirect
from support.teaching import SHARED_BROWSER, fills_and_saves

pytestmark = SHARED_BROWSER

PASSWORD, WRITTEN = "gate p@ss-77", "gate%20p%40ss-77"


class Gate:
    """Puts pages behind Basic authentication. `offered` has the host of each request with a password."""

    def __init__(self, site, password=PASSWORD):
        self.site, self.password, self.offered = site, password, []
        self.address = site.url.replace("//", f"//ann:{WRITTEN}@")
        self.guard("/", lambda _: form(field("City")))
        self.guard("/save", site.store)

    def guard(self, path, handler):
        def answer(request):
            given = request.raw.headers.get("Authorization")
            self.offered += [request.host] * bool(given)
            if given == "Basic " + b64encode(f"ann:{self.password}".encode()).decode():
                return handler(request)
            return web.Response(status=401, text="Who?", headers={"WWW-Authenticate": 'Basic realm="office"'})

        self.site.route(path, answer)


def files_with_password(home):
    files = [path for path in home.rglob("*") if path.is_file()]
    return [path for path in files if any(one.encode() in path.read_bytes() for one in (PASSWORD, WRITTEN))]


def write(so, task, address="/"):
    text = f"""
format: 1
name: {task.name}
site: {task.site.url}
steps:
  - open: {address}
  - fill: {{textbox: City, with: Oslo}}
  - {{click: {{button: Save}}, commit: true, expect: {{text: Saved}}}}
"""
    so.home.library.save(loads(text), Evidence())


async def run(so, task, status, **options):
    result = await so.run(task.name, **options)
    assert result.status == status, result.message
    return result


async def test_a_taught_address(so, site, task, home):
    gate = Gate(site)
    script = fills_and_saves("#city", "Lisbon")
    task.lesson = await so.teach(task.name, f"{gate.address}/", "Add Lisbon", script=script)
    site.forget()
    await task.finishes(city="Faro", dry_run=True)
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
    assert files_with_password(home) == []


async def test_an_address_typed_during_the_demonstration(so, site, task, home):
    gate = Gate(site)
    site.page("/", "<h1>Start</h1>")
    gate.guard("/new", lambda _: form(field("City")))

    async def show(page):
        await page.goto(f"{gate.address}/new")
        await fills_and_saves("#city", "Lisbon")(page)

    await task.teach(show, "Add Lisbon")
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
    assert files_with_password(home) == []


async def test_a_stored_recipe_and_its_versions_give_up_their_password(so, site, task, home):
    gate = Gate(site)
    for _ in range(2):
        write(so, task, f"{gate.address}/")
    await run(so, task, "done")
    assert site.saved == [{"city": "Oslo"}]
    assert files_with_password(home) == []


async def test_only_the_commit_is_challenged_and_it_is_stored_once(so, site, task):
    gate = Gate(site)
    site.page("/", form(field("City")))
    write(so, task)
    await run(so, task, "done", site=gate.address)
    assert site.saved == [{"city": "Oslo"}]


async def test_site_gives_its_own_password_and_no_other_origin_gets_it(so, site, task, home):
    write(so, task)
    with Site() as staging:
        gate = Gate(staging)
        result = await run(so, task, "done", site=gate.address)
        assert (staging.saved, result.site) == ([{"city": "Oslo"}], staging.url)
        gate.guard("/", lambda _: redirect(f"{staging.other_url}/save"))
        result = await run(so, task, "stopped", site=staging.url)
        assert f"{staging.other_url} asks for a user and a password" in result.message
        assert set(gate.offered) == {"127.0.0.1"}
    assert files_with_password(home) == []


@pytest.mark.parametrize(
    ("given", "said"), [(True, "refused the user and password"), (False, "asks for a user")]
)
async def test_a_wrong_password_is_tried_once_and_a_missing_one_is_named(so, site, task, given, said):
    gate = Gate(site, "changed meanwhile")
    write(so, task)
    result = await run(so, task, "stopped", site=gate.address if given else None)
    assert (result.cause, len(gate.offered)) == ("login", given)
    assert said in result.message
    assert f"showonce secret set {site.url} http_auth" in result.message
