"""Teaching proves itself before the recipe is saved."""

from support.scrap_site import field, form, hidden, html, table
from support.teaching import SHARED_BROWSER, fills_and_saves, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER


async def test_a_step_that_will_not_replay_is_named_and_nothing_is_saved_twice(site, task):
    site.route("/", lambda _: "<p>Welcome back.</p>" if site.saved else "<a href=/once>First visit</a>")
    site.route("/once", lambda _: html("Gone", 410) if site.saved else form(field("City", "value=Oslo")))

    async def script(page):
        await follow(page, "First visit")
        await fills_and_saves("#city", "Porto")(page)

    (warning,) = (await task.teach(script, "Move to Porto")).warnings
    assert warning.startswith('Step 2 (Click the link "First visit") stopped a rehearsal: no link')
    assert task.taught == [{"city": "Porto"}]


async def test_a_record_that_the_demonstration_renamed_is_no_reason_to_warn(site, task):
    def towns(_):
        names = [site.saved[0]["city"] if site.saved else "Oslo", "Riga"]
        return table(["Town"], [[f"<a href=/edit?id={at}>{name}</a>"] for at, name in enumerate(names, 10)])

    site.route("/", towns)
    site.page("/edit", form(hidden("id", 10) + field("City", "value=Oslo")))

    async def script(page):
        await follow(page, "Oslo")
        await type_into(page, "#city", "Porto")
        await save(page)

    assert (await task.teach(script, "Rename Oslo to Porto")).warnings == []


async def test_a_word_of_the_sentence_that_became_no_parameter_is_named(site, task):
    site.page("/", form(field("City"), "<button>Save Address</button>"))

    async def script(page):
        await type_into(page, "#city", "Porto")
        await press(page, "Save Address")
        await see(page)

    warnings = (await task.teach(script, "Set the Address of Ida Marsh to Porto, flat 4b.")).warnings
    assert [warning.split('"')[1] for warning in warnings] == ["4b", "Ida Marsh"]
