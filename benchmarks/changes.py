"""Harmless changes: the page differs, a person would not mind, and the run should finish."""

import random

from .cases import Case
from .seeding import deal, mutated

KINDS = ["ids", "classes", "order", "wrappers", "synonyms", "icons", "overlays"]
EACH = {"django": 19, "backoffice": 16, "wagtail": 8, "jupyterlab": 2, "gitea": 4}
# Where a kind finds nothing to change, or would break the app. JupyterLab redraws by position.
UNFIT = {
    "ids": "jupyterlab delete-product mark-sold-out add-to-group pause-customer delete-customer mark-paid "
    "unpublish-page delete-page upload-document publish-post upload-image set-renewal report-issue",
    "classes": "create-repository",
    "order": "jupyterlab",
    "wrappers": "jupyterlab",
    "synonyms": "pause-customer append-line run-cell",
    "icons": "jupyterlab pause-customer",
}


def change(case: Case, chance: random.Random) -> Case | None:
    if {case.task.app, case.task.name} & set(UNFIT.get(case.kind, "").split()):
        return None
    return mutated(case, chance, overlay=chance.choice(["news", "cookies", "survey", "busy"]))


def changes() -> list[Case]:
    return deal("changes", dict.fromkeys(KINDS, change), EACH)
