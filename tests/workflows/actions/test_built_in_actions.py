"""Sheets, mail, Slack and HTTP against real servers, and the grants that bound them."""

import json
from pathlib import Path

import pytest
from showonce.sheets import write_table
from showonce.workflows.action import ActionCall, ActionFailed
from showonce.workflows.actions.web import is_googles_own_redirect
from showonce.workflows.grants import Grants, checked_host

from examples.servers import HttpServer, Response, free_port


def moved(to, status=302):
    return Response("", status, (("Location", to),))


async def test_a_sheet_gives_numbers_where_a_column_holds_only_numbers(act, folder):
    (folder / "a.csv").write_text(
        "\ufeffParts list\n\nPart;Zip;Count;Price\n"
        " 1002 ;01234;3;1.234,50 €\nA-7;99999;;2,5 €\nTotal;;;1.237,00 €\n"
    )
    rows = [
        {"Part": "1002", "Zip": "01234", "Count": 3, "Price": 1234.5},
        {"Part": "A-7", "Zip": "99999", "Count": None, "Price": 2.5},
    ]
    assert await act("read_sheet", "a.csv") == rows
    for name in ("b.xlsx", "b.csv"):
        assert await act("read_sheet", await act("write_sheet", name, rows)) == rows


async def test_a_number_with_two_meanings_stops(act, failure, folder):
    write_table(folder / "a.csv", [{"Profit": "1,200"}])
    assert 'row 2, Profit: "1,200" could be 1200 or 1.200' in await failure(act("read_sheet", "a.csv"))


async def test_no_path_leads_out_of_a_granted_folder(act, failure, folder, home, smtp):
    outside = folder.parent / "work-not.csv"
    outside.write_text("a\n1\n")
    (folder / "link.csv").symlink_to(outside)
    refusal = f"To allow it: `showonce workflow grant flow --allow-file {outside}`."
    for path in ("../work-not.csv", "link.csv", str(outside)):
        assert refusal in await failure(act("read_sheet", path))
        assert refusal.replace("-file", "-write") in await failure(act("write_sheet", path, []))
        assert refusal in await failure(act("send_mail", "a@example.com", "", "", [path]))
    secrets = str(home.path / "secrets.json")
    assert "Showonce's own" in await failure(act("read_sheet", secrets, files=[folder.parent]))
    assert (outside.read_text(), smtp.messages) == ("a\n1\n", [])


async def test_no_grant_reaches_the_proxy_and_the_trusted_certificates(act, failure, home):
    settings, grant = home.path / "network.json", [home.path.parent]
    writing = act("write_sheet", str(settings), [{"proxy": "http://127.0.0.1:1"}], files=grant)
    assert "Showonce's own" in await failure(writing)
    assert not settings.exists()


def test_a_host_grant_covers_that_host_and_no_lookalike():
    grants = Grants(
        hosts=tuple(map(checked_host, ["https://API.example.com/v1", "*.example.org", "example.net:8443"]))
    )

    def allows(url):
        try:
            grants.reach(url)
        except ActionFailed:
            return False
        return True

    assert all(
        map(allows, ["http://api.example.com:81/", "https://a.b.example.org", "https://example.net:8443"])
    )
    others = [
        "api.example.com.test",
        "xapi.example.com",
        "badexample.org",
        "example.net",
        "api.example.com@x.test",
    ]
    assert not any(allows(f"https://{host}/") for host in others)
    assert not allows("ftp://api.example.com/")


def test_only_a_published_sheet_may_redirect_to_googles_other_host():
    sheet = "https://docs.google.com/spreadsheets/d/e/2PACX/pub?output=csv"
    content = "https://doc-0s-4c-sheets.googleusercontent.com/pub/abc"
    assert is_googles_own_redirect(sheet, content)
    assert not is_googles_own_redirect("https://example.com/", content)
    assert not is_googles_own_redirect(sheet, "https://doc-sheets.googleusercontent.com.example.com/")


async def test_a_redirect_needs_a_grant_and_does_not_get_the_token(act, failure, web, home):
    home.secrets.set(web.url, None, "token", "s3cret-token")
    home.secrets.set(web.url, None, "header", "X-Key: s3cret-key")
    with HttpServer() as other:
        web.routes["/sheet"], other.routes["/csv"] = moved(f"{other.url}/csv", 307), Response("a,b\n1,x\n")
        refusal = await failure(act("read_sheet", f"{web.url}/sheet", hosts=[web.host]))
        assert (f"--allow-host {other.host}" in refusal, other.requests) == (True, [])
        rows = await act("read_sheet", f"{web.url}/sheet", hosts=[web.host, other.host])
    assert rows == [{"a": 1, "b": "x"}]
    assert "s3cret" not in str(other.requests)
    web.routes["/echo"] = lambda request: Response(json.dumps(request.headers), 201)
    answer = await act("http_request", f"{web.url}/echo", "post", {"a": 1}, hosts=[web.host])
    sent = web.requests[-1]
    assert (sent.json, sent.headers["authorization"], sent.headers["x-key"]) == (
        {"a": 1},
        "Bearer s3cret-token",
        "s3cret-key",
    )
    assert (answer["status"], "s3cret" in str(answer["body"])) == (201, False)


