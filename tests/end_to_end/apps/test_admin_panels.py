"""Habits of admin panels that are drawn on the server and dressed with scripts."""

from support.scrap_site import field, form, redirect, table
from support.teaching import SHARED_BROWSER, press, save, see, type_into

pytestmark = SHARED_BROWSER

DEVICES = ["Router", "Printer", "Switch"]


async def test_a_login_whose_password_is_marked_as_new_is_a_login(site, task):
    def sign_in(_):
        answer = redirect("/")
        answer.set_cookie("session", "open")
        return answer

    fields = field("User") + field("Password", "type=password autocomplete=new-password")
    login = form(fields, "<button>Enter</button>", "/login")
    site.route("/", lambda request: form(field("Note")) if request.cookies.get("session") else login)
    site.route("/login", sign_in)

    async def script(page):
        await type_into(page, "#user", "admin")
        await type_into(page, "#password", "a long secret")
        await press(page, "Enter")
        await type_into(page, "#note", "Hello")
        await save(page)

    lesson = await task.teach(script, "Keep the note Hello")
    assert (len(lesson.recipe.login), list(lesson.recipe.params)) == (3, ["note"])
    await task.finishes(note="Goodbye")
    assert site.saved == [{"note": "Goodbye"}]


async def test_a_tooltip_under_the_resting_pointer_is_no_message(site, task):
    tip = "<div role=tooltip>Runs the action.</div><div aria-live=assertive>Runs the action.</div>"
    site.page("/", form(field("Note")))
    site.page("/saved", f"<p>Filed</p>{tip}")

    async def script(page):
        await type_into(page, "#note", "Hello")
        await press(page, "Save")
        await see(page, "Filed")

    lesson = await task.teach(script, "Keep the note Hello")
    assert lesson.recipe.steps[-1].expect is None
    site.page("/saved", "<p>Filed</p>")
    await task.finishes(note="Goodbye")
    assert site.saved == [{"note": "Goodbye"}]


async def test_a_pagers_count_is_no_label_of_the_list_beside_it(site, task):
    def listing(total):
        rows = [(f"<input type=checkbox name=device value={name}>", name) for name in DEVICES]
        actions = "<div><select name=what><option>Choose<option>Disable</select></div>"
        return form(f"{table(['', 'Device'], rows)}<div>1 to 3 of {total}</div>{actions}")

    async def script(page):
        await page.locator("[value=Router]").click()
        await page.locator("select").focus()
        await page.keyboard.type("Disable")
        await save(page)

    site.page("/", listing(3))
    lesson = await task.teach(script, "Disable the device Router")
    assert lesson.recipe.steps[2].target.name == "what"
    site.page("/", listing(4))
    assert not (await task.finishes(device="Switch")).repairs
    assert site.saved == [{"device": "Switch", "what": "Disable"}]


async def test_a_name_on_one_line_of_a_cell_names_its_row(site, task):
    buyers = {"Dee Berg": "dee", "Ann Dunn": "ann", "Mary Ann Dunn": "mary", "Mary Jo Lind": "jo"}
    rows = [
        (f"{user}@example.com<br>{name}", f"<button onclick=\"save({{paid: '{user}'}})\">Paid</button>")
        for name, user in buyers.items()
    ]
    site.page("/", table(["Buyer", ""], rows))

    async def script(page):
        await press(page.locator("tr", has_text="Dee"), "Paid")
        await see(page)

    await task.teach(script, "Mark the order of Dee Berg")
    await task.stops(buyer="Jo Lind")
    await task.finishes(buyer="Ann Dunn")
    assert site.saved == [{"paid": "ann"}]


async def test_an_options_details_stay_where_they_tell_it_from_another(site, task):
    labels = [f"{what} - {kind}" for what in ("Orders", "Fees") for kind in ("CSV (commas)", "CSV (tabs)")]
    options = "".join(f"<option>{one}" for one in ["Choose", *labels, "Orders - TXT (commas)"])
    site.page("/", form(f"<label>Format <select name=format>{options}</select></label>"))

    async def script(page):
        await page.get_by_label("Format").focus()
        await page.keyboard.type("O")
        await save(page)

    await task.teach(script, "Send the report as CSV")
    await task.finishes(format="TXT")
    assert site.saved == [{"format": "Orders - TXT (commas)"}]


async def test_a_button_may_count_the_ticked_rows_and_a_green_status_is_no_message(site, task):
    count = "drop.textContent = `Drop (${document.querySelectorAll(':checked').length})`"
    rows = [(f'<input type=checkbox name=device value={one} onchange="{count}">', one) for one in DEVICES]
    site.page("/", form(table(["", "Device"], rows), "<button id=drop>Drop</button>"))
    site.page(
        "/saved", "<p role=status>Saved.</p><h1>Rack <span class='label label-success'>Paid</span></h1>"
    )

    async def script(page):
        for name in DEVICES[:2]:
            await page.locator(f"[value={name}]").click()
        await save(page, "Drop (2)")

    lesson = await task.teach(script, "Drop the devices Router and Printer")
    assert [one.messages for one in lesson.evidence.steps.values() if one.messages] == [["Saved."]]
    assert not (await task.finishes(devices=["Switch"])).repairs
    assert site.saved == [{"device": "Switch"}]
