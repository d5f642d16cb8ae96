"""Tasks in Airflow."""

import json
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...apps.sites.airflow.sample import CONNECTIONS, VARIABLES
from ...content import added, deleted, edited
from ...hands import click, manner, mistype, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items

IMPORTS = {
    "spring-sale.json": {"sale_code": "SPRING10", "sale_banner": "Ten per cent off"},
    "munich-office.json": {"office_city": "München"},
    "shipping.json": {"carrier": "O'Hara Freight", "depot": "North", "pickup": "Weekdays at noon"},
}


def variables_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(IMPORTS[name]))
    return str(path)


async def sign_in(page: Page) -> None:
    if manner.get().person:
        page.set_default_timeout(45_000)  # on a busy machine these pages outlast the usual patience
    await write(page.get_by_role("textbox", name="Username"), USER)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign in"))


async def open_admin(page: Page, entry: str) -> None:
    await click(page.get_by_role("button", name="Admin"))
    await click(page.get_by_role("menuitem", name=entry))


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_text(name, exact=True))


async def find_variable(page: Page, name: str) -> Locator:
    await open_admin(page, "Variables")
    await write(page.get_by_role("textbox", name="Search Keys"), name)
    await see(page.get_by_role("heading", name="1 Variable", exact=True))
    return row(page, name)


async def find_dag(page: Page, name: str) -> None:
    await write(page.get_by_role("textbox", name="Search Dags"), name)
    await see(page.get_by_role("link", name=name, exact=True))
    await see(page.get_by_role("heading", name="1 Dag", exact=True))


task = TaskList("airflow", "/auth/login", sign_in)


@task(
    "Add the variable {key} with the value {value}, described as {description}",
    [
        ("report_sender", "reports@example.com", "Sender of the weekly report"),
        ("depot_city", "Zürich", "Where the night's parcels go"),
        ("max_retries", "5", "Tries before we give up"),
    ],
    lambda v: [added("variable", v["key"], value=v["value"], description=v["description"])],
)
async def add_variable(page: Page, v: Values) -> None:
    await open_admin(page, "Variables")
    await click(page.get_by_role("button", name="Add Variable"))
    form = page.get_by_role("dialog")
    await mistype(form.get_by_role("textbox", name="Key"), v["key"])
    await write(form.get_by_role("textbox", name="Value"), v["value"])
    await write(form.get_by_role("textbox", name="Description"), v["description"])
    await click(form.get_by_role("button", name="Save"))
    await see(page.get_by_role("heading", name=f"{len(VARIABLES) + 1} Variables"))


