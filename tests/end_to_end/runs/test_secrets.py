"""Secrets that their text does not give away: short ones, and those typed into an ordinary field."""

import io
import re

import pytest
from PIL import Image
from showonce.app.cli.interactive import review
from showonce.app.concealing import Choice, make_secret
from showonce.browser.provenance.spelling import digest
from showonce.browser.redaction import MASK
from showonce.recipes.errors import InputError
from support.login_app import PASSWORD, LoginApp
from support.scrap_site import field, form, redirect
from support.teaching import SHARED_BROWSER, fills_and_saves, press, save, see, type_into

pytestmark = SHARED_BROWSER

PHRASE, OTHER_PHRASE = "Tr0ub4dor&3x", "corr3ct-h0rse"


def holding(home, *texts):
    """The files that have one of the texts as a word, or its digest."""
    forms = [rf"(?<![A-Za-z0-9]){re.escape(one)}(?![A-Za-z0-9])" for one in texts] + [*map(digest, texts)]
    pattern = re.compile("|".join(forms).encode())
    files = [path for path in home.rglob("*") if path.is_file() and path.suffix != ".jpg"]
    return [str(path.relative_to(home)) for path in files if pattern.search(path.read_bytes())]


def keeping_the_draft(so, task, kept):
    """A review that notes the log as a crash would leave it."""

    def look(lesson):
        kept.append((so.home.drafts / task.name / "events.jsonl").read_text(encoding="utf-8"))
        return lesson

    return look


SENDERS = {
    "form": form(field("City") + field("Key", "type=password", name="k"), action="/save"),
    "script": field("City")
    + field("Key", "type=password")
    + """<button onclick="save({city: byId('city').value, k: byId('key').value,
      both: 'u:' + byId('key').value})">Save</button>""",
}


@pytest.mark.parametrize("sender", SENDERS)
async def test_a_short_secret_in_a_commit(so, site, task, home, sender):
    site.page("/", SENDERS[sender])
    site.route("/saved", lambda _: f'<p role="status">Saved. Your key is {site.saved[-1]["k"]} now.</p>')

    async def show(page):
        await type_into(page, "#city", "Lisbon")
        await type_into(page, "[type=password]", "q§")
        await save(page)

    drafts = []
    look = keeping_the_draft(so, task, drafts)
    task.lesson = await so.teach(task.name, site.url, "Add Lisbon with q§", script=show, review=look)
    site.forget()
    result = await task.finishes(city="Oslo", key="z§")
    assert [(one["city"], one["k"]) for one in site.saved] == [("Oslo", "z§")]
    assert "§" not in drafts[0] + result.model_dump_json()
    assert holding(home, "q§", "u:q§", "z§", "u:z§") == []


@pytest.mark.parametrize("address", ["/enter?k=", "/enter/"])
async def test_a_pin_that_a_login_sends_in_its_address(so, site, task, home, address):
    site.page(
        "/",
        field("PIN", "type=password")
        + f"""<button onclick="location = '{address}' + byId('pin').value">Log in</button>""",
    )
    for path in ("/enter", "/enter/xqz"):
        site.page(path, f'<a href="{address}xqz">Home</a>' + form(field("City")))

    async def show(page):
        await type_into(page, "#pin", "xqz")
        await press(page, "Log in")
        await fills_and_saves("#city", "Lisbon")(page)

    drafts = []
    look = keeping_the_draft(so, task, drafts)
    task.lesson = await so.teach(task.name, site.url, "Add Lisbon", script=show, review=look)
    site.forget()
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]
    assert re.findall(".{0,40}xqz", drafts[0]) == []
    assert holding(home, "xqz") == []


async def test_a_password_that_the_site_shows_anyway(so, site, task):
    inner = form(
        field("Username") + field("Word", "type=password", name="w"), "<button>Log in</button>", "/in"
    )
    site.page("/", inner)
    site.route("/in", lambda _: redirect("/admin/"))
    site.page("/admin/", form(field("City")))

    async def show(page):
        await type_into(page, "#username", "admin")
        await type_into(page, "#w", "admin")
        await press(page, "Log in")
        await fills_and_saves("#city", "Lisbon")(page)

    drafts = []
    look = keeping_the_draft(so, task, drafts)
    task.lesson = await so.teach(task.name, site.url, "Add Lisbon", script=show, review=look)
    assert f'"username":"admin","w":"{MASK}"' in drafts[0]
    assert f"{site.url}/admin/" in [shown.page for shown in task.lesson.evidence.steps.values()]
    site.forget()
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo"}]


