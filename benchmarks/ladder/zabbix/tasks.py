"""Tasks in Zabbix."""

from pathlib import Path

from playwright.async_api import Locator, Page

from ...apps.base import CACHE, PASSWORD, USER
from ...content import Change, added, deleted, edited
from ...hands import click, click_and_confirm, keys, mistype, press, read, see, stray_click, upload, write
from ...outputs import table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .estate import CHECKS, HOSTS, LIMIT, READINGS, TEMPLATES, export

POSTED = "POST /zabbix.php"  # most pages are this one, with an action in its query
ACKNOWLEDGED_WITH_MESSAGE = "6"  # two bits of what an update did
PRIORITIES = {"WARNING": "2", "AVERAGE": "3", "HIGH": "4"}
FILES = {
    "rack-ups.json": ("Rack UPS", ["Battery load", "Temperature"]),
    "template_access_point.json": ("Access point", ["Packet loss"]),
    "mail-relay-v2.json": ("Mail relay", ["CPU utilization", "Memory utilization", "Disk space used"]),
}


def template_file(name: str) -> str:
    path = CACHE / "samples" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(export(dict([FILES[name]]), {}))
    return str(path)


def imported(v: Values) -> list[Change]:
    template, names = FILES[Path(v["file"]).name]
    changes = [added("template", template, host_groups="Templates")]
    for name in names:
        key, units, problem, severity = CHECKS[name]
        trigger = {"expression": f"last({key})>{LIMIT}", "priority": PRIORITIES[severity]}
        changes.append(added("item", f"{template}: {name}", item_key=key, units=units))
        changes.append(added("trigger", f"{template}: {problem}", **trigger))
    return changes


async def sign_in(page: Page) -> None:
    await write(page.get_by_label("Username"), USER)
    await write(page.get_by_label("Password"), PASSWORD)
    await click(page.get_by_role("button", name="Sign in"))


async def menu(page: Page, section: str, entry: str) -> None:
    heading = page.get_by_role("link", name=section)
    if section != "Monitoring":  # which is open from the start
        await click(heading)
    await click(page.locator(".menu-main > li", has=heading).get_by_role("link", name=entry, exact=True))
    await see(page.get_by_role("heading", name=entry))


async def pick(page: Page, field: Locator, name: str) -> None:
    """Type into a field that searches as one types, and take its suggestion."""
    await click(field)
    await keys(page, name)
    await click(page.locator(".multiselect-suggest li").filter(has_text=name))


def dialog(page: Page) -> Locator:
    return page.locator(".overlay-dialogue").last


def button(within: Page | Locator, name: str) -> Locator:
    return within.get_by_role("button", name=name, exact=True)


def rows(page: Page) -> Locator:
    return page.locator("main table.list-table > tbody > tr")


def row_of(page: Page, text: str) -> Locator:
    return rows(page).filter(has=page.get_by_text(text, exact=True))


async def see_found(page: Page, count: int) -> None:
    await see(page.get_by_text(f"Displaying {count} of {count} found"))


async def find_host(page: Page, name: str) -> None:
    await menu(page, "Configuration", "Hosts")
    await write(page.locator("#filter_host"), name)
    await press(page, "Enter")
    await see_found(page, 1)


async def open_host(page: Page, name: str) -> None:
    await find_host(page, name)
    await click(rows(page).get_by_role("link", name=name, exact=True))


def hosts_in(group: str) -> list[str]:
    return sorted(name for name, host in HOSTS.items() if host.group == group)


task = TaskList("zabbix", "/index.php", sign_in)


