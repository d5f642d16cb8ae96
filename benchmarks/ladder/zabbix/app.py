"""The Zabbix frontend from Debian, on a private MariaDB server. No Zabbix server runs."""

import gzip
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, USER, Release, run
from ...content import Snapshot
from .. import debian
from ..mariadb import MariaDB, MariaDBApp, insert
from .estate import HOSTS, PROBLEMS, READINGS, TEMPLATES, export

LIBRARIES = ["php-cli", "php-mysql", "php-xml", "php-mbstring", "php-gd", "php-bcmath", "fonts-dejavu-core"]
SETTINGS = {
    "disable_functions": "fsockopen,stream_socket_client,ldap_connect",  # whatever a run types into a form
    "allow_url_fopen": "0",
    # The least that Zabbix accepts without a warning.
    "post_max_size": "16M",
    "max_input_time": "300",
}
# The tables whose stock rows are loaded. Most others hold only the stock templates.
STOCK = {
    *("role", "role_rule", "users", "usrgrp", "users_groups", "hstgrp", "config", "config_autoreg_tls"),
    *("graph_theme", "dashboard", "dashboard_page", "widget", "widget_field"),
}


def _host_names(table: str, where: str, column: str = "hostid") -> str:
    return f"""(select group_concat(o.name order by o.name separator ', ') from {table} x
        join hosts o on o.hostid = x.{column} where {where})"""


_GROUPS = """(select group_concat(g.name order by g.name separator ', ') from hosts_groups x
    join hstgrp g using (groupid) where x.hostid = h.hostid)"""
_HOST = f"""h.hostid as id, h.name, nullif(h.host, h.name) as technical_name, h.description,
    {_GROUPS} as host_groups,
    {_host_names("hosts_templates", "x.hostid = h.hostid", "templateid")} as templates"""
_MINUTE = "'%Y-%m-%d %H:%i'"
# A host's copies of its template's items and triggers count only where they differ from the template's.
CONTENT = {
    "host": f"""select {_HOST}, if(status, 'yes', '') as disabled, proxy_hostid as proxy,
        nullif(concat_ws(' ', tls_connect, tls_accept, ipmi_authtype, ipmi_privilege,
            concat(ipmi_username, ipmi_password)), '1 1 -1 2 ') as access,
        (select group_concat(if(type = 1, 'agent', type), ' ', ip, ':', port, if(useip, '', ' by name'),
            if(dns = '', '', concat(' ', dns)) order by main desc, ip separator ', ')
            from interface i where i.hostid = h.hostid) as interfaces
        from hosts h where status in (0, 1)""",
    "template": f"select {_HOST} from hosts h where status = 3",
    "proxy": "select hostid as id, host as name from hosts where status > 3",
    "item": """select i.itemid as id, concat(h.name, ': ', i.name) as name, i.key_ as item_key, i.units,
        nullif(i.status, 0) as disabled, nullif(i.type, 0) as type, nullif(i.value_type, 0) as value_type,
        nullif(concat_ws(' ', i.delay, i.history, i.trends), '1m 90d 365d') as timing, i.description
        from items i join hosts h using (hostid) left join items t on t.itemid = i.templateid
        where not (i.status, i.delay, i.history, i.trends, i.description)
            <=> (t.status, t.delay, t.history, t.trends, t.description)""",
    "trigger": """select r.triggerid as id, concat(h.name, ': ', r.description) as name, r.priority,
        regexp_replace(r.expression, '[{][0-9]+[}]', concat(f.name, '(', i.key_, ')')) as expression,
        nullif(r.status, 0) as disabled, nullif(r.manual_close, 0) as manual_close, r.comments
        from triggers r join functions f using (triggerid) join items i using (itemid)
        join hosts h using (hostid) left join triggers t on t.triggerid = r.templateid
        where not (r.status, r.priority, r.manual_close, r.comments)
            <=> (t.status, t.priority, t.manual_close, t.comments)""",
    "macro": """select hostmacroid as id, macro as name, h.name as host, value, m.description,
        nullif(type, 0) as type from hostmacro m join hosts h using (hostid)""",
    "problem": """select eventid as id, concat(h.name, ': ', e.name) as name, severity,
        if(acknowledged, 'yes', '') as acknowledged from events e join functions on triggerid = objectid
        join items using (itemid) join hosts h using (hostid)""",
    "problem update": """select acknowledgeid as id, concat(h.name, ': ', e.name) as name, message, action
        from acknowledges join events e using (eventid) join functions on triggerid = objectid
        join items using (itemid) join hosts h using (hostid)""",
    "maintenance": f"""select maintenanceid as id, name, description, nullif(maintenance_type, 0) as no_data,
        from_unixtime(active_since, {_MINUTE}) as since, from_unixtime(active_till, {_MINUTE}) as till,
        {_host_names("maintenances_hosts", "x.maintenanceid = m.maintenanceid")} as hosts,
        (select group_concat(if(timeperiod_type, 'repeated ', ''), period div 60, ' min from ',
            from_unixtime(start_date, {_MINUTE})) from maintenances_windows w
            join timeperiods using (timeperiodid) where w.maintenanceid = m.maintenanceid) as periods
        from maintenances m""",
    "user": """select userid as id, username as name, name as first_name, surname, passwd, url, lang, theme,
        refresh, rows_per_page, timezone, roleid from users""",
}
LISTED = {
    *("hosts", "hosts_groups", "hosts_templates", "interface", "items", "triggers", "functions", "hostmacro"),
    *("events", "problem", "acknowledges", "users", "maintenances", "maintenances_hosts"),
    *("maintenances_windows", "timeperiods"),
}
# Logs, interface state, counters, and the queues of work for the server.
NOT_CONTENT = ("auditlog", "profiles", "ids", "item_rtdata", "housekeeper", "task")


