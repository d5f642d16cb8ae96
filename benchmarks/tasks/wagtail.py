"""Tasks in Wagtail's admin. Version 7 saves drafts by itself, so the number of revisions is left free."""

from pathlib import Path

from playwright.async_api import Page

from ..apps.base import PASSWORD, USER
from ..content import Change, added, deleted, edited
from ..hands import click, hover, keys, press, see, upload, write
from .samples import picture, text_file
from .task import TaskList, Values

PAGE = ("page", "page")
PAGE_SAVED = r"POST /admin/pages/\d+/edit/$"
WIDTHS = {"harbour.png": 80, "orchard.jpg": 90, "team photo.png": 100, "logo.gif": 110}


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Username"), USER)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign in"))


async def open_pages(page: Page) -> None:
    await click(page.get_by_role("link", name="Pages", exact=True))
    await click(page.get_by_role("link", name="Home", exact=True))


async def row_menu(page: Page, title: str, item: str) -> None:
    await open_pages(page)
    row = page.get_by_role("row", name=title)
    await hover(row.get_by_role("link", name=title, exact=True))
    await click(row.get_by_text("More", exact=True))
    await click(row.get_by_text(item, exact=True))


async def publish(page: Page) -> None:
    await click(page.locator(".dropdown-toggle").first)
    await click(page.get_by_role("button", name="Publish"))
    await see(page.get_by_text("published."))


async def open_authors(page: Page) -> None:
    await click(page.get_by_role("link", name="Snippets"))
    await click(page.get_by_role("link", name="Authors"))


def draft(v: Values) -> list[Change]:
    return [edited("page", v["page"], draft=..., revisions=...)]


def new_draft(v: Values) -> list[Change]:
    return [added("page", v["title"], parent="Home", slug=..., intro=..., body=..., draft=..., revisions=...)]


task = TaskList("wagtail", "/admin/", sign_in)


@task(
    "Publish a post {title} that says {text} and then in bold {bold}",
    [
        ("Harvest fair", "Join us on the green.", "Entry is free"),
        ("New opening times", "We now open at eight.", "Closed on Mondays"),
        ("Bread course", "Six evenings in March.", "Book early"),
        ("Café news", "The terrace is back.", "Dogs welcome"),
    ],
    lambda v: [
        added(
            "page",
            v["title"],
            parent="Home",
            live=1,
            body=f"<p>{v['text']}</p><p><b>{v['bold']}</b></p>",
            slug=...,
            revisions=...,
        )
    ],
    commit=r"POST /admin/pages/(add/blog/blogpage/\d+|\d+/edit)/$",
    on_the_way=new_draft,
)
async def publish_post(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="5 Pages"))
    await click(page.get_by_role("link", name="Add a child page to 'Home'"))
    await click(page.get_by_text("Blog page", exact=True))
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await click(page.locator(".public-DraftEditor-content"))
    await keys(page, v["text"])
    await press(page, "Enter")
    await press(page, "ControlOrMeta+b")
    await keys(page, v["bold"])
    await page.wait_for_timeout(400)  # the editor hands its text to the form late; the script is told so
    await publish(page)


@task(
    "Change the intro of {page} to {intro} and publish it",
    [
        ("Spring menu", "Asparagus is back"),
        ("Winter sale", "Up to 40% off"),
        ("Autumn recipes", "Soups, stews & pies"),
        ("Summer opening hours", "Open until 10"),
    ],
    lambda v: [edited("page", v["page"], intro=v["intro"], revisions=...)],
    commit=PAGE_SAVED,
    record=PAGE,
    on_the_way=draft,
)
async def edit_intro(page: Page, v: Values) -> None:
    await open_pages(page)
    await click(page.get_by_role("link", name=v["page"], exact=True))
    await write(page.get_by_role("textbox", name="Intro"), v["intro"])
    await publish(page)


@task(
    "Draft the search title {search_title} for {page}",
    [
        ("Seasonal dishes", "Spring menu"),
        ("Bargains in January", "Winter sale"),
        ("What to cook in October", "Autumn recipes"),
        ("When we are open", "Summer opening hours"),
    ],
    lambda v: [edited("page", v["page"], draft={"seo_title": v["search_title"]}, revisions=...)],
    commit=PAGE_SAVED,
    record=PAGE,
    on_the_way=draft,
)
async def draft_search_title(page: Page, v: Values) -> None:
    await open_pages(page)
    await click(page.get_by_role("link", name=v["page"], exact=True))
    await click(page.get_by_role("tab", name="Promote"))
    await write(page.get_by_role("textbox", name="Title tag"), v["search_title"])
    await click(page.get_by_role("button", name="Save draft"))
    await see(page.get_by_text("has been updated"))


