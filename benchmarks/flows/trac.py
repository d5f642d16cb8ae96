"""Changes of flow in Trac. A case with `left` hands back before the task is finished."""

from dataclasses import replace

from playwright.async_api import Page

from ..content import Change
from ..hands import click, keys, press, see
from ..ladder.trac import tasks as stock
from ..tasks.task import Changes, Values
from . import django
from .apps import TracFlows
from .flow import FlowList, have_chosen, have_ticked, have_written

BRANCH = "Central library"
CAUSE = "Not established"

flow = FlowList(TracFlows.name, stock.task.tasks, first_number=len(django.flow.cases) + 1)


def ticket_with(task_name: str, **fields: str) -> Changes:
    """A task's changes, with these fields in its ticket."""
    old = next(task for task in stock.task.tasks if task.name == task_name)

    def expect(v: Values) -> list[Change]:
        return [replace(c, fields=c.fields | fields) if c.kind == "ticket" else c for c in old.expect(v)]

    return expect


async def describe_defect(page: Page, v: Values) -> None:
    await have_written(page.get_by_label("Summary:"), v["summary"])
    await have_written(page.get_by_label("Description:"), v["description"])


async def create_ticket(page: Page) -> None:
    await click(page.get_by_role("button", name="Create ticket"))
    await see(page.locator("#ticket").get_by_role("link", name="new", exact=True))


async def unfold_ticket(page: Page) -> None:
    if not await page.get_by_role("radio", name="resolve").is_visible():
        await click(page.get_by_role("link", name="Modify Ticket"))


@flow("required", "report-defect", "BranchRequired", expect=ticket_with("report-defect", branch=BRANCH))
async def branch_required(page: Page, v: Values) -> None:
    """A new custom text field, which only the server checks."""
    await describe_defect(page, v)
    await have_chosen(page.get_by_label("Priority:"), v["priority"])
    await have_chosen(page.get_by_label("Component:"), v["component"])
    await have_written(page.get_by_label("Branch:"), BRANCH)
    await create_ticket(page)


async def resolve(page: Page, v: Values) -> None:
    await have_ticked(page.get_by_role("radio", name="resolve"))
    await have_chosen(page.locator("#action_resolve_resolve_resolution"), v["resolution"])
    await click(page.get_by_role("button", name="Submit changes"))
    await see(page.locator("#changelog").get_by_text("closed"))


@flow(
    "required",
    "close-ticket",
    "CauseRequired",
    expect=ticket_with("close-ticket", root_cause=CAUSE),
    left=resolve,
)
async def cause_required(page: Page, _: Values) -> None:
    """A new custom select, which the server requires only of a ticket that is being closed."""
    await unfold_ticket(page)
    await have_chosen(page.get_by_label("Root cause:"), CAUSE)


@flow("confirmation", "add-to-wiki-page", "WikiReview")
async def wiki_review(page: Page, v: Values) -> None:
    """An edit is shown on a page for review before it is published."""
    text = page.locator("#text")
    if await text.is_visible():
        if v["point"] not in await text.input_value():
            await click(text)
            await press(page, "Enter")
            await keys(page, f" * {v['point']}")
        await click(page.get_by_role("button", name="Submit changes"))
    await click(page.get_by_role("button", name="Publish"))
    await see(page.get_by_text("Your changes have been saved"))


async def reassign(page: Page, v: Values) -> None:
    await unfold_ticket(page)
    await have_ticked(page.get_by_role("radio", name="reassign"))
    await have_written(page.locator("#action_reassign_reassign_owner"), v["owner"])
    await click(page.get_by_role("button", name="Submit changes"))
    await see(page.locator("#changelog").get_by_text("assigned"))


@flow("gone", "reassign-ticket", "StraightToTicket", left=reassign)
async def straight_to_ticket(page: Page, v: Values) -> None:
    """A search for a whole summary opens the ticket, with no page of results."""
    if "/ticket/" not in page.url:
        await have_written(page.locator("#proj-search"), v["summary"])
        await click(page.locator("#search").get_by_role("button", name="Search"))
    await see(page.locator("#ticket").get_by_text(v["summary"], exact=True))


@flow("gone", "report-defect", "PriorityAtTriage", expect=ticket_with("report-defect", priority="major"))
async def priority_at_triage(page: Page, v: Values) -> None:
    """Reporters no longer choose a priority, so every new ticket has the default."""
    await describe_defect(page, v)
    await have_chosen(page.get_by_label("Component:"), v["component"])
    await create_ticket(page)


@flow("split", "add-milestone", "MilestoneSteps")
async def milestone_steps(page: Page, v: Values) -> None:
    """The form has two steps in one page, with the description in the second."""
    onward, done = (page.get_by_role("button", name=name, exact=True) for name in ("Next", "Done"))
    if await onward.is_visible():
        await have_written(page.get_by_role("textbox", name="Name:"), v["name"])
        await have_ticked(page.get_by_role("checkbox", name="Due"))
        if not (await page.locator("#duedate").input_value()).startswith(v["day"]):
            await have_written(page.locator("#duedate"), v["day"])
        if await done.is_visible():  # the date picker is open
            await click(done)
        await click(onward)
    await have_written(page.locator("#description"), v["description"])
    await click(page.get_by_role("button", name="Add milestone"))
    await see(page.get_by_role("heading", name=v["name"]))