@task(
    "Add the host {name} with the template {template} to the group {group}, with an agent at {address}",
    [
        ("web-15", "Linux server", "Web servers", "198.51.100.15"),
        ("zrh-files", "Windows server", "Zürich office", "198.51.100.142"),
        ("Gate camera 2", "Office equipment", "King's Lynn depot", "203.0.113.7"),
    ],
    lambda v: [
        added(
            "host",
            v["name"],
            templates=v["template"],
            host_groups=v["group"],
            interfaces=f"agent {v['address']}:10050",
        )
    ],
    commit=POSTED,
)
async def add_host(page: Page, v: Values) -> None:
    await menu(page, "Configuration", "Hosts")
    await click(button(page, "Create host"))
    form = dialog(page)
    await mistype(form.get_by_label("Host name"), v["name"])
    await pick(page, form.locator("#add_templates__ms"), v["template"])
    await pick(page, form.locator("#groups__ms"), v["group"])
    await click(button(form, "Add new interface"))
    await click(page.get_by_role("menuitem", name="Agent"))
    await write(form.locator("#interfaces_1_ip"), v["address"])
    await click(button(form.locator(".overlay-dialogue-footer"), "Add"))
    await see(page.get_by_text("Host added"))


@task(
    "Acknowledge the problem {problem} on {host} with the message {message}",
    [
        ("Disk space is low", "db-03", "Clearing old backups"),
        ("High packet loss", "Zürich printer", "René is checking the cable"),
        ("High CPU utilization", "api-02", "It's the nightly export, see ticket #4821"),
    ],
    lambda v: [
        edited("problem", f"{v['host']}: {v['problem']}", acknowledged="yes"),
        added(
            "problem update",
            f"{v['host']}: {v['problem']}",
            message=v["message"],
            action=ACKNOWLEDGED_WITH_MESSAGE,
        ),
    ],
    commit=POSTED,
)
async def acknowledge_problem(page: Page, v: Values) -> None:
    await menu(page, "Monitoring", "Problems")
    await click(row_of(page, v["host"]).filter(has_text=v["problem"]).get_by_text("No", exact=True))
    await mistype(dialog(page).locator("#message"), v["message"])
    await click(dialog(page).get_by_role("checkbox", name="Acknowledge", exact=True))
    await click(button(dialog(page), "Update"))
    await see(page.get_by_text("Event updated"))


@task(
    "Schedule the one-hour maintenance {name} for {host} at {start}, active from then till {end}",
    [
        ("Kernel update", "db-02", "2030-03-09 22:00", "2030-03-10 00:00"),
        ("Swap the NAS's disks", "Zürich NAS", "2030-04-15 06:30", "2030-04-15 08:00"),
        ("Firmware 9.2 (Müller)", "switch-06", "2030-11-02 01:15", "2030-11-03 00:00"),
    ],
    lambda v: [
        added(
            "maintenance",
            v["name"],
            hosts=v["host"],
            since=v["start"],
            till=v["end"],
            periods=f"60 min from {v['start']}",
        )
    ],
    commit="POST /maintenance.php",
)
async def schedule_maintenance(page: Page, v: Values) -> None:
    await menu(page, "Configuration", "Maintenance")
    await click(button(page, "Create maintenance period"))
    await write(page.locator("#mname"), v["name"])
    await write(page.locator("#active_since"), v["start"])
    await write(page.locator("#active_till"), v["end"])
    await click(button(page.get_by_role("listitem").filter(has_text="Periods"), "Add"))
    await write(dialog(page).locator("#start_date"), v["start"])
    await click(button(dialog(page), "Add"))
    await see(page.get_by_role("cell", name="One time only"))
    await pick(page, page.locator("#hostids__ms"), v["host"])
    await click(page.locator("#add"))
    await see(page.get_by_text("Maintenance added"))


@task(
    "Change the IP address of {host} to {address}",
    [("router-02", "198.51.100.2"), ("Driver's kiosk", "203.0.113.64"), ("web-13", "198.51.100.213")],
    lambda v: [edited("host", v["host"], interfaces=f"agent {v['address']}:10050")],
    commit=POSTED,
)
async def change_address(page: Page, v: Values) -> None:
    await open_host(page, v["host"])
    await stray_click(dialog(page).get_by_role("heading", name="Host"))
    await write(dialog(page).locator(".interface-cell-ip input"), v["address"])
    await click(button(dialog(page), "Update"))
    await see(page.get_by_text("Host updated"))


