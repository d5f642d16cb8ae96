"""Tasks in PostfixAdmin."""

from datetime import datetime

from playwright.async_api import Locator, Page

from ...apps.base import PASSWORD
from ...content import Change, added, deleted, edited
from ...hands import choose, click, click_and_confirm, mistype, press, read, see, stray_click, write
from ...outputs import file_with, table, value
from ...tasks.task import TaskList, Values
from ..words import items
from .app import MAILBOXES, PostfixAdmin

SAVED = "POST /edit.php"


async def sign_in(page: Page) -> None:
    await write(page.get_by_label("Login (eMail)"), PostfixAdmin.user)
    await write(page.get_by_label("Passwort"), PASSWORD)
    await click(page.get_by_role("button", name="Login"))


async def menu(page: Page, name: str, entry: str) -> None:
    await click(page.get_by_role("navigation").get_by_role("button", name=name))
    await click(page.locator(".dropdown-menu").get_by_role("link", name=entry))


def field(page: Page, name: str) -> Locator:
    return page.locator(f'[name="value[{name}]"]')


async def find(page: Page, address: str) -> Locator:
    """Search the list that is open, and give the mailbox's row."""
    await write(page.locator('input[name^="search"]'), address)
    await press(page, "Enter")
    await see(page.get_by_role("heading", name=address))
    return page.locator("#mailbox_table tbody tr").filter(has_text=address)


async def open_mailbox_row(page: Page, address: str) -> Locator:
    await menu(page, "Virtual Liste", "Virtual Liste")
    return await find(page, address)


async def open_domain(page: Page, domain: str) -> None:
    await menu(page, "Domain Liste", "Domain Liste")
    await click(page.get_by_role("link", name=domain, exact=True))


def mailboxes_of(domain: str) -> list[str]:
    return sorted(address for address in MAILBOXES if address.endswith(f"@{domain}"))


task = TaskList("postfixadmin", "/main.php", sign_in)  # opening login.php signs out


def new_mailbox(v: Values) -> list[Change]:
    address = f"{v['user']}@{v['domain']}"
    details = {"person": v["name"], "password": v["password"], "quota": int(v["quota"])}
    return [
        added("mailbox", address, domain=v["domain"], active=1, **details),
        added("alias", address, goto=address, active=1),
    ]


@task(
    "Lege für {name} die Mailbox {user} in der Domain {domain} mit dem Passwort {password}"
    " und {quota} MB Quota an",
    [
        ("Timo Tauber", "timo.tauber", "laden.example.com", "Sommer-27a", "500"),
        ("Käthe Rößler", "k.roessler", "werk.example.com", "Birke!408", "1024"),
        ("Luca D'Amico", "luca", "example.com", "Hafen_913", "250"),
    ],
    new_mailbox,
    commit=SAVED,
)
async def create_mailbox(page: Page, v: Values) -> None:
    await menu(page, "Virtual Liste", "Mailbox hinzufügen")
    await write(field(page, "local_part"), v["user"])
    await choose(field(page, "domain"), v["domain"])
    await write(field(page, "password"), v["password"])
    await write(field(page, "password2"), v["password"])
    await mistype(field(page, "name"), v["name"])
    await write(field(page, "quota"), v["quota"])
    await click(field(page, "welcome_mail"))
    await click(page.get_by_role("button", name="Mailbox hinzufügen"))
    await see(page.get_by_text("wurde in die Mailbox-Tabelle eingetragen"))


@task(
    "Richte den Alias {alias} in der Domain {domain} ein und leite ihn an {target} weiter",
    [
        ("retouren", "laden.example.com", "heike.horn@laden.example.com"),
        ("presse", "example.com", "vera.vogel@example.com"),
        ("schicht-2", "werk.example.com", "uwe.ulrich@example.com"),
    ],
    lambda v: [added("alias", f"{v['alias']}@{v['domain']}", goto=v["target"], active=1)],
    commit=SAVED,
)
async def create_alias(page: Page, v: Values) -> None:
    await stray_click(page.get_by_text("Neuen Alias für Ihre Domain anlegen"))
    await menu(page, "Virtual Liste", "Alias hinzufügen")
    await write(field(page, "localpart"), v["alias"])
    await choose(field(page, "domain"), v["domain"])
    await write(field(page, "goto"), v["target"])
    await click(page.get_by_role("button", name="Alias hinzufügen"))
    await see(page.get_by_text("wurde erstellt"))


def new_domain(v: Values) -> list[Change]:
    limits = {"aliases": 10, "mailboxes": int(v["mailboxes"]), "maxquota": 2048}
    return [
        added("domain", v["domain"], description=v["description"], active=1, **limits),
        *(
            added("alias", f"{name}@{v['domain']}", goto=f"{name}@example.com", active=1)
            for name in ("abuse", "postmaster")
        ),
    ]


@task(
    "Lege die Domain {domain} mit der Beschreibung {description} für höchstens {mailboxes} Mailboxen an",
    [
        ("messe.example.com", "Messeteam", "25"),
        ("koeln.example.com", "Büro Köln", "8"),
        ("labor.example.com", "Forschung & Entwicklung", "120"),
    ],
    new_domain,
    commit=SAVED,
)
async def create_domain(page: Page, v: Values) -> None:
    await menu(page, "Domain Liste", "Neue Domain")
    await write(field(page, "domain"), v["domain"])
    await mistype(field(page, "description"), v["description"])
    await write(field(page, "mailboxes"), v["mailboxes"])
    await click(page.get_by_role("button", name="Domain hinzufügen"))
    await see(page.get_by_text("wurde angelegt"))


