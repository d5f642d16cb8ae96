"""Choosing: the choice is a parameter, and it is set, not toggled."""

import json

import pytest
from playwright.async_api import expect
from support.scrap_site import after, field, form, hidden
from support.teaching import SHARED_BROWSER, save, type_into

pytestmark = SHARED_BROWSER

COUNTRIES = ["Austria", "Guinea-Bissau", "Guinea", "Nigeria", "Niger", "Norway", "Portugal"]


def select(attributes=""):
    options = "".join(f'<option value="{n}">{name}</option>' for n, name in enumerate(COUNTRIES))
    return f"""<p><label for="country">Country</label>
      <select id="country" name="country" style="width: 240px" {attributes}>{options}</select></p>"""


def code(country):
    return str(COUNTRIES.index(country))


async def test_select(site, task):
    site.page("/", form(select()))

    async def show(page):
        await page.click("label")
        await page.keyboard.type("Nor")
        await save(page)

    await task.teach(show, "Ship to Norway", country="Norway")
    await task.finishes(country="Niger")
    assert site.saved == [{"country": code("Niger")}]
    assert task.kinds == ["select", "click"]


async def test_select_multiple(site, task):
    site.page("/", form(select('multiple size="7"')))

    async def show(page):
        await page.click("option:text-is('Austria')")
        await page.click("option:text-is('Norway')", modifiers=["ControlOrMeta"])
        await save(page)

    await task.teach(show, "Ship to Austria and Norway", countries=["Austria", "Norway"])
    await task.finishes(countries=["Guinea", "Niger", "Portugal"])
    assert site.saved == [{"country": [code("Guinea"), code("Niger"), code("Portugal")]}]


@pytest.mark.parametrize("typed", ["", "nor"], ids=["browsed", "searched"])
async def test_select2(site, task, widget, typed):
    site.page("/", widget("select2") + form(select()) + "<script>$('#country').select2()</script>")

    async def show(page):
        await page.click(".select2-selection")
        if typed:
            await type_into(page, ".select2-search__field", typed)
        await page.click(".select2-results__option:text-is('Norway')")
        await save(page)

    await task.teach(show, "Ship to Norway", country="Norway")
    await task.finishes(country="Niger")
    assert site.saved == [{"country": code("Niger")}]


@pytest.mark.parametrize("hand", ["mouse", "keyboard"])
async def test_aria_combobox(site, task, widget, hand):
    props = json.dumps({"label": "Country", "name": "country", "choices": COUNTRIES})
    mount = f"<script>mountCombobox(byId('box'), {props})</script>"
    site.page("/", widget("downshift") + form('<div id="box"></div>') + mount)

    async def show(page):
        await type_into(page, "[role=combobox]", "nor")
        if hand == "mouse":
            await page.get_by_role("option", name="Norway").click()
        else:
            await expect(page.get_by_role("option")).to_have_text(["Norway"])  # the list lags behind the keys
            await page.keyboard.press("ArrowDown")
            await page.keyboard.press("Enter")
        await save(page)

    await task.teach(show, "Ship to Norway", country="Norway")
    await task.finishes(country="Guinea")
    assert site.saved == [{"country": "Guinea"}]


async def test_late_autocomplete(site, task, widget):
    def suggest(request):
        term = request.fields["term"].lower()
        return [{"label": name, "id": code(name)} for name in COUNTRIES if term in name.lower()]

    site.route("/suggest", after(0.8, suggest))
    site.page(
        "/",
        widget("jquery-ui")
        + form(field("Country") + hidden("id", ""))
        + """<script>
      $('#country').autocomplete({source: '/suggest', select: (_, ui) => { $('[name=id]').val(ui.item.id) }})
    </script>""",
    )

    async def show(page):
        await type_into(page, "#country", "nor")
        await page.click(".ui-menu-item >> text=Norway")
        await save(page)

    await task.teach(show, "Ship to Norway", country="Norway")
    await task.finishes(country="Niger")
    assert site.saved == [{"country": "Niger", "id": code("Niger")}]


async def test_radio_group(site, task):
    speeds = enumerate(["Standard", "Express", "Overnight"])
    radios = "".join(f'<label><input type="radio" name="speed" value="{n}"> {s}</label>' for n, s in speeds)
    site.page("/", form(f"<fieldset><legend>Delivery</legend>{radios}</fieldset>"))

    async def show(page):
        await page.get_by_label("Express").click()
        await save(page)

    await task.teach(show, "Deliver by Express", delivery="Express")
    await task.finishes(delivery="Overnight")
    assert site.saved == [{"speed": "2"}]


