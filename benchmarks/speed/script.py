"""script.py APP script|floor URL ROWS: what codegen writes, in a loop; or only loading the job's pages."""

import csv
import os
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

app, tool, url, sheet = sys.argv[1:]
PAGES = {
    "django": ["/admin/", "/admin/shop/product/", "/admin/shop/product/add/"],
    "backoffice": ["/"],
    "trac": ["/wiki", "/newticket", "/ticket/1"],
    "postfixadmin": ["/main.php", "/edit.php?table=alias", "/edit.php?table=alias"],
}[app]
LOGIN = {  # its address, its two fields and its button
    "django": ("/admin/", "Username", "Password", "Log in"),
    "backoffice": ("/", "Username", "Password", "Sign in"),
    "trac": ("/login", "Username", "Password", "Login"),
    "postfixadmin": ("/main.php", "Login (eMail)", "Passwort", "Login"),
}[app]


def sign_in(page: Page) -> None:
    address, user, password, button = LOGIN
    page.goto(url + address)
    page.get_by_role("textbox", name=user).fill(os.environ["APP_USER"])
    page.get_by_role("textbox", name=password).fill(os.environ["APP_PASSWORD"])
    page.get_by_role("button", name=button).click()
    page.get_by_role("textbox", name=password).wait_for(state="detached")


def add_product(page: Page, row: dict[str, str]) -> None:
    page.get_by_role("link", name="Products").click()
    page.get_by_role("link", name="Add product").click()
    page.get_by_role("textbox", name="Name:").click()
    page.get_by_role("textbox", name="Name:").fill(row["name"])
    page.get_by_label("Category:").select_option(label=row["category"])
    page.get_by_role("spinbutton", name="Price:").click()
    page.get_by_role("spinbutton", name="Price:").fill(row["price"])
    page.get_by_role("button", name="Save", exact=True).click()


def add_customer(page: Page, row: dict[str, str]) -> None:
    page.get_by_role("button", name="New customer").click()
    page.get_by_role("textbox", name="Name").click()
    page.get_by_role("textbox", name="Name").fill(row["name"])
    page.get_by_role("textbox", name="Email").click()
    page.get_by_role("textbox", name="Email").fill(row["email"])
    page.get_by_role("combobox", name="Plan").click()
    page.get_by_role("option", name=row["plan"], exact=True).click()
    page.get_by_role("combobox", name="Country").click()
    page.get_by_role("combobox", name="Country").fill(row["country"][:4])
    page.get_by_role("option", name=row["country"], exact=True).click()
    with page.expect_response("**/api/customers"):  # or the next row would cut the request off
        page.get_by_role("button", name="Save").click()


def report_defect(page: Page, row: dict[str, str]) -> None:
    page.get_by_role("link", name="New Ticket").click()
    page.get_by_role("textbox", name="Summary:").click()
    page.get_by_role("textbox", name="Summary:").fill(row["summary"])
    page.get_by_role("textbox", name="Description:").click()
    page.get_by_role("textbox", name="Description:").fill(row["description"])
    page.get_by_label("Priority:").select_option(label=row["priority"])
    page.get_by_label("Component:").select_option(label=row["component"])
    page.get_by_role("button", name="Create ticket").click()


def create_alias(page: Page, row: dict[str, str]) -> None:
    page.get_by_role("button", name="Virtual Liste").click()
    page.locator(".dropdown-menu").get_by_role("link", name="Alias hinzufügen").click()
    page.locator('[name="value[localpart]"]').click()
    page.locator('[name="value[localpart]"]').fill(row["alias"])
    page.locator('[name="value[domain]"]').select_option(label=row["domain"])
    page.locator('[name="value[goto]"]').click()
    page.locator('[name="value[goto]"]').fill(row["target"])
    page.get_by_role("button", name="Alias hinzufügen").click()


ROW = {
    "django": add_product,
    "backoffice": add_customer,
    "trac": report_defect,
    "postfixadmin": create_alias,
}[app]

with sync_playwright() as playwright, Path(sheet).open(encoding="utf-8") as file:
    path, switches = os.environ["BROWSER_PATH"] or None, [os.environ["FLOOR_SWITCH"]] * (tool == "floor")
    page = playwright.chromium.launch(executable_path=path, args=switches).new_page()
    sign_in(page)
    for number, row in enumerate(csv.DictReader(file)):
        for path in (PAGES if tool == "floor" else PAGES[:1])[0 if number else 1 :]:
            page.goto(url + path)
        if tool == "script":
            ROW(page, row)
