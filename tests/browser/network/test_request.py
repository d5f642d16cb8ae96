import json

import pytest
from showonce.browser.network.bodies import read_message, read_request
from showonce.browser.network.request import Request


@pytest.mark.parametrize(
    ("page_host", "url", "is_telemetry"),
    [
        ("track.acme.test", "https://track.acme.test/parcels", False),
        ("metrics.acme.test", "https://api.metrics.acme.test/goals", False),
        ("track.acme.test", "https://track.acme.test/beacon", True),
        ("shop.acme.test", "https://track.acme.test/parcels", True),
    ],
)
def test_an_apps_own_host_does_not_make_a_request_telemetry(page_host, url, is_telemetry):
    assert Request("POST", url, "fetch", 0, page_host=page_host).looks_like_telemetry is is_telemetry


@pytest.mark.parametrize(
    ("query", "name", "operation"),
    [
        ("query Stock { items { id } }", None, "query Stock"),
        ("{ items { id } }", None, "query items"),
        ('mutation { rename(to: "query Old {") { id } }', None, "mutation rename"),
        ("# mutation Pay {\nquery Bills { bills }", None, "query Bills"),
        (
            "fragment F on Bill { id } mutation Pay($note: In = {a: 1}) { pay { ...F } }",
            None,
            "mutation Pay pay",
        ),
        ("query A { a } mutation B { b }", "A", "query A"),
        ("query A { a } mutation B { b }", None, "mutation B b"),
        ("kettles {red}", None, ""),
    ],
)
def test_a_graphql_operation_is_parsed(query, name, operation):
    body = json.dumps({"query": query, "operationName": name}).encode()
    assert read_request("https://shop.test/graphql", "application/json", body)[1] == operation


@pytest.mark.parametrize(
    ("content_type", "body", "fields", "operation"),
    [
        (
            "application/x-www-form-urlencoded",
            "id=3&id=5&_method=delete",
            {"id": "3\n5", "_method": "delete"},
            "DELETE",
        ),
        (
            "text/plain",
            '{"method": "a.write", "params": [7, {"n": null}]}',
            {"method": "a.write", "params.0": "7", "params.1.n": ""},
            "a.write",
        ),
        ("application/json", '{"method": "card", "amount": 5}', {"method": "card", "amount": "5"}, ""),
        ("application/x-www-form-urlencoded", "body=%7B%22text%22%3A%22Hi%22%7D", {"body.text": "Hi"}, ""),
        (
            "application/json",
            '{"query": "mutation { set(id: 3, to: $to) }"}',
            {"query.0.id": "3"},
            "mutation set",
        ),
    ],
)
def test_a_body_is_read_as_fields(content_type, body, fields, operation):
    assert read_request("https://shop.test/", content_type, body.encode()) == (fields, operation)


def test_a_sockets_message_is_read_inside_its_framing():
    assert read_message('42["rename",{"id":3}]') == ({"0": "rename", "1.id": "3"}, "")