@pytest.mark.parametrize("asked", ["2031-07-01", "2030-12-30"], ids=["later", "last-year"])
@pytest.mark.parametrize(
    ("name", "mount", "next_month", "day"),
    [
        ("flatpickr", "flatpickr('#due')", ".flatpickr-next-month", "[aria-label='April 17, 2031']"),
        (
            "jquery-ui",
            "$('#due').datepicker({dateFormat: 'yy-mm-dd'})",
            ".ui-datepicker-next",
            "a:text-is('17')",
        ),
    ],
    ids=["flatpickr", "jquery-ui"],
)
async def test_calendar_in_another_month(site, task, widget, name, mount, next_month, day, asked):
    site.page(
        "/", widget(name) + form(field("Due", 'readonly value="2031-03-10"')) + f"<script>{mount}</script>"
    )

    async def show(page):
        await page.click("#due")
        await page.click(next_month)
        await page.click(day)
        await save(page)

    await task.teach(show, "Make it due on 2031-04-17", due="2031-04-17")
    await task.finishes(due=asked)
    assert site.saved == [{"due": asked}]


async def subscribe(page):
    await type_into(page, "#email", "sales@example.com")
    await page.click("#newsletter")
    await save(page)


async def test_checkbox_already_in_the_wanted_state(site, task):
    site.page("/", form(field("Email") + field("Newsletter", 'type="checkbox"')))
    await task.teach(subscribe, "Subscribe sales@example.com", email="sales@example.com")
    site.page("/", form(field("Email") + field("Newsletter", 'type="checkbox" checked')))
    await task.finishes(email="help@example.org")
    assert site.saved == [{"email": "help@example.org", "newsletter": "on"}]


async def test_checkbox_is_a_parameter(site, task):
    site.page("/", form(field("Email") + field("Newsletter", 'type="checkbox"')))
    await task.teach(subscribe, "Add sales@example.com", email="sales@example.com", newsletter="true")
    site.page("/", form(field("Email") + field("Newsletter", 'type="checkbox" checked')))
    await task.finishes(email="help@example.org", newsletter=False)
    assert site.saved == [{"email": "help@example.org"}]


async def test_radio_button_that_is_dressed_unlike_the_rest_of_its_group(site, task):
    def radios(dress):
        plain = '<label><input type="radio" class="dot" name="size" value="{0}"> {0}</label>'
        return form(plain.format("Small") + plain.format("Medium") + dress.format(plain.format("Large")))

    async def show(page):
        await page.get_by_label("Medium").click()
        await save(page)

    site.page("/", radios("{}"))
    await task.teach(show, "Order a Medium", size="Medium")
    site.page("/", radios("<div><b>{}</b></div>"))
    await task.finishes(size="Large")
    assert site.saved == [{"size": "Large"}]


async def test_a_click_on_the_box_round_a_chooser_is_one_on_its_field(site, task):
    people = "".join(f"<div class=item><div>{name}</div></div>" for name in ("Ann", "Bo", "Cy", "Dee"))
    site.page(
        "/",
        f"""<div class=part><h2>Access</h2><div id=box style="border: 1px solid; width: 400px"><div><div>
        <span id=chips></span><input role=combobox aria-label=Owners style="width: 4px; border: 0">
        </div></div></div></div><div class=part><h2>Other</h2></div>
        <div id=list class=dropdown hidden style="position: absolute; top: 300px">{people}</div>
        <button onclick="save({{owners: [...chips.children].map((one) => one.textContent)}})">Save</button>
        <script>box.onclick = () => list.hidden = false;
        list.onclick = ({{target}}) => chips.append(target.cloneNode(true));
        document.querySelector('h2').onclick = () => list.hidden = true</script>""",
    )

    async def script(page):
        await page.click("#box")
        for name in ("Ann", "Bo"):
            await page.locator("#list").get_by_text(name).click()
        await page.get_by_text("Access").click()
        await save(page)

    lesson = await task.teach(script, "Make Ann and Bo the owners")
    (owners,) = lesson.recipe.params
    await task.finishes(**{owners: ["Dee", "Cy", "Bo"]})
    assert site.saved == [{"owners": ["Dee", "Cy", "Bo"]}]
