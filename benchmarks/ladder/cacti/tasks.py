"""Tasks in Cacti."""

from hashlib import md5
from pathlib import Path
from xml.sax.saxutils import escape

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...content import added, deleted, edited
from ...hands import click, mistype, press, read, see, stray_click, upload, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import DEVICES

DEVICE_SAVED = "POST /cacti/host.php"
DATA_SOURCES = {"Unix - Load Average": 1, "Linux - Memory Usage": 2}  # how many each graph brings
TEMPLATES = {
    "rack-ups.xml": "Rack UPS",
    "access_point.xml": "Access Point",
    "door-sensor-v2.xml": "Door Sensor",
}


def template_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        tag = f"hash_020102{md5(name.encode()).hexdigest()}"  # its kind, the format's version, an id
        parts = f"<name>{escape(TEMPLATES[name])}</name><graph_templates/><data_queries/>"
        path.write_text(f"<cacti><{tag}>{parts}</{tag}></cacti>\n")
    return str(path)


async def sign_in(page: Page) -> None:
    await write(page.locator("#login_username"), USER)
    await write(page.locator("#login_password"), PASSWORD)
    await click(page.get_by_role("button", name="Login"))


async def menu(page: Page, section: str, entry: str) -> None:
    navigation = page.locator("#menu")
    await see(navigation.get_by_text(section, exact=True))
    link = navigation.locator("li", has_text=section).locator("ul a").get_by_text(entry, exact=True)
    if not await link.is_visible():
        await click(navigation.get_by_text(section, exact=True))
    await click(link)


async def pick(page: Page, field: str, option: str) -> None:
    """Choose from one of the drop-down menus that stand in for the browser's own."""
    await click(page.locator(f"#{field}-button"))
    await click(page.locator(f"#{field}-menu").get_by_text(option, exact=True))


def rows(page: Page) -> Locator:
    return page.locator("tr[id^=line]")


def row_of(page: Page, device: str) -> Locator:
    return rows(page).filter(has_text=device)


async def open_devices(page: Page) -> None:
    await menu(page, "Management", "Devices")
    await see(rows(page))


async def find(page: Page, text: str) -> None:
    await open_devices(page)
    await write(page.locator("#filter"), text)
    await press(page, "Enter")
    await see(page.get_by_text("All 1 Devices"))


async def open_site(page: Page, site: str) -> None:
    await open_devices(page)
    await pick(page, "site_id", site)
    count = len(devices_at(site))
    await see(page.get_by_text(f"All {count} Devices").or_(page.get_by_text(f"of {count} ")))


async def act_on_ticked(page: Page, action: str) -> None:
    await pick(page, "drp_action", action)
    await click(page.locator(".actionsDropdown").get_by_role("button", name="Go"))
    await click(page.get_by_role("button", name="Continue"))
    await see(page.locator("#filter"))


def devices_at(site: str) -> list[str]:
    return sorted(name for name, device in DEVICES.items() if device["site"] == site)


task = TaskList("cacti", "/cacti/index.php", sign_in)


@task(
    "Add the device {name} with the hostname {hostname} at the site {site}",
    [
        ("Loading bay camera", "cam1.example.com", "Bristol"),
        ("Reception's printer", "print-front.example.com", "Zürich"),
        ("UPS #2", "ups2.example.com", "King's Lynn"),
    ],
    lambda v: [added("device", v["name"], hostname=v["hostname"], site=v["site"])],
    commit=DEVICE_SAVED,
)
async def add_device(page: Page, v: Values) -> None:
    await menu(page, "Create", "New Device")
    await mistype(page.locator("#description"), v["name"])
    await write(page.locator("#hostname"), v["hostname"])
    await pick(page, "site_id", v["site"])
    await click(page.get_by_role("button", name="Create", exact=True))
    await see(page.get_by_text("Create Graphs for this Device"))


@task(
    "Add the site {name} at {address} in {city}",
    [
        ("North depot", "12 Sample Road", "Leeds"),
        ("Köln office", "Musterstraße 5", "Köln"),
        ("R&D lab", "3 St John's Lane", "York"),
    ],
    lambda v: [added("site", v["name"], address1=v["address"], city=v["city"])],
    commit="POST /cacti/sites.php",
)
async def add_site(page: Page, v: Values) -> None:
    await menu(page, "Management", "Sites")
    await click(page.locator(".cactiFilterAdd a"))
    await write(page.locator("#name"), v["name"])
    await write(page.locator("#address1"), v["address"])
    await mistype(page.locator("#city"), v["city"])
    await click(page.get_by_role("button", name="Create", exact=True))
    await see(page.get_by_text("Save Successful"))


