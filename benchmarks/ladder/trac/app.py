"""Trac on SQLite and its own server, with the account manager plugin's login form."""

import shutil
from collections.abc import Sequence
from hashlib import sha1
from pathlib import Path
from typing import Any, ClassVar

from ...apps.base import PASSWORD, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

CONTENT = {
    "ticket": """select id, summary as name, type, component, severity, priority, owner, reporter, cc,
        version, milestone, status, resolution, description, keywords from ticket""",
    # Every change to a ticket has a comment, most often an empty one.
    "comment": """select ticket || ' ' || c.time as id, summary as name, newvalue as text
        from ticket_change c join ticket t on t.id = ticket where field = 'comment' and newvalue != ''""",
    "milestone": """select name as id, name, date(nullif(due, 0) / 1000000, 'unixepoch') as due,
        completed, description from milestone""",
    "component": "select name as id, * from component",
    "version": "select name as id, * from version",
    "page version": """select name || ' ' || version as id, name, comment, readonly,
        trim(replace(text, char(13), ''), char(10)) as text from wiki""",
    "attachment": """select type || ' ' || id || ' ' || filename as id, filename as name, type as realm,
        id as parent, description from attachment""",
    # A session's other attributes are interface state, such as the last query.
    "account": """select sid || ' ' || name as id, sid as name, name as field, value from session_attribute
        where authenticated and name in ('name', 'email', 'password', 'tz', 'language')""",
}
LISTED = {"ticket", "ticket_change", "milestone", "component", "version", "wiki", "attachment"}
BOOKKEEPING = {"auth_cookie", "session", "session_attribute", "cache"}
SETTINGS = "conf/trac.ini"


class Trac(App):
    name = "trac"
    versions: ClassVar[dict[Release, str]] = {"old": "1.6"}
    login_path = "/login"
    session_cookie = "trac_auth"

    @property
    def seed(self) -> Path:
        return self.installed / "seed"

    @property
    def project(self) -> Path:
        return self.data / "project"

    @property
    def database(self) -> Database:
        return Database(self.project / "db/trac.db")

    def install(self) -> None:
        # Trac needs pkg_resources, which later setuptools lack.
        self.install_python(f"Trac=={self.version}", "TracAccountManager==0.6.0", "setuptools==75.8.0")
        shutil.rmtree(self.seed, ignore_errors=True)
        run(self.python, self.site / "seed.py", self.seed, self.user, PASSWORD)

    def prepare(self) -> None:
        shutil.copytree(self.seed, self.project)

    def environment(self) -> dict[str, str]:
        return {"LC_ALL": "C.UTF-8"}  # the locale decides how dates are typed

    def command(self) -> Sequence[str | Path]:
        address = ["--hostname=127.0.0.1", f"--port={self.port}"]
        return [self.python.with_name("tracd"), *address, "--single-env", self.project]

    def reset(self) -> None:
        logins = self.database.query("select cookie, name, ipnr, time from auth_cookie")
        self.database.restore(self.seed / "db/trac.db")
        for login in logins:
            self.database.query("insert into auth_cookie values (?, ?, ?, ?)", *login.values())
        shutil.rmtree(self.project / "files/attachments", ignore_errors=True)
        # Trac reloads everything when this file is touched.
        if (self.project / SETTINGS).read_bytes() != (self.seed / SETTINGS).read_bytes():
            shutil.copyfile(self.seed / SETTINGS, self.project / SETTINGS)

    def snapshot(self) -> Snapshot:
        records = self.database.records(CONTENT)
        for (kind, _), record in records.items():
            if kind == "attachment":
                record["content"] = self._content(record)
        settings = sha1((self.project / SETTINGS).read_bytes()).hexdigest()
        records["settings", SETTINGS] = {"name": SETTINGS, "digest": settings}
        return records | self.database.other_tables(LISTED | BOOKKEEPING)

    def _content(self, attachment: dict[str, Any]) -> str:
        """Trac keeps a file under the hashes of its parent's name and its own."""
        parent, name = (sha1(attachment[field].encode()).hexdigest() for field in ("parent", "name"))
        folder = self.project / "files/attachments" / attachment["realm"] / parent[:3] / parent
        return "".join(path.read_text(errors="replace") for path in folder.glob(f"{name}*"))


APP = Trac
