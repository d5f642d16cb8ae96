"""Corrections that take one action, run on the site afterwards."""

from showonce.recipes.editing import pointing
from showonce.recipes.yaml.io import dumps
from support.changing_shop import change_price
from support.teaching import SHARED_BROWSER

pytestmark = SHARED_BROWSER


def correct(task, edit, *arguments):
    library = task.so.home.library
    recipe, evidence = edit(library.load(task.name), library.evidence(task.name), *arguments)
    library.revise(task.name, library.text(task.name), dumps(recipe), evidence)
    return recipe


async def test_a_fixed_record_varies_and_a_value_is_fixed(site, shop, task):
    await task.teach(change_price("Blue Kettle", "19"), "Change the price to 19")
    correct(task, pointing.vary, 2)
    assert list(correct(task, pointing.keep_same, 3).params) == ["product"]
    await task.finishes(product="Desk Lamp")
    assert site.saved == [{"id": "12", "price": "19", "note": "old 12"}]


async def test_a_row_is_found_by_another_of_its_cells(site, shop, task):
    await task.teach(change_price("Blue Kettle", "19"), "Change the price of Blue Kettle to 19")
    assert set(correct(task, pointing.name_row, 2, "SKU-110").params) == {"code", "price"}
    await task.finishes(code="SKU-130", price="7")
    assert site.saved == [{"id": "13", "price": "7", "note": "old 13"}]
