"""Cacti from Debian, on a private MariaDB server. No poller runs."""

import shutil
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, USER, Release, run
from ...content import Snapshot
from .. import debian
from ..mariadb import MariaDB, MariaDBApp, insert

LIBRARIES = [
    *(
        "php-cli",
        "php-mysql",
        "php-xml",
        "php-mbstring",
        "php-gd",
        "php-gmp",
        "php-ldap",
        "php-twig",
        "rrdtool",
    ),
    *("php-phpseclib", "php-phpmyadmin-motranslator", "libphp-phpmailer", "fonts-fork-awesome", "node-d3"),
    *("node-dompurify", "node-ua-parser-js", "libjs-chart.js", "libjs-jquery", "libjs-jquery-cookie"),
    *("libjs-jquery-hotkeys", "libjs-jquery-metadata", "libjs-jquery-tablesorter", "libjs-jquery-timepicker"),
    *("libjs-jquery-ui", "libjs-jquery-ui-touch-punch", "libjs-jquery-colorpicker", "libjs-jquery-jstree"),
    *("libjs-jquery-ui-theme-smoothness", "libjs-jquery-ui-theme-south-street"),
    "libjs-jquery-ui-theme-ui-darkness",
]
# Whatever a run picks in a device's form, Cacti then has no way to call that device.
NETWORK = "socket_create,fsockopen,stream_socket_client,gethostbyname,gethostbyaddr,dns_get_record,shell_exec"

SITES = {"Aberdeen": 8, "Bristol": 33, "King's Lynn": 5, "Zürich": 11}  # with how many devices each has
_KINDS = ["Router", "Switch", "Firewall", "Server", "Printer"]
_NAMES = [f"{kind} {number}" for number, kind in product(range(1, 8), _KINDS)]
DEVICES = {
    f"{site} {name}": {"site": site, "hostname": f"{site[0]}{name[0]}{101 + 7 * n}.example.com".lower()}
    for site, count in SITES.items()
    for n, name in enumerate(_NAMES[:count])
}
CONTENT = {
    "device": """select h.id, description as name, hostname, s.name as site, location, h.notes, external_id,
        disabled, nullif(host_template_id, 0) as template, nullif(snmp_version, 0) as snmp,
        nullif(availability_method, 0) as availability, nullif(device_threads, 1) as threads,
        nullif(poller_id, 1) as poller from host h left join sites s on s.id = site_id where deleted = ''""",
    "site": """select id, name, address1, address2, city, state, postal_code, country, timezone, alternate_id,
        notes, nullif(latitude, 0) as latitude, nullif(longitude, 0) as longitude from sites""",
    "device template": "select id, name, class from host_template",
    "graph": """select g.id, t.name, description as device from graph_local g
        left join graph_templates t on t.id = graph_template_id left join host h on h.id = host_id""",
    "data source": """select d.id, description as name from data_local d
        left join host h on h.id = host_id""",
    "offered graph": """select concat(host_id, ' ', t.id) as id, t.name, description as device from host_graph
        join graph_templates t on t.id = graph_template_id left join host h on h.id = host_id""",
    "user": "select id, username as name, full_name, email_address, password, enabled, realm from user_auth",
    "setting": """select name as id, name, value from settings
        where name not regexp '^(time_last_change|total_|poller_replicate|last_)'""",
}
# Tables that hold both templates and their copies, which come and go with a graph.
TEMPLATES = {
    "graph_templates_graph": "local_graph_id = 0",
    "graph_templates_item": "local_graph_id = 0",
    "data_template_data": "local_data_id = 0",
    "data_template_rrd": "local_data_id = 0",
    "data_input_data": "data_template_data_id in (select id from data_template_data where local_data_id = 0)",
}
LISTED = {
    "host",
    "sites",
    "host_template",
    "graph_local",
    "data_local",
    "host_graph",
    "user_auth",
    "settings",
}
NOT_CONTENT = (
    "user_log",
    "user_auth_cache",
    "user_auth_row_cache",
    "settings_",
    "sessions",
    "poller_",
    "snmpagent_cache",
)