async def show_phrase(page):
    await type_into(page, "#city", "Lisbon")
    await type_into(page, "#word", PHRASE)
    await save(page)


@pytest.fixture
def unmarked(site):
    site.page("/", form(field("City") + field("Word")))
    site.route("/saved", lambda _: f'<p role="status">Saved. The word {site.saved[-1]["word"]} was set.</p>')


async def test_the_review_makes_a_secret(so, site, task, home, unmarked, monkeypatch):
    await task.teach(show_phrase, "Add Lisbon")  # an earlier version has it too
    answers = iter(["secret 3", "undo", "secret word", "rename word phrase", ""])
    monkeypatch.setattr(review, "answer_to", lambda _: next(answers))
    task.lesson = await so.teach(task.name, site.url, "Add Lisbon", script=show_phrase, review=review.review)
    assert task.lesson.recipe.params["phrase"].type == "secret"
    site.forget()
    await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo", "word": PHRASE}]
    assert holding(home, PHRASE, "Tr0ub4dor") == []


async def test_a_saved_recipe_is_scrubbed_with_its_versions_and_runs(so, site, task, home, unmarked):
    for _ in range(2):
        await task.teach(show_phrase, "Add Lisbon")
    runs = [await task.finishes(city="Oslo"), await task.finishes(city="Faro", word=OTHER_PHRASE)]
    folder = so.home.library.folder(task.name)
    assert holding(home, OTHER_PHRASE)
    assert make_secret(so.home, task.name, Choice(number=3)) == [
        "word is now a secret, kept in the secret store."
    ]
    assert holding(home, PHRASE, "Tr0ub4dor", OTHER_PHRASE) == []
    places = [folder, *(home / "runs" / run.id for run in runs)]
    assert [picture for place in places for picture in place.rglob("*.jpg")] == []
    assert so.home.history.get(runs[1].id).params == {"city": "Faro", "word": MASK}
    site.forget()
    await task.finishes(city="Bergen")
    so.home.library.restore(task.name, 1)
    await task.finishes(city="Bodø")
    assert site.saved == [{"city": "Bergen", "word": PHRASE}, {"city": "Bodø", "word": PHRASE}]
    assert holding(home, PHRASE, "Tr0ub4dor") == []


async def test_a_short_secret_in_an_ordinary_field_is_in_no_picture_or_held_request(so, site, task):
    box = field("Word", 'style="position:fixed;left:100px;top:300px;width:200px;height:40px"')
    site.page("/", form(field("City") + box))

    async def show(page):
        await type_into(page, "#word", "7")
        await fills_and_saves("#city", "Lisbon 7")(page)

    await task.teach(show, 'Add "Lisbon 7"')
    make_secret(so.home, task.name, Choice(param="word"))
    site.page(
        "/", form(field("City") + box) + "<script>onsubmit = () => { byId('word').value += 'x' }</script>"
    )
    result = await task.stops(city="Oslo 7")
    assert [(one.field, one.expected, one.sent) for one in result.steps[-1].held] == [("word", MASK, MASK)]
    assert result.params["city"] == "Oslo 7"
    picture = (so.home.run_folder(result.id) / result.steps[-1].picture).read_bytes()
    assert max(Image.open(io.BytesIO(picture)).getpixel((200, 320))) < 100


async def test_a_logins_second_field_that_was_taken_for_the_account(so, site, task, home):
    app = LoginApp(site)
    app.FORM = form(
        field("Username") + field("Word") + field("Password", "type=password"), "<button>Sign in</button>", ""
    )

    async def show(page):
        for selector, text in (("#username", "alice"), ("#word", PHRASE), ("#password", PASSWORD)):
            await type_into(page, selector, text)
        await press(page, "Sign in")
        await type_into(page, "#city", "Lisbon")
        await press(page, "Save")
        await see(page)

    await task.teach(show, "Add Lisbon")
    with pytest.raises(InputError, match="types a secret already"):
        make_secret(so.home, task.name, Choice.named("login 3"))
    make_secret(so.home, task.name, Choice.named("login 2"))
    app.expire()
    await task.finishes(city="Oslo")
    assert site.received("/login", "POST")[0]["word"] == PHRASE
    assert (so.recipe(task.name).account, site.saved) == ("alice", [{"city": "Oslo", "by": "alice"}])
    assert holding(home, PHRASE) == []
