"""phpMyAdmin from Debian, on a private MariaDB server that holds a shop's database."""

import shutil
from datetime import date, timedelta
from itertools import product
from typing import ClassVar

from ...apps.base import PASSWORD, USER, Release
from ...content import Snapshot
from .. import debian
from ..mariadb import MariaDB, MariaDBApp, Row, insert

LIBRARIES = [
    *("php-cli", "php-mysql", "php-xml", "php-mbstring", "php-composer-ca-bundle", "php-google-recaptcha"),
    *("php-nikic-fast-route", "php-phpmyadmin-motranslator", "php-phpmyadmin-shapefile", "php-slim-psr7"),
    *("php-phpmyadmin-sql-parser", "php-twig", "php-twig-i18n-extension", "php-psr-http-factory"),
    *("php-psr-http-message", "php-symfony-config", "php-symfony-dependency-injection"),
    *("php-symfony-expression-language", "php-symfony-polyfill-php80", "php-webmozart-assert"),
    *("php-mariadb-mysql-kbs", "libjs-codemirror", "libjs-jquery", "libjs-jquery-mousewheel"),
    *("libjs-jquery-tablesorter", "libjs-jquery-timepicker", "libjs-jquery-ui"),
]
SYSTEM = "('information_schema', 'mysql', 'performance_schema', 'sys')"
ACCOUNTS = f"('root', 'mariadb.sys', 'PUBLIC', '{USER}')"
# Everything but the rows of tables.
STRUCTURE = {
    "database": "select schema_name as name, default_collation_name from information_schema.schemata",
    "table": f"""select concat(table_schema, '.', table_name) as name, table_type, engine, table_collation,
        table_comment from information_schema.tables where table_schema not in {SYSTEM}""",
    "column": f"""select concat_ws('.', table_schema, table_name, column_name) as name, data_type as type,
        character_maximum_length as length, if(is_nullable = 'YES', 'yes', '') as nullable,
        column_default as preset, extra, column_comment, ordinal_position as position
        from information_schema.columns where table_schema not in {SYSTEM}""",
    "index": f"""select concat_ws('.', table_schema, table_name, index_name, column_name) as name, non_unique
        from information_schema.statistics where table_schema not in {SYSTEM}""",
    "constraint": f"""select concat_ws('.', table_schema, table_name, constraint_name) as name
        from information_schema.table_constraints where table_schema not in {SYSTEM}""",
    "trigger": f"""select trigger_name as name from information_schema.triggers
        where trigger_schema not in {SYSTEM}""",
    "routine": f"select concat(db, '.', name) as name from mysql.proc where db not in {SYSTEM}",
    "event": "select concat(db, '.', name) as name from mysql.event",
    "account": "select concat(user, '@', host) as name, priv from mysql.global_priv",
    "grant": "select concat(user, '@', host, ' on ', db) as name from mysql.db",
}

_PEOPLE = product(
    ["Archer", "Brook", "Castillo", "Dubois", "Evans", "Müller", "O'Neill", "Patel"],
    ["Ada", "Ben", "Cleo", "Dev", "Elsa", "Finn", "Gita", "Hugo", "Iris"],
)
_CITIES = ["London", "Leeds", "London", "Zürich", "London", "Bristol", "Leeds", "London", "Cardiff", "York"]
_GOODS = product(
    ["Oak", "Pine", "Walnut", "Steel", "Children's"],
    ["desk", "chair", "shelf", "stool", "bench", "table", "lamp", "cabinet"],
)
_SUPPLIERS = [
    *("Alder Timber", "Bolt Brothers", "Crate Works", "Delta Fabrics", "Elm Street Glass", "Fenwick Foam"),
    *("Grün Lacke", "Harbour Freight Lines", "Iron Gate", "Juniper Paper", "Kelly's Hinges", "Lumen Lights"),
]
_STATUSES = [
    "shipped",
    "paid",
    "shipped",
    "new",
    "shipped",
    "paid",
    "cancelled",
    "shipped",
    "paid",
    "new",
    "shipped",
]
TABLES: dict[str, list[Row]] = {
    "customers": [
        {
            "id": str(n),
            "name": f"{first} {last}",
            "email": f"{first.lower()}{n}@example.com",
            "city": _CITIES[n % len(_CITIES)],
        }
        for n, (last, first) in enumerate(_PEOPLE, 1)
    ],
    "suppliers": [
        {"id": str(n), "name": name, "email": f"sales{n}@example.com"} for n, name in enumerate(_SUPPLIERS, 1)
    ],
    "products": [
        {
            "id": str(n),
            "name": " ".join(words),
            "price": f"{19 + n * 37 % 280}.50",
            "stock": str(n * 53 % 197),
        }
        for n, words in enumerate(_GOODS, 1)
    ],
    "orders": [
        {
            "id": str(1000 + n),
            "customer_id": str(1 + n * 17 % 72),
            "placed": str(date(2026, 1, 5) + timedelta(days=2 * n)),
            "status": _STATUSES[n % len(_STATUSES)],
            "total": f"{40 + n * 61 % 900}.00",
        }
        for n in range(1, 131)
    ],
}


class PhpMyAdmin(MariaDBApp):
    name = "phpmyadmin"
    versions: ClassVar[dict[Release, str]] = {"old": "5.2.1"}
    login_path = "/index.php"
    session_cookie = "pmaAuth"
    public = "usr/share/phpmyadmin"

    def install(self) -> None:
        debian.install(*LIBRARIES)
        debian.unpack(self.root, self.version, "phpmyadmin")
        shutil.copy(self.site / "config.inc.php", self.root / self.public)
        places = self.root / self.public / "libraries/vendor_config.php"
        debian.replace(places, "'/etc/phpmyadmin/config.inc.php'", "ROOT_PATH . 'config.inc.php'")
        debian.replace(places, "'/var/lib/phpmyadmin/tmp/'", "getenv('APP_DATA') . '/tmp/'")
        database = MariaDB(self.installed)
        database.create()
        with database:
            database.results(
                f"grant all on *.* to {USER}@localhost identified by '{PASSWORD}' with grant option"
            )

    def reset(self) -> None:
        databases, accounts = self.database.results(
            f"select schema_name as name from information_schema.schemata where schema_name not in {SYSTEM}",
            f"select user as name, host as place from mysql.global_priv where user not in {ACCOUNTS}",
        )
        self.database.results(
            *(f"drop database `{row['name']}`" for row in databases),
            *(f"drop user `{row['name']}`@`{row['place']}`" for row in accounts),
            (self.site / "schema.sql").read_text(),
            *(insert(table, rows) for table, rows in TABLES.items()),
        )

    def snapshot(self) -> Snapshot:
        found = dict(zip(STRUCTURE, self.database.results(*STRUCTURE.values()), strict=True))
        records: Snapshot = {(kind, row["name"]): row for kind, rows in found.items() for row in rows}
        tables = [row["name"].split(".", 1) for row in found["table"]]
        contents = self.database.results(*(f"select * from `{base}`.`{table}`" for base, table in tables))
        for (base, table), rows in zip(tables, contents, strict=True):
            for number, row in enumerate(rows):
                key = row.pop("id", str(number))
                # Without its empty cells, a row stays the same when its table gains a column.
                records[f"{base}.{table}", key] = {"name": key} | {c: cell for c, cell in row.items() if cell}
        return records


APP = PhpMyAdmin
