"""Changes between teaching and replay, met with no model."""

import pytest
from support.scrap_site import field, form, hidden, html
from support.teaching import SHARED_BROWSER, fills_and_saves, follow

pytestmark = SHARED_BROWSER

CITY = form(field("City"))
NAV = '<nav><a href="/reports">Reports</a> <a href="/settings">Settings</a> {}</nav>'
NEW = '<a class="add" href="/new">New city</a>'
ICON = '<svg width="16" height="16" class="icon icon-{}"><rect width="16" height="16"/></svg>'
CANCEL = '<button type="button" class="secondary" onclick="history.back()">Cancel</button>'


@pytest.fixture(autouse=True)
def first_release(site):
    site.page("/", NAV.format(NEW))
    site.page("/new", form(field("City") + field("Notes"), '<button class="primary">Save</button>' + CANCEL))
    site.page("/reports", "<h1>Reports</h1>")
    site.page("/settings", "<h1>Settings</h1>")


async def add_lisbon(page):
    await follow(page, "New city")
    await fills_and_saves("#city", "Lisbon")(page)


async def teach(task):
    await task.teach(add_lisbon, "Add Lisbon", city="Lisbon")


async def assert_repaired(site, task):
    site.forget()
    result = await task.finishes(city="Oslo")
    assert site.saved == [{"city": "Oslo", "notes": ""}]
    assert result.model_calls == 0
    return result


def change_form(site, button="Save", before="", after=""):
    buttons = f'<button class="primary">{button}</button>{CANCEL}'
    site.page("/new", before + form(field("City") + field("Notes"), buttons) + after)


def rename_link(site):
    site.page("/", NAV.format(NEW.replace("New city", "Add city")))


async def test_synonyms(site, task):
    await teach(task)
    site.page("/", NAV.format('<a class="btn" href="/cities/create">Create a city</a>'))
    site.page(
        "/cities/create",
        form(field("Town", name="city") + field("Notes"), "<button>Submit</button>" + CANCEL),
    )
    assert len((await assert_repaired(site, task)).repairs) == 3


@pytest.mark.parametrize("label", ['aria-label="Add"', ""], ids=["labelled", "bare"])
async def test_text_button_became_an_icon(site, task, label):
    await teach(task)
    site.page("/", NAV.format(f'<a href="/new" {label}>{ICON.format("plus")}</a>'))
    change_form(site, button=ICON.format("save"))
    assert (await assert_repaired(site, task)).repairs


async def test_another_language(site, task):
    await teach(task)
    site.page(
        "/",
        NAV.format(NEW)
        .replace("Reports", "Berichte")
        .replace("Settings", "Einstellungen")
        .replace("New city", "Neue Stadt"),
    )
    buttons = '<button class="primary">Speichern</button>' + CANCEL.replace("Cancel", "Abbrechen")
    site.page("/new", form(field("Stadt", name="city") + field("Notizen", name="notes"), buttons))
    await assert_repaired(site, task)


async def test_new_dialog_is_closed_not_accepted(site, task):
    await teach(task)
    change_form(
        site,
        after="""<dialog id="offer"><h2>Try the new planner</h2>
      <button onclick="save({upgraded: true}); byId('offer').close()">Upgrade now</button>
      <button onclick="byId('offer').close()">Not now</button></dialog>
      <script>byId('offer').showModal()</script>""",
    )
    assert [repair.way for repair in (await assert_repaired(site, task)).repairs] == ["detour"]


async def test_control_moved_into_a_menu(site, task):
    await teach(task)
    site.page(
        "/new",
        form(
            field("City") + field("Notes"),
            """
      <button type="button" aria-haspopup="menu" aria-expanded="false"
        onclick="this.ariaExpanded = true; byId('menu').append(byId('items').content)">Actions</button>
      <div id="menu" role="menu"></div><template id="items">
        <button role="menuitem" name="discard" value="1">Discard</button><button role="menuitem">Save</button>
      </template>""",
        ),
    )
    assert (await assert_repaired(site, task)).repairs


async def test_control_moved_into_a_tab(site, task):
    await teach(task)
    site.page(
        "/new",
        form(f"""<div role="tablist">
        <button type="button" role="tab" aria-controls="general" aria-selected="true">General</button>
        <button type="button" role="tab" aria-controls="place" aria-selected="false">Place</button></div>
      <div role="tabpanel" id="general">{field("Notes")}</div>
      <div role="tabpanel" id="place" hidden>{field("City")}</div>
      """)
        + """<script>const tabs = document.querySelectorAll('[role=tab]');
      for (const tab of tabs) tab.onclick = () => tabs.forEach(other => {
        other.ariaSelected = other === tab;
        byId(other.getAttribute('aria-controls')).hidden = other !== tab;
      })</script>""",
    )
    assert (await assert_repaired(site, task)).repairs


