"""Where the answer is lost, new or too good to be true, the record is loaded afresh."""

import pytest
from showonce.recipes.evidence import Evidence
from support.order_desk import SAVE, SHIP, hang_up, teach_amount, teach_shipping
from support.stored_recipes import overwrite
from support.teaching import SHARED_BROWSER

pytestmark = SHARED_BROWSER


async def test_a_lost_answer_is_settled_by_what_was_stored(desk, site, task):
    await teach_amount(task)
    desk.answer = hang_up
    assert (await task.finishes(customer="Borealis", amount="7")).checked
    desk.stores = lambda _: None
    await task.run("in_doubt", customer="Cobalt", amount="8")
    assert [one["id"] for one in site.saved] == [12, 13]


async def test_a_success_message_over_an_unchanged_record_is_not_done(desk, task):
    await teach_amount(task)
    desk.stores = lambda _: None
    assert 'Amount is still "20"' in (await task.run("in_doubt", customer="Borealis", amount="7")).message


async def test_a_form_that_never_shows_what_was_saved_proves_nothing_against_a_run(desk, task):
    desk.stores = lambda _: None  # as where a change waits for approval
    await teach_amount(task)
    await task.finishes(customer="Borealis", amount="7")


async def test_a_value_that_was_stored_altered_is_a_failure_that_wrote(desk, task):
    await teach_amount(task)
    desk.stores = lambda amount: str(round(float(amount)))
    result = await task.run("failed", customer="Borealis", amount="7.4")
    assert (result.cause, result.wrote) == ("altered", True) and '"7" in place of "7.4"' in result.message


async def test_a_refusal_in_unknown_words_is_not_done(desk, task):
    await teach_amount(task)
    desk.stores, desk.answer = lambda _: None, lambda _: {"why": "この期間は締め済みです。"}
    assert "締め済み" in (await task.run("failed", customer="Borealis", amount="7")).message


async def test_a_new_endpoint_is_done_by_read_back_and_then_known(so, desk, site, task):
    await teach_amount(task)
    desk.buttons["Save"] = SAVE.replace("/api/", "/api/v2/")
    await task.finishes(customer="Borealis", amount="7")
    assert [
        write.endpoint
        for shown in so.home.library.evidence(task.name).steps.values()
        for write in shown.writes
    ] == ["/api/v2/save"]
    assert site.saved == [{"id": 12, "amount": "7"}]


async def test_a_new_endpoint_under_a_new_label_needs_a_persons_word_once(desk, site, task, attended):
    await teach_amount(task)
    desk.buttons = {"Store": SAVE.replace("/api/", "/api/v2/"), "Ship": SHIP}
    assert (await task.stops(customer="Borealis", amount="7")).cause == "held"
    clerk = attended("yes")
    await task.finishes(customer="Borealis", amount="7")
    await task.finishes(customer="Cobalt", amount="8")
    assert len(clerk.asked) == 1 and len(site.saved) == 2


@pytest.mark.parametrize("format", [1, None], ids=["format 1", "no evidence"])
async def test_the_weaker_mode_trusts_no_repair_until_a_read_back_has_given_it_evidence(
    so, desk, site, task, format
):
    lesson = await teach_amount(task)
    evidence = lesson.evidence.model_copy(update={"format": 1}, deep=True)
    for shown in evidence.steps.values():
        shown.id, shown.named_by = "", {}
        for request in shown.requests:
            request.fields = None
    overwrite(so.home.library, lesson.recipe, evidence if format else Evidence())
    desk.buttons = {"Save changes": SAVE, "Ship": SHIP}
    await task.stops(customer="Borealis", amount="7")
    desk.buttons = {"Save": SAVE, "Ship": SHIP}
    await task.finishes(customer="Borealis", amount="7")
    assert so.home.library.evidence(task.name).format == 2
    desk.buttons["Save"] = SAVE.replace("ID", "12")
    assert (await task.run("stopped", customer="Cobalt", amount="8")).cause == "held"
    assert site.saved == [{"id": 12, "amount": "7"}]


async def test_a_lost_answer_to_a_button_is_settled_by_the_state_that_it_left(desk, site, task):
    desk.buttons["Ship"] = f"{SHIP}.then(() => document.querySelector('p').textContent = 'Shipped')"
    await teach_shipping(task)
    desk.answer = hang_up
    await task.finishes(customer="Borealis")
    assert site.saved == [{"id": 12, "do": "ship"}]
