"""Commits: each way that apps write is recognised, checked, and never sent twice."""

import pytest
from aiohttp import web
from support.scrap_site import after, field, form, html, redirect
from support.teaching import SHARED_BROWSER, fills_and_saves, press, save, see, type_into
from support.writing_apps import WAYS, by_fetch, by_form, by_graphql, by_socket, with_autosave

pytestmark = SHARED_BROWSER


async def add_lisbon(page):
    await see(page, "3 cities")
    await fills_and_saves("#city", "Lisbon")(page)


async def teach(task):
    await task.teach(add_lisbon, "Add Lisbon", city="Lisbon")


def commits(task):
    return [step.commit for step in task.lesson.recipe.steps]


@pytest.mark.parametrize("serve", WAYS)
async def test_write_is_the_commit_and_is_checked(site, task, serve):
    serve(site)
    await teach(task)
    result = await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
    assert result.checked
    assert commits(task) == [False, False, True]


@pytest.mark.parametrize("serve", WAYS)
async def test_dry_run_writes_nothing(site, task, serve):
    serve(site)
    await teach(task)
    result = await task.finishes(city="Oslo", dry_run=True)
    assert site.saved == []
    assert not result.checked


@pytest.mark.parametrize("serve", [by_graphql, by_socket])
async def test_refusal_inside_a_healthy_answer(site, task, serve):
    serve(site)
    await teach(task)
    result = await task.run("failed", city="Atlantis")
    assert site.saved == []
    assert "No such place" in result.message


async def test_graphql_error_that_the_page_hides(site, task):
    by_graphql(site, shows_errors=False)
    await teach(task)
    result = await task.run("failed", city="Atlantis")
    assert "No such place" in result.message


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/search", "{term}"),
        ("/graphql", "{query: 'query Find($term: String) { cities(term: $term) }', variables: {term}}"),
    ],
    ids=["post", "graphql"],
)
async def test_search_and_analytics_by_post_are_no_commits(site, task, path, body):
    site.route(path, lambda _: {"data": {"cities": ["Faro", "Lisbon", "Oslo"]}})
    site.route("/collect", lambda _: web.Response(status=204))
    site.page(
        "/",
        field("Find")
        + f"""<button id="go">Search</button><ul id="found"></ul><script>
      onclick = () => navigator.sendBeacon('/collect', new URLSearchParams({{event: 'click'}}));
      byId('go').onclick = async () => {{
        const term = byId('find').value;
        const {{data}} = await (await post('{path}', {body})).json();
        byId('found').innerHTML = data.cities.filter(city => city.includes(term)).map(city =>
          `<li><span>${{city}}</span>
            <button onclick="save({{city: '${{city}}'}})">Archive</button></li>`).join('');
      }}</script>""",
    )

    async def show(page):
        await type_into(page, "#find", "Lisbon")
        await press(page, "Search")
        await save(page, "Archive")

    await task.teach(show, "Archive Lisbon", city="Lisbon")
    assert commits(task) == [False, False, False, True]
    await task.finishes(city="Oslo", dry_run=True)
    assert (len(site.received(path)), site.saved) == (1, [])
    await task.stops(city="Bergen")
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


async def test_autosave_is_the_only_write(site, task):
    with_autosave(site, buttons="", delay=600)

    async def show(page):
        await type_into(page, "#city", "Lisbon")
        await see(page, "Draft kept")

    await task.teach(show, "Call it Lisbon", city="Lisbon")
    await task.finishes(city="Bergen", dry_run=True)
    assert site.saved == []
    result = await task.finishes(city="Oslo")
    assert site.saved == [{"draft": "Oslo"}]
    assert result.checked


async def test_autosave_and_then_a_save(site, task):
    with_autosave(site)

    async def show(page):
        await type_into(page, "#city", "Lisbon")
        await see(page, "Draft kept")
        await save(page)

    await task.teach(show, "Add Lisbon", writes=2, city="Lisbon")
    await task.finishes(city="Bergen", dry_run=True)
    assert site.saved == []
    await task.finishes(city="Oslo")
    assert site.saved in ([{"draft": "Oslo"}, {"city": "Oslo"}], [{"city": "Oslo"}])


