"""Habits of back offices, each taught from a sentence alone and asked for with another."""

from support.scrap_site import field, form, hidden, table
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER

PARCELS = ["Alpha", "Bravo", "Delta", "Echo"]
TICKS = [(f"<input type=checkbox name=parcel value={name} aria-label=Tick>", name) for name in PARCELS]


def options(*labels):
    return "".join(f"<option>{label}" for label in labels)


async def tick(page):
    for name in PARCELS[:2]:
        await page.locator(f"[value={name}]").click()


async def test_an_option_is_named_without_its_details(site, task):
    drivers = options(
        "Nobody", "Ida Marsh (imarsh)", "Leo Grant (lgrant)", "Uma Reid (ur1)", "Uma Reid (ur2)"
    )
    site.page("/", form(f"<label>Driver <select name=driver>{drivers}</select></label>"))

    async def script(page):
        await page.get_by_label("Driver").focus()
        await page.keyboard.type("Ida")
        await save(page)

    await task.teach(script, "Hand the van over to Ida Marsh")
    assert "2 options" in (await task.stops(driver="Uma Reid")).message
    for driver in ("Leo Grant", "Uma Reid (ur2)"):
        await task.finishes(driver=driver)
    assert site.saved == [{"driver": "Leo Grant (lgrant)"}, {"driver": "Uma Reid (ur2)"}]


async def test_the_same_toolbar_stands_above_and_below_a_table(site, task):
    def bar(name):
        return f"""<div class="bar {name}"><div class=tools><label for={name}>With the ticked</label>
          <select id={name} name={name}>{options("Choose", "Archive")}</select> <button>Go</button></div>
          <div class=tools><label>Show <select>{options("All")}</select></label>
          <button type=button>Show</button></div></div>"""

    site.page("/", form(bar("upper") + table(["", "Parcel"], TICKS) + bar("lower"), buttons=""))

    async def script(page):
        await tick(page)
        await page.locator("#upper").focus()
        await page.keyboard.type("Archive")
        await page.get_by_text("Go").first.click()
        await see(page)

    await task.teach(script, "Archive the parcels Alpha and Bravo")
    await task.finishes(parcels=["Delta", "Echo"])
    assert site.saved == [{"upper": "Archive", "parcel": ["Delta", "Echo"], "lower": "Choose"}]


async def test_one_rows_menu_acts_on_all_the_ticked_rows(site, task):
    rows = [(*row, "<a href=# onclick='menu.hidden = false'>More</a>") for row in TICKS]
    menu = "<ul id=menu hidden><li><a href=# onclick='document.forms[0].submit()'>Hold</a></ul>"
    site.page("/", form(table(["", "Parcel", ""], rows), buttons="") + menu)

    async def script(page):
        await tick(page)
        await follow(page.locator("tr", has_text="Bravo"), "More")
        await follow(page, "Hold")
        await see(page)

    await task.teach(script, "Halte Alpha und Bravo zurück")
    assert task.lesson.recipe.examples == ["Halte {parcels} zurück"]
    await task.finishes(parcels=["Alpha", "Delta", "Echo"])
    assert site.saved == [{"parcel": ["Alpha", "Delta", "Echo"]}]


async def test_a_name_that_the_app_makes_of_a_file_follows_that_file(site, task, tmp_path):
    site.page(
        "/",
        f"""<label>Add picture <input type=file id=pick></label><div id=tiles></div>
        {form(hidden("picture", "") + field("Caption"))}<script>
        const add = (name) => tiles.insertAdjacentHTML('afterbegin',
          `<button onclick="document.forms[0].picture.value = '${{name}}'">${{name}}</button>`);
        ['meadow', 'forest'].forEach(add);
        pick.onchange = () => add(pick.files[0].name.split('.')[0]);</script>""",
    )
    for name in ("harbour.png", "castle.png"):
        (tmp_path / name).write_text("picture")

    async def script(page):
        await page.set_input_files("#pick", tmp_path / "harbour.png")
        await press(page, "harbour")
        await type_into(page, "#caption", "Boats")
        await save(page)

    await task.teach(script, "Upload harbour.png with the caption Boats")
    await task.finishes(file=tmp_path / "castle.png", caption="Towers")
    assert site.saved == [{"picture": "castle", "caption": "Towers"}]


