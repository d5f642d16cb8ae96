"""The made-up hosts, what is measured on them, and what is wrong with them."""

import json
from typing import Any, NamedTuple
from uuid import UUID, uuid5


class Check(NamedTuple):
    """An item, and the trigger that watches it."""

    key: str
    units: str
    problem: str
    severity: str


class Host(NamedTuple):
    host: str  # the technical name, which may hold no accent or apostrophe
    group: str
    template: str
    ip: str


CHECKS = {
    "CPU utilization": Check("system.cpu.util", "%", "High CPU utilization", "WARNING"),
    "Memory utilization": Check("vm.memory.size[pused]", "%", "High memory utilization", "AVERAGE"),
    "Disk space used": Check("vfs.fs.size[/,pused]", "%", "Disk space is low", "HIGH"),
    "Packet loss": Check("net.loss", "%", "High packet loss", "AVERAGE"),
    "Temperature": Check("sensor[board,temp1]", "°C", "Temperature is too high", "HIGH"),
    "Battery load": Check("ups.load", "%", "Battery is overloaded", "HIGH"),
}
TEMPLATES = {
    "Linux server": ["CPU utilization", "Memory utilization", "Disk space used"],
    "Windows server": ["CPU utilization", "Memory utilization", "Disk space used"],
    "Network device": ["Packet loss", "Temperature"],
    "Office equipment": ["Packet loss"],
}
LIMIT = 90  # above this, any check is a problem


def _numbered(*counts: tuple[str, int]) -> dict[str, str]:
    names = [f"{stem}-{n:02}" for stem, count in counts for n in range(1, count + 1)]
    return dict(zip(names, names, strict=True))


_GROUPS = {
    "Web servers": ("Linux server", _numbered(("api", 6), ("cache", 3), ("web", 14))),
    "Database servers": ("Linux server", _numbered(("db", 7))),
    "File servers": ("Windows server", _numbered(("backup", 2), ("files", 3))),
    "Network": ("Network device", _numbered(("firewall", 2), ("router", 3), ("switch", 8))),
    "King's Lynn depot": (
        "Office equipment",
        {"Dock scanner": "kl-scanner", "Driver's kiosk": "kl-kiosk", "Label printer": "kl-labels"},
    ),
    "Zürich office": (
        "Office equipment",
        {
            "Café display": "zrh-display",
            "Meeting room phone": "zrh-phone",
            "Zürich NAS": "zrh-nas",
            "Zürich printer": "zrh-printer",
        },
    ),
}
HOSTS = {
    name: Host(host, group, template, f"192.0.2.{10 + 30 * g + n}")
    for g, (group, (template, names)) in enumerate(_GROUPS.items())
    for n, (name, host) in enumerate(names.items())
}
PROBLEMS = [
    ("db-03", "Disk space used"),
    ("web-07", "CPU utilization"),
    ("switch-04", "Temperature"),
    ("db-03", "Memory utilization"),
    ("Driver's kiosk", "Packet loss"),
    ("api-02", "CPU utilization"),
    ("backup-01", "Disk space used"),
    ("Zürich printer", "Packet loss"),
    ("web-11", "Memory utilization"),
]
_MEASURED = [(name, item) for name, host in HOSTS.items() for item in TEMPLATES[host.template]]
READINGS = {
    pair: f"{LIMIT + n % 9 if pair in PROBLEMS else 11 + n * 37 % 61}.{1 + n * 7 % 9}"
    for n, pair in enumerate(_MEASURED)
}


def export(templates: dict[str, list[str]], hosts: dict[str, Host]) -> str:
    """A file for Zabbix to import."""
    groups = ["Templates", *dict.fromkeys(host.group for host in hosts.values())]
    content = {
        "version": "6.0",
        "groups": [{"uuid": _uuid(name), "name": name} for name in groups],
        "templates": [
            {
                "uuid": _uuid(name),
                "template": name,
                "name": name,
                "groups": [{"name": "Templates"}],
                "items": [_item(name, item) for item in checks],
            }
            for name, checks in templates.items()
        ],
        "hosts": [
            {
                "host": host.host,
                "name": name,
                "groups": [{"name": host.group}],
                "templates": [{"name": host.template}],
                "interfaces": [{"ip": host.ip, "interface_ref": "if1"}],
                "inventory_mode": "DISABLED",
            }
            for name, host in hosts.items()
        ],
    }
    return json.dumps({"zabbix_export": {key: part for key, part in content.items() if part}}, indent=2)


def _item(template: str, name: str) -> dict[str, Any]:
    check = CHECKS[name]
    trigger = {
        "uuid": _uuid(template + check.problem),
        "name": check.problem,
        "expression": f"last(/{template}/{check.key})>{LIMIT}",
        "priority": check.severity,
    }
    item = {"uuid": _uuid(template + name), "name": name, "key": check.key, "units": check.units}
    return item | {"value_type": "FLOAT", "triggers": [trigger]}


def _uuid(name: str) -> str:
    """The same for the same name, yet marked as version 4, the only one that Zabbix takes."""
    return UUID(int=uuid5(UUID(int=0), name).int, version=4).hex
