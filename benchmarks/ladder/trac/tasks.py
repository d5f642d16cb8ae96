"""Tasks in Trac."""

import re
from datetime import datetime
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD
from ...apps.sites.trac.sample import COMPONENTS, PRIORITIES, TICKETS, WIKI
from ...content import Change, added, deleted, edited
from ...hands import choose, click, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import Trac

FILES = {
    "slow-queries.log": "4.2 s select * from loans\n",
    "steps to reproduce.txt": "Sort by title, then turn the page.\n",
    "october-dates.csv": "shown,expected\n10/03,3 October\n",
}
BY_SUMMARY = {ticket["summary"]: ticket for ticket in TICKETS.values()}


def sample_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FILES[name])
    return str(path)


def summary_of(number: str) -> str:
    return TICKETS[int(number)]["summary"]


def iso(day: str) -> str:
    """The date picker drops what is not typed in its own format."""
    return datetime.strptime(day, "%m/%d/%y").date().isoformat()


async def sign_in(page: Page) -> None:
    await write(page.get_by_label("Username"), Trac.user)
    await write(page.get_by_label("Password"), PASSWORD)
    await click(page.get_by_role("button", name="Login"))


async def open_menu(page: Page, entry: str) -> None:
    await click(page.locator("#mainnav").get_by_role("link", name=entry))


async def search(page: Page, text: str) -> None:
    await write(page.locator("#proj-search"), text)
    await press(page, "Enter")


async def find_ticket(page: Page, summary: str) -> None:
    await search(page, summary)
    await click(page.locator("#results").get_by_role("link", name=f": {summary} ("))


async def jump_to_ticket(page: Page, number: str) -> None:
    await search(page, f"#{number}")
    await page.wait_for_url(re.compile("/ticket/"))


async def query_component(page: Page, component: str) -> None:
    await open_menu(page, "View Tickets")
    await click(page.get_by_role("link", name="New Custom Query").first)
    # A new query starts with one's own open tickets.
    await click(page.locator("#filters tr.owner").get_by_role("button"))
    await choose(page.locator("#add_filter_0"), "Component")
    await choose(page.locator("select[name='0_component']"), component)
    await click(page.get_by_role("button", name="Update"))
    await page.wait_for_url(re.compile("component="))


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


task = TaskList("trac", "/login", sign_in)


@task(
    "Report the {priority} defect {summary} in {component}, described as {description}",
    [
        ("critical", "Renewal counts twice", "Loans", "One renewal uses up both of the two allowed."),
        ("minor", "Can't search for Åberg", "Catalogue", "Names that start with Å are never found."),
        ("blocker", "Import stops at row 500", "Catalogue import", "The rest is dropped, with no message."),
    ],
    lambda v: [
        added(
            "ticket",
            v["summary"],
            type="defect",
            priority=v["priority"],
            component=v["component"],
            description=v["description"],
            owner=COMPONENTS[v["component"]][0],
            reporter=Trac.user,
            status="new",
        )
    ],
)
async def report_defect(page: Page, v: Values) -> None:
    await open_menu(page, "New Ticket")
    await mistype(page.get_by_label("Summary:"), v["summary"])
    await write(page.get_by_label("Description:"), v["description"])
    await choose(page.get_by_label("Priority:"), v["priority"])
    await choose(page.get_by_label("Component:"), v["component"])
    await click(page.get_by_role("button", name="Create ticket"))
    await see(page.locator("#ticket").get_by_role("link", name="new", exact=True))


@task(
    "Add the milestone {name}, due on {day}, with the description {description}",
    [
        ("Release 2.5", "06/18/27", "Faster lists and printing"),
        ("Release 3.0.1", "11/19/27", "Fixes only, no new features"),
        ("Malmö pilot", "01/14/28", "The first branch with self-service"),
    ],
    lambda v: [added("milestone", v["name"], due=iso(v["day"]), description=v["description"])],
)
async def add_milestone(page: Page, v: Values) -> None:
    await open_menu(page, "Roadmap")
    await click(page.get_by_role("button", name="Add new milestone"))
    await write(page.get_by_role("textbox", name="Name:"), v["name"])
    await click(page.get_by_role("checkbox", name="Due"))
    await write(page.locator("#duedate"), v["day"])
    await click(page.get_by_role("button", name="Done"))
    await write(page.locator("#description"), v["description"])
    await click(page.get_by_role("button", name="Add milestone"))
    await see(page.get_by_role("heading", name=v["name"]))


@task(
    "Reassign the ticket {summary} to {owner}",
    [
        ("Pickup list loads slowly", "emil"),
        ("Loan list needs a filter by branch", "ann"),
        ("Yearly report is cut off when printed", "hedda"),
    ],
    lambda v: [edited("ticket", v["summary"], owner=v["owner"], status="assigned")],
)
async def reassign_ticket(page: Page, v: Values) -> None:
    await find_ticket(page, v["summary"])
    await click(page.get_by_role("link", name="Modify Ticket"))
    await click(page.get_by_role("radio", name="reassign"))
    await write(page.locator("#action_reassign_reassign_owner"), v["owner"])
    await click(page.get_by_role("button", name="Submit changes"))
    await see(page.locator("#changelog").get_by_text("assigned"))


