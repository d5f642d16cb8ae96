"""Tasks in Django's admin."""

from playwright.async_api import Page

from ..apps.base import PASSWORD, USER
from ..content import added, deleted, edited
from ..hands import choose, click, press, see, write
from .task import TaskList, Values

CATEGORY_IDS = {"Kitchen": 1, "Garden": 2, "Office": 3}
PRODUCT = ("product", "product")
PRODUCT_SAVED = r"POST /admin/shop/product/\d+/change/"
USER_SAVED = r"POST /admin/auth/user/\d+/change/"


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Username:"), USER)
    await write(page.get_by_role("textbox", name="Password:"), PASSWORD)
    await click(page.get_by_role("button", name="Log in"))


async def open_record(page: Page, listing: str, name: str) -> None:
    await click(page.get_by_role("link", name=listing))
    await click(page.get_by_role("link", name=name))


async def save(page: Page) -> None:
    await click(page.get_by_role("button", name="Save", exact=True))
    await see(page.get_by_text("successfully"))


def money(text: str) -> str:
    return f"{float(text):.2f}"


task = TaskList("django", "/admin/", sign_in)


@task(
    "Add a product {name} in {category} at {price}",
    [
        ("Tea Towel", "Kitchen", "6.50"),
        ("Trowel", "Garden", "12"),
        ('Ruler 12" & Pen', "Office", "3.25"),
        ("Crème Whisk", "Kitchen", "1099.9"),
    ],
    lambda v: [
        added("product", v["name"], category=CATEGORY_IDS[v["category"]], price=money(v["price"]), in_stock=1)
    ],
    commit="POST /admin/shop/product/add/",
    refused={"price": "-4"},
)
async def add_product(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Products"))
    await click(page.get_by_role("link", name="Add product"))
    await write(page.get_by_role("textbox", name="Name:"), v["name"])
    await choose(page.get_by_label("Category:"), v["category"])
    await write(page.get_by_role("spinbutton", name="Price:"), v["price"])
    await save(page)


@task(
    "Change the price of {product} to {price}",
    [("Blue Kettle", "19.50"), ("Desk Lamp", "31"), ("Red Kettle", "7.05"), ("Watering Can", "1200")],
    lambda v: [edited("product", v["product"], price=money(v["price"]))],
    commit=PRODUCT_SAVED,
    record=PRODUCT,
    refused={"price": "123456789"},
)
async def change_price(page: Page, v: Values) -> None:
    await open_record(page, "Products", v["product"])
    await write(page.get_by_role("spinbutton", name="Price:"), v["price"])
    await save(page)


@task(
    "Delete the product {product}",
    ["Stapler", "Red Kettle", "Garden Hose", "Notebook"],
    lambda v: [deleted("product", v["product"])],
    commit=r"POST /admin/shop/product/\d+/delete/",
    record=PRODUCT,
)
async def delete_product(page: Page, v: Values) -> None:
    await open_record(page, "Products", v["product"])
    await click(page.get_by_role("link", name="Delete"))
    await click(page.get_by_role("button", name="Yes, I'm sure"))
    await see(page.get_by_text("successfully"))


@task(
    "Find {product} and note: {note}",
    [
        ("Bread Knife", "Sharpen before sale"),
        ("Notebook", "A5, dotted; 96 pages"),
        ("Blue Kettle", "Lid is <b>loose</b>"),
        ("Garden Hose", "007"),
    ],
    lambda v: [edited("product", v["product"], notes=v["note"])],
    commit=PRODUCT_SAVED,
    record=PRODUCT,
)
async def search_and_note(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Products"))
    await write(page.get_by_role("textbox", name="Search"), v["product"].split()[-1].lower())
    await press(page, "Enter")
    await see(page.get_by_text("8 total"))
    await click(page.get_by_role("link", name=v["product"]))
    await write(page.get_by_role("textbox", name="Notes:"), v["note"])
    await save(page)


@task(
    "Mark {product} as sold out",
    ["Desk Lamp", "Blue Kettle", "Notebook", "Watering Can"],
    lambda v: [edited("product", v["product"], in_stock=0)],
    commit="POST /admin/shop/product/$",
    record=PRODUCT,
)
async def mark_sold_out(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Products"))
    await click(page.get_by_role("row", name=v["product"]).get_by_role("checkbox"))
    await choose(page.get_by_label("Action:"), "Mark sold out")
    await click(page.get_by_role("button", name="Go"))
    await see(page.get_by_text("marked as sold out"))


@task(
    "Move {product} to {category}, available from {date}",
    [
        ("Notebook", "Kitchen", "2027-03-01"),
        ("Bread Knife", "Garden", "2027-12-31"),
        ("Garden Hose", "Office", "2028-02-29"),
        ("Stapler", "Kitchen", "2027-01-09"),
    ],
    lambda v: [
        edited("product", v["product"], category=CATEGORY_IDS[v["category"]], available_from=v["date"])
    ],
    commit=PRODUCT_SAVED,
    record=PRODUCT,
)
async def relaunch_product(page: Page, v: Values) -> None:
    await open_record(page, "Products", v["product"])
    await choose(page.get_by_label("Category:"), v["category"])
    await write(page.get_by_role("textbox", name="Available from:"), v["date"])
    await save(page)


@task(
    "Set order {order} to {status}",
    [("SO-1002", "Shipped"), ("SO-1001", "Packed"), ("SO-1004", "Cancelled"), ("SO-1003", "Shipped")],
    lambda v: [edited("order", v["order"], status=v["status"].lower())],
    commit="POST /admin/shop/order/$",
    record=("order", "order"),
)
async def set_order_status(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Orders"))
    await choose(page.get_by_role("row", name=v["order"]).get_by_role("combobox"), v["status"])
    await save(page)


@task(
    "Enter order {number} from {customer} for {quantity} of {product}",
    [
        ("SO-2001", "Lakeside Hotel", "3", "Desk Lamp"),
        ("SO-2002", "O'Neill & Sons", "12", "Red Kettle"),
        ("SO-2003", "Elm School", "1", "Notebook"),
        ("SO-2004", "City Library", "250", "Stapler"),
    ],
    lambda v: [
        added(
            "order",
            v["number"],
            customer=v["customer"],
            status="new",
            lines=f"{v['quantity']} x {v['product']}",
        )
    ],
    commit="POST /admin/shop/order/add/",
)
async def enter_order(page: Page, v: Values) -> None:
    await click(page.get_by_role("row", name="Orders Add Change").get_by_role("link", name="Add"))
    await write(page.get_by_role("textbox", name="Number:"), v["number"])
    await write(page.get_by_role("textbox", name="Customer:"), v["customer"])
    await choose(page.locator("#id_line_set-0-product"), v["product"])
    await write(page.locator("#id_line_set-0-quantity"), v["quantity"])
    await save(page)


@task(
    "Rename the category {category} to {name}",
    [("Garden", "Outdoors"), ("Office", "Home office"), ("Kitchen", "Cook & dine"), ("Garden", "Yard")],
    lambda v: [edited("category", v["category"], name=v["name"])],
    commit=r"POST /admin/shop/category/\d+/change/",
    record=("category", "category"),
)
async def rename_category(page: Page, v: Values) -> None:
    await open_record(page, "Categories", v["category"])
    await write(page.get_by_role("textbox", name="Name:"), v["name"])
    await press(page, "Enter")
    await see(page.get_by_text("successfully"))


@task(
    "Put {user} in the group {group}",
    [("alice", "Editors"), ("bob", "Support"), ("carol", "Warehouse"), ("dmitri", "Editors")],
    lambda v: [edited("user", v["user"], groups=v["group"])],
    commit=USER_SAVED,
    record=("user", "user"),
)
async def add_to_group(page: Page, v: Values) -> None:
    await open_record(page, "Users", v["user"])
    await click(page.locator("#id_groups_from").get_by_role("option", name=v["group"]))
    await click(page.locator("#id_groups_add_link"))
    await save(page)


@task(
    "Deactivate the account of {user}",
    ["bob", "alice", "carol", "dmitri"],
    lambda v: [edited("user", v["user"], is_active=0)],
    commit=USER_SAVED,
    record=("user", "user"),
)
async def deactivate_user(page: Page, v: Values) -> None:
    await open_record(page, "Users", v["user"])
    await click(page.get_by_role("checkbox", name="Active"))
    await save(page)


@task(
    "Give {user} the name {first_name} {last_name} and the address {email}",
    [
        ("carol", "Caroline", "Singh", "c.singh@example.org"),
        ("alice", "Alicia", "de la Cruz", "adlc@example.org"),
        ("bob", "Robert", "O'Hara", "rob+shop@example.net"),
        ("dmitri", "Дмитрий", "Novak", "dn@example.org"),
    ],
    lambda v: [
        edited("user", v["user"], first_name=v["first_name"], last_name=v["last_name"], email=v["email"])
    ],
    commit=USER_SAVED,
    record=("user", "user"),
    refused={"email": "someone@nowhere"},
)
async def update_user(page: Page, v: Values) -> None:
    await open_record(page, "Users", v["user"])
    await write(page.get_by_role("textbox", name="First name:"), v["first_name"])
    await write(page.get_by_role("textbox", name="Last name:"), v["last_name"])
    await write(page.get_by_role("textbox", name="Email address:"), v["email"])
    await save(page)


@task(
    "Create an account for {username}",
    ["erin", "farid", "maria.garcia", "temp_07"],
    lambda v: [added("user", v["username"], is_active=1, password=...)],
    commit="POST /admin/auth/user/add/",
    refused={"username": "alice"},
)
async def add_user(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Users"))
    await click(page.get_by_role("link", name="Add user"))
    await write(page.get_by_role("textbox", name="Username:"), v["username"])
    await write(page.get_by_role("textbox", name="Password:"), "first-day-4821")
    await write(page.get_by_role("textbox", name="Password confirmation:"), "first-day-4821")
    await save(page)
