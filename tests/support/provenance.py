"""A form for one product, as a demonstration or a run meets it, without a browser."""

import json

from showonce.browser.network.bodies import read_request
from showonce.browser.network.errors import error_in
from showonce.browser.network.request import Reply, Request
from showonce.browser.provenance.operations import record
from showonce.browser.provenance.sources import Act, Context, Sources


def editing(name, id, price, form=None, submitter="", requests=()):
    """Pick the record, type its price, press Save."""
    form = {"price": "10", "stock": "4"} | (form or {})
    hidden = [key for key in form if key.startswith("_")]
    page = f"http://s/products/{id}"
    acts = [
        Act("s1", "click", Context(ids=[str(id)], cells=[name]), "http://s/products", record=name),
        Act(
            "s2", "fill", Context(field="price", held="10", form=form, hidden=hidden), page, {"text": [price]}
        ),
        Act(
            "s3",
            "click",
            Context(form=form | {"price": price}, hidden=hidden, submitter=submitter),
            page,
            is_commit=True,
        ),
    ]
    return Sources(acts, requests, 100)


def pressing(name, id, label="Ship"):
    """Press a button in the record's row."""
    context = Context(ids=[str(id)], cells=[name], name=label)
    return Sources(
        [Act("s1", "click", context, "http://s/orders", record=name, in_row=True, is_commit=True)], [], 100
    )


def sent(path, body, method="POST", *, status=200, answer=None, kind="fetch", **more):
    fields, operation = read_request(f"http://s{path}", "application/json", json.dumps(body).encode())
    request = Request(
        method, f"http://s{path}", kind, 100, fields, operation, finished=101, status=status, **more
    )
    if answer is not None:
        request.replies, request.error = [Reply(101, answer)], error_in(answer, refused=(status or 0) >= 400)
    return request


def taught(request, sources):
    return record(request, "write", sources, [request])