@task(
    "Set the variable {key} to {value}",
    [("billing_cutoff", "18:45 UTC"), ("web_owner", "Zoë O'Brien"), ("orders_batch_size", "2000")],
    lambda v: [edited("variable", v["key"], value=v["value"])],
)
async def set_variable(page: Page, v: Values) -> None:
    found = await find_variable(page, v["key"])
    await click(found.get_by_role("button", name="Edit Variable"))
    await write(page.get_by_role("dialog").get_by_role("textbox", name="Value"), v["value"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_role("cell", name=v["value"]))


@task(
    "Add the {type} connection {name} to {host} on port {port}, logging in as {login}",
    [
        ("Generic", "ledger_db", "ledger.example.com", "5433", "reader"),
        ("SMTP", "newsletter_relay", "relay.example.com", "587", "news@example.com"),
        ("Email", "helpdesk_inbox", "inbox.example.com", "993", "helpdesk"),
    ],
    lambda v: [
        added(
            "connection",
            v["name"],
            type=v["type"].lower(),
            host=v["host"],
            port=int(v["port"]),
            login=v["login"],
            extra=... if v["type"] == "SMTP" else None,  # that form saves the defaults of its own fields
        )
    ],
)
async def add_connection(page: Page, v: Values) -> None:
    await open_admin(page, "Connections")
    await click(page.get_by_role("button", name="Add Connection"))
    form = page.get_by_role("dialog")
    await write(form.get_by_role("textbox", name="Connection ID"), v["name"])
    await click(form.get_by_role("combobox", name="Connection Type"))
    await click(form.get_by_role("option", name=v["type"]))
    await mistype(form.get_by_role("textbox", name="Host"), v["host"])
    await write(form.get_by_role("textbox", name="Login"), v["login"])
    await write(form.get_by_role("spinbutton", name="Port"), v["port"])
    await click(form.get_by_role("button", name="Save"))
    await see(page.get_by_role("heading", name=f"{len(CONNECTIONS) + 1} Connections"))


@task(
    "Delete the pool {pool}",
    ["exports", "warehouse", "api_calls"],
    lambda v: [deleted("pool", v["pool"])],
)
async def delete_pool(page: Page, v: Values) -> None:
    await open_admin(page, "Pools")
    await stray_click(page.get_by_role("heading", name="7 Pools"))
    button = page.get_by_role("button", name="Delete Pool")
    card = page.locator("div").filter(has_text=f"{v['pool']} (").filter(has=button).last
    await click(card.get_by_role("button", name="Delete Pool"))
    await click(page.get_by_role("dialog").get_by_role("button", name="Delete"))
    await see(page.get_by_role("heading", name="6 Pools"))


@task(
    "Pause the DAGs {dags}",
    [
        "clean_events_emea, load_orders_us and mail_digest_apac",
        "weigh_parcels_nordics and backup_files_us",
        "score_leads_latam, import_prices_emea, train_forecast_us and refresh_stock_apac",
    ],
    lambda v: [edited("dag", name, is_paused=1) for name in items(v["dags"])],
)
async def pause_dags(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Dags", exact=True))
    for name in items(v["dags"]):
        await find_dag(page, name)
        await click(page.locator(".chakra-switch__root"))
        await see(page.locator(".chakra-switch__root[data-state=unchecked]"))


@task(
    "Trigger the DAG {dag} with the note {note}",
    [
        ("export_invoices_emea", "Rerun after the outage"),
        ("sync_customers_us", "Jürgen's late file"),
        ("backup_files_apac", "Before the upgrade"),
    ],
    lambda v: [added("run", v["dag"], state="queued", note=v["note"])],
)
async def trigger_dag(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Dags", exact=True))
    await find_dag(page, v["dag"])
    await click(page.get_by_role("button", name="Trigger"))
    form = page.get_by_role("dialog")
    await click(form.get_by_role("button", name="Advanced Options"))
    await click(form.get_by_text("Add a note"))
    await write(form.locator("textarea:visible"), v["note"])
    await click(form.get_by_role("button", name="Trigger"))
    await see(page.get_by_text("Dag Run Triggered"))


@task(
    "Import the variables in {file}",
    [variables_file(name) for name in IMPORTS],
    lambda v: [added("variable", key, value=text) for key, text in IMPORTS[Path(v["file"]).name].items()],
)
async def import_variables(page: Page, v: Values) -> None:
    await open_admin(page, "Variables")
    await click(page.get_by_role("button", name="Import Variables"))
    form = page.get_by_role("dialog")
    await upload(form.get_by_role("button", name="containing variables"), v["file"])
    await click(form.get_by_role("button", name="Import", exact=True))
    total = len(VARIABLES) + len(IMPORTS[Path(v["file"]).name])
    await see(page.get_by_role("heading", name=f"{total} Variables"))


@task(
    "Look up the value of the variable {key}",
    ["crm_bucket", "support_alert_email", "finance_retention"],
    gives=lambda v: value(VARIABLES[v["key"]][0]),
)
async def look_up_variable(page: Page, v: Values) -> None:
    found = await find_variable(page, v["key"])
    await read(found.get_by_text(VARIABLES[v["key"]][0]))


def connections(word: str) -> list[dict[str, object]]:
    return [
        {"Connection ID": name, "Connection Type": kind, "Host": host, "Port": port}
        for name, (kind, host, port) in CONNECTIONS.items()
        if word in name
    ]


@task(
    "List the connections with {word} in their name",
    ["warehouse", "emea", "mail"],
    gives=lambda v: table(connections(v["word"])),
)
async def list_connections(page: Page, v: Values) -> None:
    await open_admin(page, "Connections")
    await stray_click(page.get_by_role("heading", name=f"{len(CONNECTIONS)} Connections"))
    await write(page.get_by_role("textbox", name="Search Connections"), v["word"])
    await see(page.get_by_role("heading", name=f"{len(connections(v['word']))} Connections", exact=True))
    await read(page.get_by_role("cell", name=v["word"]).first, whole_list=True)


@task(
    "Export the variable {key}",
    ["ads_bucket", "search_schema", "hr_alert_email"],
    gives=lambda v: file_with(VARIABLES[v["key"]][0]),
)
async def export_variable(page: Page, v: Values) -> None:
    found = await find_variable(page, v["key"])
    await click(found.locator("label"))
    async with page.expect_download():
        await click(page.get_by_role("button", name="Export", exact=True))
    await see(page.get_by_role("button", name="1 Selected"))