async def test_a_noun_of_the_sentence_is_no_value_but_a_folder_in_a_side_tree_is(site, task):
    folders = "".join(f"<li><a href='/?folder={name}'>{name}</a>" for name in ("Inbox", "Drafts", "Travel"))
    tools = "<ul><li><a href=#>Note Manager</a><li><a href=#>Note</a><li><a href=#>Tags</a></ul>"
    site.route(
        "/",
        lambda request: (
            f"<nav><ul>{folders}</ul></nav>{tools}"
            + form(hidden("folder", request.fields.get("folder", "")) + field("Title"))
        ),
    )

    async def script(page):
        for link in ("Travel", "Note", "Note Manager"):
            await follow(page, link)
        await type_into(page, "#title", "Visas")
        await save(page)

    await task.teach(script, "File the Note Visas in the folder Travel")
    assert task.lesson.recipe.examples == ["File the Note {title} in the folder {folder}"]
    await task.finishes(title="Ideas", folder="Drafts")
    assert site.saved == [{"folder": "Drafts", "title": "Ideas"}]


async def test_the_user_and_the_password_are_asked_in_two_dialogs(site, task):
    site.route("/call", lambda _: {"ok": True})
    site.page(
        "/",
        """<div id=view></div><script>
        const ask = (label, type, role) => new Promise((done) => {
          view.innerHTML =
            `<form role=${role}><label>${label} <input type=${type}></label><button>OK</button></form>`;
          view.firstChild.onsubmit = (event) => (event.preventDefault(), done(event.target[0].value));
        });
        setTimeout(async () => {
          const user = await ask('User name', 'text', 'dialog');
          await post('/call', {user, password: await ask('Password', 'password', 'dialog')});
          save({note: await ask('Note', 'text', 'group')});
        }, 400)</script>""",
    )

    async def script(page):
        for label, text in (("User name", "ann"), ("Password", "a long secret"), ("Note", "Hello")):
            await page.get_by_label(label).click()
            await page.keyboard.type(f"{text}\n")
        await see(page)

    await task.teach(script, "Keep the note Hello")
    await task.finishes(note="Goodbye")
    assert site.received("/call") == [{"user": "ann", "password": "a long secret"}]
    assert site.saved == [{"note": "Goodbye"}]


async def test_a_chip_field_gets_its_value_once(site, task):
    chips = """<p><label for=to>To</label><span id=box>
      <input id=to name=to style="position: absolute; opacity: 0; width: 9px">
      <input id=entry aria-label=To></span></p><script>
      to.onfocus = () => entry.focus();
      const chip = () => {
        const text = entry.value.replace(',', '').trim();
        entry.value = '';
        if (!text) return;
        entry.before(Object.assign(document.createElement('span'), {textContent: text, className: 'chip'}));
        to.value = [...box.querySelectorAll('.chip')].map((one) => one.textContent).join(', ');
      };
      entry.onblur = chip;
      entry.oninput = () => entry.value.endsWith(',') && chip()</script>"""
    site.page("/", form(chips + field("Subject")))

    async def script(page):
        await type_into(page, "#entry", "ann@example.com")
        await type_into(page, "#subject", "Lunch")
        await save(page)

    await task.teach(script, "Write to ann@example.com about Lunch")
    await task.finishes(to="bo@example.com", subject="Tea")
    assert site.saved == [{"to": "bo@example.com", "subject": "Tea"}]


async def test_what_a_page_sends_as_it_is_left_does_not_put_its_save_in_doubt(site, task):
    site.route("/draft", lambda _: {"ok": True})
    site.page(
        "/",
        table(["Parcel"], [[f"<a href='/edit?id={10 + at}'>{one}</a>"] for at, one in enumerate(PARCELS)]),
    )
    site.route(
        "/edit",
        lambda request: (
            form(hidden("id", request.fields["id"]) + field("Note"))
            + "<script>document.forms[0].onsubmit = () => onpagehide = () => "
            + f"post('/draft', {{drop: {request.fields['id']}}})</script>"
        ),
    )

    async def script(page):
        await follow(page, "Bravo")
        await type_into(page, "#note", "Fragile")
        await save(page)

    await task.teach(script, "Note Fragile on Bravo")
    await task.finishes(parcel="Echo", note="Heavy")
    assert site.saved == [{"id": "13", "note": "Heavy"}]


