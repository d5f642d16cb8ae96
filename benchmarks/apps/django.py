"""Django's admin over a small shop."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ..content import Snapshot
from .base import App, Release, run
from .database import Database

ACCOUNTS = {
    "user": """select id, username as name, first_name, last_name, email, is_active, is_staff, is_superuser,
        password, (select group_concat(g.name) from auth_user_groups m join auth_group g on g.id = m.group_id
        where m.user_id = u.id) as groups from auth_user u""",
    "group": "select id, name from auth_group",
}
ACCOUNT_TABLES = {"auth_user", "auth_group", "auth_user_groups", "auth_permission"}
BOOKKEEPING = {"django_admin_log", "django_session", "django_migrations", "django_content_type"}
SHOP = {
    "category": "select id, name from shop_category",
    "product": """select id, name, category_id as category, printf('%.2f', price) as price, in_stock,
        available_from, notes from shop_product""",
    "order": """select id, number as name, customer, status, (select group_concat(quantity || ' x ' || p.name)
        from shop_line l join shop_product p on p.id = l.product_id where l.order_id = o.id) as lines
        from shop_order o""",
}
SHOP_TABLES = {"shop_category", "shop_product", "shop_order", "shop_line"}


class Django(App):
    name = "django"
    versions: ClassVar[dict[Release, str]] = {"old": "2.2.28", "new": "5.2.20"}
    login_path = "/admin/login/"
    session_cookie = "sessionid"
    name_columns: ClassVar[dict[str, tuple[str, str]]] = {
        "product": ("shop_product", "name"),
        "category": ("shop_category", "name"),
        "order": ("shop_order", "number"),
        "user": ("auth_user", "username"),
    }

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        self.install_python(f"django=={self.version}")
        self.seed()

    def seed(self) -> None:
        (self.installed / "db.sqlite3").unlink(missing_ok=True)
        run(self.python, self.site / "seed.py", cwd=self.installed, env=self.environment())

    def environment(self) -> dict[str, str]:
        return {"DJANGO_SETTINGS_MODULE": "settings", "PYTHONPATH": str(self.site)}

    def command(self) -> Sequence[str | Path]:
        return [self.python, "-m", "django", "runserver", "--noreload", f"127.0.0.1:{self.port}"]

    def reset(self) -> None:
        self.database.restore(self.installed / "db.sqlite3")

    def snapshot(self) -> Snapshot:
        known = SHOP_TABLES | ACCOUNT_TABLES | BOOKKEEPING
        return self.database.records(SHOP | ACCOUNTS) | self.database.other_tables(known)

    def clone(self, kind: str, name: str, new_name: str) -> None:
        table, column = self.name_columns[kind]
        self.database.copy_row(table, column, name, **{column: new_name})

    def rename(self, kind: str, name: str, new_name: str) -> None:
        table, column = self.name_columns[kind]
        self.database.query(f"update {table} set {column} = ? where {column} = ?", new_name, name)
