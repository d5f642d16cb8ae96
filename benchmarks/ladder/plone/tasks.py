"""Tasks in Plone."""

import re
from datetime import datetime
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD
from ...apps.sites.plone.sample import EVENTS, NEWS, PAGE_TAGS, USERS
from ...content import added, deleted, edited
from ...hands import choose, click, hover, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import Plone

FORMS = {
    "book-request.txt": "Author:\nTitle:\n",
    "volunteer-application.txt": "Name:\nDays free:\n",
    "lost-card.txt": "Name:\nLast used on:\n",
}
LOGINS = {name: login for login, name in USERS.items()}


def form_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FORMS[name])
    return str(path)


async def sign_in(page: Page) -> None:
    await click(page.get_by_role("link", name="Log in"))
    await write(page.get_by_role("textbox", name="Login Name"), Plone.user)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Log in"))
    await toolbar(page, "Contents").wait_for()


def toolbar(page: Page, name: str) -> Locator:
    return page.locator("#edit-zone").get_by_role("link", name=name, exact=True)


def link(page: Page, name: str) -> Locator:
    return page.locator("#content").get_by_role("link", name=name, exact=True)


async def open_folder(page: Page, name: str) -> None:
    await click(page.locator("#portal-globalnav").get_by_role("link", name=name, exact=True))
    await page.get_by_role("heading", name=name, exact=True, level=1).wait_for()


async def add_new(page: Page, folder: str, kind: str) -> None:
    await open_folder(page, folder)
    await click(toolbar(page, "Add new…"))
    await click(toolbar(page, kind))


async def find(page: Page, title: str) -> None:
    await write(page.get_by_role("textbox", name="Search Site"), title)
    await press(page, "Enter")
    await click(page.locator("#search-results").get_by_role("link", name=title, exact=True))
    await page.get_by_role("heading", name=title, exact=True, level=1).wait_for()


async def filter_news(page: Page, text: str) -> None:
    await open_folder(page, "News")
    await click(toolbar(page, "Contents"))
    await link(page, next(iter(NEWS))).wait_for()
    await write(page.locator("#content").get_by_role("textbox", name="Search"), text)
    await page.locator("tr.itemRow").filter(has_not_text=text).first.wait_for(state="detached")


async def write_time(field: Locator, moment: str) -> None:
    """Fill the browser's own field for a date and a time. The year takes six digits, so Tab ends it."""
    when = datetime.fromisoformat(moment)
    await hover(field)
    await field.click(position={"x": 20, "y": 15})
    await keys(field.page, f"{when:%m%d%Y}")
    await press(field.page, "Tab")
    await keys(field.page, f"{when:%I%M%p}"[:-1])


async def save(page: Page, message: str) -> None:
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text(message))


task = TaskList("plone", "/", sign_in)


@task(
    "Add the news item {title} with the summary {summary} and the text {text}",
    [
        ("Summer reading starts", "Six books in six weeks", "Pick up a card at any branch."),
        ("New café at Harbour", "Open from Monday", "It serves tea, coffee & cake until five."),
        ("Children's author visits", "One afternoon only", "Seats are free, but please book ahead."),
    ],
    lambda v: [
        added(
            "news item",
            v["title"],
            id=...,
            folder="News",
            state="private",
            description=v["summary"],
            text=f"<p>{v['text']}</p>",
        )
    ],
)
async def add_news_item(page: Page, v: Values) -> None:
    await add_new(page, "News", "News Item")
    await mistype(page.get_by_role("textbox", name="Title"), v["title"])
    await write(page.get_by_role("textbox", name="Summary"), v["summary"])
    await write(page.frame_locator(".tox-edit-area iframe").locator("body"), v["text"])
    await save(page, "Item created")


@task(
    "Add the event {title} at {place} from {start} to {end}",
    [
        ("Family history day", "Central branch", "2036-05-12 10:00", "2036-05-12 15:30"),
        ("Writers' circle", "Harbour café", "2036-06-03 18:15", "2036-06-03 20:00"),
        ("Autumn book sale", "Town hall", "2036-10-24 09:00", "2036-10-25 13:00"),
    ],
    lambda v: [
        added(
            "event",
            v["title"],
            id=...,
            folder="Events",
            state="private",
            location=v["place"],
            start=v["start"],
            end=v["end"],
        )
    ],
)
async def add_event(page: Page, v: Values) -> None:
    await add_new(page, "Events", "Event")
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await write_time(page.get_by_role("textbox", name="Event Starts"), v["start"])
    await write_time(page.get_by_role("textbox", name="Event Ends"), v["end"])
    await write(page.get_by_role("textbox", name="Location"), v["place"])
    await save(page, "Item created")