@task(
    "Change the hostname of {device} to {hostname}",
    [
        ("Aberdeen Switch 2", "sw2-abz.example.com"),
        ("Zürich Router 3", "edge3.zrh.example.com"),
        ("King's Lynn Printer 1", "print.kl.example.com"),
    ],
    lambda v: [edited("device", v["device"], hostname=v["hostname"])],
    commit=DEVICE_SAVED,
)
async def change_hostname(page: Page, v: Values) -> None:
    await find(page, v["device"])
    await click(row_of(page, v["device"]).get_by_role("link").first)
    await stray_click(page.get_by_text("No Ping or SNMP Availability Check in Use"))
    await write(page.locator("#hostname"), v["hostname"])
    await click(page.get_by_role("button", name="Save", exact=True))
    await see(page.get_by_text("Save Successful"))


@task(
    "Disable the devices {devices}",
    [
        "Aberdeen Router 2, Aberdeen Server 1 and Bristol Firewall 3",
        "Bristol Printer 4 and Aberdeen Switch 1",
        "Aberdeen Firewall 1, Bristol Printer 2, Bristol Router 5 and Bristol Server 1",
    ],
    lambda v: [edited("device", name, disabled="on") for name in items(v["devices"])],
    commit=DEVICE_SAVED,
)
async def disable_devices(page: Page, v: Values) -> None:
    await open_devices(page)
    for name in items(v["devices"]):
        await click(row_of(page, name).locator("td.checkbox"))
    await act_on_ticked(page, "Disable")
    await see(rows(page).get_by_text("Disabled"))


@task(
    "Delete the device {device}",
    ["Bristol Printer 3", "Zürich Firewall 2", "King's Lynn Server 1"],
    lambda v: [deleted("device", v["device"])],
    commit=DEVICE_SAVED,
)
async def delete_device(page: Page, v: Values) -> None:
    await find(page, v["device"])
    await click(row_of(page, v["device"]).locator("td.checkbox"))
    await act_on_ticked(page, "Delete")
    await see(page.get_by_text("No Devices Found"))


@task(
    "Create a {template} graph for {device}",
    [
        ("Unix - Load Average", "Bristol Server 2"),
        ("Linux - Memory Usage", "Zürich Server 1"),
        ("Unix - Load Average", "King's Lynn Server 1"),
    ],
    lambda v: [
        added("graph", v["template"], device=v["device"]),
        *[added("data source", v["device"])] * DATA_SOURCES[v["template"]],
        added("offered graph", v["template"], device=v["device"]),
    ],
    commit="POST /cacti/graphs_new.php",
)
async def create_graph(page: Page, v: Values) -> None:
    await find(page, v["device"])
    await click(row_of(page, v["device"]).get_by_role("link").first)
    await click(page.get_by_role("link", name="Create Graphs for this Device"))
    await pick(page, "cg_g", v["template"])
    await click(page.get_by_role("button", name="Create", exact=True).first)
    await see(page.get_by_text("Created:"))


@task(
    "Import the template {file}",
    [template_file(name) for name in TEMPLATES],
    lambda v: [added("device template", TEMPLATES[Path(v["file"]).name])],
    commit="POST /cacti/templates_import.php",
)
async def import_template(page: Page, v: Values) -> None:
    await menu(page, "Import/Export", "Import Templates")
    await upload(page.get_by_text("Select a File"), v["file"])
    await see(rows(page))
    await click(page.get_by_role("button", name="Import", exact=True))
    await see(page.get_by_text("The Template Import Succeeded"))


@task(
    "What is the hostname of {device}?",
    ["Aberdeen Firewall 2", "Zürich Switch 2", "Bristol Switch 7"],
    gives=lambda v: value(DEVICES[v["device"]]["hostname"]),
)
async def read_hostname(page: Page, v: Values) -> None:
    await find(page, v["device"])
    await read(row_of(page, v["device"]).locator("td").nth(1))


@task(
    "List the devices at the site {site}",
    ["Zürich", "King's Lynn", "Bristol"],
    gives=lambda v: table(
        [
            {"Device Description": name, "Hostname": DEVICES[name]["hostname"]}
            for name in devices_at(v["site"])
        ]
    ),
)
async def list_devices(page: Page, v: Values) -> None:
    await open_site(page, v["site"])
    await read(rows(page).first.locator("td").nth(1), whole_list=True)


@task(
    "Export the devices at the site {site}",
    ["Aberdeen", "Bristol", "Zürich"],
    gives=lambda v: file_with(DEVICES[devices_at(v["site"])[-1]]["hostname"]),
)
async def export_devices(page: Page, v: Values) -> None:
    await open_site(page, v["site"])
    await stray_click(page.locator(".filterTable").get_by_text("Search", exact=True))
    async with page.expect_download():
        await click(page.get_by_role("button", name="Export", exact=True))
