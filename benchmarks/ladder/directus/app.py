"""Directus's Data Studio over a small wholesaler's customers, products and orders."""

import html
import json
import shutil
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

# Directus pins its own dependencies, but not theirs.
DEPENDENCIES_AS_OF = "2024-11-21"
CONTENT = {
    "customer": "select * from customers",
    "category": "select * from categories",
    "product": "select * from products",
    "order": """select o.id, number as name, c.name as customer, status, total,
        date(delivery_date / 1000, 'unixepoch') as delivery_date
        from orders o left join customers c on c.id = o.customer""",
    "enquiry": "select id, subject as name, sender, message from enquiries",
    "file": """select f.id, filename_download as name, title, d.name as folder, description, tags,
        filename_disk from directus_files f left join directus_folders d on d.id = f.folder""",
    # Signing in notes the time and the last page on the user, which is no content.
    "user": """select id, email as name, first_name, last_name, password, role, status, language, appearance
        from directus_users""",
    # Presets without a name are each list's last search, filter and columns.
    "bookmark": "select id, bookmark as name, collection from directus_presets where bookmark is not null",
    # This release keeps comments in its activity log.
    "comment": "select id, comment as name, collection, item from directus_activity where action = 'comment'",
}
CONTENT_TABLES = {
    "customers",
    "categories",
    "products",
    "orders",
    "enquiries",
    "directus_files",
    "directus_users",
}
BOOKKEEPING = {"directus_presets", "directus_activity", "directus_revisions", "directus_sessions"}


class Directus(App):
    name = "directus"
    versions: ClassVar[dict[Release, str]] = {"old": "11.2.2"}
    user = "admin@example.com"
    login_path = "/auth/login"
    session_cookie = "directus_session_token"

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    @property
    def cli(self) -> list[str | Path]:
        """The `directus` command without its check for updates. The sandbox module needs the flag."""
        return ["node", "--no-node-snapshot", self.installed / "node_modules/@directus/api/dist/cli/run.js"]

    def install(self) -> None:
        if not (built := self.installed / "built").exists():
            self._build()
            built.touch()
        self._seed()

    def _build(self) -> None:
        here = ["--prefix", self.installed]
        options = ["--ignore-scripts", "--no-audit", "--no-fund", f"--before={DEPENDENCIES_AS_OF}"]
        run("npm", "install", *here, *options, f"directus@{self.version}")
        # Their binaries are not on npm. Unoptimised, they compile several times faster.
        node = Path(run("node", "--print", "process.execPath").strip())
        build = {"npm_config_build_from_source": "true", "npm_config_nodedir": str(node.parents[1])}
        run(
            "npm",
            "rebuild",
            *here,
            "sqlite3",
            "isolated-vm",
            env=build | {"CFLAGS": "-O0", "CXXFLAGS": "-O0 -g0"},
        )

    def _seed(self) -> None:
        """Collections can be made only through a running server."""
        self.data = self.installed / "seed"
        shutil.rmtree(self.data, ignore_errors=True)
        self._make_folders()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        admin = {"ADMIN_EMAIL": self.user, "ADMIN_PASSWORD": PASSWORD}
        run(*self.cli, "bootstrap", cwd=self.data, env=self.environment() | admin)
        self.launch()
        try:
            run(sys.executable, self.site / "seed.py", f"http://127.0.0.1:{self.port}", self.user, PASSWORD)
        finally:
            self.halt()
        self.database.query("delete from directus_sessions")

    def _make_folders(self) -> None:
        for name in ["uploads", "extensions"]:
            (self.data / name).mkdir(parents=True, exist_ok=True)

    def environment(self) -> dict[str, str]:
        return {
            "HOST": "127.0.0.1",
            "PORT": str(self.port),
            "DB_CLIENT": "sqlite3",
            "DB_FILENAME": str(self.data / "db.sqlite3"),
            "SECRET": "only-for-this-benchmark-on-the-loopback",
            "TZ": "UTC",  # a date is stored as the server's midnight
            "TELEMETRY": "false",
            "LOG_LEVEL": "warn",
            "PRESSURE_LIMITER_ENABLED": "false",  # or a busy machine answers 503
            # Each page load replaces the login's token, and a saved copy of it must outlive that.
            "SESSION_REFRESH_GRACE_PERIOD": "1d",
        }

    def command(self) -> Sequence[str | Path]:
        return [*self.cli, "start"]

    def prepare(self) -> None:
        self._make_folders()
        self.database.restore(self.installed / "seed/db.sqlite3")

    def reset(self) -> None:
        logins = self.database.query("select * from directus_sessions")
        shutil.rmtree(self.data / "uploads")
        self.prepare()
        for login in logins:
            marks = ", ".join("?" * len(login))
            self.database.query(f"insert into directus_sessions values ({marks})", *login.values())

    def snapshot(self) -> Snapshot:
        records = self.database.records(CONTENT)
        for (kind, _), record in records.items():
            if kind == "file":
                stored = self.data / "uploads" / str(record.pop("filename_disk"))
                record["text"] = stored.read_text(errors="replace") if stored.is_file() else None
            elif kind == "product":
                record["tags"] = sorted(json.loads(record["tags"] or "[]"))
                record["description"] = html.unescape(record["description"] or "")
        return records | self.database.other_tables(CONTENT_TABLES | BOOKKEEPING)


APP = Directus
