"""Real workers that are killed and frozen, judged by what the site stored."""

import asyncio
import signal
import threading

import pytest
from showonce.scheduler.queue.queue import Queue
from support.payments import PAY_PAGE, Latch, on_postgresql, queue_payment, write_recipe
from support.scrap_site import after, field, form

from benchmarks.chaos.process import WorkerProcess, until
from examples.servers import SmtpServer

pytestmark = pytest.mark.slow


def test_after_a_kill_a_payment_that_was_sent_is_in_doubt_and_one_that_was_not_is_made(home, site):
    answer, page = Latch(), Latch()
    site.page("/", PAY_PAGE)
    site.route("/save", answer.before(site.store))
    write_recipe(home, site.url)
    sent = queue_payment(home, "ann")
    with WorkerProcess(home.path, None, "--lease", "2") as first:
        first.until(lambda: answer.waiting)
        site.route("/", page.before(lambda _: PAY_PAGE))
        unsent = queue_payment(home, "bo")
        until(lambda: page.waiting)
    answer.opened.set()
    page.opened.set()
    with WorkerProcess(home.path, None, "--lease", "6") as second:
        second.until(lambda: len(home.history.list()) == 2)
    assert [home.history.get(run_id).status for run_id in (sent, unsent)] == ["in_doubt", "done"]
    assert site.saved == [{"payee": "ann"}, {"payee": "bo"}]


@on_postgresql
def test_a_frozen_worker_wakes_to_find_its_run_taken_and_works_on(home, site, url, tmp_path):
    page = Latch()
    site.route("/", page.before(lambda _: PAY_PAGE))
    write_recipe(home, site.url)
    run_id = queue_payment(home)
    with WorkerProcess(tmp_path / "a", url, "--lease", "2", "--per-site", "1") as frozen:
        frozen.until(lambda: page.waiting)
        frozen.process.send_signal(signal.SIGSTOP)
        page.opened.set()
        with WorkerProcess(tmp_path / "b", url, "--lease", "6", "--per-site", "1") as other:
            other.until(lambda: home.history.list())
        frozen.process.send_signal(signal.SIGCONT)
        until(lambda: f"{run_id} was taken over" in frozen.log)
        queue_payment(home, "bo")
        until(lambda: len(home.history.list()) == 2)
    assert [result.status for result in home.history.list()] == ["done", "done"]
    assert site.saved == [{"payee": "ann"}, {"payee": "bo"}]


def freeze_until_taken_over(worker, home, run_id, let_on):
    """What it was waiting for comes while it is frozen."""
    worker.process.send_signal(signal.SIGSTOP)
    let_on()
    until(Queue(home).take_over)
    worker.process.send_signal(signal.SIGCONT)
    until(lambda: f"{run_id} was taken over" in worker.log)
    assert until(lambda: home.history.find([run_id]))[0].status == "in_doubt"


@on_postgresql
@pytest.mark.parametrize("method", ["POST", "GET"])
def test_a_worker_that_froze_after_its_claim_sends_nothing_when_it_wakes(home, site, url, tmp_path, method):
    token = Latch()
    pay = f"fetch('/token').then(() => fetch('/save?payee=' + form.payee.value, {{method: '{method}'}}))"
    site.page("/", form(field("Payee"), f'<button type="button" onclick="{pay}">Pay</button>'))
    site.route("/token", token.before(lambda _: "token"))
    write_recipe(home, site.url)
    run_id = queue_payment(home)
    with WorkerProcess(tmp_path / "worker", url, "--lease", "2") as worker:
        worker.until(lambda: token.waiting)
        assert len(home.ledger.claims(run_id)) == 1
        freeze_until_taken_over(worker, home, run_id, token.opened.set)
    assert site.received("/save") == []


@on_postgresql
def test_a_worker_that_froze_while_it_addressed_a_mail_does_not_send_it(home, cli, url, tmp_path):
    reached, let_on = threading.Event(), threading.Event()

    class Slow(SmtpServer):
        async def handle_RCPT(self, *arguments):
            reached.set()
            await asyncio.to_thread(let_on.wait, 120)
            return await super().handle_RCPT(*arguments)

    (tmp_path / "flow.py").write_text(
        'async def main(trigger):\n    await send_mail("a@example.com", "Hi", "Hello")\n'
    )
    assert cli("workflow", "add", "flow", tmp_path / "flow.py").code == 0
    run_id = cli("workflow", "run", "flow", "--queue", "--json").json["id"]
    with (
        Slow() as smtp,
        WorkerProcess(tmp_path / "worker", url, "--lease", "2", **smtp.environment) as worker,
    ):
        worker.until(reached.is_set)
        freeze_until_taken_over(worker, home, run_id, let_on.set)
    assert smtp.messages == []


def test_of_two_edits_in_a_queued_sheet_the_later_one_wins(home, site, cli, tmp_path):
    pages = iter([after(2, lambda _: PAY_PAGE)])  # the first row is the slowest
    site.route("/", lambda request: next(pages, lambda _: PAY_PAGE)(request))
    write_recipe(home, site.url)
    (tmp_path / "payees.csv").write_text("payee\nann\nbo\ncy\n")
    assert cli("run", "pay", "--rows", tmp_path / "payees.csv", "--queue").code == 0
    with WorkerProcess(home.path, None, "--concurrency", "3") as worker:
        worker.until(lambda: len(home.history.list()) == 3)
    assert site.saved == [{"payee": payee} for payee in ("ann", "bo", "cy")]
