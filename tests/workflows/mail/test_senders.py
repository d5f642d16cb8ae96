"""Whose mail starts a workflow, by its headers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from showonce.recipes.errors import InputError
from showonce.workflows.mail.authentication import usual_checker
from showonce.workflows.mail.parsing import parsed
from showonce.workflows.mail.senders import Senders

PASS = "mx.test; dmarc=pass header.from=example.com"


def headers(*results, sender="Ann <Ann@Example.com>", more=""):
    lines = "".join(f"Authentication-Results: {one}\n" for one in results)
    return parsed(f"{lines}From: {sender}\n{more}\n".encode())


def runs(mail, allowed=("ann@example.com",), automatic=False):
    return Senders.named(allowed, "mx.test", automatic).refusal(mail) is None


@pytest.mark.parametrize(
    "results",
    [
        ["MX.test 1;\n dmarc = pass (p=REJECT; sp=NONE) header.from=example.com"],
        ['mx.test; dkim=fail header.d=x.test; dkim=pass header.i=@example.com header.b="a/b;c"; dmarc=none'],
        ['mx.test; spf=pass (mx: a (b) c) smtp.mailfrom="x=y@bounce.example.com"'],
        ["mx.test; auth=pass smtp.auth=ann@example.com"],
        ["in7.mx.test; x-ptr=pass", "in7.mx.test; dmarc=pass header.from=example.com", "other.test; none"],
    ],
)
def test_a_pass_for_the_senders_domain_counts(results):
    assert runs(headers(*results))


@pytest.mark.parametrize(
    "results",
    [
        [],
        ["other.test; dmarc=pass header.from=example.com"],
        ["notmx.test; dmarc=pass header.from=example.com"],
        ["dmarc=pass header.from=example.com"],
        ["other.test; spf=none", PASS],
        ["mx.test; none", PASS],
        ["mx.test; spf=none smtp.mailfrom=x.test", PASS],
        ["mx.test; dmarc=pass header.from=x.test"],
        ["mx.test; spf=pass smtp.mailfrom=example.com@x.test; dkim=pass header.d=notexample.com"],
        ["mx.test; dkim=fail header.d=example.com; dkim=pass"],
        ["mx.test; spf=pass smtp.helo=example.com"],
        ["mx.test; dmarc=fail header.from=example.com; spf=pass smtp.mailfrom=example.com"],
        ["mx.test; auth=pass smtp.auth=bob@example.com"],
        ["mx.test; spf=fail (a (b); dmarc=pass header.from=example.com )"],
        ['mx.test; spf=none (of "a); dmarc=pass header.from=example.com (b"@x.test)'],
        ['mx.test; spf=none smtp.mailfrom="a; dmarc=pass header.from=example.com "@x.test'],
    ],
)
def test_nothing_else_counts(results):
    assert not runs(headers(*results))
    assert not runs(headers(*results), ["anyone"])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(['"', "(", ")", ";", "\\", " ", "dmarc=pass header.from=example.com "])))
def test_no_envelope_address_that_the_server_quotes_becomes_a_verdict(pieces):
    local = "".join(pieces).replace("\\", "\\\\").replace('"', '\\"')
    assert not runs(headers(f'mx.test; spf=pass (of "{local}"@x.test) smtp.mailfrom="{local}"@x.test'))


def test_the_sender_is_the_one_address_and_never_the_name():
    assert runs(headers(PASS, sender="bob@example.com"), ["@example.com"])
    for sender in ("bob@example.com", '"ann@example.com" <bob@example.com>', "ann@example.com, b@x.test", ""):
        assert not runs(headers(PASS, sender=sender))
    assert not runs(headers(PASS, more="From: bob@x.test\n"))
    for wrong in ([], ["example.com"], ["*@example.com"], ["Ann <ann@example.com>"]):
        with pytest.raises(InputError):
            Senders.named(wrong, None, False)


@pytest.mark.parametrize(
    ("more", "by_default", "if_automatic"),
    [
        ("Auto-Submitted: No (a person)\nIn-Reply-To: <1@example.com>", True, True),
        ("Auto-Submitted: auto-generated", False, True),
        ("Auto-Submitted: auto-generated\nIn-Reply-To: <1@example.com>", False, False),
        ("Auto-Submitted: auto-generated\nX-MS-Exchange-Inbox-Rules-Loop: ann@example.com", False, False),
        ("Auto-Submitted: Auto-Replied; owner-email=a@example.com", False, False),
        ("Return-Path: <>", False, False),
        ("Content-Type: multipart/report; boundary=a", False, False),
    ],
)
def test_automatic_mail_runs_only_if_asked_for_and_an_automatic_reply_never(more, by_default, if_automatic):
    mail = headers(PASS, more=f"{more}\n")
    assert (runs(mail), runs(mail, automatic=True)) == (by_default, if_automatic)


def test_the_servers_name_is_the_uppermost_in_most_of_its_mail():
    def learned(*names):
        return usual_checker([headers(f"{name}; none", PASS) if name else headers() for name in names])

    assert learned("mx.example.com", "mx.example.com", "") == "mx.example.com"
    assert learned("in1.example.com", "in1.example.com", "in2.example.com") == "example.com"
    assert (learned(), learned("mx.example.com", ""), learned("a.test", "b.test")) == (None, None, None)
