"""Another demonstration of a recipe's task."""

import pytest
from showonce.app import InputError
from support.changing_shop import change_price
from support.scrap_site import field, form, hidden
from support.teaching import SHARED_BROWSER, follow, press, save, type_into

pytestmark = SHARED_BROWSER

SAID = "Change the price of Blue Kettle to 19"


async def also(task, script, say=None):
    task.lesson = await task.so.teach(task.name, f"{task.site.url}/", say, also=True, script=script)
    task.site.forget()
    return task.lesson.recipe


async def test_a_record_that_differs_becomes_a_parameter_and_is_proven(site, shop, task):
    await task.teach(change_price("Blue Kettle", "19"), "Change the price to 19")
    recipe = await also(task, change_price("Red Mug", "21"))
    assert set(recipe.params) == {"price", "product"}
    await task.finishes(product="Desk Lamp", price="7")
    await task.finishes(price="8")
    assert [(one["id"], one["price"]) for one in site.saved] == [("12", "7"), ("11", "8")]
    site.forget()
    shop.script = (
        "<script>document.forms[0].onsubmit = ({target}) => { target.elements.id.value = 14 }</script>"
    )
    assert (await task.stops(product="Desk Lamp", price="9")).cause == "held"


async def test_a_field_filled_only_now_is_left_alone_unless_it_is_given(site, shop, task, tmp_path):
    await task.teach(change_price("Blue Kettle", "19"), SAID)
    recipe = await also(task, change_price("Red Mug", "21", ("#note", "Spring")))
    assert recipe.params["note"].optional and recipe.examples == ["Change the price of {product} to {price}"]
    left_out = await task.finishes(product="Desk Lamp", price="7")
    await task.finishes(product="Stapler", price="8", note="No")
    assert site.saved == [
        {"id": "12", "price": "7", "note": "old 12"},
        {"id": "14", "price": "8", "note": "No"},
    ]
    assert left_out.defaults_used == [] and left_out.checked
    site.forget()
    (sheet := tmp_path / "prices.csv").write_text("product,price,note\nDesk Lamp,3,\nRed Mug,4,Autumn\n")
    await task.so.run_rows(task.name, sheet)
    assert [one["note"] for one in site.saved] == ["old 12", "Autumn"]


async def test_a_field_filled_only_at_first_becomes_optional_too(site, shop, task):
    await task.teach(change_price("Blue Kettle", "19", ("#note", "Spring")), SAID)
    await also(task, change_price("Red Mug", "21"))
    await task.finishes(product="Desk Lamp", price="7")
    assert site.saved == [{"id": "12", "price": "7", "note": "old 12"}]


async def test_a_value_that_stayed_is_fixed_though_the_fields_came_in_another_order(site, shop, task):
    async def script(page):
        await follow(page, "Red Mug")
        await type_into(page, "#note", "Spring")
        await type_into(page, "#price", "21")
        await save(page)

    await task.teach(change_price("Blue Kettle", "19", ("#note", "Spring")), SAID)
    assert set((await also(task, script)).params) == {"product", "price"}
    await task.finishes(product="Desk Lamp", price="7")
    assert site.saved == [{"id": "12", "price": "7", "note": "Spring"}]


async def test_a_question_that_came_only_once_gets_its_condition(site, shop, task):
    async def script(page):
        await follow(page, "Desk Lamp")
        await type_into(page, "#price", "21")
        await press(page, "Save")
        await save(page, "Tell them")

    shop.ask_in_a_dialog(only_for="Lamp")
    await task.teach(change_price("Blue Kettle", "19"), SAID)
    await also(task, script)
    await task.finishes(product="Desk Lamp", price="7")
    await task.finishes(product="Red Mug", price="8")
    assert [(one["id"], one["price"]) for one in site.saved] == [("12", "7"), ("13", "8")]


async def test_another_task_is_refused_with_its_reason_and_changes_nothing(site, shop, task):
    async def script(page):
        await follow(page, "Red Mug")
        await save(page, "Archive")

    shop.buttons += "<button formaction=/archive>Archive</button>"
    site.route("/archive", site.store)
    await task.teach(change_price("Blue Kettle", "19"), SAID)
    before = task.so.home.library.text(task.name)
    with pytest.raises(InputError, match=r"cannot be the same task.*Save"):
        await also(task, script)
    assert task.so.home.library.text(task.name) == before
    assert task.so.home.library.versions(task.name) == []


async def test_the_two_sentences_say_which_part_of_a_card_varies(site, task):
    posts = {"a": "Leek soup", "b": "Rye bread", "c": "Plum jam"}
    cards = "".join(
        f'<li><a href="/{key}"><b>{one}</b> <i>by {key}</i></a></li>' for key, one in posts.items()
    )
    site.page("/", f"<nav><ul>{cards}</ul></nav>")
    for key, title in posts.items():
        site.page(f"/{key}", f"<h1>{title}</h1>" + form(hidden("id", key) + field("Excerpt")))

    def describes(title, excerpt):
        async def script(page):
            await page.get_by_text(title).click()
            await type_into(page, "#excerpt", excerpt)
            await save(page)

        return script

    lesson = await task.teach(describes("Leek soup", "Cheap"), "Set the excerpt of Leek soup to Cheap")
    assert set(lesson.recipe.params) == {"excerpt"}
    recipe = await also(task, describes("Rye bread", "Dark"), "Set the excerpt of Rye bread to Dark")
    [post] = recipe.params.keys() - {"excerpt"}
    assert f"Set the excerpt of {{{post}}} to {{excerpt}}" in recipe.examples
    await task.finishes(excerpt="Sweet", **{post: "Plum jam"})
    await task.finishes(excerpt="Warm")
    assert site.saved == [{"id": "c", "excerpt": "Sweet"}, {"id": "a", "excerpt": "Warm"}]
