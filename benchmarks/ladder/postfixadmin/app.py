"""PostfixAdmin from Debian on SQLite, with three mail domains."""

import shutil
from typing import ClassVar

from ...apps.base import PASSWORD, Release
from ...apps.database import Database
from ...content import Snapshot
from .. import debian
from ..php import PhpApp

MEGABYTE = 1_024_000  # as the app counts
DOMAINS = {"example.com": "Zentrale", "laden.example.com": "Onlineladen", "werk.example.com": "Werk Süd"}
STAFF = {
    "example.com": [
        *("Anna Albers", "Bernd Brandt", "Clara Cremer", "Dirk Dörfler", "Eva Engel", "Felix Fuchs"),
        *("Greta Groß", "Hans Huber", "Ines Imhof", "Jörg Jäger", "Karin Krüger", "Lars Lindner"),
        *("Maria Möller", "Nils Neumann", "Olga Ott", "Paul Peters", "Rita Roth", "Sean O'Brien"),
        *("Tina Thiel", "Uwe Ulrich", "Vera Vogel", "Willi Weiß", "Zoe Zander"),
    ],
    "laden.example.com": [
        *("Anna Arndt", "Britta Böhm", "Carl Conrad", "Doris Dietz", "Emil Ernst", "Frida Frank"),
        *("Georg Götz", "Heike Horn", "Ingo Iske", "Jana Jung", "Kurt Kühn", "Lena Lorenz"),
    ],
    "werk.example.com": ["Malte Marx", "Nora Nagel", "Otto Oswald", "Petra Pohl"],
}
ALIASES = {
    "info@example.com": "anna.albers@example.com",
    "rechnung@example.com": "eva.engel@example.com,paul.peters@example.com",
    "service@laden.example.com": "jana.jung@laden.example.com",
    "pforte@werk.example.com": "otto.oswald@werk.example.com",
}
CONTENT = {
    "domain": """select domain as id, domain as name, description, aliases, mailboxes, maxquota, backupmx,
        active from domain""",
    "mailbox": f"""select username as id, username as name, name as person, password, domain, active, phone,
        email_other, quota / {MEGABYTE} as quota from mailbox""",
    "alias": "select address as id, address as name, goto, active from alias",
    "vacation": """select email as id, email as name, subject, body, active, interval_time,
        substr(activefrom, 1, 10) as first, substr(activeuntil, 1, 10) as last from vacation""",
    "admin": "select username as id, username as name, password, superadmin, active, email_other from admin",
}
_SPELLING = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", " ": ".", "'": ""})
# address -> the owner's name and the quota in MB
MAILBOXES = {
    f"{person.lower().translate(_SPELLING)}@{domain}": (person, 200 + 50 * (number * 7 % 23))
    for domain, people in STAFF.items()
    for number, person in enumerate(people)
}


class PostfixAdmin(PhpApp):
    name = "postfixadmin"
    versions: ClassVar[dict[Release, str]] = {"old": "3.3.13"}
    user = "admin@example.com"
    login_path = "/login.php"
    session_cookie = "postfixadmin_session"
    public = "usr/share/postfixadmin/public"

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        debian.install("php-cli", "php-sqlite3", "php-mbstring", "php-imap")
        debian.unpack(self.root, self.version, "postfixadmin")
        settings = self.root / "etc/postfixadmin"
        shutil.copy(self.site / "config.local.php", settings)
        (settings / "dbconfig.inc.php").write_text("<?php $dbtype = $dbuser = $dbpass = $dbname = '';\n")
        (self.root / "var/cache/postfixadmin/templates_c").mkdir(parents=True, exist_ok=True)
        (self.installed / "db.sqlite3").write_bytes(b"")
        self.php(self.root / self.public / "upgrade.php", data=self.installed)

    def prepare(self) -> None:
        seed = Database(self.data / "seed.sqlite3")
        seed.restore(self.installed / "db.sqlite3")

        def add(table: str, **row: object) -> None:
            row |= {"created": "2026-03-02 09:00:00", "active": 1}
            if table != "domain_admins":
                row["modified"] = row["created"]
            marks = ", ".join("?" * len(row))
            seed.query(f"insert into {table} ({', '.join(row)}) values ({marks})", *row.values())

        add("admin", username=self.user, password=PASSWORD, superadmin=1)
        add("domain_admins", username=self.user, domain="ALL")
        for domain, description in DOMAINS.items():
            limits = {"aliases": 50, "mailboxes": 50, "maxquota": 4096}
            add("domain", domain=domain, description=description, transport="virtual", **limits)
        for address, (person, quota) in MAILBOXES.items():
            local, domain = address.split("@")
            place = {"domain": domain, "local_part": local, "maildir": f"{domain}/{local}/"}
            add(
                "mailbox",
                username=address,
                password="Start-2026",
                name=person,
                quota=quota * MEGABYTE,
                **place,
            )
        for address, goto in ({address: address for address in MAILBOXES} | ALIASES).items():
            add("alias", address=address, goto=goto, domain=address.split("@")[1])
        self.reset()

    def reset(self) -> None:
        self.database.restore(self.data / "seed.sqlite3")

    def snapshot(self) -> Snapshot:
        return self.database.records(CONTENT) | self.database.other_tables({*CONTENT, "log"})


APP = PostfixAdmin