async def test_values_stand_inside_what_is_typed_and_what_the_app_says(site, task):
    site.page("/", form(field("Alias") + field("Domain") + field("Until") + field("Rule")))

    def store(request):
        site.saved.append(request.fields)
        return f"<p role=status>Das Postfach {request.fields['alias']}@{request.fields['domain']} steht!</p>"

    async def script(page):
        typed = {
            "alias": "sales",
            "domain": "example.com",
            "until": "2030/08/23 18:00",
            "rule": "to [[Ida Marsh]]",
        }
        for name, text in typed.items():
            await type_into(page, f"#{name}", text)
        await press(page, "Save")
        await see(page, "steht")

    site.route("/save", store)
    await task.teach(script, "Send sales at example.com to Ida Marsh until 23.08.2030")
    await task.finishes(alias="press", domain="example.org", until="2031-01-31", rule="Leo Grant")
    assert site.saved == [
        {"alias": "press", "domain": "example.org", "until": "2031/01/31 18:00", "rule": "to [[Leo Grant]]"}
    ]


async def test_a_deeply_built_card_is_known_by_its_title(site, task):
    cards = "".join(
        f"""<div class=card><div class=head><div><div><div class=line><p>{name} ({at} slots)</p>
          <div><button onclick="save({{gone: '{name}'}})">Delete</button></div>
          </div></div></div></div><p>{at}</p></div>"""
        for at, name in enumerate(["exports", "imports", "reports"], 4)
    )
    site.page("/", cards)

    async def script(page):
        await page.get_by_role("button").first.click()
        await see(page)

    await task.teach(script, "Delete the pool exports")
    await task.finishes(pool="reports")
    assert site.saved == [{"gone": "reports"}]


async def test_each_item_of_a_list_is_searched_for_and_then_switched(site, task):
    site.page(
        "/",
        f"""<input type=search aria-label=Search id=query><ul id=found></ul><script>
        query.oninput = () => found.innerHTML = {PARCELS}.map((name, at) => name != query.value ? '' :
          `<li><a href=/${{name}}>${{name}}</a><p><span>Due on day ${{at}}</span>
           <input type=checkbox onchange="save({{held: '${{name}}'}})"></p>`).join('')</script>""",
    )

    async def script(page):
        for name in PARCELS[:2]:
            await type_into(page, "#query", name)
            await page.get_by_role("checkbox").click()
            await page.wait_for_timeout(300)

    lesson = await task.teach(script, "Hold Alpha and Bravo", writes=2)
    (items,) = lesson.recipe.params
    await task.finishes(**{items: ["Echo", "Alpha", "Delta"]})
    assert site.saved == [{"held": "Echo"}, {"held": "Alpha"}, {"held": "Delta"}]


async def test_rows_that_are_numbered_in_their_fields_are_followed_through_a_confirmation(site, task):
    def listing(_):
        rows = [
            (f"<input type=checkbox name=row[{at}] value='id is {name}'>", name)
            for at, name in enumerate(PARCELS)
        ]
        return form(table(["", "Parcel"], rows), "<button>Delete</button>", action="/ask")

    def ask(request):
        kept = "".join(hidden(name.replace("row", "selected"), text) for name, text in request.fields.items())
        return form(f"<p>Really?</p>{kept}", "<input type=submit value=Yes>")

    def delete(request):
        site.saved.append(sorted(text.removeprefix("id is ") for text in request.fields.values()))
        return "<p role=status>The parcels were deleted.</p>"

    async def script(page):
        for name in PARCELS[:2]:
            await page.locator("tr", has_text=name).get_by_role("checkbox").click()
        await press(page, "Delete")
        await press(page, "Yes")
        await see(page, "were deleted")

    for path, handler in (("/", listing), ("/ask", ask), ("/save", delete)):
        site.route(path, handler)
    await task.teach(script, "Delete Alpha and Bravo")
    await task.finishes(parcels=["Bravo", "Delta", "Echo"])
    assert site.saved == [["Bravo", "Delta", "Echo"]]