@task(
    "Change the summary of the page {page} to {summary}",
    [
        ("Meeting rooms", "Three rooms for up to 40 people"),
        ("Opening hours", "We're open six days a week"),
        ("Fees 2024", "Replaced in January 2025"),
    ],
    lambda v: [edited("document", v["page"], description=v["summary"])],
)
async def change_summary(page: Page, v: Values) -> None:
    await find(page, v["page"])
    await click(toolbar(page, "Edit"))
    await mistype(page.get_by_role("textbox", name="Summary"), v["summary"])
    await save(page, "Changes saved")


@task(
    "Add the tag {tag} to the service page {page}",
    [("Families", "Home delivery"), ("Members", "Book clubs"), ("Adults", "Study desks")],
    lambda v: [edited("document", v["page"], subjects=sorted([PAGE_TAGS[v["page"]], v["tag"]]))],
)
async def tag_page(page: Page, v: Values) -> None:
    await open_folder(page, "Services")
    await click(link(page, v["page"]))
    await stray_click(page.get_by_role("heading", name=v["page"], exact=True, level=1))
    await click(toolbar(page, "Edit"))
    await click(link(page, "Categorization"))
    await write(page.locator("#formfield-form-widgets-IDublinCore-subjects .select2-input"), v["tag"])
    await click(page.locator("#select2-drop").get_by_text(v["tag"], exact=True))
    await save(page, "Changes saved")


@task(
    "Publish the news items {titles}",
    [
        "Central closes for repairs and Harbour closes for repairs",
        "Eastgate closes for repairs, Millfield closes for repairs and Harbour opens a seed library",
        "Central opens a seed library and Westgate opens a seed library",
    ],
    lambda v: [edited("news item", title, state="published", effective=...) for title in items(v["titles"])],
)
async def publish_news(page: Page, v: Values) -> None:
    await open_folder(page, "News")
    await click(toolbar(page, "Contents"))
    await click(link(page, "30"))
    for title in items(v["titles"]):
        await click(page.get_by_role("row").filter(has_text=title).get_by_role("checkbox"))
    await click(link(page, "State"))
    await choose(page.locator(".popover.active select"), "Publish")
    await click(page.locator(".popover.active").get_by_role("button", name="Apply"))
    await see(page.get_by_text("Successfully modified items"))


@task(
    "Delete the page {page}",
    ["Donations 2023", "Book clubs", "Privacy 2024"],
    lambda v: [deleted("document", v["page"])],
)
async def delete_page(page: Page, v: Values) -> None:
    await find(page, v["page"])
    await click(toolbar(page, "Actions"))
    await click(toolbar(page, "Delete"))
    await click(page.get_by_role("dialog").get_by_role("button", name="Delete"))
    await see(page.get_by_text("has been deleted"))


@task(
    "Upload {file} to the folder Forms with the title {title}",
    [
        (form_file("book-request.txt"), "Book request"),
        (form_file("volunteer-application.txt"), "Volunteer's application"),
        (form_file("lost-card.txt"), "Report a lost card"),
    ],
    lambda v: [
        added("file", v["title"], id=..., folder="Forms", file=[name := Path(v["file"]).name, FORMS[name]])
    ],
)
async def upload_form(page: Page, v: Values) -> None:
    await add_new(page, "Forms", "File")
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await upload(page.get_by_role("button", name="Choose File"), v["file"])
    await save(page, "Item created")


@task(
    "Look up where the event {event} takes place",
    ["Chess club at Harbour", "Repair café at Eastgate", "Story time at Central"],
    gives=lambda v: value(EVENTS[v["event"]][0]),
)
async def look_up_place(page: Page, v: Values) -> None:
    await find(page, v["event"])
    await stray_click(page.get_by_role("heading", name=v["event"], level=1))
    await read(page.locator("#content").get_by_text(EVENTS[v["event"]][0]))


def news_of(branch: str) -> list[dict[str, object]]:
    return [{"Title": title, "Review state": state} for title, state in NEWS.items() if branch in title]


@task(
    "List the news items about {branch} with their review states",
    ["Harbour", "Westgate", "Millfield"],
    gives=lambda v: table(news_of(v["branch"])),
)
async def list_news(page: Page, v: Values) -> None:
    await filter_news(page, v["branch"])
    await read(page.get_by_role("cell", name=v["branch"]).first, whole_list=True)


@task(
    "Let {person} edit the folder {folder}",
    [("Dee Castell", "Policies"), ("Ann Berg", "Events"), ("Hedda Bergman", "Services")],
    lambda v: [edited("folder", v["folder"], shared=[f"{LOGINS[v['person']]}: Editor"])],
)
async def share_folder(page: Page, v: Values) -> None:
    await open_folder(page, v["folder"])
    await click(toolbar(page, "Sharing"))
    await write(page.get_by_role("textbox", name="Search for user or group"), v["person"])
    await click(page.locator("#content").get_by_role("button", name="Search"))
    row = page.get_by_role("row", name=re.compile(rf"\b{v['person']}\b"))
    await click(row.locator("[name^='entries.role_Editor']"))
    await save(page, "Changes saved")
