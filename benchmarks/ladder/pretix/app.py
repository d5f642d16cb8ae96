"""pretix's back office, with one festival on sale."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

CONTENT = {
    "order": "select *, code as name from pretixbase_order",
    "payment": """select p.id, code as name, state, amount, provider, date(payment_date) as day
        from pretixbase_orderpayment p join pretixbase_order o on o.id = p.order_id""",
    "voucher": """select v.*, code as name, i.name as product from pretixbase_voucher v
        left join pretixbase_item i on i.id = v.item_id""",
    "quota": """select *, (select group_concat(name, ', ') from (select i.name from pretixbase_quota_items x
        join pretixbase_item i on i.id = x.item_id where x.quota_id = q.id order by 1)) as products
        from pretixbase_quota q""",
    "user": "select id, email as name, fullname, password, is_active, locale, timezone from pretixbase_user",
    "event": "select * from pretixbase_event",
    # The import form remembers how it was last filled in, which is no content.
    "setting": """select id, key as name, value, object_id from pretixbase_event_settingsstore
        where key != 'voucher_import_settings'""",
}
LEFT_OUT = {"created", "last_modified", "event_id", "item_id"}
CONTENT_TABLES = {
    "order",
    "orderpayment",
    "voucher",
    "quota",
    "quota_items",
    "user",
    "event",
    "event_settingsstore",
}
# Cached files are uploads and exports on their way.
BOOKKEEPING = {
    *(
        "logentry",
        "cachedfile",
        "userknownloginsource",
        "outgoingmail",
        "outgoingmail_should_attach_cached_files",
    ),
}


class Pretix(App):
    name = "pretix"
    versions: ClassVar[dict[Release, str]] = {"old": "2026.5.6"}
    user = "admin@example.com"
    login_path = "/control/login"
    session_cookie = "pretix_session"

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        self.install_python(f"pretix=={self.version}", "whitenoise==6.9.0")
        home = self.installed / "seed"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        run(self.python, self.site / "seed.py", self.user, PASSWORD, cwd=home, env=self._settings(home))

    def _settings(self, home: Path) -> dict[str, str]:
        return {
            "DJANGO_SETTINGS_MODULE": "settings",
            "PYTHONPATH": str(self.site),
            "DATA_DIR": str(home),
            "PRETIX_CONFIG_FILE": os.devnull,  # not the one of a pretix that this machine may have
        }

    def environment(self) -> dict[str, str]:
        return self._settings(self.data)

    def command(self) -> Sequence[str | Path]:
        return [self.python, self.site / "serve.py", str(self.port)]

    def reset(self) -> None:
        self.database.restore(self.installed / "seed/db.sqlite3")

    def snapshot(self) -> Snapshot:
        records = {
            key: {field: value for field, value in record.items() if field not in LEFT_OUT}
            for key, record in self.database.records(CONTENT).items()
        }
        known = {f"pretixbase_{table}" for table in CONTENT_TABLES | BOOKKEEPING}
        return records | self.database.other_tables(known)


APP = Pretix
