"""Tasks in the React back office."""

from datetime import date

from playwright.async_api import Locator, Page

from ..apps.base import PASSWORD, USER
from ..content import added, deleted, edited
from ..hands import click, pause, see, write
from .task import TaskList, Values

CUSTOMER = ("customer", "customer")
CUSTOMER_SAVED = r"PATCH /api/customers/\d+"
SEEDED_RENEWAL_MONTH = 6


async def sign_in(page: Page) -> None:
    await write(page.get_by_role("textbox", name="Username"), USER)
    await write(page.get_by_role("textbox", name="Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign in"))


async def row_menu(page: Page, name: str, item: str) -> None:
    await click(page.get_by_role("row", name=name).get_by_label("More actions"))
    await click(page.get_by_role("menuitem", name=item))


def option(page: Page, name: str) -> Locator:
    return page.get_by_role("option", name=name, exact=True)


async def save(page: Page, button: str = "Save") -> None:
    await click(page.get_by_role("button", name=button))
    await see(page.get_by_role("alert"))


task = TaskList("backoffice", "/", sign_in)


@task(
    "Add the customer {name}, {email}, on the {plan} plan in {country}",
    [
        ("Willow Vets", "desk@example.org", "Team", "Portugal"),
        ("Yew & Ash Ltd", "hello@example.net", "Business", "Niger"),
        ("Zinc Café", "zinc+billing@example.com", "Business Plus", "Guinea"),
        ("Vale Motors", "vm@example.org", "Basic", "Iceland"),
    ],
    lambda v: [
        added("customer", v["name"], email=v["email"], plan=v["plan"], country=v["country"], active=1)
    ],
    commit="POST /api/customers",
    refused={"email": "someone@nowhere"},
)
async def add_customer(page: Page, v: Values) -> None:
    await click(page.get_by_role("button", name="New customer"))
    await write(page.get_by_role("textbox", name="Name"), v["name"])
    await write(page.get_by_role("textbox", name="Email"), v["email"])
    await click(page.get_by_role("combobox", name="Plan Basic"))
    await click(option(page, v["plan"]))
    await write(page.get_by_role("combobox", name="Country"), v["country"][:4].lower())
    await click(option(page, v["country"]))
    await save(page)


@task(
    "Move {customer} to the {plan} plan",
    [
        ("Birch Dental", "Team"),
        ("Acme Tools", "Business"),
        ("Elm School", "Business Plus"),
        ("Coral Travel", "Team"),
    ],
    lambda v: [edited("customer", v["customer"], plan=v["plan"])],
    commit=CUSTOMER_SAVED,
    record=CUSTOMER,
)
async def change_plan(page: Page, v: Values) -> None:
    await row_menu(page, v["customer"], "Edit")
    await click(page.get_by_role("combobox", name="Plan Basic"))
    await click(option(page, v["plan"]))
    await save(page)


@task(
    "Look up {customer} and change their email to {email}",
    [
        ("Pine Lodge", "stay@example.org"),
        ("Tulip Events", "book@example.net"),
        ("Alder Books", "orders@example.com"),
        ("Maple Bakery", "bread@example.org"),
    ],
    lambda v: [edited("customer", v["customer"], email=v["email"])],
    commit=CUSTOMER_SAVED,
    record=CUSTOMER,
    refused={"email": "someone@nowhere"},
)
async def change_email(page: Page, v: Values) -> None:
    await write(page.get_by_role("textbox", name="Search"), v["customer"].split()[0].lower())
    await pause()
    await row_menu(page, v["customer"], "Edit")
    await write(page.get_by_role("textbox", name="Email"), v["email"])
    await save(page)


@task(
    "Pause the account of {customer}",
    ["Cedar Clinic", "Alder Books", "Fern Florists", "Delta Print"],
    lambda v: [edited("customer", v["customer"], active=0)],
    commit=CUSTOMER_SAVED,
    record=CUSTOMER,
)
async def pause_customer(page: Page, v: Values) -> None:
    await click(page.get_by_role("row", name=v["customer"]).get_by_role("checkbox"))
    await see(page.get_by_role("alert"))


