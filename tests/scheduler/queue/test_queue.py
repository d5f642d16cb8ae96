"""Queued runs, leases and takeover, in real databases. The test plays the workers."""

import asyncio
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import web
from showonce.app import Showonce
from showonce.executor.state.services import Services
from showonce.models.chat.gateway import Gateway
from showonce.recipes.errors import InputError, ShowonceError
from showonce.recipes.results import Repair
from showonce.scheduler.limits import Limits
from showonce.scheduler.queue import files
from showonce.scheduler.queue.notices import Notifier
from showonce.scheduler.queue.queue import MOST_LOSSES, Queue
from showonce.scheduler.queue.roster import Roster
from showonce.scheduler.worker.lease import Lease
from showonce.scheduler.worker.worker import Worker
from showonce.store.tables import input_files
from sqlalchemy import select, text, update
from support.payments import PAY, end_as, lease_of, on_both, on_postgresql, queue_payment, write_recipe


@pytest.fixture
def queue(home):
    write_recipe(home)
    return Queue(home)


def dispatched(home):
    """Each attempt's workflow: its version, its serializer, and until when it is put off."""
    table = "dbos.workflow_status" if home.database.is_shared else "workflow_status"
    columns = "application_version, serialization, delay_until_epoch_ms / 1000.0"
    with home.database.transaction() as connection:
        return connection.execute(
            text(f"SELECT {columns} FROM {table} ORDER BY coalesce(delay_until_epoch_ms, 0)")
        ).all()


@on_both
def test_a_silent_worker_can_claim_and_end_nothing_after_the_takeover(home, queue):
    run_id, roster = queue_payment(home), Roster(home.database)
    frozen = lease_of(home, run_id, "frozen")
    roster.renew("frozen", 600)
    payload = frozen.take()
    assert lease_of(home, run_id, "other").take() is None
    assert queue.take_over() == 0
    roster.renew("frozen", -1)
    assert queue.take_over() == 1

    roster.renew("frozen", 600)
    with pytest.raises(ShowonceError, match="another worker took it over"):
        frozen.claim(run_id, "key", "")
    assert frozen.take() is None
    assert frozen.end(payload.ended("stopped", "", "page"), {}, True) == "was taken over"
    assert home.ledger.claims(run_id) == home.history.list() == []
    assert end_as(home, run_id).status == "done"


@on_both
def test_of_a_claim_and_a_takeover_at_once_only_one_succeeds(home, queue):
    def claim(lease):
        barrier.wait()
        try:
            return lease.claim(lease.run_id, "key", "")
        except ShowonceError:
            return False

    barrier = threading.Barrier(2)
    with ThreadPoolExecutor(1) as thread:
        for number in range(12):
            lease = lease_of(home, queue_payment(home))
            lease.take()
            claimed = thread.submit(claim, lease)
            barrier.wait()
            time.sleep(number / 5000)
            while not queue.take_over():  # it passes over a queued run that is locked
                pass
            assert queue.find(lease.run_id).status == ("in_doubt" if claimed.result() else "queued")


@on_postgresql
def test_no_takeover_can_come_between_the_check_of_ownership_and_the_claim(home, queue, monkeypatch):
    lease, taken = lease_of(home, queue_payment(home)), []
    lease.take()
    insert = lease._claim
    monkeypatch.setattr(lease, "_claim", lambda *claim: taken.append(queue.take_over()) or insert(*claim))
    assert lease.claim(lease.run_id, "key", "")
    assert [*taken, queue.take_over(), queue.find(lease.run_id).status] == [0, 1, "in_doubt"]


@on_both
def test_a_run_lost_after_its_claim_waits_for_a_person(home, queue, cli):
    lost = [lease_of(home, queue_payment(home)) for _ in range(3)]
    for lease in lost:
        assert lease.take() and lease.claim(lease.run_id, "key", "")
    saved, unsaved, partly = (lease.run_id for lease in lost)
    lost[2].settle(partly, "key", "", "done")
    lost[2].claim(partly, "second", "")
    queue.take_over()
    assert [run["wrote"] for run in cli("runs", "--status", "in_doubt", "--json").json] == [True] * 3
    assert (queue.count(), len(dispatched(home))) == (0, 3)
    assert f"runs resolve {saved} --saved" in cli("runs", "show", saved[:8]).out

    assert cli("runs", "resolve", saved).code == 2
    for run_id, word, status in (
        (saved, "--saved", "done"),
        (unsaved, "--not-saved", "stopped"),
        (partly, "--not-saved", "failed"),
    ):
        assert cli("runs", "resolve", run_id, word, "--json").json["status"] == status
    assert "nothing to resolve" in cli("runs", "resolve", saved, "--not-saved").err
    assert [len(home.ledger.claims(run_id)) for run_id in (saved, unsaved, partly)] == [1, 0, 1]


