"""The judgement of a commit, on facts alone."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.executor.state.step import Attempt
from showonce.executor.verdict.answers import read_answer
from showonce.executor.verdict.judge import ReadBack, Verdict, judge, weigh
from showonce.executor.verdict.messages import Message, asks_more, is_message
from showonce.executor.verdict.signs import Observed
from showonce.recipes.evidence import RecordedRequest, StepEvidence
from showonce.recipes.steps import Expect
from support.provenance import editing, sent, taught

seeded = settings(derandomize=True, deadline=None, max_examples=60)
VALUES = {"product": "Failed Soufflé", "price": Decimal("31")}
SUCCESS = Message('The product "Failed Soufflé" was changed successfully.', True, "success")
ANY_WORDS = st.lists(
    st.builds(Message, st.text(max_size=30), st.booleans(), st.sampled_from(["", "success"]))
)


def posted(status=302, **more):
    return sent(
        "/products/7",
        {"price": "31"},
        status=status,
        kind="document",
        redirects=["http://s/products"] * (status == 302),
        **more,
    )


def put(answer, status=200):
    return sent("/products/7", {"price": "31"}, "PUT", status=status, answer=answer)


def shown_by(request, **more):
    return StepEvidence(requests=[taught(request, editing("Mug", 7, "31"))], **more)


FORM = shown_by(posted(), messages=['The product "{product}" was changed successfully.'])
API = shown_by(put({"ok": True, "id": 7}))
CODED = shown_by(put({"code": 0}))
WORDED = shown_by(put({"ergebnis": "gespeichert"}))
ECHOING = shown_by(put({"id": 7, "price": 31}))


def verdict(shown, write, *messages, before=(), expect=None, is_new=False, **more):
    sources = editing("Failed Soufflé", 7, "31")
    attempts = [Attempt(write, shown.writes[0] if shown else None, sources, is_new=is_new)] if write else []
    return judge(
        Observed(sources, attempts, said=list(messages), messages_before=set(before), **more),
        shown,
        expect,
        VALUES,
    )


@pytest.mark.parametrize(
    ("expected", "shown", "write", "messages"),
    [
        ("done", FORM, posted(), [SUCCESS]),
        ("unknown", FORM, posted(), [Message("Your changes were stored.", True, "success")]),
        ("unknown", FORM, posted(), []),
        ("unknown", FORM, posted(200), [Message("This invoice is closed.", True)]),
        ("unknown", FORM, posted(500), [SUCCESS]),
        (
            "unknown",
            FORM,
            posted(),
            [Message('The product "Mug" was changed successfully.', True, "success")],
        ),
        ("unknown", FORM, posted(None, failure="net::ERR_CONNECTION_RESET"), []),
        ("refused", FORM, posted(200), [Message("Ensure this value is above 40.", True, "error")]),
        ("refused", FORM, posted(), [Message("Das ging nicht.", True, "error")]),
        ("refused", FORM, posted(403), []),
        ("unsent", FORM, None, [SUCCESS]),
        ("done", API, put({"ok": True, "id": 9}), []),
        ("done", API, put({"ok": True, "id": 9, "errors": []}), []),
        ("unknown", API, put({}), []),
        ("refused", API, put({"ok": False, "id": 9}), []),
        ("refused", API, put({"errors": [{"message": "Locked"}]}), []),
        ("done", CODED, put({"code": 0}), []),
        ("unknown", CODED, put({"code": 17}), []),
        ("done", WORDED, put({"ergebnis": "gespeichert"}), []),
        ("unknown", WORDED, put({"ergebnis": "gesperrt"}), []),
        ("done", ECHOING, put({"id": 7, "price": 31.0}), []),
        ("altered", ECHOING, put({"id": 7, "price": 30}), []),
        ("unknown", None, posted(200), [Message("Saved.", True, "success")]),
        ("done", None, posted(), [Message("Saved.", True, "success")]),
        ("unknown", None, posted(), [Message("保存不能", True)]),
    ],
)
def test_outcome(expected, shown, write, messages):
    assert verdict(shown, write, *messages).outcome == expected


@pytest.mark.parametrize(
    ("expected", "answer"), [("done", {"status": "ok"}), ("unknown", {"status": "busy"})]
)
def test_an_answer_is_compared_with_what_format_1_kept(expected, answer):
    old = RecordedRequest(
        method="PUT", endpoint="/products/*", purpose="write", status=200, answer={"status": "ok"}
    )
    assert verdict(StepEvidence(requests=[old]), put(answer)).outcome == expected


@pytest.mark.parametrize("messages", [[], [Message("The period is closed.", True, "error")]])
def test_stored_values_cannot_vouch_for_a_second_request_that_carries_none(messages):
    def publish(answer):
        return sent("/products/7/publish", {}, status=200, answer=answer)

    sources, saved = editing("Failed Soufflé", 7, "31"), put({"ok": True, "id": 7})
    shown = StepEvidence(requests=[*API.requests, *shown_by(publish({"state": "live"})).requests])
    requests = zip([saved, publish({"rc": 8, "why": "period"})], shown.writes, strict=True)
    seen = Observed(sources, [Attempt(one, write, sources) for one, write in requests], said=messages)
    found = judge(seen, shown, None, VALUES)
    assert (found.outcome, found.read_back) == ("partial" if messages else "unknown", "no")


def test_a_banner_that_was_there_before_is_no_evidence():
    assert verdict(FORM, posted(200), SUCCESS, before=[SUCCESS.text]).outcome == "unknown"


def test_an_expectation_that_the_user_wrote_is_required():
    queued = Expect(text="and queued")
    assert verdict(FORM, posted(), SUCCESS, expect=queued).outcome == "unknown"
    assert verdict(FORM, posted(), SUCCESS, Message("Sent and queued"), expect=queued).outcome == "done"


def test_only_a_jobs_last_message_counts():
    job = shown_by(
        put({"state": "pending"}, 202), messages=["Request submitted.", "Price updated."], is_late=True
    )
    outcomes = [
        verdict(job, put({"state": "pending"}, 202), Message(text, True)).outcome for text in job.messages
    ]
    assert outcomes == ["unknown", "done"]


def test_a_silent_redirect_needs_the_value_that_the_demonstration_showed_back():
    silent = FORM.model_copy(update={"messages": [], "echoes": ["price"]})
    assert verdict(silent, posted(), Message("31.00")).outcome == "done"
    assert verdict(silent, posted(), Message("19.50")).outcome == "unknown"
    assert verdict(silent, posted(), Message("19.50"), Message("Next ›")).outcome == "done"


def test_a_script_that_goes_on_to_the_taught_page_is_an_answer():
    shown = shown_by(put(None), page="http://s/products/new", sent_on_to="/products/*")
    outcomes = [verdict(shown, put(None), url=url).outcome for url in ("http://s/products/8", "http://s/new")]
    assert outcomes == ["done", "unknown"]


@seeded
@given(st.integers(400, 599), ANY_WORDS)
def test_no_words_on_the_page_make_an_error_status_done(status, messages):
    assert verdict(FORM, posted(status), SUCCESS, *messages).outcome in ("refused", "unknown")


@seeded
@given(ANY_WORDS)
def test_no_words_on_the_page_make_another_answer_or_a_new_operation_done(messages):
    assert verdict(FORM, posted(200), SUCCESS, *messages).outcome != "done"
    assert verdict(FORM, posted(), SUCCESS, *messages, is_new=True).outcome != "done"


@pytest.mark.parametrize(
    ("before", "found", "after"),
    [
        (Verdict("unknown", read_back="needed"), ReadBack("holds"), "done"),
        (Verdict("unknown", read_back="needed"), ReadBack("unseen"), "unknown"),
        (Verdict("unknown", read_back="needed"), ReadBack("unchanged", is_sure=True), "unknown"),
        (
            Verdict("unknown", read_back="needed", was_turned_down=True),
            ReadBack("unchanged", is_sure=True),
            "refused",
        ),
        (Verdict("done", read_back="routine"), ReadBack("unchanged"), "done"),
        (Verdict("done", read_back="routine"), ReadBack("unchanged", is_sure=True), "unknown"),
        (Verdict("done", read_back="routine"), ReadBack("altered", is_sure=True), "altered"),
    ],
)
def test_a_read_back_is_weighed_against_the_signs(before, found, after):
    assert weigh(before, found).outcome == after


@pytest.mark.parametrize(
    ("text", "template", "is_same"),
    [
        ("Order 4711 was saved at 10:42.", "Order 17 was saved at 9:05.", True),
        ("3 orders were shipped.", "1 order was shipped.", True),
        ("0 orders were shipped.", "2 orders were shipped.", False),
        ("Die Änderung wurde nicht gespeichert.", "Die Änderung wurde gespeichert.", False),
        ("保存できませんでした", "保存できました", False),
        ("Failed Soufflé (Leeds) was saved.", "{product} ({*}) was saved.", True),
    ],
)
def test_a_message_is_the_demonstrated_one_only_word_for_word(text, template, is_same):
    assert is_message(text, template, VALUES) is is_same


def test_a_question_may_be_reworded_but_not_gain_a_warning():
    assert not asks_more("Really delete Failed Soufflé?", "Do you delete {product}?", VALUES)
    assert asks_more("Delete Failed Soufflé and its 240 orders?", "Delete {product}?", VALUES)


@pytest.mark.parametrize(("given_back", "likeness"), [("For the hall", "alike"), ("Locked", "unlike")])
def test_a_small_answer_may_give_back_the_records_other_data(given_back, likeness):
    def saved(note, answered):
        return sent("/products/7", {"price": "31", "note": note}, answer={"price": "31", "note": answered})

    shown = taught(saved("On sale", "On sale"), editing("Mug", 7, "31", {"note": "On sale"}))
    sources = editing("Lamp", 7, "31", {"note": "For the hall"})
    assert read_answer(Attempt(saved("For the hall", given_back), shown, sources, [])).likeness == likeness
