"""Tasks in pretix."""

import re
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD
from ...apps.sites.pretix.sample import EVENT, ORDERS, PRODUCTS
from ...content import Change, added, deleted, edited
from ...hands import choose, click, mistype, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import Pretix

IMPORTS = {
    "radio-winners.csv": ["RADIO-7431", "RADIO-9982"],
    "volunteers.csv": ["HELP-ANN", "HELP-EMIL", "HELP-FAY"],
    "neighbours.csv": ["QUAY-12"],
}
CODES = {buyer: code for code, (buyer, *_) in ORDERS.items()}


def vouchers_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("code,source\n" + "".join(f"{code},{path.stem}\n" for code in IMPORTS[name]))
    return str(path)


def new_voucher(code: str, **fields: object) -> Change:
    usual = {"max_usages": 1, "min_usages": 1, "show_hidden_items": 1, "price_mode": "none"}
    return added("voucher", code, code=code, **usual | fields)


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Email"), Pretix.user)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Log in"))


async def open_menu(page: Page, *entries: str) -> None:
    await click(page.get_by_role("link", name=EVENT))
    for entry in entries:
        await click(page.locator("#side-menu").get_by_role("link", name=entry).first)


async def open_order(page: Page, code: str) -> None:
    await open_menu(page, "Orders")
    await write(page.get_by_placeholder("Order code"), code)
    await click(page.get_by_role("button", name="Go!"))


async def search_orders(page: Page, text: str) -> None:
    await open_menu(page, "Orders")
    await write(page.get_by_placeholder("Search for…"), text)
    await click(page.get_by_role("button", name="Filter"))
    await page.wait_for_url(re.compile("query="))


def row(page: Page, name: str) -> Locator:
    return page.get_by_role("row").filter(has=page.get_by_role("link", name=name, exact=True))


task = TaskList("pretix", "/control/login", sign_in)


@task(
    "Create the voucher {code} for {percent} per cent off {product}",
    [
        ("EARLYBIRD", "20", "Weekend pass"),
        ("SCHOOL-2036", "50", "Child's ticket"),
        ("CARSHARE", "100", "Parking"),
    ],
    lambda v: [new_voucher(v["code"], price_mode="percent", value=int(v["percent"]), product=v["product"])],
)
async def create_voucher(page: Page, v: Values) -> None:
    await open_menu(page, "Vouchers")
    await click(page.get_by_role("link", name="Create a new voucher"))
    await mistype(page.get_by_role("textbox", name="Voucher code"), v["code"])
    await click(page.locator("#id_itemvar + .select2"))
    await click(page.locator(".select2-results").get_by_text(v["product"], exact=True))
    await choose(page.locator("#id_price_mode"), "Reduce product price by (%)")
    await write(page.locator("#id_value"), v["percent"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("The new voucher has been created"))


@task(
    "Add the quota {name} of {size} places for {products}",
    [
        ("Main stage", "300", "Day ticket and Weekend pass"),
        ("Café terrace", "45", "Day ticket, Weekend pass and Child's ticket"),
        ("Fisherman's yard", "20", "Parking"),
    ],
    lambda v: [
        added("quota", v["name"], size=int(v["size"]), products=", ".join(sorted(items(v["products"]))))
    ],
)
async def add_quota(page: Page, v: Values) -> None:
    await open_menu(page, "Products", "Quotas")
    await click(page.get_by_role("link", name="Create a new quota"))
    await write(page.locator("#id_name"), v["name"])
    await write(page.get_by_placeholder("Unlimited"), v["size"])
    for product in items(v["products"]):
        await click(page.get_by_role("checkbox", name=product))
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("The new quota has been created"))


@task(
    "Mark the order {order} as paid on {day}",
    [
        (CODES["Cy Archer"], "2026-03-02"),
        (CODES["Gus Holm"], "2026-01-15"),
        (CODES["Ann Eklund"], "2026-02-28"),
    ],
    lambda v: [
        edited("order", v["order"], status="p"),
        added(
            "payment",
            v["order"],
            state="confirmed",
            amount=float(PRODUCTS[ORDERS[v["order"]][2]]),
            provider="manual",
            day=v["day"],
        ),
    ],
)
async def mark_paid(page: Page, v: Values) -> None:
    await open_order(page, v["order"])
    await click(page.get_by_role("link", name="Mark as paid"))
    await write(page.get_by_role("textbox", name="Payment date"), v["day"])
    await click(page.get_by_role("button", name="Create payment"))
    await see(page.get_by_text("The payment has been created"))


