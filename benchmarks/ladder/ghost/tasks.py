"""Tasks in Ghost."""

import re
import unicodedata
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import PASSWORD
from ...apps.sites.ghost.sample import DRAFTS, PUBLISHED, READERS, email_of
from ...content import Change, added, deleted, edited
from ...hands import choose, click, keys, manner, mistype, read, see, stray_click, upload, write
from ...outputs import Wanted, value
from ...tasks.samples import picture
from ...tasks.task import TaskList, Values
from ..words import items
from .app import Ghost, fingerprint


def slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return re.sub(r"\W+", "-", plain.replace("'", ""))


async def sign_in(page: Page) -> None:
    if manner.get().person:
        page.set_default_timeout(45_000)  # on a busy machine the first page outlasts the usual patience
    await write(page.get_by_label("Email address"), Ghost.user)
    await write(page.get_by_label("Password"), PASSWORD)
    await click(button(page, "Sign in"))
    await see(page.get_by_role("heading", name="Dashboard"))


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name)


def heading(page: Page, name: str) -> Locator:
    return page.get_by_role("heading", name=name, exact=True)


def dialog(page: Page) -> Locator:
    return page.locator(".modal-content")


def row(page: Page, title: str) -> Locator:
    return page.locator(".gh-posts-list-item-group").filter(has=heading(page, title))


async def go_to(page: Page, section: str) -> None:
    await click(page.get_by_role("navigation").get_by_role("link", name=re.compile(f"^{section}")))


async def open_post(page: Page, title: str) -> None:
    await go_to(page, "Drafts" if title in DRAFTS else "Posts")
    await see(heading(page, "Posts") if title in PUBLISHED else page.locator("h2", has_text="Drafts"))
    await click(heading(page, title))
    await see(page.locator(".kg-prose p"))


async def open_member(page: Page, name: str) -> None:
    await go_to(page, "Members")
    await write(page.get_by_placeholder("Search members"), name)
    await page.locator(".gh-members-list-name").filter(has_not_text=name).first.wait_for(state="detached")
    await click(heading(page, name))
    await see(page.get_by_text("Signup info"))


async def pick(page: Page, field: Locator, name: str) -> None:
    """Type into a field of tags or labels, and take the match from its list."""
    await click(field)
    await keys(page, name)
    await click(page.get_by_role("option").get_by_text(name, exact=True))


async def save_member(page: Page) -> None:
    await click(button(page, "Save"))
    await see(button(page, "Saved"))


task = TaskList("ghost", "/ghost/", sign_in)

NEW_POST = {"type": "post", "status": "draft", "visibility": "public", "authors": Ghost.user}


def unfinished_draft(_: Values) -> list[Change]:
    """The editor saves as one types."""
    return [added("post", ..., slug=..., body=..., tags=..., **NEW_POST)]


@task(
    "Write a draft post titled {title} with the text {text} and the tag {tag}",
    [
        ("Quince paste", "Simmer the fruit until it turns deep red.", "Preserves"),
        ("A baker's dozen", "Thirteen rolls, and why there's one to spare.", "Baking"),
        ("Café frappé", "Shake it hard with plenty of ice.", "Drinks"),
    ],
    lambda v: [
        added("post", v["title"], slug=slug(v["title"]), body=[v["text"]], tags=[v["tag"]], **NEW_POST)
    ],
    on_the_way=unfinished_draft,
)
async def write_draft(page: Page, v: Values) -> None:
    await go_to(page, "New post")
    await mistype(page.get_by_placeholder("Post title"), v["title"])
    await click(page.locator(".kg-prose p").first)
    await keys(page, v["text"])
    await see(page.get_by_text("Draft - Saved"))
    await click(page.get_by_title("Settings"))
    await pick(page, page.locator("#tag-input input"), v["tag"])
    await click(page.get_by_role("link", name="Posts"))
    await see(heading(page, v["title"]))


@task(
    "Add the member {name} with the email {email}, the label {label} and the note {note}",
    [
        ("Olive Marsh", "olive@marsh.example", "Supper club", "Met at the spring market"),
        ("Kit D'Arcy", "kit@darcy.example", "Founding reader", "Signed up at a friend's dinner"),
        ("Chloé Aubert", "chloe@aubert.example", "Press", "Reviews cafés for a weekly"),
    ],
    lambda v: [
        added(
            "member",
            v["name"],
            email=v["email"],
            labels=[v["label"]],
            note=v["note"],
            status="free",
            newsletters=1,
        )
    ],
)
async def add_member(page: Page, v: Values) -> None:
    await go_to(page, "Members")
    await click(page.get_by_role("link", name="New member"))
    await write(page.get_by_label("Name", exact=True), v["name"])
    await write(page.get_by_label("Email", exact=True), v["email"])
    await pick(page, page.locator(".gh-member-label-input input"), v["label"])
    await stray_click(page.get_by_role("heading", name="Newsletters"))
    await write(page.get_by_label("Note"), v["note"])
    await save_member(page)


@task(
    "Set the excerpt of the post {post} to {excerpt}",
    [
        ("Leek and potato soup", "A cheap and filling bowl for cold days"),
        ("Sourdough for beginners", "Flour, water, salt and a weekend's patience"),
        ("Crème caramel", "The bistro classic, made the day before"),
    ],
    lambda v: [edited("post", v["post"], excerpt=v["excerpt"])],
)
async def set_excerpt(page: Page, v: Values) -> None:
    await open_post(page, v["post"])
    await click(page.get_by_title("Settings"))
    await write(page.get_by_label("Excerpt"), v["excerpt"])
    async with page.expect_response(lambda answer: answer.request.method == "PUT"):
        await click(heading(page, "Post settings"))  # leaving the field saves it
    await see(page.get_by_role("button", name="Update", disabled=True))


