"""Changes that no word explains, where the request or the page's build proves a repair right."""

import pytest
from support.scrap_site import field, form, hidden
from support.teaching import SHARED_BROWSER, fills_and_saves, follow, press, save, type_into

pytestmark = SHARED_BROWSER


@pytest.mark.parametrize("other", ["_again", "_save"], ids=["another name", "the same name"])
async def test_a_buttons_value_is_only_its_label_where_names_tell_the_buttons_apart(site, task, other):
    def buttons(label):
        inputs = f'<input type=submit name=_save value="{label}"> <input type=submit name={other} value=Copy>'
        site.page("/", form(field("City"), inputs))

    buttons("Save")
    await task.teach(fills_and_saves("#city", "Leeds"), "Add Leeds")
    buttons("Apply")
    await task.run("done" if other == "_again" else "stopped", city="York")
    assert site.saved == ([{"city": "York", "_save": "Apply"}] if other == "_again" else [])


async def test_an_editors_random_keys_do_not_stop_a_renamed_button(site, task):
    def editor(label):
        document = (
            "JSON.stringify({blocks: [{key: 'k' + Math.floor(1e3 + Math.random() * 9e3), text: value}]})"
        )
        box = f"""<input id=text aria-label=Text oninput="form.body.value = {document}">"""
        site.page("/", form(box + hidden("body", ""), f"<button>{label}</button>"))

    editor("Save")
    await task.teach(fills_and_saves("#text", "Hello there"), "Write Hello there")
    editor("Store")
    await task.finishes(text="Good night")
    assert "Good night" in site.saved[0]["body"]


@pytest.mark.parametrize(("sent_as", "status"), [("plan", "done"), ("note", "stopped")])
async def test_a_field_with_a_wholly_new_label_is_tried_since_the_request_must_have_its_value(
    site, task, sent_as, status
):
    def page(label, key):
        send = f"save({{{key}: document.querySelector('input').value}})"
        site.page("/", f'<label>{label} <input></label> <button onclick="{send}">Save</button>')

    page("Plan", "plan")
    await task.teach(fills_and_saves("input", "Starter"), "Choose Starter")
    page("Subscription", sent_as)
    await task.run(status, plan="Business")
    assert site.saved == [{"plan": "Business"}] * (status == "done")


async def test_a_calendar_is_read_by_its_numbers_and_turned_by_its_pair_of_arrows(site, task):
    def calendar(back, on, order):
        site.page(
            "/",
            f"""<div><b id=month></b><span><button aria-label="{back}" onclick="draw(-1)"></button>
            <button aria-label="{on}" onclick="draw(1)"></button></span><div id=days></div></div>
            <button onclick="save({{day: chosen}})">Save</button>
            <script>let month = 2, chosen;
            function draw(step) {{
              month += step;
              const last = new Date(2027, month + 1, 0);
              byId('month').textContent = last.toLocaleString('en', {{month: 'long', year: 'numeric'}});
              const days = Array.from({{length: last.getDate()}}, (_, at) => at + 1){order};
              byId('days').innerHTML = days.map(day =>
                `<button onclick="chosen = '2027-0${{month + 1}}-${{day}}'">${{day}}</button>`).join('');
            }}
            draw(0)</script>""",
        )

    async def show(page):
        await press(page, "14")
        await save(page)

    calendar("Previous month", "Next month", "")
    await task.teach(show, "Book 2027-03-14", day="2027-03-14")
    calendar("Edellinen", "Seuraava", ".reverse()")
    await task.finishes(day="2027-05-21")
    assert site.saved == [{"day": "2027-05-21"}]


async def test_a_record_that_is_styled_by_made_up_classes_is_one_of_its_list(site, task):
    def listing(dress):
        links = [("Acme", "firm"), ("Borealis", dress), ("Cobalt", "firm")]
        items = [
            f'<li><a class="{kind}" href="/edit?id={at + 21}">{name}</a></li>'
            for at, (name, kind) in enumerate(links)
        ]
        site.page("/", f"<ul>{''.join(items)}</ul>")

    async def show(page):
        await follow(page, "Acme")
        await fills_and_saves("#limit", "120")(page)

    listing("firm")
    site.route("/edit", lambda request: form(hidden("id", request.fields["id"]) + field("Limit")))
    await task.teach(show, "Set the limit of Acme to 120", customer="Acme")
    listing("css-1x9k2ab")
    await task.finishes(customer="Borealis", limit="5")
    assert site.saved == [{"id": "22", "limit": "5"}]


async def test_a_search_that_the_page_drops_is_typed_again(site, task):
    def page(drops):
        site.page(
            "/",
            f"""<input role=combobox aria-label=Firm id=firm oninput="suggest(this)">
            <ul id=list role=listbox></ul><button onclick="save({{firm: chosen}})">Save</button>
            <script>let drops = {drops}, chosen;
            function suggest(box) {{
              const isDropped = box.value == 'Borealis' && drops-- > 0;
              if (isDropped) setTimeout(() => box.value = '', 300);
              const names = ['Acme', 'Borealis'].filter(one => !isDropped && one.startsWith(box.value));
              byId('list').innerHTML = names.map(one =>
                `<li role=option onclick="chosen = '${{one}}'">${{one}}</li>`).join('');
            }}</script>""",
        )

    async def show(page):
        await type_into(page, "#firm", "Acme")
        await page.get_by_role("option", name="Acme").click()
        await save(page)

    page(0)
    await task.teach(show, "Bill Acme", firm="Acme")
    page(1)
    await task.finishes(firm="Borealis")
    assert site.saved == [{"firm": "Borealis"}]