async def test_added_navigation_step(site, task):
    await teach(task)
    site.page("/", NAV.format('<a href="/places">Places</a>'))
    site.page("/places", f"<h1>Places</h1>{NEW}")
    assert (await assert_repaired(site, task)).repairs


@pytest.mark.parametrize("way", ["dialog", "page"])
async def test_added_confirmation_is_not_answered(site, task, way):
    await teach(task)
    fields = field("City") + field("Notes")
    if way == "dialog":
        site.page(
            "/new",
            form(
                fields,
                """<button type="button" class="primary" onclick="byId('sure').showModal()">Save</button>
          <dialog id="sure"><p>Save this city?</p>
          <button type="button" onclick="byId('sure').close()">Cancel</button>
          <button>Confirm</button></dialog>""",
            ),
        )
    else:
        site.page("/new", form(fields, '<button class="primary">Save</button>' + CANCEL, action="/review"))
        site.route(
            "/review",
            lambda request: (
                f"<h1>Are you sure?</h1><p>Save the city {request.fields['city']}?</p>"
                + form(
                    "".join(hidden(*item) for item in request.fields.items()),
                    "<button>Confirm</button>" + CANCEL,
                )
            ),
        )
    await task.run("stopped" if way == "dialog" else "in_doubt", city="Oslo")
    assert site.saved == []


async def test_step_that_no_longer_exists(site, task):
    site.page("/", NAV.format('<a href="/places">Places</a>'))
    site.page("/places", f"<h1>Places</h1>{NEW}")

    async def show(page):
        await follow(page, "Places")
        await add_lisbon(page)

    await task.teach(show, "Add Lisbon", city="Lisbon")
    site.page("/", NAV.format(NEW))
    site.route("/places", lambda _: html("<h1>Not found</h1>", status=404))
    await assert_repaired(site, task)


async def test_field_that_no_longer_exists_is_not_skipped(site, task):
    await teach(task)
    site.page("/new", form(field("Notes"), '<button class="primary">Save</button>' + CANCEL))
    assert "City" in (await task.stops(city="Oslo")).message


async def test_new_required_field_stops_and_is_named(site, task):
    await teach(task)
    site.page("/new", form(field("City") + field("Postal code", "required") + field("Notes")))
    assert "Postal code" in (await task.stops(city="Oslo")).message


async def test_unchanged_site_needs_no_repair(site, task):
    await teach(task)
    assert (await assert_repaired(site, task)).repairs == []


async def test_repair_is_reported_and_kept(so, site, task):
    await teach(task)
    rename_link(site)
    [repair] = (await assert_repaired(site, task)).repairs
    assert (repair.step, repair.way) == (2, "similarity")
    assert "New city" in repair.before
    assert "Add city" in repair.after
    assert repair.id in kept_repairs(so)


async def test_repair_is_not_kept_when_the_run_fails(so, site, task):
    await teach(task)
    rename_link(site)
    site.page("/save", '<p role="alert">Cities cannot be added today.</p>' + CITY)
    before = kept_repairs(so)
    await task.run("failed", city="Oslo")
    assert kept_repairs(so) == before


async def test_rejected_repair_is_never_tried_again(so, site, task):
    await teach(task)
    change_form(site, button="Save changes")
    [repair] = (await assert_repaired(site, task)).repairs
    so.home.repairs.reject(repair.id)
    site.forget()
    result = await task.stops(city="Faro")
    assert repair.id not in [again.id for again in result.repairs]


async def test_rejected_opening_of_a_fold_is_not_tried_again(so, site, task):
    await teach(task)
    fold = f"""<button type="button" aria-controls="more" aria-expanded="false"
      onclick="byId('more').style.height = 'auto'; fetch('/unfolded')">More</button>
      <div id="more" style="height: 0; overflow: clip">{NEW}</div>"""
    site.page("/", NAV.format(fold))
    [repair] = (await assert_repaired(site, task)).repairs
    assert repair.after == 'open button "More"'
    so.home.repairs.reject(repair.id)
    site.forget()
    await task.stops(city="Faro")
    assert site.received("/unfolded") == []


def kept_repairs(so):
    return {kept.repair.id for kept in so.home.repairs.list()}


@pytest.mark.parametrize(
    ("page", "content", "cause"),
    [
        ("/new", '<h1>Oslo</h1><a href="/cities/7/edit">Edit</a>', 'no field "City"'),
        ("/", NAV.format('<a class="add" href="/cities/7/edit">Add city</a>'), 'already holds "Oslo"'),
    ],
)
async def test_no_repair_ends_in_the_form_that_edits_a_record(site, task, page, content, cause):
    await teach(task)
    site.page("/cities/7/edit", form(field("City", 'value="Oslo"') + field("Notes") + hidden("id", 7)))
    site.page(page, content)
    assert cause in (await task.stops(city="Bern")).message
    assert site.saved == []