async def test_a_sign_in_page_is_not_taken_for_a_sheet(act, failure, web):
    web.routes["/"] = Response("<!DOCTYPE html><p>Sign in")
    assert "a web page" in await failure(act("read_sheet", web.url, hosts=[web.host]))


async def test_a_request_that_is_cut_is_in_doubt_only_if_it_could_write(act, failure, web):
    web.routes["/"], closed = lambda _: None, f"127.0.0.1:{free_port()}"
    assert (await failure(act("http_request", web.url, "POST", hosts=[web.host]))).startswith("in_doubt")
    assert (await failure(act("http_request", web.url, hosts=[web.host]))).startswith("stopped")
    assert (await failure(act("http_request", f"http://{closed}", "POST", hosts=[closed]))).startswith(
        "stopped"
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Response("no such order", 422), "failed: 127.0.0.1 refused the POST: 422 no such order."),
        (Response("", 502), "in_doubt: 127.0.0.1 answered 502."),
        (Response("", 304), "in_doubt: 127.0.0.1 answered 304."),
    ],
)
async def test_a_write_that_is_answered_with_an_error_raises(act, failure, web, answer, expected):
    web.routes["/"], web.routes["/gone"] = answer, Response("", 404)
    assert (await failure(act("http_request", web.url, "POST", hosts=[web.host]))).startswith(expected)
    assert (await act("http_request", f"{web.url}/gone", hosts=[web.host]))["status"] == 404


async def test_nothing_is_sent_without_its_claim(act, failure, web, smtp):
    def refuse():
        raise ActionFailed("stopped", "no claim")

    for sending in (
        ("send_slack", "a"),
        ("send_mail", "a@example.com", "", ""),
        ("http_request", web.url, "PUT"),
    ):
        assert (
            await failure(act(*sending, hosts=[web.host], call=ActionCall("key", claim=refuse)))
            == "stopped: no claim"
        )
    assert web.requests == smtp.messages == []


async def test_slack_gets_text_as_text_and_its_refusal_is_a_failure(act, failure, web):
    await act("send_slack", "<!channel> R&D")
    assert web.slack_messages == ["&lt;!channel&gt; R&amp;D"]
    web.routes["/slack"] = Response("channel_not_found", 404)
    assert (
        await failure(act("send_slack", "a")) == "failed: Slack refused the message: 404 channel_not_found."
    )


async def test_mail_arrives_as_it_was_written(act, smtp, folder):
    Path("Größe.csv").write_text("a\n1\n")
    await act(
        "send_mail",
        "Zoë <zoe@example.com>; b@example.com",
        "Grüße\nBcc: x@example.com",
        "Danke\n.\n€",
        ["Größe.csv"],
    )
    [mail] = smtp.messages
    assert (mail["To"], mail["Subject"], mail["Bcc"]) == (
        "Zoë <zoe@example.com>, b@example.com",
        "Grüße Bcc: x@example.com",
        None,
    )
    assert mail.get_body().get_content().splitlines() == ["Danke", ".", "€"]
    assert [(one.get_filename(), one.get_content()) for one in mail.iter_attachments()] == [
        ("Größe.csv", "a\n1\n")
    ]


async def test_mail_that_cannot_go_says_why(act, failure, smtp, monkeypatch):
    for to in ("", "Ann", "a@", "a@example.com\nBcc: b@example.com", "a@example.com b@example.com"):
        assert "is not a mail address" in await failure(act("send_mail", to, "", ""))
    smtp.refused.add("gone@example.com")
    assert "refused the mail: 550" in await failure(act("send_mail", "gone@example.com", "", ""))
    assert smtp.messages == []
    assert "The others got" in await failure(act("send_mail", "gone@example.com, a@example.com", "", ""))
    monkeypatch.setenv("SHOWONCE_SMTP_URL", f"smtp://me:s3cret@127.0.0.1:{free_port()}")
    unreachable = await failure(act("send_mail", "a@example.com", "", ""))
    assert unreachable.startswith("stopped") and "s3cret" not in unreachable


@pytest.mark.parametrize(
    "name", ["Dr. Anna Roth", "Acme Ltd.", "J. R. Müller", "Acme Co., Ltd.", "R&D; Sales"]
)
async def test_a_name_may_hold_a_full_stop(act, smtp, name):
    written = f'"{name}"' if {",", ";"} & set(name) else name
    await act("send_mail", f"{written} <a@example.com>; b@example.com", "", "")
    to = smtp.messages[0]["To"]
    assert [(one.display_name, one.addr_spec) for one in to.addresses] == [
        (name, "a@example.com"),
        ("", "b@example.com"),
    ]
    assert not to.defects
