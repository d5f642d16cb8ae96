"""Workflows that are killed, frozen and taken over, judged by what the servers received."""

import asyncio
import socket
import subprocess
import threading
from contextlib import suppress
from functools import partial

import psutil
import pytest
from showonce.app import Showonce
from showonce.app.workflows.attempt import play
from showonce.executor.state.services import Services
from showonce.models.chat.gateway import Gateway
from showonce.scheduler.queue.queue import Queue
from showonce.scheduler.worker.attempt import Attempt
from showonce.scheduler.worker.lease import Lease
from showonce.store.tables import queued_runs
from sqlalchemy import select
from support.payments import PLAIN_PAY, on_both, write_recipe
from support.scrap_site import field, form

from benchmarks.chaos.process import COMMAND, WorkerProcess, until
from examples.servers import Response

pytestmark = pytest.mark.slow


class Held:
    """A route that keeps its answer back until it is released."""

    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def __call__(self, _request=None):
        self.reached.set()
        self.released.wait(120)
        return Response()


def kill_once_reached(held):
    """Start `workflow run`, and kill -9 it with its browser and its sandbox."""
    process = psutil.Popen([*COMMAND, "workflow", "run", "flow"], stdin=subprocess.DEVNULL)
    try:
        until(lambda: held.reached.is_set() or process.poll() is not None)
        assert process.poll() is None
    finally:
        for member in [process, *process.children(recursive=True)] if process.poll() is None else ():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()
        held.released.set()


def test_a_kill_during_a_payment_leaves_it_in_doubt_and_the_rest_is_done_once(cli, add, home, site, web):
    held = Held()

    async def save(request):
        answer = site.store(request)
        if request.fields["payee"] == "bo":
            await asyncio.to_thread(held)
        return answer

    site.page("/", form(field("Payee"), "<button>Pay</button>"))
    site.route("/save", save)
    write_recipe(home, site.url, PLAIN_PAY)
    add("""
        import random
        await send_slack(str(random.random()))
        for payee in ("ann", "bo", "cy"):
            await pay(payee)
        return "paid"
    """)
    kill_once_reached(held)
    [run] = cli("runs", "--status", "running", "--json").json
    doubtful = cli("workflow", "resume", run["id"], "--json")
    assert (doubtful.code, [call["status"] for call in doubtful.json["calls"]]) == (
        5,
        ["done", "done", "in_doubt"],
    )
    assert cli("runs", "resolve", run["id"], "--saved", "--json").json["status"] == "failed"
    assert cli("workflow", "resume", run["id"], "--json").json["outputs"] == "paid"
    assert (site.saved, len(web.slack_messages)) == ([{"payee": one} for one in ("ann", "bo", "cy")], 1)
    assert cli("runs", "--status", "in_doubt", "--json").json == []


def attempt_of(home, run_id, worker):
    """What a worker has when it is handed the run, and what then plays it."""
    with home.database.transaction() as connection:
        token = connection.scalar(select(queued_runs.c.token).filter_by(id=run_id))
    lease, services = (
        Lease(Queue(home), worker, run_id, token, threading.Event()),
        Services(home, Gateway(home), None, print),
    )
    attempt = Attempt(lease, services, None, partial(play, services, None))
    return attempt, asyncio.create_task(attempt.make(lease.take()))


@pytest.fixture
def reads_then_sends(web, add):
    web.routes["/slow"] = held = Held()
    add(
        f"""
        await send_slack("before")
        await http_request("{web.url}/slow", trigger)
        await send_slack("after")
        """,
        *("--allow-host", web.host),
    )
    yield held
    held.released.set()


@on_both
@pytest.mark.parametrize(("method", "status", "sent"), [("GET", "done", 2), ("POST", "in_doubt", 1)])
async def test_a_frozen_worker_sends_nothing_once_its_run_is_taken_over(
    web, reads_then_sends, method, status, sent
):
    async with Showonce() as showonce:
        home, run_id = showonce.home, await showonce.workflows.queue("flow", method)
        _, frozen = attempt_of(home, run_id, "frozen")
        await asyncio.to_thread(reads_then_sends.reached.wait, 120)
        web.routes["/slow"] = Response()
        assert Queue(home).take_over() == 1
        reads_then_sends.released.set()
        assert (await frozen, web.slack_messages) == (None, ["before"])
        assert (await attempt_of(home, run_id, "other")[1]).status == status
    assert web.slack_messages == ["before", "after"][:sent]
    assert [request.path for request in web.requests].count("/slow") == sent


@pytest.mark.parametrize("line", ['http_request("{url}/pay", "POST")', 'send_slack("paid")'])
async def test_a_worker_that_loses_its_run_while_it_connects_sends_nothing(web, add, monkeypatch, line):
    connect, taken = socket.create_connection, []

    def slowly(*arguments, **options):
        taken.append(Queue(home).take_over())
        return connect(*arguments, **options)

    add(f"await {line.format(url=web.url)}", "--allow-host", web.host)
    monkeypatch.setattr(socket, "create_connection", slowly)
    async with Showonce() as showonce:
        home, run_id = showonce.home, await showonce.workflows.queue("flow")
        assert await attempt_of(home, run_id, "frozen")[1] is None
        assert (await attempt_of(home, run_id, "other")[1]).status == "in_doubt"
    assert (taken, web.requests) == ([1], [])


@pytest.mark.parametrize(("method", "status"), [("GET", "failed"), ("POST", "in_doubt")])
async def test_an_interrupted_run_ends_with_what_it_had_written(web, reads_then_sends, method, status):
    async with Showonce() as showonce:
        running = asyncio.create_task(showonce.workflows.run("flow", method, id="once"))
        await asyncio.to_thread(reads_then_sends.reached.wait, 120)
        running.cancel()
        result = await running
        assert (result.status, 'Already done: send_slack(text="before")' in result.message) == (status, True)
        assert await showonce.workflows.run("flow", method, id="once") == result
    reads_then_sends.released.set()


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_worker_elsewhere_finishes_a_killed_run_and_is_free_while_one_waits(
    cli, add, home, url, web, reads_then_sends, tmp_path, monkeypatch
):
    add(f'await send_slack("before")\nawait http_request("{web.url}/slow")\nreturn await ask_approval("Go?")')
    kill_once_reached(reads_then_sends)
    with home.database.transaction() as connection:  # rather than wait for its lease to run out
        connection.exec_driver_sql("UPDATE workers SET alive_until = 0")
    add("return trigger", name="tick")
    assert cli("schedule", "add", "tick", "--input", "[1]", "--cron", "0 3 1 1 *").code == 0
    options = ("--lease", "3", "--concurrency", "1")
    with WorkerProcess(tmp_path / "elsewhere", url, *options, **web.environment) as worker:
        worker.until(lambda: cli("workflow", "approvals", "--json").json)
        [approval] = cli("workflow", "approvals", "--json").json
        scheduled = cli("schedule", "run-now", "tick", "--wait", "--json").json
        assert (scheduled["schedule"], scheduled["outputs"]) == ("tick", {"result": [1]})
        cli("workflow", "approve", approval["id"])
        worker.until(lambda: home.history.find([approval["run_id"]]))
    assert cli("runs", "show", approval["run_id"], "--json").json["outputs"] is True
    assert web.slack_messages == ["before"]
    assert "schedule rm tick" in cli("workflow", "rm", "tick").err
