"""Tasks in Superset."""

import json
from collections import Counter
from pathlib import Path
from uuid import NAMESPACE_OID, uuid5
from zipfile import ZipFile

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...apps.sites.superset.sample import CHARTS, DATA
from ...content import added, deleted, edited
from ...hands import click, hover, manner, mistype, press, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items

ADMIN = "Ada Admin"
IMPORTS = {"board-pack.zip": "Board pack", "zurich.zip": "Zürich branch", "weekly.zip": "This week's figures"}


def exported_dashboard(name: str) -> str:
    """An empty dashboard as Superset exports it. JSON is valid YAML."""
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        about = {"version": "1.0.0", "type": "Dashboard", "timestamp": "2026-03-01T09:00:00+00:00"}
        dashboard = {"dashboard_title": IMPORTS[name], "uuid": str(uuid5(NAMESPACE_OID, name))}
        dashboard |= {"version": "1.0.0", "position": {}, "metadata": {}}
        with ZipFile(path, "w") as archive:
            archive.writestr("export/metadata.yaml", json.dumps(about))
            archive.writestr("export/dashboards/dashboard.yaml", json.dumps(dashboard))
    return str(path)


def counts(chart: str) -> Counter[str]:
    """What a chart counts, by product."""
    return Counter(product for region, product, _ in DATA[CHARTS[chart][1]] if chart.startswith(region))


async def sign_in(page: Page) -> None:
    if manner.get().person:
        page.set_default_timeout(45_000)  # on a busy machine these pages outlast the usual patience
    await write(page.get_by_role("textbox", name="Username"), USER)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign in"))
    await see(page.get_by_text("Recents"))


async def open_list(page: Page, entry: str) -> None:
    await click(page.get_by_role("menuitem", name=entry, exact=True))
    await see(page.get_by_role("button", name="Bulk select"))


async def open_setting(page: Page, entry: str) -> None:
    await hover(page.get_by_role("menuitem", name="Settings"))
    await click(page.get_by_role("link", name=entry))


async def find(page: Page, name: str) -> Locator:
    await write(page.get_by_role("textbox", name="Type a value"), name)
    await press(page, "Enter")
    await see(page.get_by_text("1-1 of 1"))
    await see(page.get_by_role("link", name=name, exact=True))
    return page.get_by_role("row").filter(has_text=name)


async def use_action(row: Locator, action: str) -> None:
    await hover(row)  # a row's buttons show only under the pointer
    await click(row.get_by_role("button", name=action))


async def open_chart(page: Page, name: str) -> Locator:
    await open_list(page, "Charts")
    await click((await find(page, name)).get_by_role("link", name=name))
    await see(page.get_by_role("textbox", name="Chart title"))
    return page.locator(".chart-container")


def option(page: Page, name: str) -> Locator:
    return page.locator(".ant-select-item-option:visible").get_by_text(name, exact=True)


task = TaskList("superset", "/login/", sign_in)


@task(
    "Add the annotation {name} to the layer {layer}, from {start} to {end}",
    [
        ("Summer sale", "Campaigns", "2027-07-01 09:00", "2027-07-14 18:00"),
        ("St Brigid's Day", "Holidays", "2027-02-01 00:00", "2027-02-01 23:59"),
        ("Zürich depot offline", "Outages", "2026-11-30 22:15", "2026-12-01 03:40"),
    ],
    lambda v: [added("annotation", v["name"], layer=v["layer"], start=v["start"], end=v["end"])],
)
async def add_annotation(page: Page, v: Values) -> None:
    await open_setting(page, "Annotation Layers")
    await click(page.get_by_role("link", name=v["layer"]))
    await click(page.get_by_role("button", name="plus Annotation", exact=True))
    form = page.get_by_role("dialog")
    await mistype(form.get_by_role("textbox").first, v["name"])
    for field, moment in (("Start date", v["start"]), ("End date", v["end"])):
        await write(form.get_by_role("textbox", name=field), moment)
        await click(page.get_by_role("button", name="OK", exact=True))
    await click(form.get_by_role("button", name="Add", exact=True))
    await see(page.get_by_role("cell", name=v["name"]))


@task(
    "Give {first} {last} the {role} account {username}, with the address {email} and the password {password}",
    [
        ("Fay", "Frost", "Gamma", "ffrost", "fay.frost@example.com", "Welcome-2027a"),
        ("Jürgen", "Weiß", "Alpha", "jweiss", "juergen@example.com", "First-day-41"),
        ("Niamh", "O'Neill", "sql_lab", "noneill", "niamh@example.com", "Change-me-77"),
    ],
    lambda v: [
        added(
            "user",
            v["username"],
            first_name=v["first"],
            last_name=v["last"],
            email=v["email"],
            active=1,
            password=...,
            roles=v["role"],
        )
    ],
)
async def add_user(page: Page, v: Values) -> None:
    await open_setting(page, "List Users")
    await click(page.get_by_role("button", name="plus User"))
    form = page.get_by_role("dialog")
    await write(form.get_by_role("textbox", name="First name"), v["first"])
    await write(form.get_by_role("textbox", name="Last name"), v["last"])
    await write(form.get_by_role("textbox", name="Username"), v["username"])
    await click(form.get_by_role("checkbox", name="Is active?"))
    await write(form.get_by_role("textbox", name="Email"), v["email"])
    await click(form.locator(".ant-select").filter(has_text="Select roles"))
    await click(option(page, v["role"]))
    await click(form.get_by_role("heading", name="Add User"))  # closes the list of roles
    await write(form.get_by_placeholder("Enter the user's password"), v["password"])
    await write(form.get_by_placeholder("Confirm the user's password"), v["password"])
    await click(form.get_by_role("button", name="Save"))
    await see(page.get_by_role("cell", name=v["email"]))