@pytest.mark.parametrize(
    "autosave",
    [
        "oninput = () => post('/save', {draft: byId('city').value})",
        "oninput = () => socket.send(JSON.stringify({type: 'add', city: byId('city').value}))",
        "onpagehide = () => navigator.sendBeacon('/save', new URLSearchParams({draft: byId('city').value}))",
    ],
    ids=["fetch", "socket", "beacon-on-leaving"],
)
async def test_dry_run_blocks_an_autosave_it_never_saw(site, task, autosave):
    by_socket(site)
    await teach(task)
    by_socket(site, extra=f"<script>{autosave}</script>")
    await task.run("done", "stopped", city="Oslo", dry_run=True)
    assert site.saved == []


async def test_a_write_that_was_not_demonstrated_is_held_back_and_named(site, task):
    by_form(site)
    await teach(task)
    site.route("/drafts", site.store)
    site.page("/", "<p>3 cities</p>" + field("City", """oninput="post('/drafts', {draft: this.value})" """))
    assert "Held back: POST /drafts" in (await task.stops(city="Oslo")).message


async def teach_two_commits(site, task):
    site.page("/", form(field("Region"), action="/regions"))
    site.route("/regions", lambda request: site.saved.append(request.fields) or redirect("/city"))
    site.page("/city", '<p role="status">The region was added.</p>' + form(field("City")))

    async def show(page):
        await type_into(page, "#region", "Algarve")
        await press(page, "Save")
        await fills_and_saves("#city", "Faro")(page)

    await task.teach(show, "Add Faro in Algarve", writes=2, region="Algarve", city="Faro")


async def test_several_commits(site, task):
    await teach_two_commits(site, task)
    await task.finishes(region="Viken", city="Oslo", dry_run=True)
    assert site.saved == []
    await task.finishes(region="Viken", city="Oslo")
    assert site.saved == [{"region": "Viken"}, {"city": "Oslo"}]
    assert commits(task) == [False, False, True, False, True]


async def test_stop_after_the_first_commit_is_a_failure(site, task):
    await teach_two_commits(site, task)
    site.page("/city", '<p role="status">The region was added.</p><p>Cities are closed today.</p>')
    result = await task.run("failed", region="Viken", city="Oslo")
    assert site.saved == [{"region": "Viken"}]
    assert "nothing was" not in result.message.lower()


async def test_refused_first_commit_ends_the_run(site, task):
    await teach_two_commits(site, task)
    site.page("/regions", '<p role="alert">That region is not allowed.</p>' + form(field("City")))
    await task.run("failed", region="Viken", city="Oslo")
    assert site.saved == []


@pytest.mark.parametrize(("serve", "seconds"), [(by_form, 3), (by_fetch, 8)])
async def test_slow_answer_is_waited_for(site, task, serve, seconds):
    serve(site)
    await teach(task)
    site.route("/save", after(seconds, site.store))
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


@pytest.mark.parametrize("serve", [by_form, by_fetch])
async def test_lost_answer_is_in_doubt_and_not_sent_again(site, task, serve):
    def store_and_hang_up(request):
        site.store(request)
        # After half a header: Chromium itself resends a request that got no byte back.
        request.raw.transport.write(b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n")
        request.raw.transport.close()
        return web.Response()

    serve(site)
    await teach(task)
    site.route("/save", store_and_hang_up)
    await task.run("in_doubt", city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


async def test_socket_that_closes_before_answering_is_in_doubt(site, task):
    by_socket(site)
    await teach(task)
    site.socket(
        "/live", lambda m: {"count": 3} if m["type"] == "count" else site.saved.append({"city": m["city"]})
    )
    await task.run("in_doubt", city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


async def test_gateway_timeout_after_the_write(site, task):
    by_form(site)
    await teach(task)
    site.route(
        "/save", lambda request: site.saved.append(request.fields) or html("Gateway Timeout", status=504)
    )
    await task.run("failed", "in_doubt", city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


async def test_new_endpoint_and_wording_prove_nothing(site, task):
    by_form(site)
    await teach(task)
    site.page("/", "<p>3 cities</p>" + form(field("City"), action="/v2/cities"))
    site.route("/v2/cities", site.store)
    site.page("/saved", '<p role="status">Oslo was added successfully.</p>')
    await task.run("in_doubt", city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