@on_both
def test_a_stop_is_tried_again_later_and_later_under_a_pinned_version_and_in_json(home, queue):
    run_id, began = queue_payment(home), time.time()
    assert [end_as(home, run_id, "stopped") for _ in range(2)] == ["will be tried again"] * 2
    assert home.history.list() == []
    assert end_as(home, run_id, "stopped", "No page.").message == "No page. Tried 3 times."
    attempts = dispatched(home)
    assert {attempt[:2] for attempt in attempts} == {("1", "portable_json")}
    assert attempts[0][2] is None and attempts[1][2] > began + 1.9 and attempts[2][2] > began + 7.9


def test_a_stop_after_a_claim_and_a_refusal_are_never_tried_again(home, queue):
    lease = lease_of(home, queue_payment(home))
    payload = lease.take()
    lease.claim(lease.run_id, "key", "")
    assert lease.end(payload.ended("stopped", "", "page"), {}, False).status == "stopped"
    assert end_as(home, queue_payment(home), "failed").status == "failed"
    assert queue.count() == 0


def test_a_run_that_kills_every_worker_is_given_up(home, queue):
    run_id = queue_payment(home)
    for _ in range(MOST_LOSSES):
        lease_of(home, run_id).take()
        queue.take_over()
    assert "attempts were cut short" in home.history.get(run_id).message


@on_both
def test_a_cancelled_run_claims_nothing(home, queue, cli):
    started, waiting = lease_of(home, queue_payment(home)), lease_of(home, queue_payment(home, "[red]bo"))
    payload = started.take()
    assert cli("runs", "--json").json == []
    assert [run["params"]["payee"] for run in cli("runs", "--status", "queued", "--json").json] == ["[red]bo"]
    assert "No worker is running" in cli("runs").err
    assert "had started" in cli("runs", "cancel", "--recipe", "pay").out
    assert waiting.take() is None
    with pytest.raises(ShowonceError, match="cancelled"):
        started.claim(started.run_id, "key", "")
    assert started.end(payload.ended("stopped", "", "page"), {}, False).status == "stopped"
    assert "already ended" in cli("runs", "cancel", waiting.run_id).err
    assert len(cli("runs", "--since", "yesterday", "--json").json) == 2
    assert cli("runs", "--since", "in 2 days", "--json").json == []


@on_both
async def test_an_id_is_queued_once_and_a_client_runs_nothing(home, queue):
    async with Showonce() as showonce:
        assert [await showonce.queue("pay", {"payee": "ann"}, id="rent") for _ in range(2)] == ["rent"] * 2
        assert queue.find("rent").status == "queued"
        end_as(home, "rent")
        await showonce.queue("pay", {"payee": "ann"}, id="rent")
        assert ((await showonce.result("rent")).status, len(dispatched(home))) == ("done", 1)
        with pytest.raises(InputError, match="no run"):
            await showonce.result("other")


@on_both
@pytest.mark.parametrize("at_once", [1, 2])
@pytest.mark.parametrize("how", ["queued", "scheduled"])
def test_a_row_is_dispatched_only_when_its_turn_has_come(home, queue, cli, tmp_path, at_once, how):
    def under_way():
        queue.advance()
        return "".join(one.payload.shown["payee"] for one in queue.waiting() if not one.held_back)

    (tmp_path / "payees.csv").write_text("payee\n" + "\n".join("abcde"))
    rows = ("pay", "--rows", tmp_path / "payees.csv", "--parallel", at_once)
    if how == "scheduled":
        cli("schedule", "add", *rows, "--cron", "@daily")
    command = ("run", *rows, "--queue") if how == "queued" else ("schedule", "run-now", "pay")
    a, b, c, _, _ = cli(*command, "--json").json["ids"]
    assert (under_way(), len(dispatched(home))) == ("ab"[:at_once], at_once)
    assert "behind earlier rows" in cli("runs", "show", c).out
    assert end_as(home, a, "stopped") == "will be tried again"
    assert under_way() == "ab"[:at_once]
    end_as(home, a)
    assert under_way() == "bc"[:at_once]
    queue.cancel(b)
    assert (under_way(), len(dispatched(home))) == ("cd"[:at_once], at_once + 3)


async def test_an_answer_that_was_long_on_its_way_lets_no_write_out(home, queue, monkeypatch):
    lease = lease_of(home, queue_payment(home))
    assert lease.take() and lease.claim(lease.run_id, "key", "")
    await lease.confirm()
    ask, woken = lease._ask, time.time() + 60

    def freeze_once_answered():
        is_fresh = ask()
        queue.take_over()
        monkeypatch.setattr(time, "time", lambda: woken)
        return is_fresh

    monkeypatch.setattr(lease, "_ask", freeze_once_answered)
    with pytest.raises(ShowonceError, match="took it over"):
        await lease.confirm()


