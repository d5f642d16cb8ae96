"""Forms that have come to do more than the demonstrated one, under the same button."""

import pytest
from support.scrap_site import field, form, hidden, table
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

NAMES = {"11": "Acme", "12": "Borealis", "13": "Cobalt"}


@pytest.fixture
def words(site):
    """What each customer's form has in a hidden field that no word list knows."""
    words, limits = dict.fromkeys(NAMES, "keep"), dict.fromkeys(NAMES, "100")

    def editor(request):
        id = request.fields["id"]
        fields = hidden("id", id) + hidden("zweck", words[id]) + field("Limit", f"value={limits[id]}")
        return f"<h1>{NAMES[id]}</h1>{form(fields)}{words.get('script', '')}"

    def store(request):
        limits[request.fields["id"]] = request.fields["limit"]
        words[request.fields["id"]] = words.get("saved", request.fields["zweck"])
        return site.store(request)

    site.page("/", table(["Customer"], [[f"<a href=/edit?id={id}>{name}</a>"] for id, name in NAMES.items()]))
    site.route("/edit", editor)
    site.route("/save", store)
    return words


async def teach(task):
    async def script(page):
        await follow(page, "Acme")
        await type_into(page, "#limit", "250")
        await save(page)

    await task.teach(script, "Set the limit of Acme to 250")


async def test_a_hidden_word_that_changed_for_every_record_needs_a_person(site, task, words, attended):
    await teach(task)
    words.update(dict.fromkeys(NAMES, "freeze"))
    assert '"freeze" as zweck' in (await task.stops(customer="Borealis", limit="7")).message
    attended("Yes")
    await task.finishes(customer="Borealis", limit="7")
    assert site.saved == [{"id": "12", "zweck": "freeze", "limit": "7"}]


async def test_a_hidden_word_of_the_record_itself_is_sent_as_it_is(site, task, words):
    words["12"] = "wholesale"
    await teach(task)
    await task.finishes(customer="Borealis", limit="7")
    assert site.saved == [{"id": "12", "zweck": "wholesale", "limit": "7"}]


async def test_a_hidden_word_that_saving_changes_is_the_records_own(site, task, words):
    words.update({"saved": "reviewed", "12": "reviewed"})
    await teach(task)
    await task.finishes(customer="Borealis", limit="7")
    assert site.saved == [{"id": "12", "zweck": "reviewed", "limit": "7"}]


async def test_an_autosave_that_was_not_taught_neither_leaves_nor_brings_up_its_error(site, task, words):
    await teach(task)
    site.route("/draft", lambda _: {"ok": True})
    words["script"] = """<dialog id=offline>The network is down. <button>Try again</button></dialog><script>
      limit.oninput = () => post('/draft', {limit: limit.value}).catch(() => offline.showModal())</script>"""
    await task.finishes(customer="Borealis", limit="7000")
    assert site.received("/draft") == []
    assert site.saved == [{"id": "12", "zweck": "keep", "limit": "7000"}]


async def test_an_app_that_no_longer_asks_has_saved_at_the_first_step(site, task):
    left, asks = ["Awl", "Bit", "Cog", "Die"], [True]

    def tools(request):
        chosen, said = request.fields.get("id"), ""
        if chosen and asks and "sure" not in request.fields:
            return "<h1>Delete it?</h1>" + form(
                hidden("id", chosen) + hidden("sure", 1), "<button>Yes</button>", "/"
            )
        if chosen:
            site.saved.append(left.pop(left.index(chosen)))
            said = notice[0]
        rows = [[f'<input type="checkbox" name="id" value="{one}">', one] for one in left]
        return f'<p role="status">{said}</p>' + form(
            table(["", "Name"], rows) + choice, "<button>Go</button>", "/"
        )

    async def show(page):
        await page.click("[value=Awl]")
        await page.select_option("select", "Delete")
        await press(page, "Go")
        await press(page, "Yes")
        await see(page, "One tool was deleted.")

    choice = '<select name="action" aria-label="Action"><option>None</option><option>Delete</option></select>'
    notice = ["One tool was deleted."]
    site.route("/", tools)
    await task.teach(show, "Remove the tool Awl")
    asks.clear()
    assert (await task.finishes(tool="Bit")).checked
    notice[0] = "It is no longer in stock."
    await task.run("in_doubt", tool="Cog")
    assert site.saved == ["Bit", "Cog"]
