"""A link that the sentence names is a parameter if it is a record, and not if it is the app's navigation."""

import pytest
from support.scrap_site import field, form, hidden
from support.teaching import SHARED_BROWSER, follow, save, type_into

pytestmark = SHARED_BROWSER

FORM = form(field("Name") + field("City"))


def links(*pairs):
    return "<ul>" + "".join(f'<li><a href="{address}">{name}</a></li>' for name, address in pairs) + "</ul>"


@pytest.mark.parametrize(
    ("label", "address", "neighbour", "stays", "say"),
    [
        ("Supplier", "/supplier", "/order", True, "Add supplier Acme in Leeds"),
        ("Supplier", "/supplier", "/order", False, "Add supplier Acme in Leeds"),
        ("Suppliers", "/admin/suppliers", "/admin/orders", True, "In Suppliers, add Acme in Leeds"),
        ("Lieferant", "/app/lieferant", "/app/auftrag", True, "Neuer Lieferant Acme in Leeds"),
    ],
)
async def test_a_menus_link_is_a_fixed_step(site, task, label, address, neighbour, stays, say):
    menu = links(("Orders", neighbour), (label, address), ("Reports", f"{neighbour}-report"))
    site.page("/", menu)
    site.page(address, menu * stays + FORM)

    async def show(page):
        await follow(page, label)
        await type_into(page, "#name", "Acme")
        await type_into(page, "#city", "Leeds")
        await save(page)

    await task.teach(show, say)
    assert list(task.lesson.recipe.params) == ["name", "city"]
    await task.finishes(name="Borealis", city="Oslo")
    assert site.saved == [{"name": "Borealis", "city": "Oslo"}]


@pytest.mark.parametrize("stays", [True, False])
async def test_a_page_among_pages_is_a_record(site, task, stays):
    names = ["Parking", "Toner", "Alarms"]
    pages = links(*((name, f"/wiki/{name}") for name in names))
    site.page("/", pages)
    for name in names:
        site.page(
            f"/wiki/{name}",
            f"{pages * stays}<h1>{name}</h1>{form(field('Owner'), action=f'/save?page={name}')}",
        )

    async def show(page):
        await follow(page, "Parking")
        await type_into(page, "#owner", "Facilities")
        await save(page)

    await task.teach(show, "Give the page Parking to Facilities")
    [record] = set(task.lesson.recipe.params) - {"owner"}
    await task.finishes(**{record: "Toner", "owner": "Office"})
    assert [request.raw.query["page"] for request in site.requests if request.path == "/save"] == ["Toner"]


def posts_with_menus(items):
    """Each choice is kept in the page until Save sends it."""
    posts = "".join(
        f"""<div class="post" data-user="{user}"><span class="user">{user}</span> <p>News of the day</p>
          <button type="button" onclick="this.nextElementSibling.hidden = false">More</button>
          <ul hidden style="cursor: pointer">{items.format(user=user)}</ul></div>"""
        for user in ("@ann", "@bo", "@cy")
    )
    keep = """<script>for (const item of document.querySelectorAll('li')) item.onclick = () => {
      const {choice, user} = document.forms[0]
      choice.value = item.className; user.value = item.closest('.post').dataset.user }</script>"""
    return posts + form(hidden("choice", "") + hidden("user", "")) + keep


async def test_a_menu_item_that_repeats_its_rows_name_is_no_click_on_the_row(site, task):
    site.page("/", posts_with_menus('<li class="hush">Hush {user}</li><li class="pin">Pin {user}</li>'))

    async def show(page):
        await page.get_by_role("button", name="More").first.click()
        await page.get_by_text("Hush @ann").click()
        await save(page)

    await task.teach(show, "Silence @ann", user="@ann")
    await task.finishes(user="@bo")
    assert site.saved == [{"choice": "hush", "user": "@bo"}]


async def test_any_item_is_found_in_a_menu_whose_items_have_a_class_each(site, task):
    items = "".join(f'<li class="{name.lower()}">{name}</li>' for name in ("Amber", "Blue", "Coral", "Dune"))
    keep = "document.forms[0].shade.value = event.target.textContent"
    site.page("/", f'<ul style="cursor: pointer" onclick="{keep}">{items}</ul>' + form(hidden("shade", "")))

    async def show(page):
        await page.get_by_text("Amber").click()
        await save(page)

    await task.teach(show, "Paint it Amber", shade="Amber")
    await task.finishes(shade="Coral")
    assert site.saved == [{"shade": "Coral"}]