@task(
    "Note {comment} on the order of {buyer}",
    [
        ("Needs step-free access", "Dee Berg"),
        ("Won't arrive before noon", "Hedda Grove"),
        ("Travels from Malmö", "Emil Frost"),
    ],
    lambda v: [edited("order", CODES[v["buyer"]], comment=v["comment"], checkin_text=...)],
)
async def comment_on_order(page: Page, v: Values) -> None:
    await search_orders(page, v["buyer"])
    await click(page.get_by_role("link", name=CODES[v["buyer"]]))
    await mistype(page.locator("#id_comment"), v["comment"])
    await click(page.get_by_role("button", name="Update comment"))
    await see(page.get_by_text("The comment has been updated"))


@task(
    "Change the capacity of the quota {quota} to {size}",
    [("Children", "150"), ("Grounds", "1200"), ("Car park", "48")],
    lambda v: [edited("quota", v["quota"], size=int(v["size"]))],
)
async def resize_quota(page: Page, v: Values) -> None:
    await open_menu(page, "Products", "Quotas")
    await stray_click(page.get_by_role("heading", name="Quotas"))
    await click(row(page, v["quota"]).locator("a:has(.fa-edit)"))
    await write(page.get_by_placeholder("Unlimited"), v["size"])
    await click(page.get_by_role("button", name="Save"))
    await see(page.get_by_text("Your changes have been saved"))


@task(
    "Delete the vouchers {codes}",
    [
        "CREW-02, PRESS-01 and PRESS-04",
        "SPONSOR-03 and CREW-01",
        "CREW-04, PRESS-02, SPONSOR-01 and SPONSOR-04",
    ],
    lambda v: [deleted("voucher", code) for code in items(v["codes"])],
)
async def delete_vouchers(page: Page, v: Values) -> None:
    await open_menu(page, "Vouchers")
    for code in items(v["codes"]):
        await click(row(page, code).get_by_role("checkbox"))
    await click(page.get_by_role("button", name="Delete selected"))
    await click(page.get_by_role("button", name="Delete", exact=True))
    await see(page.get_by_text("The selected vouchers have been deleted"))


@task(
    "Import the vouchers in {file}",
    [vouchers_file(name) for name in IMPORTS],
    lambda v: [new_voucher(code) for code in IMPORTS[Path(v["file"]).name]],
)
async def import_vouchers(page: Page, v: Values) -> None:
    await open_menu(page, "Vouchers")
    await click(page.get_by_role("link", name="Import vouchers"))
    await upload(page.get_by_label("Import file"), v["file"])
    await click(page.get_by_role("button", name="Start import"))
    await choose(page.get_by_label("Voucher code"), 'CSV column: "code"')
    await click(page.get_by_role("button", name="Perform import"))
    await see(page.get_by_text("The import was successful"))


@task(
    "Look up who placed the order {order}",
    [CODES["Bo Castell"], CODES["Fay Holm"], CODES["Ann Dunn"]],
    gives=lambda v: value(ORDERS[v["order"]][0]),
)
async def look_up_buyer(page: Page, v: Values) -> None:
    await open_order(page, v["order"])
    await stray_click(page.get_by_role("heading", name="Ordered items"))
    await read(page.get_by_role("definition").filter(has_text=ORDERS[v["order"]][0]))


def orders_of(name: str) -> list[dict[str, object]]:
    return [
        {"Order code": code, "User": f"{email} {buyer}", "Status": "Paid" if paid else "Pending"}
        for code, (buyer, email, _, paid) in ORDERS.items()
        if name in buyer
    ]


@task(
    "List the orders of customers called {name}",
    ["Castell", "Hedda", "Eklund"],
    gives=lambda v: table(orders_of(v["name"])),
)
async def list_orders(page: Page, v: Values) -> None:
    await search_orders(page, v["name"])
    await read(page.get_by_role("cell", name=v["name"]).first, whole_list=True)


@task(
    "Export the orders of {product} as CSV",
    ["Weekend pass", "Child's ticket", "Parking"],
    gives=lambda v: file_with(
        # The form starts with "Only paid orders" ticked.
        next(email for _, email, bought, paid in ORDERS.values() if paid and bought == v["product"])
    ),
)
async def export_orders(page: Page, v: Values) -> None:
    await open_menu(page, "Orders", "Export")
    await click(page.get_by_role("link", name="Order data Download a spreadsheet of all orders"))
    await choose(page.get_by_label("Export format"), "Orders – CSV (with commas)")
    await click(page.get_by_role("checkbox", name=v["product"]))
    async with page.expect_download():
        await click(page.get_by_role("button", name="Start export"))
