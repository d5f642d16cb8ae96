"""Tasks in Directus."""

from datetime import date, datetime
from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD
from ...apps.sites.directus.sample import CUSTOMERS, PRODUCTS
from ...content import added, deleted, edited
from ...hands import choose, click, keys, manner, mistype, press, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import Directus

# file: the title that Directus makes of its name, and its text
DOCUMENTS = {
    "spring-prices.csv": ("Spring Prices", "article,price\nCF-101,18.90\nTE-201,7.40\n"),
    "brook-hotel-terms.txt": ("Brook Hotel Terms", "Payment within 30 days of delivery.\n"),
    "leeds-round.txt": ("Leeds Round", "Two pallets, left at the side door.\n"),
}


def document(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(DOCUMENTS[name][1])
    return str(path)


def day(said: str) -> date:
    return datetime.strptime(said, "%B %d, %Y").date()


async def sign_in(page: Page) -> None:
    if manner.get().person:
        page.set_default_timeout(45_000)  # on a busy machine the first page outlasts the usual patience
    await write(page.get_by_placeholder("Email"), Directus.user)
    await write(page.get_by_placeholder("Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign In"))
    await see(page.get_by_role("cell", name="Tableware"))


async def open_list(page: Page, collection: str) -> None:
    await click(page.locator("#navigation").get_by_role("link", name=collection))
    await see(page.get_by_role("heading", name=collection))
    await see(page.locator(".table-row"))


async def narrowed(page: Page, text: str) -> None:
    """The list follows the typing a moment later."""
    await page.locator(".table-row").filter(has_not_text=text).first.wait_for(state="detached")
    await see(page.locator(".table-row"))


async def search(page: Page, text: str) -> None:
    await click(page.locator(".search-input"))
    await write(page.locator(".search-input input"), text)
    await narrowed(page, text)


async def open_item(page: Page, name: str) -> None:
    await click(page.get_by_role("cell", name=name, exact=True))
    await see(page.get_by_role("heading", name=name))


async def save(page: Page) -> None:
    await click(action(page, "check"))
    await see(page.locator(".table-row"))


async def tick(page: Page, names: str) -> None:
    for name in items(names):
        await click(page.get_by_role("row").filter(has_text=name).get_by_role("checkbox"))


def action(within: Page | Locator, icon: str) -> Locator:
    """The round buttons of a header have an icon and no name."""
    return within.locator(f".header-bar .actions .button:has([data-icon={icon}])")


def field(within: Page | Locator, label: str) -> Locator:
    """Labels are not tied to their controls."""
    return within.locator(f".field:has(.field-name :text-is('{label}')) .interface")


def option(page: Page, name: str) -> Locator:
    return page.locator("#menu-outlet").get_by_text(name, exact=True)


# The login page itself would ask someone who is signed in to continue.
task = TaskList("directus", "/admin/content", sign_in)


@task(
    "Add the customer {name} of {city}, with the email {email}, in the segment {segment}",
    [
        ("Harbour Grill", "Whitby", "table@harbour.example", "Restaurant"),
        ("St Mary's Lodge", "King's Lynn", "desk@stmarys.example", "Hotel"),
        ("Pâtisserie Noël", "Bath", "bonjour@noel.example", "Shop"),
    ],
    lambda v: [added("customer", v["name"], city=v["city"], email=v["email"], segment=v["segment"].lower())],
)
async def add_customer(page: Page, v: Values) -> None:
    await open_list(page, "Customers")
    await click(action(page, "add"))
    await mistype(field(page, "Name").locator("input"), v["name"])
    await write(field(page, "Email").locator("input"), v["email"])
    await write(field(page, "City").locator("input"), v["city"])
    await click(field(page, "Segment").locator(".v-input"))
    await click(option(page, v["segment"]))
    await save(page)


@task(
    "Enter the order {number} from {customer} with a total of {total}, for delivery on {day}",
    [
        ("SO-1051", "Granary Inn", "184.5", "April 14, 2036"),
        ("SO-1052", "O'Malley's Bar", "92", "April 28, 2036"),
        ("SO-1060", "Café Lumière", "1310.75", "June 3, 2036"),
    ],
    lambda v: [
        added(
            "order",
            v["number"],
            customer=v["customer"],
            total=float(v["total"]),
            delivery_date=day(v["day"]).isoformat(),
            status="new",
        )
    ],
)
async def enter_order(page: Page, v: Values) -> None:
    await open_list(page, "Orders")
    await click(action(page, "add"))
    await write(field(page, "Number").locator("input"), v["number"])
    await click(field(page, "Customer").locator(".v-input"))
    drawer = page.locator(".v-drawer")
    await click(drawer.get_by_role("cell", name=v["customer"]))
    await click(action(drawer, "check"))
    await click(field(page, "Delivery Date").locator(".v-input"))
    await choose(page.get_by_label("Month"), f"{day(v['day']):%B}")
    await write(page.get_by_label("Year"), str(day(v["day"]).year))
    await click(page.locator(".flatpickr-days").get_by_label(v["day"]))
    await write(field(page, "Total").locator("input"), v["total"])
    await save(page)


@task(
    "Change the price of {product} to {price}",
    [("Decaf blend", "20.25"), ("Baker's cocoa", "9"), ("Crème brûlée beans", "23.5")],
    lambda v: [edited("product", v["product"], price=float(v["price"]))],
)
async def change_price(page: Page, v: Values) -> None:
    await open_list(page, "Products")
    await search(page, v["product"])
    await open_item(page, v["product"])
    await write(field(page, "Price").locator("input"), v["price"])
    await save(page)


@task(
    "Give the product {product} the tags {tags} and the description {description}",
    [
        ("Jasmine pearls", "floral and organic", "Rolled by hand and scented overnight"),
        ("Milk jug", "steel", "The barista's favourite, 600 ml"),
        ("House espresso", "dark, fair trade and bestseller", "Thick crema, made for café au lait"),
    ],
    lambda v: [
        edited(
            "product", v["product"], tags=sorted(items(v["tags"])), description=f"<p>{v['description']}</p>"
        )
    ],
)
async def describe_product(page: Page, v: Values) -> None:
    await open_list(page, "Products")
    await open_item(page, v["product"])
    await click(field(page, "Tags").locator("input"))
    for tag in items(v["tags"]):
        await keys(page, tag)
        await press(page, "Enter")
    await write(page.frame_locator("iframe").locator("body"), v["description"])
    await save(page)


@task(
    "Set the status of the orders {orders} to {status}",
    [
        ("SO-1044, SO-1045 and SO-1047", "Shipped"),
        ("SO-1046 and SO-1049", "Cancelled"),
        ("SO-1046, SO-1048, SO-1049 and SO-1050", "Packed"),
    ],
    lambda v: [edited("order", number, status=v["status"].lower()) for number in items(v["orders"])],
)
async def set_order_status(page: Page, v: Values) -> None:
    await open_list(page, "Orders")
    await tick(page, v["orders"])
    await click(action(page, "edit"))
    drawer = page.locator(".v-drawer")
    await click(drawer.locator(".field-label").filter(has_text="Status").get_by_role("checkbox"))
    await click(field(drawer, "Status").locator(".v-input"))
    await click(option(page, v["status"]))
    await click(action(drawer, "check"))
    await see(page.get_by_role("row").filter(has_text=items(v["orders"])[0]).get_by_text(v["status"]))


@task(
    "Delete the enquiry {subject}",
    ["Win a free cruise", "You've been selected", "Résumé writing service"],
    lambda v: [deleted("enquiry", v["subject"])],
)
async def delete_enquiry(page: Page, v: Values) -> None:
    await open_list(page, "Enquiries")
    await stray_click(page.get_by_role("heading", name="Enquiries"))
    await open_item(page, v["subject"])
    await click(action(page, "delete"))
    await click(page.get_by_role("button", name="Delete", exact=True))
    await see(page.get_by_role("cell", name="Wholesale terms"))


@task(
    "Upload {file} to the folder {folder} of the file library",
    [
        (document("spring-prices.csv"), "Price lists"),
        (document("brook-hotel-terms.txt"), "Contracts"),
        (document("leeds-round.txt"), "Delivery notes"),
    ],
    lambda v: [
        added("file", name, folder=v["folder"], title=title, text=text)
        for name, (title, text) in DOCUMENTS.items()
        if name == Path(v["file"]).name
    ],
)
async def upload_file(page: Page, v: Values) -> None:
    await click(page.locator(".module-bar a[href$='/files']"))
    await click(page.locator("#navigation").get_by_text(v["folder"]))
    await see(page.get_by_role("heading", name=v["folder"]))
    await click(action(page, "add"))
    await upload(page.locator(".v-upload .button:has([data-icon=file_upload])"), v["file"])
    await see(page.locator(".layout-cards .card"))


@task(
    "Look up the email address of the customer {customer}",
    ["Dockside Deli", "O'Malley's Bar", "Café Lumière"],
    gives=lambda v: value(CUSTOMERS[v["customer"]][0]),
)
async def look_up_email(page: Page, v: Values) -> None:
    await open_list(page, "Customers")
    await search(page, v["customer"])
    await open_item(page, v["customer"])
    await read(field(page, "Email").locator("input"))


def products_in(category: str) -> list[dict[str, object]]:
    return [
        {"Name": name, "Article": article, "Price": price, "Stock": stock}
        for name, (article, kind, price, stock) in PRODUCTS.items()
        if kind == category
    ]


@task(
    "List the products in the category {category} with their price and stock",
    ["Tableware", "Coffee", "Baking"],
    gives=lambda v: table(products_in(v["category"])),
)
async def list_products(page: Page, v: Values) -> None:
    await open_list(page, "Products")
    await click(page.locator(".search-input [data-icon=filter_list]"))
    await click(page.get_by_text("Add Filter"))
    await click(
        page.locator("#menu-outlet .v-list-item")
        .filter(has_text="Category")
        .locator("[data-icon=chevron_right]")
    )
    await click(page.locator("#menu-outlet .v-list-group .items").get_by_text("Name"))
    await write(page.locator(".search-input .filter input"), v["category"])
    await narrowed(page, v["category"])
    await stray_click(page.get_by_role("heading", name="Products"))
    await read(page.locator(".table-row .cell:not(.select)").first, whole_list=True)


def export_of(city: str) -> str:
    """An export has the columns of the list."""
    rows = [("name", "city", "phone", "segment")] + [
        (name, place, phone, segment.lower())
        for name, (_, phone, place, segment) in CUSTOMERS.items()
        if place == city
    ]
    return "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)


@task(
    "Export the customers in {city} as CSV",
    ["Leeds", "Liverpool", "Bristol"],
    gives=lambda v: file_with(export_of(v["city"])),
)
async def export_customers(page: Page, v: Values) -> None:
    await open_list(page, "Customers")
    await search(page, v["city"])
    await click(page.locator("#sidebar [data-icon=import_export]"))
    await click(page.get_by_role("button", name="Export Items"))
    async with page.expect_download():
        await click(action(page.locator(".v-drawer"), "download"))