@task(
    "Delete the customer {customer}",
    ["Bolt Couriers", "Acme Tools", "Elm School", "Cedar Clinic"],
    lambda v: [deleted("customer", v["customer"])],
    commit="DELETE /api/customers/",
    record=CUSTOMER,
)
async def delete_customer(page: Page, v: Values) -> None:
    await row_menu(page, v["customer"], "Delete")
    await save(page, "Delete")


@task(
    "Record that {customer} has moved to {country}",
    [
        ("Kite Studio", "Austria"),
        ("Juniper Spa", "Finland"),
        ("Oak Joinery", "Nigeria"),
        ("Maple Bakery", "Guinea"),
    ],
    lambda v: [edited("customer", v["customer"], country=v["country"])],
    commit=CUSTOMER_SAVED,
    record=CUSTOMER,
)
async def move_on_second_page(page: Page, v: Values) -> None:
    await see(page.get_by_text("Acme Tools"))
    await click(page.get_by_role("button", name="Go to next page"))
    await row_menu(page, v["customer"], "Edit")
    await write(page.get_by_role("combobox", name="Country"), v["country"])
    await click(option(page, v["country"]))
    await save(page)


@task(
    "Renew {customer} on {date}",
    [
        ("Delta Print", "2027-07-21"),
        ("Acme Tools", "2027-07-02"),
        ("Birch Dental", "2027-06-30"),
        ("Fern Florists", "2027-09-01"),
    ],
    lambda v: [edited("customer", v["customer"], renewal=v["date"])],
    commit=CUSTOMER_SAVED,
    record=CUSTOMER,
)
async def set_renewal(page: Page, v: Values) -> None:
    day = date.fromisoformat(v["date"])
    await row_menu(page, v["customer"], "Edit")
    await click(page.get_by_role("button", name="Choose date"))
    for _ in range(day.month - SEEDED_RENEWAL_MONTH):
        await click(page.get_by_role("button", name="Next month"))
        await (
            page.get_by_role("rowgroup")
            .filter(has=page.get_by_role("gridcell"))
            .nth(1)
            .wait_for(state="detached")
        )
    await click(page.get_by_role("gridcell", name=str(day.day), exact=True))
    await save(page)


@task(
    "Bill {customer} {amount} as {number}",
    [
        ("Quartz Labs", "480", "INV-201"),
        ("Harbour Cafe", "19.5", "INV-202"),
        ("Rowan Farm", "12500", "INV-203"),
        ("Acme Tools", "0.99", "CR-7"),
    ],
    lambda v: [added("invoice", v["number"], customer=v["customer"], amount=float(v["amount"]))],
    commit="POST /api/invoices$",
    refused={"amount": "250000"},
)
async def create_invoice(page: Page, v: Values) -> None:
    await click(page.get_by_role("tab", name="Invoices"))
    await click(page.get_by_role("button", name="New invoice"))
    await write(page.get_by_role("textbox", name="Number"), v["number"])
    await write(page.get_by_role("combobox", name="Customer"), v["customer"].split()[0])
    await click(option(page, v["customer"]))
    await write(page.get_by_role("textbox", name="Amount"), v["amount"])
    await save(page, "Create")


@task(
    "Mark {invoice} as paid",
    ["INV-103", "INV-101", "INV-106", "INV-104"],
    lambda v: [edited("invoice", v["invoice"], paid=1)],
    commit="POST /api/invoices/pay",
    record=("invoice", "invoice"),
)
async def mark_paid(page: Page, v: Values) -> None:
    await click(page.get_by_role("tab", name="Invoices"))
    await click(page.get_by_role("row", name=v["invoice"]).get_by_role("checkbox"))
    await save(page, "Mark paid")


@task(
    "Set payment terms to {terms} and the invoice footer to {footer}",
    [
        ("14 days", "Thank you for your order"),
        ("7 days", "Pay by transfer, please"),
        ("60 days", "VAT no. 0012 345"),
        ("14 days", "Merci & à bientôt"),
    ],
    lambda v: [edited("settings", "Northwind Supplies", terms=v["terms"], footer=v["footer"])],
    commit="PATCH /api/settings/",
)
async def change_terms(page: Page, v: Values) -> None:
    await click(page.get_by_role("tab", name="Settings"))
    await write(page.get_by_role("textbox", name="Invoice footer"), v["footer"])
    await click(page.get_by_role("radio", name=v["terms"]))
    await save(page, "Save changes")
