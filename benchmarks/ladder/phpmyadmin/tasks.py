"""Tasks in phpMyAdmin."""

import csv
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...content import added, deleted, edited
from ...hands import choose, click, double_click, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import TABLES

POSTED = "POST /index.php"  # every page is this one, with a route in its query
DELIVERIES = {
    "garden-range.csv": [("Teak lounger", "189.00", "12"), ("Parasol", "59.90", "40")],
    "office-range.csv": [("Monitor arm", "45.00", "18"), ("Footrest", "22.50", "7"), ("Tray", "9.99", "64")],
    "cafe-range.csv": [("Café table, round", "120.00", "5")],
}


def delivery(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(("0", *row) for row in DELIVERIES[name])  # 0 asks for the next id
    return str(path)


async def sign_in(page: Page) -> None:
    await write(page.get_by_label("Username:"), USER)
    await write(page.get_by_label("Password:"), PASSWORD)
    await click(page.get_by_role("button", name="Log in"))


async def open_shop(page: Page) -> None:
    await click(page.locator("#pma_navigation_tree").get_by_role("link", name="shop", exact=True))
    await see(page.locator("#tablesForm"))


async def open_table(page: Page, name: str) -> None:
    await open_shop(page)
    await click(page.locator("#tablesForm").get_by_role("link", name=name, exact=True))
    await see(page.get_by_text("Showing rows"))


async def open_tab(page: Page, name: str) -> None:
    await click(page.locator("#topmenu").get_by_role("link", name=name))


def rows(page: Page) -> Locator:
    return page.locator("table.table_results tbody tr")


def row_of(page: Page, text: str) -> Locator:
    return rows(page).filter(has=page.get_by_role("cell", name=text, exact=True))


def form_field(page: Page, column: str) -> Locator:
    """A column's box in the form that inserts or edits a row."""
    row = page.locator("table.insertRowTable").first.locator("tr")
    return row.filter(has=page.get_by_role("cell", name=column, exact=True)).get_by_role("textbox")


async def search(page: Page, column: str, text: str) -> None:
    await open_tab(page, "Search")
    row = page.locator("#tbl_search_form tr").filter(has=page.locator(f"th:text-is('{column}')"))
    await write(row.get_by_role("textbox"), text)
    await click(page.locator("#tbl_search_form").get_by_role("button", name="Go"))
    await see(page.locator("#sqlqueryresultsouter").get_by_text("Showing rows"))


task = TaskList("phpmyadmin", "/", sign_in)


@task(
    "Add the customer {name} from {city} with the email {email}",
    [
        ("Jo Quimby", "Norwich", "jo.quimby@example.com"),
        ("Zoë D'Arcy", "St Albans", "zoe@example.com"),
        ("Kurt Weiß", "Köln", "kurt+shop@example.com"),
    ],
    lambda v: [added("shop.customers", v["name"], city=v["city"], email=v["email"])],
    commit=POSTED,
)
async def add_customer(page: Page, v: Values) -> None:
    await open_table(page, "customers")
    await open_tab(page, "Insert")
    await mistype(form_field(page, "name"), v["name"])
    await write(form_field(page, "email"), v["email"])
    await write(form_field(page, "city"), v["city"])
    await click(page.get_by_role("button", name="Go", exact=True).first)
    await see(page.get_by_text("1 row inserted"))


@task(
    "Change the email of the customer {name} to {email}",
    [
        ("Cleo Brook", "cleo.brook@example.com"),
        ("Finn O'Neill", "finn.oneill@example.com"),
        ("Iris Müller", "iris_m@example.com"),
    ],
    lambda v: [edited("shop.customers", v["name"], email=v["email"])],
    commit=POSTED,
)
async def change_email(page: Page, v: Values) -> None:
    await open_table(page, "customers")
    await search(page, "name", v["name"])
    await click(row_of(page, v["name"]).get_by_role("link", name="Edit"))
    await mistype(form_field(page, "email"), v["email"])
    await click(page.get_by_role("button", name="Go", exact=True).first)
    await see(page.get_by_text("1 row affected"))


@task(
    "Set the price of {product} to {price}",
    [("Pine shelf", "64.90"), ("Walnut desk", "420.00"), ("Children's stool", "18.75")],
    lambda v: [edited("shop.products", v["product"], price=v["price"])],
    commit=POSTED,
)
async def set_price(page: Page, v: Values) -> None:
    await open_table(page, "products")
    await stray_click(page.get_by_text("Showing rows"))
    row = row_of(page, v["product"])
    if not await row.count():
        await click(page.get_by_role("button", name=">", exact=True).first)
    await double_click(row.locator("td.data").nth(2))
    await write(page.locator(".cEdit .edit_box:visible"), v["price"])
    await press(page, "Enter")
    await see(page.get_by_text("1 row affected"))


@task(
    "Remove the suppliers {names}",
    [
        "Bolt Brothers, Delta Fabrics and Iron Gate",
        "Kelly's Hinges and Crate Works",
        "Alder Timber, Fenwick Foam, Grün Lacke and Lumen Lights",
    ],
    lambda v: [deleted("shop.suppliers", name) for name in items(v["names"])],
    commit=POSTED,
)
async def remove_suppliers(page: Page, v: Values) -> None:
    await open_table(page, "suppliers")
    for name in items(v["names"]):
        await click(row_of(page, name).get_by_role("checkbox"))
    await click(page.get_by_role("button", name="Delete"))
    await click(page.get_by_role("button", name="Yes"))
    await see(page.get_by_text("Showing rows"))


@task(
    "Delete the order {number}",
    ["1017", "1094", "1128"],
    lambda v: [deleted("shop.orders", v["number"])],
    commit=POSTED,
)
async def delete_order(page: Page, v: Values) -> None:
    await open_table(page, "orders")
    await search(page, "id", v["number"])
    await click(row_of(page, v["number"]).get_by_role("link", name="Delete"))
    await click(page.get_by_role("dialog").get_by_role("button", name="OK"))
    await see(page.get_by_text("1 row deleted").or_(page.get_by_text("1 row affected")))


@task(
    "Add a VARCHAR column {column} of length {length} to the table {table}",
    [("phone", "30", "customers"), ("colour", "20", "products"), ("vat_number", "14", "suppliers")],
    lambda v: [
        added(
            "column",
            f"shop.{v['table']}.{v['column']}",
            type="varchar",
            length=v["length"],
            position=str(len(TABLES[v["table"]][0]) + 1),
        )
    ],
    commit=POSTED,
)
async def add_column(page: Page, v: Values) -> None:
    await open_table(page, v["table"])
    await open_tab(page, "Structure")
    await click(page.locator("#addColumns").get_by_role("button", name="Go"))
    await write(page.locator('[name="field_name[0]"]'), v["column"])
    await choose(page.locator('[name="field_type[0]"]'), "VARCHAR")
    await write(page.locator('[name="field_length[0]"]'), v["length"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("has been altered successfully"))


@task(
    "Import {file} into the products",
    [delivery(name) for name in DELIVERIES],
    lambda v: [
        added("shop.products", name, price=price, stock=stock)
        for name, price, stock in DELIVERIES[Path(v["file"]).name]
    ],
    commit=POSTED,
)
async def import_products(page: Page, v: Values) -> None:
    await open_table(page, "products")
    await open_tab(page, "Import")
    await upload(page.locator("#input_import_file"), v["file"])
    await click(page.locator("#buttonGo"))
    await see(page.get_by_text("Import has been successfully finished"))


@task(
    "How many orders have the status {status}?",
    ["paid", "cancelled", "shipped"],
    gives=lambda v: value(sum(order["status"] == v["status"] for order in TABLES["orders"])),
)
async def count_orders(page: Page, v: Values) -> None:
    await open_shop(page)
    await open_tab(page, "SQL")
    await click(page.locator("#sqlqueryform .CodeMirror"))
    await keys(page, f"SELECT COUNT(*) FROM orders WHERE status = '{v['status']}';")
    await click(page.get_by_role("button", name="Go", exact=True))
    await read(rows(page).locator("td.data"))


@task(
    "List the customers in {city}",
    ["Leeds", "Zürich", "London"],
    gives=lambda v: table([row for row in TABLES["customers"] if row["city"] == v["city"]]),
)
async def list_customers(page: Page, v: Values) -> None:
    await open_table(page, "customers")
    await search(page, "city", v["city"])
    await read(rows(page).first.locator("td.data").nth(1), whole_list=True)


@task(
    "Export the table {table} as CSV",
    ["customers", "orders", "products"],
    gives=lambda v: file_with(",".join(f'"{cell}"' for cell in TABLES[v["table"]][-1].values())),
)
async def export_table(page: Page, v: Values) -> None:
    await open_table(page, v["table"])
    await open_tab(page, "Export")
    await stray_click(page.get_by_role("heading", name="Exporting rows from"))
    await choose(page.locator("#plugins"), "CSV")
    async with page.expect_download():
        await click(page.locator("#buttonGo"))