@task(
    "Change the email address of the member {member} to {email}",
    [
        ("Priya Nair", "priya@nair.example"),
        ("Tom Hale", "tom.hale@work.example"),
        ("Inés Romero", "ines@romero.example"),
    ],
    lambda v: [edited("member", v["member"], email=v["email"])],
)
async def change_email(page: Page, v: Values) -> None:
    await open_member(page, v["member"])
    await mistype(page.get_by_label("Email", exact=True), v["email"])
    await save_member(page)


@task(
    "Add the tag {tag} to the posts {posts}",
    [
        ("Editor's picks", "Elderflower cordial, Rye crackers and Cardamom buns"),
        ("Weeknight", "Roast tomato soup and Smoked haddock chowder"),
        ("Markets", "Seville orange marmalade, Shepherd's pie, Ginger beer and Damson jam"),
    ],
    lambda v: [
        edited("post", title, tags=sorted([PUBLISHED[title], v["tag"]])) for title in items(v["posts"])
    ],
)
async def tag_posts(page: Page, v: Values) -> None:
    await go_to(page, "Posts")
    titles = items(v["posts"])
    await see(heading(page, titles[0]))
    await page.keyboard.down("ControlOrMeta")  # the list has no checkboxes
    for title in titles:
        await click(row(page, title))
    await page.keyboard.up("ControlOrMeta")
    await click(row(page, titles[-1]), "right")
    await click(button(page, "Add a tag"))
    await pick(page, dialog(page).get_by_role("searchbox"), v["tag"])
    await click(heading(page, "Add tags"))  # away from the field, to close its list
    await click(dialog(page).get_by_role("button", name="Add", exact=True))
    await see(page.get_by_text("Tag added"))


@task(
    "Delete the member {member}",
    ["Felix Stone", "Anna Berg", "René Dubois"],
    lambda v: [deleted("member", v["member"])],
)
async def delete_member(page: Page, v: Values) -> None:
    await open_member(page, v["member"])
    await click(page.locator("main .gh-btn-action-icon"))
    await click(button(page, "Delete member"))
    await click(button(dialog(page), "Delete member"))
    await see(heading(page, "Members"))


@task(
    "Upload {file} as the feature image of the post {post}",
    [
        (picture("marmalade-jars.png", 310), "Seville orange marmalade"),
        (picture("pie-dish.png", 320), "Shepherd's pie"),
        (picture("tomato-sauce.png", 330), "Roast tomato sauce"),
    ],
    lambda v: [edited("post", v["post"], feature_image=fingerprint(Path(v["file"])))],
)
async def upload_feature_image(page: Page, v: Values) -> None:
    await open_post(page, v["post"])
    await upload(button(page, "Add feature image"), v["file"])
    await see(page.locator(".gh-editor-feature-image img"))
    await click(button(page, "Update"))
    await see(page.get_by_text("Post updated"))


@task(
    "Look up the email address of the member {member}",
    ["Marco Ricci", "Anna Berg", "Zoë Martin"],
    gives=lambda v: value(email_of(v["member"])),
)
async def look_up_email(page: Page, v: Values) -> None:
    await open_member(page, v["member"])
    await read(page.locator(".gh-member-details-identity a"))


def members_labelled(label: str) -> Wanted:
    """The first column's header is the count of members, so a row goes by what it holds."""
    names = [name for name, theirs in READERS.items() if theirs == label]

    def fits(output: object) -> bool:
        if not isinstance(output, list) or len(output) != len(names):
            return False
        rows = zip(map(str, output), names, strict=True)
        return all(name in row and email_of(name) in row for row, name in rows)

    return fits


@task(
    "List the members with the label {label}",
    ["Cookery class", "Founding reader", "Supper club"],
    gives=lambda v: members_labelled(v["label"]),
)
async def list_members(page: Page, v: Values) -> None:
    await go_to(page, "Members")
    await click(button(page, "Filter"))
    filters = page.locator(".gh-filter-builder")
    await choose(filters.get_by_role("combobox").first, "Label")
    await pick(page, filters.get_by_role("searchbox"), v["label"])
    await click(heading(page, "Filter list"))  # away from the field, to close its list
    await click(button(filters, "Apply filters"))
    await page.locator("tbody tr").filter(has_not_text=v["label"]).first.wait_for(state="detached")
    await read(page.locator(".gh-members-list-name").first, whole_list=True)


@task(
    "Schedule the draft {post} to be published on {day} at {time}",
    [
        ("Autumn apple cake", "2036-09-22", "08:00"),
        ("A cook's guide to knives", "2036-10-06", "17:30"),
        ("Soufflé without fear", "2037-01-12", "09:15"),
    ],
    lambda v: [edited("post", v["post"], status="scheduled", published_at=f"{v['day']} {v['time']}")],
)
async def schedule_post(page: Page, v: Values) -> None:
    await open_post(page, v["post"])
    await click(button(page, "Publish"))
    await click(button(page, "Right now"))
    await click(page.get_by_text("Schedule for later"))
    await write(page.get_by_placeholder("YYYY-MM-DD"), v["day"])
    await write(page.locator(".gh-date-time-picker-time input"), v["time"])
    await click(button(page, "Continue, final review"))
    await click(button(page, "Publish post, on"))
    await see(page.get_by_text("All set!"))