def test_a_file_that_a_waiting_run_needs_is_kept(home, queue):
    run_id, spare = queue_payment(home), files.store(home, b"spare")

    def left():
        with home.database.transaction() as connection:
            connection.execute(update(input_files).values(stored_at=0))
        files.prune(home)
        with home.database.transaction() as connection:
            return connection.scalars(select(input_files.c.digest)).all()

    assert left() == [queue.find(run_id).payload.version] != [spare]
    end_as(home, run_id)
    assert left() == []


def test_trouble_is_reported_in_one_notice_which_waits_until_it_is_taken(home, queue, site, monkeypatch):
    home.settings.notify = site.url.replace("http", "json") + "/hook"
    repair = Repair(id="r", step=3, way="similarity", before="Pay", after="Send")
    end_as(home, queue_payment(home), "done", repairs=[repair])
    end_as(home, queue_payment(home, tries=1), "stopped", "The page says <!channel>")
    end_as(home, queue_payment(home), "in_doubt")
    end_as(home, queue_payment(home), "done", repairs=[repair], dry_run=True, schedule="watch")
    queue.cancel(queue_payment(home))
    notifier = Notifier(home)
    assert notifier.send_due() == {"Address 1 of SHOWONCE_NOTIFY": "It was refused, or could not be reached."}
    assert notifier.send_due() == {}

    site.route("/hook", site.store)
    later = time.time() + 100
    monkeypatch.setattr(time, "time", lambda: later)
    assert list(notifier.send_due().values()) == [None]
    later += 100
    assert notifier.send_due() == {}
    [notice] = site.saved
    assert notice["title"] == "Showonce: 1 in doubt, 1 stopped, 1 site changed"
    assert "‹!channel›" in notice["message"] and "Pay is now Send" in notice["message"]


def test_a_long_notice_reaches_discord_whole_and_calls_nobody(home, queue, site, monkeypatch):
    def webhook(request):
        if len(request.fields["content"]) > 2000:
            return web.Response(status=400)
        site.store(request)
        return web.Response(status=204)

    hook = f"{'1' * 24}/{'t' * 64}"
    home.settings.notify = f"discord://{hook}"
    site.route(f"/{hook}", webhook)
    notifier = Notifier(home)
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", site.url)
    words = [f"word{number}." for number in range(600)]
    end_as(home, queue_payment(home), "failed", " ".join(["@everyone", *words]))
    assert list(notifier.send_due().values()) == [None]
    received = " ".join(message["content"] for message in site.saved)
    assert [word for word in received.split() if word.startswith("word")] == words
    assert "@everyone" not in received


def test_an_address_that_apprise_does_not_know_is_refused_without_quoting_it(cli, monkeypatch):
    monkeypatch.setenv("SHOWONCE_NOTIFY", "nosuch://hunter2")
    refused = cli("worker", "--test-notify")
    assert refused.code == 2 and "Address 1" in refused.err and "hunter2" not in refused.err


async def test_a_second_delivery_ends_only_once_the_first_has_taken_the_run(home, queue, monkeypatch):
    run_id, database_is_back, takes = queue_payment(home), threading.Event(), []

    def take(lease):
        takes.append(lease.token)
        database_is_back.wait(120)

    monkeypatch.setattr(Lease, "take", take)
    worker = Worker(Services(home, Gateway(home), None, print), None, None, None, Limits(), None, None)
    deliveries = [asyncio.create_task(worker._attempt(run_id, "token")) for _ in range(2)]
    ended_early, _ = await asyncio.wait(deliveries, timeout=0.05)
    database_is_back.set()
    await asyncio.gather(*deliveries)
    assert (ended_early, takes) == (set(), ["token"])


def test_an_old_upload_is_deleted_unless_a_schedule_or_a_job_has_it(cli, home):
    write_recipe(home, body=PAY.replace("payee: {type: text}", "payee: {type: file}"))
    uploads = home.path / "uploads"
    for name in ("0ld", "5cheduled", "fresh", "jobs"):
        (uploads / name).mkdir(parents=True)
        (uploads / name / "a.csv").write_text("a")
        if name != "fresh":
            os.utime(uploads / name, (0, 0))
    assert cli("schedule", "add", "pay", f"payee={uploads}/5cheduled/a.csv", "--cron", "0 9 * * *").code == 0
    files.prune_uploads(home)
    assert sorted(folder.name for folder in uploads.iterdir()) == ["5cheduled", "fresh", "jobs"]
