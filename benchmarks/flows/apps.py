"""Django's admin and Trac, with changes of flow that are switched on while they run."""

import os
from abc import abstractmethod
from configparser import RawConfigParser
from typing import ClassVar

from ..apps.base import SITES, App, Release, run
from ..apps.django import Django
from ..content import Snapshot
from ..ladder.trac.app import SETTINGS, Trac

NEW_RECORDS = {
    "taxation": """select t.id, name, tax_class
        from revisions_taxation t join shop_product p on p.id = product_id""",
    "price change": """select c.id, name, reason
        from revisions_pricechange c join shop_product p on p.id = product_id""",
    "credit check": """select c.id, number as name
        from revisions_creditcheck c join shop_order o on o.id = order_id""",
}
CUSTOM_FIELDS = {
    "BranchRequired": {"branch": "text", "branch.label": "Branch"},
    "CauseRequired": {
        "root_cause": "select",
        "root_cause.label": "Root cause",
        "root_cause.options": "|Code|Configuration|Data|Not established",
    },
}


class Revisable(App):
    @abstractmethod
    def revise(self, revision: str) -> None:
        """Switch a change of flow on, until the next reset."""


class DjangoFlows(Django, Revisable):
    name = "django-flows"
    versions: ClassVar[dict[Release, str]] = {"old": Django.versions["new"]}

    def seed(self) -> None:
        (self.installed / "db.sqlite3").unlink(missing_ok=True)
        run(self.python, SITES / Django.name / "seed.py", cwd=self.installed, env=self.environment())

    def environment(self) -> dict[str, str]:
        folders = os.pathsep.join([str(self.site), str(SITES / Django.name)])
        return {"DJANGO_SETTINGS_MODULE": "flow_settings", "PYTHONPATH": folders}

    def revise(self, revision: str) -> None:
        (self.data / "flow").write_text(revision)

    def reset(self) -> None:
        (self.data / "flow").unlink(missing_ok=True)
        super().reset()

    def snapshot(self) -> Snapshot:
        stock = {key: row for key, row in super().snapshot().items() if not key[0].startswith("revisions_")}
        return stock | self.database.records(NEW_RECORDS)


class TracFlows(Trac, Revisable):
    name = "trac-flows"

    def __init__(self, release: Release = "old") -> None:
        super().__init__(release)
        self.plugins, self.site = self.site / "plugins", SITES / Trac.name

    def revise(self, revision: str) -> None:
        """Trac reloads when its settings change, and a reset puts the seeded ones back."""
        settings = RawConfigParser()
        settings.read(self.project / SETTINGS, encoding="utf-8")
        settings.read_dict(
            {
                "inherit": {"plugins_dir": str(self.plugins)},
                "components": {f"revisions.{name}": "enabled" for name in ("Files", revision)},
                "ticket-custom": CUSTOM_FIELDS.get(revision, {}),
            }
        )
        with (self.project / SETTINGS).open("w", encoding="utf-8") as file:
            settings.write(file)

    def snapshot(self) -> Snapshot:
        records = {key: row for key, row in super().snapshot().items() if key[0] != "ticket_custom"}
        for field in self.database.query("select * from ticket_custom where value != ''"):
            records["ticket", field["ticket"]][field["name"]] = field["value"]
        return records
