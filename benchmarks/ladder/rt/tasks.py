"""Tasks in Request Tracker."""

from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...apps.sites.rt.sample import STAFF, TICKETS
from ...content import Change, added, edited
from ...hands import click, hover, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import table, value
from ...tasks.task import TaskList, Values
from ..words import items

PRIORITIES = {"Medium": 50, "High": 100}
FILES = {
    "vpn-client.log": "09:00 connected\n10:00 tunnel closed by peer\n",
    "plumber's quote.txt": "New valve and two hours of work: 180.00\n",
    "trips_march.csv": "day,miles\n3,42\n17,118\n",
}


def sample_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FILES[name])
    return str(path)


def subject_of(v: Values) -> str:
    return TICKETS[v["number"]]["Subject"]


def opened(v: Values) -> list[Change]:
    """A reply opens a new ticket."""
    return [edited("ticket", subject_of(v), status="open")] if TICKETS[v["number"]]["Status"] == "new" else []


def owner_of(ticket: dict[str, str]) -> str:
    return f"{ticket['Owner']} ({STAFF[ticket['Owner']]})"


async def sign_in(page: Page) -> None:
    await write(page.locator("[name=user]"), USER)
    await write(page.locator("[name=pass]"), PASSWORD)
    await click(page.get_by_role("button", name="Login"))


async def search(page: Page, text: str) -> None:
    await write(page.get_by_placeholder("Search Tickets"), text)
    await press(page, "Enter")


async def open_ticket(page: Page, number: str) -> None:
    await search(page, number)
    await see(page.get_by_role("heading", name=f"#{number}:"))


async def find_ticket(page: Page, subject: str) -> None:
    await search(page, subject)
    await see(page.get_by_role("heading", name="Found 1 ticket"))
    await click(page.get_by_role("link", name=subject))


async def open_queue(page: Page, queue: str) -> None:
    await click(page.locator(".queue-summary").get_by_role("link", name=queue, exact=True))


def menu_entry(page: Page, name: str) -> Locator:
    return page.locator("#page-menu").get_by_role("link", name=name, exact=True)


async def act(page: Page, action: str) -> None:
    await hover(page.locator("#page-actions"))
    await click(menu_entry(page, action))


async def pick(page: Page, field: str, option: str) -> None:
    """Choose from one of the drop-down menus that stand in for the browser's own."""
    menu = page.locator(f".bootstrap-select:has(select[name={field}]):visible")
    await click(menu.locator("button.dropdown-toggle"))
    await click(menu.locator(".dropdown-menu a").filter(has_text=option))


async def tick(row: Locator) -> None:
    """The box is drawn by a label of no size, at the left edge of its cell."""
    cell = row.locator(".custom-checkbox")
    await see(cell)
    await cell.click(position={"x": 6, "y": 10})


async def write_message(page: Page, text: str) -> None:
    await click(page.frame_locator(".cke_wysiwyg_frame").locator("body"))
    await keys(page, text)


async def submit(page: Page, button: str, outcome: str) -> None:
    await click(page.get_by_role("button", name=button, exact=True).last)
    await see(page.locator(".action-results").get_by_text(outcome))


task = TaskList("rt", "/", sign_in)


@task(
    "Create a ticket in the queue {queue} with the subject {subject} and the message {message}",
    [
        ("IT Support", "Scanner is offline", "It has shown error 12 since this morning."),
        ("Facilities", "Window won't close", "It's the one next to the café."),
        ("Accounts", "Credit note for Müller & Co", "They returned 3 of the 10 chairs."),
    ],
    lambda v: [
        added("ticket", v["subject"], queue=v["queue"], status="new"),
        added("watcher", v["subject"], role="Requestor", email=f"{USER}@example.com"),
        added("message", v["subject"], type="Create", text=v["message"]),
    ],
)
async def create_ticket(page: Page, v: Values) -> None:
    await click(page.get_by_role("button", name="Create new ticket"))
    await see(page.get_by_role("heading", name="Create a new ticket in"))
    await pick(page, "Queue", v["queue"])
    await see(page.get_by_role("heading", name=f"Create a new ticket in {v['queue']}"))
    await mistype(page.locator("[name=Subject]"), v["subject"])
    await write_message(page, v["message"])
    await submit(page, "Create", "created in queue")


@task(
    "Reply to ticket {number} with {message}",
    [
        ("11", "Please try the other cable and tell us what happens."),
        ("25", "We've sent the money back today."),
        ("6", "Zoë can collect it on Monday after 10:00."),
    ],
    lambda v: [added("message", subject_of(v), type="Correspond", text=v["message"]), *opened(v)],
)
async def reply_to_ticket(page: Page, v: Values) -> None:
    await open_ticket(page, v["number"])
    await act(page, "Reply")
    await write_message(page, v["message"])
    await submit(page, "Update Ticket", "Correspondence added")