@task(
    "Describe the chart {chart} as {description}",
    [
        ("Baltic product mix", "Share of each product in all orders"),
        ("Lakeside refund count", "Doesn't include exchanges"),
        ("Coastal orders by product", "Checked monthly by Zoë"),
    ],
    lambda v: [edited("chart", v["chart"], description=v["description"])],
)
async def describe_chart(page: Page, v: Values) -> None:
    await open_list(page, "Charts")
    await use_action(await find(page, v["chart"]), "edit")
    form = page.get_by_role("dialog")
    await see(form.get_by_text(ADMIN))
    await mistype(form.get_by_role("textbox", name="Description"), v["description"])
    await click(form.get_by_role("button", name="Save"))
    await see(page.get_by_text("Chart properties updated"))


@task(
    "Add {people} as owners of the dashboard {dashboard}",
    [
        ("Ann Archer and Bo Berg", "Returns Baltic"),
        ("Cy Castell, Dee O'Dwyer and Emil Köhler", "Delivery Lakeside"),
        ("Bo Berg", "Stock Alpine"),
    ],
    lambda v: [edited("dashboard", v["dashboard"], owners=", ".join(sorted([ADMIN, *items(v["people"])])))],
)
async def add_owners(page: Page, v: Values) -> None:
    await open_list(page, "Dashboards")
    await use_action(await find(page, v["dashboard"]), "edit")
    form = page.get_by_role("dialog")
    await see(form.get_by_text(ADMIN))
    await click(form.locator(".ant-select").filter(has_text=ADMIN))
    for person in items(v["people"]):
        await click(option(page, person))
    await click(form.get_by_role("heading", name="Access"))  # closes the list of people
    await click(form.get_by_role("button", name="Save"))
    await see(page.get_by_text("The dashboard has been saved"))


@task(
    "Star the dashboards {dashboards}",
    [
        "Sales Coastal, Stock Baltic and Support Alpine",
        "Delivery Highland and Returns Alpine",
        "Marketing Lakeside, Sales Alpine, Delivery Coastal and Stock Highland",
    ],
    lambda v: [added("favorite", name) for name in items(v["dashboards"])],
)
async def star_dashboards(page: Page, v: Values) -> None:
    await open_list(page, "Dashboards")
    for name in items(v["dashboards"]):
        row = await find(page, name)
        await click(row.get_by_role("button", name="unstarred"))
        await see(row.get_by_role("button", name="starred", exact=True))


@task(
    "Delete the dashboard {dashboard}",
    ["Marketing Baltic", "Delivery Alpine", "Sales Highland"],
    lambda v: [deleted("dashboard", v["dashboard"])],
)
async def delete_dashboard(page: Page, v: Values) -> None:
    await open_list(page, "Dashboards")
    await stray_click(page.get_by_role("main").get_by_text("Dashboards", exact=True))
    await use_action(await find(page, v["dashboard"]), "delete")
    form = page.get_by_role("dialog")
    await write(form.get_by_role("textbox"), "DELETE")
    await click(form.get_by_role("button", name="Delete"))
    await see(page.get_by_text(f"Deleted: {v['dashboard']}"))


@task(
    "Import the dashboard in {file}",
    [exported_dashboard(name) for name in IMPORTS],
    lambda v: [added("dashboard", IMPORTS[Path(v["file"]).name], owners=ADMIN, position_json=...)],
)
async def import_dashboard(page: Page, v: Values) -> None:
    await open_list(page, "Dashboards")
    await click(page.get_by_role("button", name="download"))
    form = page.get_by_role("dialog")
    await upload(form.locator("button").filter(has_text="Select file"), v["file"])
    await click(form.get_by_role("button", name="Import"))
    await see(page.get_by_role("link", name=IMPORTS[Path(v["file"]).name]))


@task(
    "Look up the number on the chart {chart}",
    ["Baltic order count", "Lakeside refund count", "Highland order count"],
    gives=lambda v: value(counts(v["chart"]).total()),
)
async def look_up_number(page: Page, v: Values) -> None:
    chart = await open_chart(page, v["chart"])
    await read(chart.get_by_text(str(counts(v["chart"]).total()), exact=True))


@task(
    "Read the table of the chart {chart}",
    ["Alpine orders by product", "Lakeside orders by product", "Coastal refunds by product"],
    gives=lambda v: table([{"product": p, "COUNT(*)": n} for p, n in counts(v["chart"]).most_common()]),
)
async def read_chart_table(page: Page, v: Values) -> None:
    chart = await open_chart(page, v["chart"])
    await stray_click(page.get_by_text("Chart Source"))
    await read(chart.get_by_text("Umbrella"), whole_list=True)


@task(
    "Download the data of the chart {chart} as CSV",
    ["Coastal orders by product", "Lakeside refunds by product", "Baltic product mix"],
    gives=lambda v: file_with(f"Kettle,{counts(v['chart'])['Kettle']}"),
)
async def download_chart_data(page: Page, v: Values) -> None:
    await open_chart(page, v["chart"])
    await see(page.get_by_text("4 rows"))
    await click(page.get_by_role("button", name="Menu actions trigger"))
    await hover(page.get_by_role("menuitem", name="Download right"))
    async with page.expect_download():
        await click(page.get_by_role("menuitem", name="Export to .CSV"))
