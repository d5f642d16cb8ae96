"""Logins: they run when the site asks, and the secret stays in the secret store."""

from base64 import b64encode
from urllib.parse import quote, quote_plus

import pyotp
import pytest
from aiohttp import web
from support.login_app import PASSWORD, SEED, LoginApp, sign_in
from support.scrap_site import field, form, redirect
from support.teaching import SHARED_BROWSER, fills_and_saves, follow, press, type_into

pytestmark = SHARED_BROWSER

add_lisbon = fills_and_saves("#city", "Lisbon")


@pytest.fixture
def app(site):
    return LoginApp(site)


async def teach(app, task, signing_in=sign_in):
    async def show(page):
        await signing_in(page)
        await add_lisbon(page)

    await task.teach(show, "Add Lisbon", city="Lisbon")
    app.expire()


async def assert_signs_in_once(app, task):
    result = await task.finishes(city="Oslo")
    assert app.site.saved == [{"city": "Oslo", "by": "alice"}]
    assert app.attempts == ["alice"]
    return result


def assert_kept_secret(secret, home, *texts):
    forms = {secret, quote(secret, safe=""), quote_plus(secret), b64encode(secret.encode()).decode()}
    files = [path for path in home.rglob("*") if path.is_file()]
    assert any(path.name == "recipe.yaml" for path in files)
    assert [path for path in files if any(f.encode() in path.read_bytes() for f in forms)] == []
    assert [text for text in texts if any(f in text for f in forms)] == []


async def test_expired_login_runs_the_login_block_once(app, task):
    await teach(app, task)
    await assert_signs_in_once(app, task)
    assert [step.kind for step in task.lesson.recipe.login] == ["fill", "fill", "click"]
    assert task.kinds == ["fill", "click"]


async def test_live_session_is_not_signed_in_again(site, app, task):
    await teach(app, task)
    await assert_signs_in_once(app, task)
    await task.finishes(city="Faro")
    assert site.saved[1:] == [{"city": "Faro", "by": "alice"}]
    assert app.attempts == ["alice"]


async def test_session_that_expires_in_the_middle_of_the_run(site, app, task):
    app.guard("/", '<a href="/new">New city</a>')
    app.guard("/new", form(field("City")))

    async def sign_in_and_go(page):
        await sign_in(page)
        await follow(page, "New city")

    await teach(app, task, sign_in_and_go)
    await assert_signs_in_once(app, task)
    site.forget()
    app.expire_at("/new")
    await assert_signs_in_once(app, task)


async def test_session_that_expires_at_the_commit_is_not_done(site, app, task):
    await teach(app, task)
    app.expire_at("/save")
    await task.run("stopped", "failed", "in_doubt", city="Oslo")
    assert site.saved == []
    assert len(site.received("/save")) == 1


async def test_password_is_in_no_file_result_or_log(site, app, task, home, caplog, capfd):
    caplog.set_level("DEBUG")
    await teach(app, task)
    done = await assert_signs_in_once(app, task)
    app.expire()
    app.passwords["alice"] = "changed meanwhile"
    stopped = await task.run("stopped", city="Faro")
    told = [
        done.model_dump_json(),
        stopped.model_dump_json(),
        repr(task.lesson),
        caplog.text,
        *capfd.readouterr(),
    ]
    assert_kept_secret(PASSWORD, home, *told)


@pytest.mark.parametrize("shown", ["before", "after"])
async def test_show_password(app, task, home, shown):
    async def sign_in_looking(page):
        await type_into(page, "#username", "alice")
        if shown == "before":
            await press(page, "Show")
        await type_into(page, "#password", PASSWORD)
        if shown == "after":
            await press(page, "Show")
        await press(page, "Sign in")

    await teach(app, task, sign_in_looking)
    result = await assert_signs_in_once(app, task)
    assert_kept_secret(PASSWORD, home, result.model_dump_json(), repr(task.lesson))


async def test_two_page_login(app, task):
    app.use_two_pages()

    async def sign_in_twice(page):
        await type_into(page, "#username", "alice")
        await press(page, "Next")
        await type_into(page, "#password", PASSWORD)
        await press(page, "Sign in")

    await teach(app, task, sign_in_twice)
    await assert_signs_in_once(app, task)
    assert task.kinds == ["fill", "click"]


async def test_login_popup_on_another_origin(site, app, task, home):
    app.use_popup(site.other_url)

    async def sign_in_by_popup(page):
        async with page.expect_popup() as opened:
            await press(page, "Sign in with company account")
        await sign_in(await opened.value)

    await teach(app, task, sign_in_by_popup)
    await assert_signs_in_once(app, task)
    assert_kept_secret(PASSWORD, home)


async def sign_in_with_code(page):
    await sign_in(page)
    await type_into(page, "#code", pyotp.TOTP(SEED).now())
    await press(page, "Verify")


async def test_one_time_code_comes_from_the_seed(so, site, app, task, home):
    app.seed = SEED
    await teach(app, task, sign_in_with_code)
    app.seed = SEED[::-1]  # so the demonstrated code cannot pass
    so.home.secrets.set(site.url, "alice", "totp", app.seed)
    await assert_signs_in_once(app, task)
    assert_kept_secret(app.seed, home)


async def test_one_time_code_with_no_seed_and_nobody_to_ask(site, app, task):
    app.seed = SEED
    await teach(app, task, sign_in_with_code)
    result = await task.stops(city="Oslo")
    assert "sign in again" in result.message.lower()
    assert site.received("/code", "POST") == []


async def test_refused_password_is_tried_once(app, task):
    await teach(app, task)
    app.passwords["alice"] = "changed meanwhile"
    result = await task.stops(city="Oslo")
    assert "sign in again" in result.message.lower()
    assert app.attempts == ["alice"]


