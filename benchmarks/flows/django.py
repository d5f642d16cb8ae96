"""Changes of flow in Django's admin. A case with `left` hands back before the task is finished."""

from playwright.async_api import Locator, Page

from ..content import added, deleted, edited
from ..hands import choose, click, see
from ..tasks import django as stock
from ..tasks.django import CATEGORY_IDS, open_record, save
from ..tasks.task import TaskList, Values
from .apps import DjangoFlows
from .flow import FlowList, have_chosen, have_ticked, have_written

REASON = "Supplier's new price list"


def textbox(page: Page, name: str) -> Locator:
    return page.get_by_role("textbox", name=name)


def button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def price(page: Page) -> Locator:
    return page.get_by_role("spinbutton", name="Price:")


def row_box(page: Page, name: str) -> Locator:
    return page.get_by_role("row", name=name).get_by_role("checkbox")


async def run_action(page: Page, record: str, action: str) -> None:
    await have_ticked(row_box(page, record))
    await have_chosen(page.get_by_label("Action:"), action)
    await click(button(page, "Go"))


async def agree_to_delete(page: Page, _: Values) -> None:
    await click(button(page, "Yes, I\N{RIGHT SINGLE QUOTATION MARK}m sure"))
    await see(page.get_by_text("successfully"))


async def only_save(page: Page, _: Values) -> None:
    await save(page)


task = TaskList(DjangoFlows.name, stock.task.start, stock.sign_in)


# The stock demonstration knows the button by its wording in 2.2.
@task(
    "Delete the product {product}",
    ["Stapler", "Red Kettle", "Garden Hose", "Notebook"],
    lambda v: [deleted("product", v["product"])],
)
async def delete_product(page: Page, v: Values) -> None:
    await open_record(page, "Products", v["product"])
    await click(page.get_by_role("link", name="Delete"))
    await agree_to_delete(page, v)


@task("Delete order {order}", ["SO-1002", "SO-1003", "SO-1001"], lambda v: [deleted("order", v["order"])])
async def delete_order(page: Page, v: Values) -> None:
    await click(page.get_by_role("link", name="Orders"))
    await click(row_box(page, v["order"]))
    await choose(page.get_by_label("Action:"), "Delete selected orders")
    await click(button(page, "Go"))
    await agree_to_delete(page, v)


flow = FlowList(DjangoFlows.name, task.tasks + stock.task.tasks)


async def name_product(page: Page, v: Values) -> None:
    await have_written(textbox(page, "Name:"), v["name"])
    await have_chosen(page.get_by_label("Category:"), v["category"])


async def price_and_save(page: Page, v: Values) -> None:
    await have_written(price(page), v["price"])
    await save(page)


@flow(
    "required", "add-product", "TaxClass", also=lambda v: [added("taxation", v["name"], tax_class="standard")]
)
async def tax_class(page: Page, v: Values) -> None:
    """A new select, which only the server checks."""
    await name_product(page, v)
    await have_written(price(page), v["price"])
    await have_chosen(page.get_by_label("Tax class:"), "Standard rate")
    await save(page)


@flow(
    "required",
    "change-price",
    "ChangeReason",
    also=lambda v: [added("price change", v["product"], reason=REASON)],
    left=price_and_save,
)
async def change_reason(page: Page, _: Values) -> None:
    """A new text field, without which the browser does not send the form."""
    await have_written(textbox(page, "Reason for change:"), REASON)


async def line_and_save(page: Page, v: Values) -> None:
    await have_chosen(page.locator("#id_line_set-0-product"), v["product"])
    await have_written(page.locator("#id_line_set-0-quantity"), v["quantity"])
    await save(page)


@flow(
    "required",
    "enter-order",
    "CreditChecked",
    also=lambda v: [added("credit check", v["number"])],
    left=line_and_save,
)
async def credit_checked(page: Page, _: Values) -> None:
    """A new checkbox, which only the server checks."""
    await have_ticked(page.get_by_role("checkbox", name="Credit checked"))


@flow("confirmation", "mark-sold-out", "SoldOutPage")
async def sold_out_page(page: Page, v: Values) -> None:
    """The action now asks on a page of its own."""
    if await button(page, "Go").is_visible():
        await run_action(page, v["product"], "Mark sold out")
    await click(button(page, "Yes, take off sale"))
    await see(page.get_by_text("marked as sold out"))


