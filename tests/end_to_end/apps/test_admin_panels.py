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


async def test_a_header_names_no_row_though_the_sentence_begins_with_its_word(site, task):
    add = "<button type=button onclick='period.value = 1'>Add</button>"
    tags = "<li>Tags <button type=button>Add</button>"
    periods = f"<ul><li>Periods {table(['Type', 'Schedule'], [])}{add}{tags}</ul>"
    site.page("/", form(field("Name") + "<input type=hidden id=period name=period>" + periods))

    async def script(page):
        await type_into(page, "#name", "Reboot")
        await page.get_by_text("Add").first.click()
        await save(page)

    lesson = await task.teach(script, "Schedule Reboot")
    assert lesson.recipe.examples == ["Schedule {name}"]
    await task.finishes(name="Backup")
    assert site.saved == [{"name": "Backup", "period": "1"}]


async def test_a_dialog_over_another_has_its_own_button_of_the_same_name(site, task):
    modal = "role=dialog aria-modal=true class=modal style='position: fixed; inset: 20%; background: white'"
    site.page(
        "/",
        f"""<div {modal}>{field("Name")}
        <div><button onclick="second.hidden = false">Import</button></div></div>
        <div {modal} id=second hidden><p>Sure?</p>
        <div><button onclick="save({{name: byId('name').value}})">Import</button></div></div>""",
    )

    async def script(page):
        await type_into(page, "#name", "Relay")
        await page.get_by_text("Import").first.click()
        await page.get_by_text("Import").last.click()
        await see(page)

    lesson = await task.teach(script, "Import Relay")
    assert [(step.target.nth, step.target.row) for step in lesson.recipe.steps[2:]] == [(None, None)] * 2
    await task.finishes(name="Gateway")
    assert site.saved == [{"name": "Gateway"}]


async def test_a_list_that_floats_under_a_field_holds_its_suggestions(site, task):
    site.route("/page", lambda request: table(["Host"], [["Switch"], ["Modem"]]))
    site.page(
        "/",
        f"""<input aria-label=Host id=host style="display: block">
        <div style="position: absolute"><ul id=offer></ul></div>
        <div style="margin-top: 150px">{table(["Host"], [[one] for one in DEVICES])}</div>
        <a rel=next href=/page>Next</a><button onclick="save({{host: host.dataset.chosen}})">Save</button>
        <script>host.oninput = () => offer.innerHTML = `<li>${{host.value}}</li><li>${{host.value}} 2</li>`;
        offer.onclick = ({{target}}) =>
          (host.dataset.chosen = target.textContent, offer.innerHTML = '')</script>""",
    )

    async def script(page):
        await type_into(page, "#host", "Router")
        await page.locator("li").first.click()
        await save(page)

    await task.teach(script, "Watch the host Router")
    await task.finishes(host="Switch")
    assert (site.saved, site.received("/page")) == ([{"host": "Switch"}], [])
