"""Tasks in Gitea."""

from playwright.async_api import Page

from ..apps.base import PASSWORD, USER
from ..content import added, edited
from ..hands import click, keys, see, write, write_date
from .task import TaskList, Values

ISSUE = ("issue", "issue")
REPOSITORY = ("repository", "repository")
COMMENTED = r"POST /admin/website/issues/\d+/comments"


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Username or Email Address"), USER)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign In"))


async def open_repository(page: Page, name: str) -> None:
    await click(page.locator("#dashboard-repo-list").get_by_role("link", name=f"admin/{name}"))


async def open_issues(page: Page) -> None:
    await open_repository(page, "website")
    await click(page.get_by_role("link", name="Issues 4"))


async def open_issue(page: Page, title: str) -> None:
    await click(page.get_by_role("link", name="Issues", exact=True))
    await click(page.get_by_role("link", name=title))


task = TaskList("gitea", "/user/login", sign_in)


@task(
    "Create the private repository {name} described as {description}",
    [
        ("payroll", "Monthly salary runs"),
        ("design.assets", "Logos & fonts"),
        ("ops_2027", "Runbooks"),
        ("notes", "Things to remember"),
    ],
    lambda v: [
        added("repository", v["name"], description=v["description"], is_private=1, default_branch="main")
    ],
    commit="POST /repo/create",
    refused={"name": "website"},
)
async def create_repository(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="New Repository"))
    await write(page.get_by_role("textbox", name="Repository Name"), v["name"])
    await click(page.get_by_text("Make repository private"))
    await write(page.get_by_role("textbox", name="Description"), v["description"])
    await click(page.get_by_role("button", name="Create Repository"))
    await see(page.get_by_text("Quick Guide"))


@task(
    "Report {title} in {repository}, saying {text}",
    [
        ("Wrong VAT rate", "billing", "It should be 20%."),
        ("Crash on launch", "mobile-app", "Since the last update"),
        ("Holiday policy is stale", "handbook", "See `leave.md`"),
        ("Logo is blurry", "website", "On <b>large</b> screens"),
    ],
    lambda v: [added("issue", v["title"], repository=v["repository"], content=v["text"])],
    commit=r"POST /admin/[^/]+/issues/new",
    record=REPOSITORY,
)
async def report_issue(page: Page, v: Values) -> None:
    await open_repository(page, v["repository"])
    await click(page.get_by_role("main").get_by_role("link", name="Issues"))
    await click(page.get_by_role("link", name="New Issue"))
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await write(page.get_by_role("textbox", name="Leave a comment"), v["text"])
    await click(page.get_by_role("button", name="Create Issue"))
    await see(page.get_by_role("button", name="Close Issue"))


@task(
    "Comment {text} on {issue}",
    [
        ("I can take this", "Add dark mode"),
        ("Fixed on staging", "Broken footer link"),
        ("It takes 4.5 s for me", "Slow search page"),
        ("Which line?", "Typo on pricing page"),
    ],
    lambda v: [added("comment", v["text"], issue=v["issue"])],
    commit=COMMENTED,
    record=ISSUE,
)
async def comment_on_issue(page: Page, v: Values) -> None:
    await open_issue(page, v["issue"])
    await write(page.get_by_role("textbox", name="Leave a comment"), v["text"])
    await click(page.get_by_role("button", name="Comment", exact=True))
    await see(page.get_by_role("paragraph").filter(has_text=v["text"]))


@task(
    "Close the issue {issue}",
    ["Slow search page", "Add dark mode", "Broken footer link", "Typo on pricing page"],
    lambda v: [edited("issue", v["issue"], is_closed=1)],
    commit=COMMENTED,
    record=ISSUE,
)
async def close_issue(page: Page, v: Values) -> None:
    await open_issue(page, v["issue"])
    await click(page.get_by_role("button", name="Close Issue"))
    await see(page.get_by_text("closed this issue"))


@task(
    "Label {issue} as {label}",
    [
        ("Broken footer link", "bug"),
        ("Add dark mode", "design"),
        ("Slow search page", "urgent"),
        ("Typo on pricing page", "bug"),
    ],
    lambda v: [edited("issue", v["issue"], labels=v["label"])],
    commit="POST /admin/website/issues/labels",
    record=ISSUE,
)
async def label_issue(page: Page, v: Values) -> None:
    await open_issue(page, v["issue"])
    await click(page.locator("a").filter(has_text="Labels").first)
    await click(page.locator(".menu.visible").get_by_text(v["label"], exact=True))
    await click(page.get_by_role("heading", name=v["issue"]))
    await see(page.get_by_text("added the"))


@task(
    "Plan the milestone {title} for {date}",
    [
        ("Relaunch", "2027-04-30"),
        ("v2.0", "2027-12-01"),
        ("Spring clean", "2028-02-29"),
        ("Beta", "2027-01-09"),
    ],
    lambda v: [added("milestone", v["title"], due=v["date"])],
    commit="POST /admin/website/milestones/new",
)
async def plan_milestone(page: Page, v: Values) -> None:
    await open_issues(page)
    await click(page.get_by_role("main").get_by_role("link", name="Milestones"))
    await click(page.get_by_role("link", name="New Milestone"))
    await write(page.get_by_role("textbox", name="Title"), v["title"])
    await write_date(page.locator("input[name=deadline]"), v["date"])
    await click(page.get_by_role("button", name="Create Milestone"))
    await see(page.get_by_text("has been created"))


@task(
    "Give {user} access to {repository}",
    [("alice", "handbook"), ("bob", "billing"), ("carol", "website"), ("dmitri", "mobile-app")],
    lambda v: [added("collaborator", v["user"], repository=v["repository"], mode=2)],
    commit=r"POST /admin/[^/]+/settings/collaboration",
    record=REPOSITORY,
    refused={"user": "nobody-here"},
)
async def add_collaborator(page: Page, v: Values) -> None:
    await open_repository(page, v["repository"])
    await click(page.get_by_role("link", name="Settings"))
    await click(page.get_by_role("link", name="Collaborators"))
    await write(page.get_by_role("textbox", name="Search users"), v["user"])
    await click(page.get_by_role("button", name="Add Collaborator"))
    await see(page.get_by_text("has been added"))


@task(
    "Commit the file {file} to {repository} with the line {text}",
    [
        ("OWNERS", "handbook", "Ask the people team"),
        ("VERSION", "billing", "1.10"),
        ("notes.txt", "mobile-app", "Ship on Friday"),
        ("robots.txt", "website", "Disallow: /drafts"),
    ],
    lambda v: [added("file", f"{v['repository']}/main/{v['file']}", text=v["text"])],
    commit=r"POST /admin/[^/]+/_new/",
    record=REPOSITORY,
)
async def commit_file(page: Page, v: Values) -> None:
    await open_repository(page, v["repository"])
    await click(page.get_by_text("Add File"))
    await click(page.get_by_text("New File"))
    await write(page.get_by_role("textbox", name="Name your file"), v["file"])
    await click(page.locator(".view-lines"))
    await keys(page, v["text"])
    await click(page.get_by_role("button", name="Commit Changes"))
    await see(page.get_by_role("link", name="Raw"))