@task(
    "Close ticket {number} as {resolution} with the comment {comment}",
    [
        ("17", "worksforme", "The order is kept in 2.3"),
        ("104", "wontfix", "We'll drop this page in 3.0"),
        ("6", "fixed", "Added an index on the due date"),
    ],
    lambda v: [
        edited("ticket", summary_of(v["number"]), status="closed", resolution=v["resolution"]),
        added("comment", summary_of(v["number"]), text=v["comment"]),
    ],
)
async def close_ticket(page: Page, v: Values) -> None:
    await jump_to_ticket(page, v["number"])
    await mistype(page.locator("#comment"), v["comment"])
    await click(page.get_by_role("link", name="Modify Ticket"))
    await click(page.get_by_role("radio", name="resolve"))
    await choose(page.locator("#action_resolve_resolve_resolution"), v["resolution"])
    await click(page.get_by_role("button", name="Submit changes"))
    await see(page.locator("#changelog").get_by_text("closed"))


@task(
    "Move the {component} tickets {numbers} to the milestone {milestone}",
    [
        ("Loans", "6, 17 and 42", "Release 3.0"),
        ("Members", "8 and 103", "Release 2.4.1"),
        ("Catalogue", "1, 13, 38 and 109", "Release 2.4"),
    ],
    lambda v: [edited("ticket", summary_of(n), milestone=v["milestone"]) for n in items(v["numbers"])],
)
async def move_tickets(page: Page, v: Values) -> None:
    await query_component(page, v["component"])
    for number in items(v["numbers"]):
        await click(row(page, f"#{number}").get_by_role("checkbox"))
    await click(page.get_by_role("link", name="Batch Modify"))
    await choose(page.locator("#add_batchmod_field"), "Milestone")
    await choose(page.locator("select[name=batchmod_value_milestone]"), v["milestone"])
    async with page.expect_navigation():
        await click(page.get_by_role("button", name="Change tickets"))
    await see(page.get_by_role("heading", name="Custom Query"))


@task(
    "Remove the version {version}",
    ["2.3 preview", "2.1 beta", "2.0"],
    lambda v: [deleted("version", v["version"])],
)
async def remove_version(page: Page, v: Values) -> None:
    await open_menu(page, "Admin")
    await click(page.get_by_role("link", name="Versions"))
    await stray_click(page.get_by_role("heading", name="Manage Versions"))
    await click(row(page, v["version"]).get_by_role("checkbox"))
    await click(page.get_by_role("button", name="Remove selected items"))
    await see(page.get_by_text("The selected versions have been removed"))


def attachment(v: Values) -> list[Change]:
    name = Path(v["file"]).name
    fields = {"parent": v["number"], "description": v["description"], "content": FILES[name]}
    return [added("attachment", name, realm="ticket", **fields)]


@task(
    "Attach {file} to ticket {number}, described as {description}",
    [
        (sample_file("slow-queries.log"), "5", "Log from Monday morning"),
        (sample_file("steps to reproduce.txt"), "13", "How to make it happen"),
        (sample_file("october-dates.csv"), "34", "What's shown and what should be"),
    ],
    attachment,
)
async def attach_file(page: Page, v: Values) -> None:
    await jump_to_ticket(page, v["number"])
    await click(page.get_by_role("link", name="Attachments (0)"))
    await click(page.get_by_role("button", name="Attach file"))
    await upload(page.locator("input[type=file]"), v["file"])
    await write(page.get_by_label("Description of the file"), v["description"])
    await click(page.get_by_role("button", name="Add attachment"))
    await see(page.get_by_role("link", name=Path(v["file"]).name))


@task(
    "Look up who owns the ticket {summary}",
    ["Waiting list loses its sort order", "Loan list lacks a help text", "Book list has no tests"],
    gives=lambda v: value(BY_SUMMARY[v["summary"]]["owner"]),
)
async def look_up_owner(page: Page, v: Values) -> None:
    await find_ticket(page, v["summary"])
    await stray_click(page.locator("#h_reporter"))
    await read(page.locator("td[headers=h_owner] a"))


def open_tickets(component: str) -> list[dict[str, object]]:
    return [
        {"Ticket": f"#{number}", "Summary": t["summary"], "Status": t["status"], "Type": t["type"]}
        for number, t in sorted(TICKETS.items(), key=lambda item: PRIORITIES.index(item[1]["priority"]))
        if t["component"] == component and t["status"] != "closed"
    ]


@task(
    "List the open tickets of the component {component}",
    ["Reports", "Catalogue", "Reservations"],
    gives=lambda v: table(open_tickets(v["component"])),
)
async def list_tickets(page: Page, v: Values) -> None:
    await query_component(page, v["component"])
    await read(page.locator("table.tickets td.status").first, whole_list=True)


@task(
    "Add the point {point} at the end of the wiki page {name}",
    [
        ("Tag the release", "ReleaseChecklist"),
        ("Friday: hedda", "SupportRota"),
        ("Don't leave dead code", "CodingStyle"),
    ],
    lambda v: [added("page version", v["name"], text=f"{WIKI[v['name']]}\n * {v['point']}")],
)
async def add_to_wiki_page(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name=v["name"], exact=True))
    await click(page.get_by_role("button", name="Edit this page"))
    await click(page.locator("#text"))  # below the last line, which puts the caret at the end
    await press(page, "Enter")
    await keys(page, f" * {v['point']}")
    await click(page.get_by_role("button", name="Submit changes"))
    await see(page.get_by_text("Your changes have been saved"))
