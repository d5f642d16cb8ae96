"""Comparing a held request with the demonstrated one, on facts alone."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from showonce.browser.network.request import Reply, Request
from showonce.executor.guard.compare import compare
from showonce.executor.guard.new_operation import is_another_task
from support.provenance import editing, pressing, sent, taught

seeded = settings(derandomize=True, deadline=None, max_examples=60)
IDS = st.integers(1, 10**6)
PRICES = st.decimals("0.01", "9999", places=2).map(str)
SHAPES = {
    "path": lambda id, price: sent(f"/products/{id}", {"price": price, "stock": "4"}, "PUT"),
    "number": lambda id, price: sent("/save", {"id": id, "price": float(price)}),
    "cents": lambda id, price: sent("/save", {"product": {"id": id}, "cents": round(float(price) * 100)}),
    "rpc": lambda id, price: sent("/rpc", {"id": 9, "method": "write", "params": [[id], {"price": price}]}),
    "graphql": lambda id, price: sent(
        "/q", {"query": f"mutation {{ set(id: {id}, price: {price}) {{ id }} }}"}
    ),
}
SHAPE = st.sampled_from(list(SHAPES.values()))


def grades(request, shown, sources, **how):
    return {finding.grade for finding in compare(request, shown, sources, {}, **how)}


def lesson(shape):
    return taught(shape(17, "19.55"), editing("Blue Kettle", 17, "19.55"))


@seeded
@given(SHAPE, IDS, PRICES)
def test_the_asked_values_on_the_chosen_record_always_pass(shape, id, price):
    assert grades(shape(id, price), lesson(shape), editing("Desk Lamp", id, price)) == set()


@seeded
@given(SHAPE, IDS, IDS, PRICES)
def test_another_records_id_never_passes(shape, id, other, price):
    assume(id != other)
    assert "wrong" in grades(shape(other, price), lesson(shape), editing("Desk Lamp", id, price))


@seeded
@given(SHAPE, IDS, PRICES, PRICES)
def test_another_value_never_passes(shape, id, price, other):
    assume(price != other)
    assert "wrong" in grades(shape(id, other), lesson(shape), editing("Desk Lamp", id, price))


@seeded
@given(SHAPE, IDS, PRICES)
def test_evidence_holds_neither_the_value_nor_the_record(shape, id, price):
    name = "Blue Kettle"
    stored = taught(
        shape(id + 10**7, f"77{price}"), editing(name, id + 10**7, f"77{price}")
    ).model_dump_json()
    assert not any(text in stored for text in (name, str(id + 10**7), f"77{price}"))


@pytest.mark.parametrize(
    ("value", "expected"), [("Nut", set()), ("Nut (copy)", {"wrong"}), ("Nu", {"wrong"})]
)
def test_to_contain_the_value_is_not_enough(value, expected):
    shown = taught(sent("/products/17", {"price": "Bolt"}), editing("A", 17, "Bolt"))
    assert grades(sent("/products/3", {"price": value}), shown, editing("B", 3, "Nut")) == expected


def test_a_number_that_only_happened_to_be_the_id_may_stay_as_it_was():
    shown = taught(sent("/products/1", {"price": "5.5", "page": 1}), editing("A", 1, "5.5"))
    assert grades(sent("/products/3", {"price": "7", "page": 1}), shown, editing("B", 3, "7")) == set()


def test_a_field_that_no_step_set_must_hold_what_the_form_was_loaded_with():
    shown = taught(sent("/products/17", {"price": "5.5", "stock": "4"}), editing("A", 17, "5.5"))
    run = editing("B", 3, "7", {"stock": "90"})
    assert grades(sent("/products/3", {"price": "7", "stock": "90"}), shown, run) == set()
    assert grades(sent("/products/3", {"price": "7", "stock": "4"}), shown, run) == {"wrong"}
    run.acts[-1].context.form["stock"] = "0"  # a script reset it when the price was typed
    assert grades(sent("/products/3", {"price": "7", "stock": "0"}), shown, replace(run)) == {"wrong"}


@pytest.mark.parametrize(
    ("body", "other"), [({"do": "ship"}, {"do": "void"}), ({"enabled": True}, {"enabled": False})]
)
def test_what_a_control_chose_must_be_what_was_demonstrated(body, other):
    shown = taught(sent("/orders/17", body), pressing("A-17", 17))
    assert grades(sent("/orders/3", body), shown, pressing("A-3", 3)) == set()
    assert grades(sent("/orders/3", other), shown, pressing("A-3", 3)) == {"wrong"}


def test_clocks_and_tokens_may_differ_and_other_script_values_only_warn():
    def request(id, price, at, nonce, mode):
        return sent(f"/products/{id}", {"price": price, "at": at, "key": nonce, "mode": {"level": mode}})

    shown = taught(request(17, "5.5", 1798700000123, "9f8a7b6c-1d2e", 2), editing("A", 17, "5.5"))
    assert grades(request(3, "7", 1798700999000, "0a1b2c3d-4e5f", 2), shown, editing("B", 3, "7")) == set()
    assert grades(request(3, "7", 1798700999000, "0a1b2c3d-4e5f", 5), shown, editing("B", 3, "7")) == {
        "differs"
    }


def test_an_id_that_only_an_answer_gave_is_still_the_records():
    def run(name, price):
        listing = Request(
            "GET",
            "http://s/api",
            "fetch",
            1,
            replies=[Reply(2, [{"pk": 41, "name": "A"}, {"pk": 52, "name": "B"}])],
        )
        sources = editing(name, "", price, requests=[listing])
        sources.acts[0].context.ids = []
        return sources

    shown = taught(sent("/save", {"pk": 41, "price": "5.5"}), run("A", "5.5"))
    assert grades(sent("/save", {"pk": 52, "price": "7"}), shown, run("B", "7")) == set()
    assert grades(sent("/save", {"pk": 41, "price": "7"}), shown, run("B", "7")) == {"wrong"}


def test_a_new_operation_must_carry_the_record_and_the_values_somewhere():
    shown, run = lesson(SHAPES["path"]), editing("B", 3, "7")
    assert "wrong" not in grades(sent("/v2/update", {"product": 3, "amount": 7}), shown, run, is_new=True)
    assert "wrong" in grades(sent("/v2/update", {"product": 17, "amount": 7}), shown, run, is_new=True)
    assert "wrong" in grades(sent("/v2/update", {"product": 3}), shown, run, is_new=True)


@pytest.mark.parametrize(("path", "is_other"), [("/v2/orders/3/shipments", False), ("/orders/3/void", True)])
def test_a_new_operation_with_no_values_must_keep_the_word_for_what_it_does(path, is_other):
    shown = taught(sent("/orders/17/ship", {}), pressing("A-17", 17))
    assert is_another_task(sent(path, {}), shown, pressing("A-3", 3)) is is_other


@pytest.mark.parametrize("quoted", ["12\\' 6", "12'' 6"])
def test_a_value_inside_a_statement_may_have_its_quotes_escaped(quoted):
    shown = taught(sent("/sql", {"query": "SET price = '19.55'"}), editing("Blue Kettle", 17, "19.55"))
    sources = editing("Desk Lamp", 4, "12' 6")
    assert not grades(sent("/sql", {"query": f"SET price = '{quoted}'"}), shown, sources)
    assert "wrong" in grades(sent("/sql", {"query": "SET price = '12 6'"}), shown, sources)