class Zabbix(MariaDBApp):
    name = "zabbix"
    versions: ClassVar[dict[Release, str]] = {"old": "6.0.14"}
    login_path = "/index.php"
    session_cookie = "zbx_session"
    public = "usr/share/zabbix"

    def command(self) -> Sequence[str | Path]:
        php, *arguments = super().command()
        return [php, *(f"-d{name}={value}" for name, value in SETTINGS.items()), *arguments]

    def install(self) -> None:
        debian.install(*LIBRARIES)
        debian.unpack(self.root, self.version, "zabbix-frontend-php", "zabbix-server-mysql")
        frontend = self.root / self.public
        shutil.copy(self.site / "zabbix.conf.php", frontend / "conf")
        debian.replace(
            frontend / "include/classes/core/CConfigFile.php",
            "'/etc/zabbix/zabbix.conf.php'",
            "__DIR__ . '/../../../conf/zabbix.conf.php'",
        )
        schema, data = (
            gzip.decompress(
                (self.root / f"usr/share/zabbix-server-mysql/{name}.sql.gz").read_bytes()
            ).decode()
            for name in ("schema", "data")
        )
        starts = tuple(f"INSERT INTO `{table}` " for table in STOCK)
        hashed = run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
        estate = self.installed / "estate.json"
        estate.write_text(export(TEMPLATES, HOSTS))
        database = MariaDB(self.installed)
        database.create()
        with database:
            database.results("create database zabbix collate utf8mb4_bin; use zabbix", schema)
            database.results(
                "use zabbix; set foreign_key_checks = 0",
                *(line.rstrip(";") for line in data.split("\n") if line.startswith(starts)),
                (self.site / "settings.sql").read_text(),
                f"update users set username = '{USER}', passwd = '{hashed}' where username = 'Admin'",
            )
            self.php(self.site / "import.php", frontend, estate, USER, PASSWORD, data=self.installed)
            _measure(database)
            copies = (
                f"create table seed.`{t}` engine = Aria as select * from zabbix.`{t}`"
                for t in _tables(database)
            )
            database.results("create database seed", *copies)

    def _checksums(self) -> dict[str, str]:
        tables = ", ".join(f"`{table}`" for table in _tables(self.database))
        found = self.database.query(f"use zabbix; checksum table {tables}")
        return {row["Table"].removeprefix("zabbix."): row["Checksum"] for row in found}

    def prepare(self) -> None:
        self._seeded: dict[str, str] = {}
        super().prepare()

    def reset(self) -> None:
        if not self._seeded:
            # The seeded times count back from the start, since Zabbix hides values that are a day old.
            shifts = (
                f"update {base}.{table} set clock = clock + @now"
                for base in ("zabbix", "seed")
                for table in ("history", "events", "problem")
            )
            self.database.results("set @now = unix_timestamp()", *shifts)
            self._seeded = self._checksums()
        changed = [table for table, checksum in self._checksums().items() if checksum != self._seeded[table]]
        refills = (f"delete from `{t}`; insert into `{t}` select * from seed.`{t}`" for t in changed)
        self.database.results("use zabbix; set foreign_key_checks = 0", *refills)

    def snapshot(self) -> Snapshot:
        found = self.database.results("use zabbix; set time_zone = '+00:00'", *CONTENT.values())
        records: Snapshot = {
            (kind, row.pop("id")): row for kind, rows in zip(CONTENT, found, strict=True) for row in rows
        }
        for table, checksum in self._checksums().items():
            if table not in LISTED and not table.startswith(NOT_CONTENT):
                records["table", table] = {"name": table, "checksum": checksum}
        return records


def _tables(database: MariaDB) -> list[str]:
    """All but the logins, which outlast a reset."""
    tables = [row["Tables_in_zabbix"] for row in database.query("show tables in zabbix")]
    return [table for table in tables if table != "sessions"]


def _measure(database: MariaDB) -> None:
    """Store what a server would have: each item's last value, and the problems that follow from them."""
    rows = database.query(
        """use zabbix; select h.name as host, i.name as item, itemid, triggerid, t.description, priority
        from hosts h join items i using (hostid) join functions using (itemid)
        join triggers t using (triggerid)"""
    )
    checks = {(row["host"], row["item"]): row for row in rows}
    values = [{"itemid": checks[at]["itemid"], "clock": "-30", "value": READINGS[at]} for at in READINGS]
    problems = [
        {
            "eventid": str(n),
            "objectid": checks[at]["triggerid"],
            "clock": str((n - len(PROBLEMS) - 1) * 23 * 60),
            "name": checks[at]["description"],
            "severity": checks[at]["priority"],
        }
        for n, at in enumerate(PROBLEMS, 1)
    ]
    database.results(
        "use zabbix",
        insert("history", values),
        insert("events", [problem | {"value": "1"} for problem in problems]),
        insert("problem", problems),
        "update triggers set value = 1 where triggerid in (select objectid from problem)",
        "update interface set available = 1",
        "delete from sessions; delete from auditlog",
    )


APP = Zabbix