@task(
    "Resolve the ticket {subject} with the comment {comment}",
    [
        ("Phone headset crackles", "Swapped it for a new one."),
        ("Café fridge is too warm", "The door wasn't shut; it is back at 4 °C."),
        ("Shared drive is full", "Archived last year's scans."),
    ],
    lambda v: [
        edited("ticket", v["subject"], status="resolved"),
        added("message", v["subject"], type="Comment", text=v["comment"]),
    ],
)
async def resolve_ticket(page: Page, v: Values) -> None:
    await find_ticket(page, v["subject"])
    await act(page, "Resolve")
    await write_message(page, v["comment"])
    await submit(page, "Update Ticket", "to 'resolved'")


@task(
    "Give ticket {number} to {owner} and set its priority to {priority}",
    [("17", "Maja Lind", "Medium"), ("12", "Sam O'Keefe", "High"), ("14", "Renée Dupré", "Medium")],
    lambda v: [
        edited(
            "ticket",
            subject_of(v),
            owner=next(login for login, name in STAFF.items() if name == v["owner"]),
            priority=PRIORITIES[v["priority"]],
        )
    ],
)
async def assign_ticket(page: Page, v: Values) -> None:
    await open_ticket(page, v["number"])
    await click(menu_entry(page, "Basics"))
    await stray_click(page.get_by_role("heading", name="Modify ticket"))
    await pick(page, "Owner", v["owner"])
    await pick(page, "Priority", v["priority"])
    await submit(page, "Save Changes", "Owner changed")


@task(
    "Add {email} as a Cc on ticket {number}",
    [("fay.holm@example.com", "18"), ("emil.koehler@example.com", "2"), ("bo.castell@example.com", "24")],
    lambda v: [added("watcher", subject_of(v), role="Cc", email=v["email"])],
)
async def add_cc(page: Page, v: Values) -> None:
    await open_ticket(page, v["number"])
    await click(menu_entry(page, "People"))
    await see(page.get_by_role("heading", name="New watchers"))
    await click(page.locator("[name=WatcherTypeEmail1] + button"))
    await click(page.locator(".dropdown-menu.show").get_by_text("Cc", exact=True))
    await mistype(page.locator("#WatcherAddressEmail1"), v["email"])
    await submit(page, "Save Changes", "as Cc")


@task(
    "Move the tickets {subjects} from General to the queue {queue}",
    [
        ("Door badge stopped working and Car park light flickers", "Facilities"),
        ("Copy of last year's statement, Question about a refund and Offre spéciale pour vous", "Accounts"),
        ("Keyboard has a stuck key", "IT Support"),
    ],
    lambda v: [edited("ticket", subject, queue=v["queue"]) for subject in items(v["subjects"])],
)
async def move_tickets(page: Page, v: Values) -> None:
    await open_queue(page, "General")
    await click(menu_entry(page, "Bulk Update"))
    await click(page.get_by_role("button", name="Clear All"))
    for subject in items(v["subjects"]):
        await tick(page.get_by_role("row").filter(has_text=subject))
    await pick(page, "Queue", v["queue"])
    await submit(page, "Update", "Queue changed")


@task(
    "Delete the ticket {subject}",
    ["You have won a cruise", "Don't miss our toner sale", "Offre spéciale pour vous"],
    lambda v: [edited("ticket", v["subject"], status="deleted")],  # the row stays
)
async def delete_ticket(page: Page, v: Values) -> None:
    await find_ticket(page, v["subject"])
    await act(page, "Delete")
    await see(page.locator(".action-results").get_by_text("deleted"))


@task(
    "Attach {file} to ticket {number} with the comment {comment}",
    [
        (sample_file("vpn-client.log"), "1", "Log from this morning."),
        (sample_file("plumber's quote.txt"), "3", "Here's what the repair would cost."),
        (sample_file("trips_march.csv"), "8", "Checked by Renée."),
    ],
    lambda v: [
        added("message", subject_of(v), type="Comment", text=v["comment"]),
        added(
            "file", subject_of(v), type="Comment", file=(name := Path(v["file"]).name), content=FILES[name]
        ),
    ],
)
async def attach_file(page: Page, v: Values) -> None:
    await open_ticket(page, v["number"])
    await act(page, "Comment")
    await write_message(page, v["comment"])
    await upload(page.get_by_text("Drop files here or click to attach"), v["file"])
    await see(page.locator(".dz-success"))
    await submit(page, "Update Ticket", "Comments added")


@task(
    "Who owns ticket {number}?",
    ["15", "23", "4"],
    gives=lambda v: value(owner_of(TICKETS[v["number"]])),
)
async def read_owner(page: Page, v: Values) -> None:
    await open_ticket(page, v["number"])
    await stray_click(page.get_by_role("heading", name=f"#{v['number']}:"))
    await read(page.locator(".ticket-info-people .user").first)


@task(
    "List the tickets in the queue {queue}",
    ["Facilities", "IT Support", "Accounts"],
    gives=lambda v: table(
        [
            {"#": number, "Subject": ticket["Subject"], "Status": ticket["Status"]}
            for number, ticket in TICKETS.items()
            if ticket["Queue"] == v["queue"]
        ]
    ),
)
async def list_tickets(page: Page, v: Values) -> None:
    await open_queue(page, v["queue"])
    await see(page.get_by_role("heading", name="Found"))
    await read(page.locator(".ticket-list tbody td").nth(2), whole_list=True)