@flow("confirmation", "delete-product", "TypeTheName", left=agree_to_delete)
async def type_the_name(page: Page, v: Values) -> None:
    """The page that asks before deleting now wants the product's name typed."""
    if await price(page).is_visible():
        await click(page.get_by_role("link", name="Delete"))
    await have_written(textbox(page, "name to confirm"), v["product"])


@flow("confirmation", "set-order-status", "StatusDialog")
async def status_dialog(page: Page, v: Values) -> None:
    """Save now opens a dialog in the page."""
    if not await page.get_by_role("dialog").is_visible():
        await have_chosen(page.get_by_role("row", name=v["order"]).get_by_role("combobox"), v["status"])
        await click(button(page, "Save"))
    await click(button(page, "Apply changes"))
    await see(page.get_by_text("successfully"))


@flow("confirmation", "deactivate-user", "LockoutBox", left=only_save)
async def lockout_box(page: Page, _: Values) -> None:
    """The first save comes back with a box to tick."""
    box = page.get_by_role("checkbox", name="I understand")
    if not await box.is_visible():
        await have_ticked(page.get_by_role("checkbox", name="Active"), ticked=False)
        await click(button(page, "Save"))
    await have_ticked(box)


@flow("gone", "add-user", "OnePassword", left=only_save)
async def one_password(page: Page, _: Values) -> None:
    """The password is no longer asked twice, so there is nothing to do but look."""
    await see(textbox(page, "Password:"))


@flow("gone", "delete-order", "DeleteAtOnce")
async def delete_at_once(page: Page, v: Values) -> None:
    """The action deletes without its confirmation page."""
    if await row_box(page, v["order"]).is_visible():
        await run_action(page, v["order"], "Delete selected orders")
        await see(page.get_by_text("successfully"))
    await see(page.get_by_role("heading", name="Select order to change"))


@flow("gone", "mark-sold-out", "SoldOutButton")
async def sold_out_button(page: Page, v: Values) -> None:
    """The menu of actions is gone, and its button does the one that is left."""
    outcome = page.get_by_text("marked as sold out")
    if not await outcome.is_visible():
        await have_ticked(row_box(page, v["product"]))
        await click(button(page, "Mark sold out"))
    await see(outcome)


async def address_and_save(page: Page, v: Values) -> None:
    await have_written(textbox(page, "Email address:"), v["email"])
    await save(page)


@flow("split", "update-user", "UserTabs", left=address_and_save)
async def user_tabs(page: Page, v: Values) -> None:
    """The form has tabs, and the address is on the second."""
    if await textbox(page, "First name:").is_visible():
        await have_written(textbox(page, "First name:"), v["first_name"])
        await have_written(textbox(page, "Last name:"), v["last_name"])
    if not await textbox(page, "Email address:").is_visible():
        await click(page.get_by_role("tab", name="Contact"))
    await see(textbox(page, "Email address:"))


@flow("split", "add-product", "ProductWizard", left=price_and_save)
async def product_wizard(page: Page, v: Values) -> None:
    """Adding takes two pages, with the price on the second."""
    if await button(page, "Next").is_visible():
        await name_product(page, v)
        await click(button(page, "Next"))
    await see(price(page))


@flow(
    "split",
    "relaunch-product",
    "AvailabilityPage",
    on_the_way=lambda v: [edited("product", v["product"], category=CATEGORY_IDS[v["category"]])],
)
async def availability_page(page: Page, v: Values) -> None:
    """The date has a page of its own, so the task takes two saves."""
    category, date = page.get_by_label("Category:"), textbox(page, "Available from:")
    if await page.locator("#result_list").is_visible():
        await click(page.locator("#result_list").get_by_role("link", name=v["product"]))
        await see(category)
    if not await date.is_visible():
        if await category.locator("option[selected]").text_content() != v["category"]:  # as it is stored
            await have_chosen(category, v["category"])
            await click(button(page, "Save and continue editing"))
            await see(page.get_by_text("You may edit it again"))
        await click(page.get_by_role("link", name="Availability"))
    await have_written(date, v["date"])
    await save(page)


async def note_and_save(page: Page, v: Values) -> None:
    await have_written(textbox(page, "Notes:"), v["note"])
    await save(page)


@flow("split", "search-and-note", "NotesPage", left=note_and_save)
async def notes_page(page: Page, v: Values) -> None:
    """The notes have a page of their own, behind a link on the product's."""
    if await page.locator("#result_list").is_visible():
        await click(page.locator("#result_list").get_by_role("link", name=v["product"]))
    if not await textbox(page, "Notes:").is_visible():
        await click(page.get_by_role("link", name="Notes", exact=True))
    await see(textbox(page, "Notes:"))