@task(
    "Set the macro {macro} to {setting} on the host {host}",
    [
        ("{$CPU.UTIL.CRIT}", "95", "api-04"),
        ("{$CONTACT}", "Zoë O'Brien", "Café display"),
        ("{$DISK.USED.WARN}", "85", "files-02"),
    ],
    lambda v: [added("macro", v["macro"], value=v["setting"], host=v["host"])],
    commit=POSTED,
)
async def set_macro(page: Page, v: Values) -> None:
    await open_host(page, v["host"])
    await click(dialog(page).get_by_role("tab", name="Macros"))
    await write(dialog(page).get_by_placeholder("{$MACRO}"), v["macro"])
    await write(dialog(page).locator("#macros_0_value"), v["setting"])
    await click(button(dialog(page), "Update"))
    await see(page.get_by_text("Host updated"))


@task(
    "Disable the hosts {hosts}",
    [
        "api-05, cache-02 and db-06",
        "Café display and switch-03",
        "backup-02, Driver's kiosk, router-03 and web-04",
    ],
    lambda v: [edited("host", name, disabled="yes") for name in items(v["hosts"])],
    commit=POSTED,
)
async def disable_hosts(page: Page, v: Values) -> None:
    await menu(page, "Configuration", "Hosts")
    for name in items(v["hosts"]):
        await click(row_of(page, name).get_by_role("checkbox"))
    await click_and_confirm(button(page, "Disable"))
    await see(page.get_by_text("Hosts disabled"))


@task(
    "Delete the host {host}",
    ["cache-03", "Zürich NAS", "web-14"],
    lambda v: [deleted("host", v["host"])],
    commit=POSTED,
)
async def delete_host(page: Page, v: Values) -> None:
    await find_host(page, v["host"])
    await click(row_of(page, v["host"]).get_by_role("checkbox"))
    await click_and_confirm(button(page, "Delete"))
    await see(page.get_by_text("Host deleted"))


@task("Import the template {file}", [template_file(name) for name in FILES], imported, commit=POSTED)
async def import_template(page: Page, v: Values) -> None:
    await menu(page, "Configuration", "Templates")
    await click(button(page, "Import"))
    await upload(dialog(page).locator("#import_file"), v["file"])
    await click(button(dialog(page), "Import"))
    await click(button(page.locator(".overlay-dialogue", has=page.locator(".import-compare")), "Import"))
    await see(page.get_by_text("Imported successfully"))


@task(
    "What is the last value of {item} on {host}?",
    [("Memory utilization", "db-05"), ("Temperature", "router-01"), ("Packet loss", "Café display")],
    gives=lambda v: value(f"{READINGS[v['host'], v['item']]} {CHECKS[v['item']].units}"),
)
async def read_last_value(page: Page, v: Values) -> None:
    await menu(page, "Monitoring", "Latest data")
    await pick(page, page.locator("#hostids_0_ms"), v["host"])
    await click(button(page, "Apply"))
    await see_found(page, len(TEMPLATES[HOSTS[v["host"]].template]))
    await read(row_of(page, v["host"]).filter(has_text=v["item"]).locator("td").nth(4))


@task(
    "List the hosts in the group {group} with their interfaces",
    ["Database servers", "Zürich office", "Web servers"],
    gives=lambda v: table(
        [{"Name": name, "Interface": f"{HOSTS[name].ip}:10050"} for name in hosts_in(v["group"])]
    ),
)
async def list_hosts(page: Page, v: Values) -> None:
    await menu(page, "Monitoring", "Hosts")
    await stray_click(page.get_by_role("heading", name="Hosts"))
    await pick(page, page.locator("#groupids_0_ms"), v["group"])
    await click(button(page, "Apply"))
    await see_found(page, len(hosts_in(v["group"])))
    await read(rows(page).first.locator("td").nth(1), whole_list=True)
