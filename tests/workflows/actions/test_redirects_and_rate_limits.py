"""A redirect proves no write, and a 429 is waited for, against a real server."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from showonce.app import Showonce
from showonce.workflows.actions.rate_limits import pause_for
from showonce.workflows.runtime.journal import call_key

from examples.servers import Response


def moved(to, status):
    return Response("", status, (("Location", to),))


def busy(seconds):
    return Response("rate_limited", 429, (("Retry-After", str(seconds)),))


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
async def test_a_write_that_is_redirected_is_in_doubt_and_not_followed(act, failure, web, method):
    web.routes["/welcome"] = Response("Continue with your company account")
    for status in (301, 302, 303, 307, 308):
        web.routes["/orders"] = moved("/welcome?token=s3cret", status)
        said = await failure(act("http_request", f"{web.url}/orders", method, hosts=[web.host]))
        assert said.startswith(f"in_doubt: 127.0.0.1 answered the {method} with a redirect ({status}) to ")
        assert "s3cret" not in said
    assert [one.path for one in web.requests] == ["/orders"] * 5


async def test_only_the_redirect_that_the_code_names_is_a_success(act, failure, web):
    request = ("http_request", f"{web.url}/orders", "POST", {}, "/orders/*")
    web.routes["/orders"] = moved("/orders/7", 303)
    assert await act(*request, hosts=[web.host]) == {"status": 303, "body": f"{web.url}/orders/7"}
    web.routes["/orders"] = moved("/login?next=/orders/7", 303)
    assert (await failure(act(*request, hosts=[web.host]))).startswith("in_doubt")


async def test_a_write_is_sent_on_to_the_same_path_elsewhere(act, web):
    web.routes["/orders"], web.routes["/orders/"] = moved("/orders/", 307), Response("{}", 201)
    assert (await act("http_request", f"{web.url}/orders", "PUT", [1], hosts=[web.host]))["status"] == 201
    assert (web.requests[-1].method, web.requests[-1].json) == ("PUT", [1])


async def test_an_answer_is_read_in_its_charset(act, web):
    web.routes["/"] = Response(b"5 \x80", 200, (("Content-Type", "text/plain; charset=iso-8859-1"),))
    assert (await act("http_request", web.url, hosts=[web.host]))["body"] == "5 €"


def test_each_call_waits_as_long_as_it_is_told_and_arrives_once(cli, add, web):
    taken, turned_away = [], {}

    def limited(request):
        first = turned_away.setdefault(request.path, time.monotonic())
        if time.monotonic() - first < 1:
            return busy(1)
        taken.append(request.path)
        return Response("n\n1\n")

    web.routes = dict.fromkeys(["/slack", "/post", "/sheet"], limited)
    add(
        f"""
        await send_slack("a")
        await http_request("{web.url}/post", "POST")
        return await read_sheet("{web.url}/sheet")
        """,
        *("--allow-host", web.host),
    )
    result = cli("workflow", "run", "flow", "--json").json
    assert (result["status"], result["outputs"]) == ("done", [{"n": 1}])
    assert (taken, len(web.requests)) == (["/slack", "/post", "/sheet"], 6)
    assert list(result["calls"][1]["arguments"]) == ["url", "method", "json"]  # as older journals have them


async def test_too_long_a_wait_is_a_refusal(act, failure, web):
    web.routes["/slack"] = busy(3600)
    assert (await failure(act("send_slack", "a"))).startswith("failed: Slack refused the message: 429")
    assert len(web.requests) == 1


async def test_a_run_that_is_cancelled_while_it_waits_has_sent_nothing(add, web):
    web.routes["/slack"] = busy(200)
    add('await send_slack("a")')
    async with Showonce() as showonce, asyncio.timeout(60):
        running = asyncio.create_task(showonce.workflows.run("flow", id="one"))
        while not web.requests or showonce.home.ledger.claims(call_key("one", "1")):
            await asyncio.sleep(0.05)
        running.cancel()
        result = await running
    assert (result.status, result.wrote, len(web.requests)) == ("stopped", False, 1)


def test_retry_after_is_seconds_or_a_date_and_without_it_the_pause_doubles():
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=100), usegmt=True)
    assert pause_for(soon, 0) == pytest.approx(100, abs=5)
    assert [pause_for(text, 0) for text in ("30", "0", "-4", "nan", "soon", None)] == [30, 1, 1, 1, 1, 1]
    assert [pause_for(None, waited) for waited in (1, 2, 128, 256)] == [1, 2, 128, None]
