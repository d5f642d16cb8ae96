"""What a wiki's pages do: texts that mention their own page, linked names in messages, aliases in a list."""

from support.scrap_site import field, form, redirect
from support.teaching import SHARED_BROWSER, follow, press, save, see, type_into

pytestmark = SHARED_BROWSER


async def test_a_line_is_added_to_a_page_whose_text_does_not_mention_its_name(site, task):
    pages = {"1": ("Holiday rota", "The holiday rota is below."), "2": ("Bike shed", "Key at reception.")}
    links = "".join(f'<li><a href="/{id_}">{title}</a></li>' for id_, (title, _) in pages.items())
    site.page("/", f'<ul>{links}<li><a class="alias" href="/2">Cycles</a></li></ul>')

    def store(request):
        site.saved.append(request.fields)
        title = pages[request.fields["id"]][0]
        return (
            f'<p role="status">"<span id="name"><a class="page" href="/">{title}</a></span>" was saved.</p>'
        )

    site.route("/save", store)
    for id_, (title, text) in pages.items():
        editor = form(f'<textarea name="text" aria-label="Text">{text}</textarea>', action=f"/save?id={id_}")
        site.page(f"/{id_}", f"<h1>{title}</h1>{editor}")

    async def show(page):
        await follow(page, "Holiday rota")
        await page.get_by_label("Text").click()
        await page.keyboard.press("Control+End")
        await page.keyboard.type("\nClosed on Friday")
        await press(page, "Save")
        await see(page, "was saved")

    lesson = await task.teach(show, 'Add "Closed on Friday" to the page Holiday rota')
    assert list(lesson.recipe.params) == ["page", "text"]
    stopped = await task.stops(page="Cycles", text="Lock it")
    assert "The page has that name, but not placed or marked like" in stopped.message
    result = await task.finishes(page="Bike shed", text="Lock it")
    assert site.saved == [{"id": "2", "text": "Key at reception.\r\nLock it"}]
    assert '"Bike shed" was saved.' in result.message


async def test_plain_sentences_say_that_a_user_was_blocked_or_is_not_there(site, task):
    def look_up(request):
        name = request.fields.get("name")
        button = form("", "<button>Block</button>", f"/block?name={name}")
        found = button if name in ("Ann", "Bob") else f'<p>There is no user "{name}".</p>'
        return '<form><label>User <input name="name"></label></form>' + found * bool(name)

    def block(request):
        site.saved.append(request.fields)
        return f"<p>{request.fields['name']} has been blocked.</p>"

    site.route("/", look_up)
    site.route("/block", block)

    async def show(page):
        await page.get_by_label("User").click()
        await page.keyboard.type("Ann\n")
        await press(page, "Block")
        await see(page, "has been blocked")

    await task.teach(show, "Block Ann", user="Ann")
    assert 'There is no user "Anne".' in (await task.stops(user="Anne")).message
    assert (await task.finishes(user="Bob")).checked
    assert site.saved == [{"name": "Bob"}]


async def test_a_page_in_another_folder_is_deleted_by_the_same_operation(site, task):
    paths = {"Donations": "/policies/donations", "Book clubs": "/services/groups/book-clubs"}
    site.page("/", "".join(f'<p><a href="{path}">{name}</a></p>' for name, path in paths.items()))
    for name, path in paths.items():
        folder = path.rpartition("/")[0]
        site.page(path, f"<h1>{name}</h1>" + form("", "<button>Delete</button>", f"{path}/delete"))
        site.route(f"{path}/delete", lambda one, to=folder: site.saved.append(one.path) or redirect(to))
        site.page(folder, f'<p role="status">{name} has been deleted.</p>')

    async def show(page):
        await follow(page, "Donations")
        await press(page, "Delete")
        await see(page, "has been deleted")

    await task.teach(show, "Delete the page Donations", page="Donations")
    await task.finishes(page="Book clubs")
    assert site.saved == ["/services/groups/book-clubs/delete"]


async def test_a_kind_of_page_is_no_value_and_a_day_with_its_time_is_one(site, task):
    site.page("/", '<a href="/new">News Item</a> <a href="/other">Event</a>')
    site.page("/new", form(field("Title") + field("Starts", 'type="datetime-local"')))

    async def show(page):
        await follow(page, "News Item")
        await type_into(page, "#title", "Open day")
        await page.click("#starts", position={"x": 8, "y": 10})
        await page.keyboard.type("05122036")
        await page.keyboard.press("Tab")
        await page.keyboard.type("1000A")
        await save(page)

    lesson = await task.teach(show, "Add the news item Open day from 2036-05-12 10:00")
    assert lesson.recipe.examples == ["Add the news item {title} from {starts}"]
    await task.finishes(title="Book sale", starts="24 October 2036 at 6:15 pm")
    assert site.saved == [{"title": "Book sale", "starts": "2036-10-24T18:15"}]
    site.forget()
    assert "could be" in (await task.stops(title="Book sale", starts="03/04/2036 10:00")).message