class Cacti(MariaDBApp):
    name = "cacti"
    versions: ClassVar[dict[Release, str]] = {"old": "1.2.24"}
    login_path = "/cacti/index.php"
    session_cookie = "Cacti"
    public = "www"

    def command(self) -> Sequence[str | Path]:
        php, *arguments = super().command()
        return [php, f"-ddisable_functions={NETWORK}", "-dallow_url_fopen=0", *arguments]

    def install(self) -> None:
        debian.install(*LIBRARIES)
        debian.unpack(self.root, self.version, "cacti")
        shutil.copy(self.site / "debian.php", self.root / "etc/cacti")
        program = self.root / "usr/share/cacti"
        (self.root / self.public).mkdir()
        (self.root / self.public / "cacti").symlink_to(program / "site")
        hashed = run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_DEFAULT);")
        ids = {site: str(number) for number, site in enumerate(SITES, 1)}
        unpolled = {
            "snmp_version": "0",
            "snmp_community": "",
            "availability_method": "0",
            "status": "3",
            "notes": "",
            "location": "",
        }
        devices = [
            {"description": name, "hostname": device["hostname"], "site_id": ids[device["site"]]} | unpolled
            for name, device in DEVICES.items()
        ]
        database = MariaDB(self.installed)
        database.create()
        with database:
            database.results(
                "create database cacti; use cacti; set sql_mode = ''",
                (program / "conf_templates/cacti.sql").read_text().rstrip("; \n"),
                (self.site / "settings.sql").read_text(),
                f"update version set cacti = '{self.version}'",
                f"update user_auth set password = '{hashed}' where username = '{USER}'",
                "update user_auth set must_change_password = ''",
                insert("sites", [{"id": number, "name": site, "notes": ""} for site, number in ids.items()]),
                insert("host", devices),
            )
            package = program / "site/install/templates/Local_Linux_Machine.xml.gz"
            self.php(program / "cli/import_package.php", f"--filename={package}", data=self.installed)
            tables = [row["Tables_in_cacti"] for row in database.query("show tables in cacti")]
            copies = (f"create table seed.`{t}` engine = Aria as select * from cacti.`{t}`" for t in tables)
            database.results("create database seed; set sql_mode = ''", *copies)

    def _checksums(self) -> dict[str, str]:
        tables = [f"`{row['Tables_in_cacti']}`" for row in self.database.query("show tables in cacti")]
        found = self.database.query(f"use cacti; checksum table {', '.join(tables)}")
        return {row["Table"].removeprefix("cacti."): row["Checksum"] for row in found}

    def prepare(self) -> None:
        self._seeded: dict[str, str] = {}
        super().prepare()

    def reset(self) -> None:
        now = self._checksums()
        self._seeded = self._seeded or now
        changed = [table for table, checksum in self._seeded.items() if now[table] != checksum]
        refills = (f"truncate `{t}`; insert into `{t}` select * from seed.`{t}`" for t in changed)
        self.database.results("use cacti; set sql_mode = 'NO_AUTO_VALUE_ON_ZERO'", *refills)

    def snapshot(self) -> Snapshot:
        templates = {table: f"select * from {table} where {which}" for table, which in TEMPLATES.items()}
        queries = CONTENT | templates
        found = dict(zip(queries, self.database.results("use cacti", *queries.values()), strict=True))
        records: Snapshot = {(kind, row.pop("id")): row for kind in CONTENT for row in found[kind]}
        records |= {
            (table, repr(row)): {"name": repr(row)[:200]} for table in TEMPLATES for row in found[table]
        }
        for table, checksum in self._checksums().items():
            if table not in {*LISTED, *TEMPLATES} and not table.startswith(NOT_CONTENT):
                records["table", table] = {"name": table, "checksum": checksum}
        return records


APP = Cacti