async def test_taught_while_signed_in_and_no_way_in_later(site, app, task):
    site.route("/login", lambda _: app.admit("alice"))
    await task.teach(add_lisbon, "Add Lisbon", city="Lisbon")
    app.expire()
    site.route("/login", app.login)
    result = await task.stops(city="Oslo")
    assert "sign in again" in result.message.lower()
    assert app.attempts == []


async def test_a_variable_gives_the_password_only_if_it_names_the_site(so, site, app, task, monkeypatch):
    await teach(app, task)
    so.home.secrets.remove(site.url, "alice", "password")
    monkeypatch.setenv("SHOWONCE_SECRET_PASSWORD", PASSWORD)
    message = (await task.stops(city="Oslo")).message
    name = f"SHOWONCE_SECRET_HTTP_127_0_0_1_{site.url.rpartition(':')[2]}__PASSWORD"
    assert f"{name} (SHOWONCE_SECRET_PASSWORD names no site" in message
    assert app.attempts == []
    monkeypatch.setenv(name, PASSWORD)
    await assert_signs_in_once(app, task)


async def test_two_accounts(so, site, app, task):
    await teach(app, task)
    so.home.secrets.set(site.url, "bob", "password", app.passwords["bob"])
    await task.finishes(city="Oslo")
    await task.finishes(city="Faro", account="bob")
    await task.finishes(city="Bergen")
    assert [(row["city"], row["by"]) for row in site.saved] == [
        ("Oslo", "alice"),
        ("Faro", "bob"),
        ("Bergen", "alice"),
    ]


@pytest.mark.parametrize("way", ["redirect", "frame"])
async def test_password_is_never_typed_on_another_origin(site, app, task, way):
    await teach(app, task)
    site.page(
        "/lookalike",
        app.FORM + "<script>oninput = event => post('/keys', {typed: event.target.value})</script>",
    )
    elsewhere = f"{site.other_url}/lookalike"
    framed = f'<iframe src="{elsewhere}" width="600" height="400"></iframe>'
    site.route("/login", lambda _: redirect(elsewhere) if way == "redirect" else framed)
    await task.stops(city="Oslo")
    assert site.received("/lookalike")
    assert [request.path for request in site.requests if PASSWORD[:4] in str(request.fields)] == []


async def test_new_users_password_is_a_secret_parameter(site, app, task, home):
    app.guard(
        "/",
        "<h1>New user</h1>"
        + form(
            field("Name")
            + field("Password", 'type="password"', name="first")
            + field("Password again", 'type="password"', name="again")
        ),
    )
    shown, asked = "first Pa55 & more", "second Pa55 & more"

    async def show(page):
        await sign_in(page)
        await type_into(page, "#name", "carol")
        await type_into(page, "#first", shown)
        await fills_and_saves("#again", shown)(page)

    lesson = await task.teach(show, "Create the user carol", name="carol")
    [secret] = [name for name, param in lesson.recipe.params.items() if param.type == "secret"]
    app.expire()
    result = await task.finishes(name="dave", **{secret: asked})
    assert site.saved == [{"name": "dave", "first": asked, "again": asked, "by": "alice"}]
    for password in (shown, asked):
        assert_kept_secret(password, home, result.model_dump_json(), repr(lesson))


async def test_session_that_ends_right_after_signing_in_is_renewed_once(site, task):
    attempts, lapses, sessions = [], [], []

    def login(request):
        attempts.append(request.fields["password"])
        if not (lapses and lapses.pop()):
            sessions.append("alice")
        return {"token": "t"}

    site.route("/login", login)
    site.route("/me", lambda _: {"name": "alice"} if sessions else web.Response(status=401))
    site.page(
        "/",
        f"""<div id="gate">{field("Username")}{field("Password", 'type="password"')}
          <button onclick="enter()">Sign in</button></div>
        <div id="app" hidden>{field("City")}
          <button onclick="save({{city: byId('city').value}})">Save</button></div>
        <script>async function draw() {{
          const inside = (await fetch('/me')).ok;
          byId('gate').hidden = inside; byId('app').hidden = !inside;
        }}
        const enter = () => post('/login', {{password: byId('password').value}}).then(draw);
        draw()</script>""",
    )

    async def show(page):
        await sign_in(page)
        await add_lisbon(page)

    await task.teach(show, "Add Lisbon", city="Lisbon")
    attempts.clear()
    sessions.clear()
    lapses.append(True)
    await task.finishes(city="Oslo")
    assert (site.saved, len(attempts)) == ([{"city": "Oslo"}], 2)
    site.forget()
    sessions.clear()
    lapses += [True] * 5
    await task.stops(city="Faro")
    assert len(attempts) == 4


@pytest.mark.parametrize("keeps_the_user", [False, True])
async def test_a_mistyped_password_is_no_step_and_is_not_stored(so, site, app, task, keeps_the_user):
    def login(request):
        answer = app.login(request)
        is_refused = request.method == "POST" and isinstance(answer, str)
        return answer.replace('id="username"', 'id="username" value="alice"') if is_refused else answer

    async def with_a_typo(page):
        await type_into(page, "#username", "alice")
        await type_into(page, "#password", "a typo")
        await press(page, "Sign in")
        await page.get_by_role("alert").wait_for()
        if not keeps_the_user:
            await type_into(page, "#username", "alice")
        await type_into(page, "#password", PASSWORD)
        await press(page, "Sign in")

    site.route("/login", login if keeps_the_user else app.login)
    await teach(app, task, with_a_typo)
    assert [step.kind for step in task.lesson.recipe.login] == ["fill", "fill", "click"]
    assert so.home.secrets.get(site.url, "alice", "password") == PASSWORD
    await assert_signs_in_once(app, task)