@task(
    "Unpublish {page}",
    ["Winter sale", "Spring menu", "Autumn recipes", "Summer opening hours"],
    lambda v: [edited("page", v["page"], live=0)],
    commit=r"POST /admin/pages/\d+/unpublish/",
    record=PAGE,
)
async def unpublish_page(page: Page, v: Values) -> None:
    await row_menu(page, v["page"], "Unpublish")
    await click(page.get_by_role("button", name="Yes, unpublish it"))
    await see(page.get_by_text("unpublished."))


@task(
    "Delete the page {page}",
    ["Autumn recipes", "Winter sale", "Spring menu", "Summer opening hours"],
    lambda v: [deleted("page", v["page"])],
    commit=r"POST /admin/pages/\d+/delete/",
    record=PAGE,
)
async def delete_page(page: Page, v: Values) -> None:
    await row_menu(page, v["page"], "Delete")
    await click(page.get_by_role("button", name="Yes, delete it"))
    await see(page.get_by_text("deleted."))


@task(
    "Upload the image {file} as {title}",
    [
        (picture(name, width), title)
        for (name, width), title in zip(
            WIDTHS.items(), ["Boats at dawn", "Apple trees", "All of us", "Our mark"], strict=True
        )
    ],
    lambda v: [added("image", v["title"], width=WIDTHS[Path(v["file"]).name], height=60)],
    commit=r"POST /admin/images/multiple/\d+/",
    on_the_way=lambda v: [added("image", ..., width=WIDTHS[Path(v["file"]).name], height=60)],
)
async def upload_image(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Images", exact=True))
    await click(page.get_by_role("link", name="Add an image"))
    await upload(page.get_by_role("button", name="Or choose from your computer"), v["file"])
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await click(page.get_by_role("button", name="Update"))
    await see(page.get_by_text("Image updated"))


@task(
    "Add the document {file}",
    [text_file(name) for name in ["prices.txt", "terms.txt", "stock.csv", "rota.txt"]],
    lambda v: [added("document", ..., file=f"documents/{Path(v['file']).name}")],
    commit="POST /admin/documents/multiple/add/",
)
async def upload_document(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Documents", exact=True))
    await click(page.get_by_role("link", name="Add a document"))
    await upload(page.get_by_role("button", name="Or choose from your computer"), v["file"])
    await see(page.get_by_role("button", name="Update"))


@task(
    "Add the author {name} with the address {email}",
    [
        ("Erin Walsh", "erin@example.org"),
        ("Farid Haddad", "farid@example.org"),
        ("Zoë O'Brien", "zoe+blog@example.net"),
        ("Li Wei", "li@example.com"),
    ],
    lambda v: [added("author", v["name"], email=v["email"])],
    commit="POST /admin/snippets/blog/author/add/",
    refused={"email": "someone@nowhere"},
)
async def add_author(page: Page, v: Values) -> None:
    await open_authors(page)
    await click(page.get_by_role("link", name="Add author"))
    await write(page.get_by_role("textbox", name="Name"), v["name"])
    await write(page.get_by_role("textbox", name="Email"), v["email"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("created."))


@task(
    "Change the email of {author} to {email}",
    [
        ("Bob Tanaka", "bob@example.org"),
        ("Alice Moreau", "a.moreau@example.org"),
        ("Carol Singh", "cs@example.net"),
        ("Dmitri Novak", "novak@example.com"),
    ],
    lambda v: [edited("author", v["author"], email=v["email"])],
    commit=r"POST /admin/snippets/blog/author/edit/\d+/",
    record=("author", "author"),
    refused={"email": "someone@nowhere"},
)
async def change_author_email(page: Page, v: Values) -> None:
    await open_authors(page)
    await click(page.get_by_role("link", name=v["author"]))
    await write(page.get_by_role("textbox", name="Email"), v["email"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("updated."))


@task(
    "Redirect {path} to {link}",
    [
        ("/old-menu", "https://example.com/menu"),
        ("/jobs", "https://example.org/careers"),
        ("/2023/sale", "https://example.com/sale?year=2023"),
        ("/faq", "https://example.net/help"),
    ],
    lambda v: [added("redirect", v["path"], link=v["link"], is_permanent=1)],
    commit="POST /admin/redirects/add/",
    refused={"link": "https://nowhere"},
)
async def add_redirect(page: Page, v: Values) -> None:
    await click(page.get_by_role("button", name="Settings"))
    await click(page.get_by_role("link", name="Redirects"))
    await click(page.get_by_role("link", name="Add redirect"))
    await write(page.get_by_role("textbox", name="Redirect from"), v["path"])
    await write(page.get_by_role("textbox", name="Redirect to any URL"), v["link"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("added."))
