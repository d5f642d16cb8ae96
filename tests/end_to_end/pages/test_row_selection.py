"""Rows that are selected by clicks, as in a mail program."""

import pytest
from support.teaching import SHARED_BROWSER, save

pytestmark = SHARED_BROWSER

SUBJECTS = {21: "Invoice", 22: "Lunch", 23: "Parking", 24: "Rota", 25: "Visit"}
SCRIPT = """<script>
const rows = [...document.querySelectorAll('tbody tr')];
for (const row of rows) row.onclick = (event) => {
  if (!event.ctrlKey) rows.forEach((one) => one.dataset.stuck || one.classList.remove('selected'));
  row.classList.toggle('selected');
};
archive.onclick = () =>
  save({ids: [...document.querySelectorAll('.selected')].map((row) => +row.id.slice(4))});
</script>"""


def inbox(stuck=None):
    rows = "".join(
        f"<tr id=mail{id} {'class=selected data-stuck=1' * (id == stuck)}><td>{subject}<td>Monday"
        for id, subject in SUBJECTS.items()
    )
    head = "<thead><tr><th>Subject<th>Day</thead>"
    return f"<table>{head}{rows}</table><button id=archive>Archive</button>{SCRIPT}"


@pytest.mark.parametrize("first", [[], ["Control"]], ids=["plain", "held"])
async def test_rows_clicked_with_control_become_a_list_and_no_other_row_goes_along(site, task, first):
    async def script(page):
        await page.get_by_text("Invoice").click(modifiers=first)
        await page.get_by_text("Parking").click(modifiers=["Control"])
        await save(page, "Archive")

    site.page("/", inbox())
    lesson = await task.teach(script, "Archive Invoice and Parking")
    assert lesson.recipe.examples == ["Archive {subjects}"]
    site.page("/", inbox(stuck=21))
    await task.stops(subjects=["Lunch", "Rota"])
    site.page("/", inbox())
    await task.finishes(subjects=["Lunch", "Rota", "Visit"])
    await task.finishes(subjects=["Invoice"])
    assert site.saved == [{"ids": [22, 24, 25]}, {"ids": [21]}]