@task(
    "Setze die Quota von {address} auf {quota} MB",
    [
        ("clara.cremer@example.com", "1500"),
        ("sean.obrien@example.com", "3000"),
        ("lena.lorenz@laden.example.com", "75"),
    ],
    lambda v: [edited("mailbox", v["address"], quota=int(v["quota"]))],
    commit=SAVED,
)
async def set_quota(page: Page, v: Values) -> None:
    row = await open_mailbox_row(page, v["address"])
    await click(row.get_by_role("link", name="bearbeiten"))
    await stray_click(page.get_by_role("heading", name="Ändern Sie ihre Mailbox"))
    await write(field(page, "quota"), v["quota"])
    await click(page.get_by_role("button", name="Änderungen speichern"))
    await see(page.get_by_text("wurde geändert"))


def away(v: Values) -> list[Change]:
    address = v["address"]
    last = f"{datetime.strptime(v['until'], '%d.%m.%Y'):%Y-%m-%d}"
    note = {"subject": v["subject"], "body": v["text"], "first": ..., "last": last}
    return [
        added("vacation", address, active=1, **note),
        edited("alias", address, goto=f"{address.replace('@', '#')}@autoreply.example.com,{address}"),
    ]


@task(
    "Richte für {address} bis zum {until} eine automatische Antwort mit dem Betreff {subject}"
    " und dem Text {text} ein",
    [
        ("felix.fuchs@example.com", "23.08.2030", "Im Urlaub", "Ich antworte nach meiner Rückkehr."),
        ("tina.thiel@example.com", "04.11.2030", "Außer Haus", "Bitte wenden Sie sich an Herrn O'Brien."),
        ("nora.nagel@werk.example.com", "31.01.2031", "Elternzeit", "Frau Pohl hilft Ihnen gern weiter."),
    ],
    away,
    commit="POST /vacation.php",
)
async def set_auto_reply(page: Page, v: Values) -> None:
    row = await open_mailbox_row(page, v["address"])
    await click(row.get_by_role("link", name="Automatische Antwort einrichten"))
    await write(page.get_by_label("Aktiv bis"), f"{datetime.strptime(v['until'], '%d.%m.%Y'):%Y/%m/%d} 18:00")
    await press(page, "Tab")
    await write(page.get_by_label("Betreff"), v["subject"])
    await write(page.get_by_label("Nachricht"), v["text"])
    await click(page.get_by_role("button", name="Automatische Antwort ändern / einrichten"))
    await see(page.get_by_text("wurde aktiviert"))


@task(
    "Deaktiviere die Mailboxen {addresses}",
    [
        "bernd.brandt@example.com, eva.engel@example.com und hans.huber@example.com",
        "olga.ott@example.com und willi.weiss@example.com",
        "ines.imhof@example.com, zoe.zander@example.com, kurt.kuehn@laden.example.com"
        " und malte.marx@werk.example.com",
    ],
    # A mailbox's own alias follows it.
    lambda v: [edited(kind, a, active=0) for a in items(v["addresses"]) for kind in ("mailbox", "alias")],
    commit="GET /editactive.php",
)
async def deactivate_mailboxes(page: Page, v: Values) -> None:
    await menu(page, "Virtual Liste", "Virtual Liste")
    for address in items(v["addresses"]):
        row = await find(page, address)
        await click(row.get_by_role("link", name="JA", exact=True))
        await see(page.get_by_text(f"Die Mailbox {address} wurde geändert"))


@task(
    "Lösche die Mailbox {address}",
    ["dirk.doerfler@example.com", "rita.roth@example.com", "anna.arndt@laden.example.com"],
    lambda v: [deleted("mailbox", v["address"]), deleted("alias", v["address"])],
    commit="POST /delete.php",
)
async def delete_mailbox(page: Page, v: Values) -> None:
    row = await open_mailbox_row(page, v["address"])
    await click_and_confirm(row.get_by_role("button", name="löschen"))
    await see(page.get_by_text("gelöscht"))


@task(
    "Wie groß ist die Quota von {address}?",
    ["greta.gross@example.com", "uwe.ulrich@example.com", "petra.pohl@werk.example.com"],
    gives=lambda v: value(MAILBOXES[v["address"]][1]),
)
async def read_quota(page: Page, v: Values) -> None:
    row = await open_mailbox_row(page, v["address"])
    await read(row.get_by_role("cell").nth(4))


@task(
    "Liste die Mailboxen der Domain {domain} auf",
    ["laden.example.com", "werk.example.com", "example.com"],
    gives=lambda v: table(
        [
            {"Email": address, "Name": MAILBOXES[address][0], "Quota (MB)": MAILBOXES[address][1]}
            for address in mailboxes_of(v["domain"])
        ]
    ),
)
async def list_mailboxes(page: Page, v: Values) -> None:
    await open_domain(page, v["domain"])
    await read(page.locator("#mailbox_table tbody tr").first.get_by_role("cell").nth(1), whole_list=True)


@task(
    "Lade die Mailboxen der Domain {domain} als CSV-Datei herunter",
    ["werk.example.com", "example.com", "laden.example.com"],
    gives=lambda v: file_with(mailboxes_of(v["domain"])[-1]),
)
async def export_mailboxes(page: Page, v: Values) -> None:
    await open_domain(page, v["domain"])
    mailboxes = page.locator(".panel").filter(has=page.locator("#mailbox_table"))
    async with page.expect_download():
        await click(mailboxes.get_by_role("button", name="als CSV-Datei herunterladen"))
