"""Webhooks, and mail on a real IMAP server."""

import asyncio
import itertools
import socket
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage

import pytest
from showonce.app import Showonce
from showonce.app.workflows.triggers import WrongKey, mailboxes_of
from showonce.recipes.errors import InputError
from showonce.scheduler.queue.queue import Queue
from showonce.store.tables import mailboxes
from showonce.workflows.mail.senders import Senders
from sqlalchemy import update

from benchmarks.chaos.process import WorkerProcess
from examples.servers import HOST, ImapServer

_folders = itertools.count()
FROM_ANN = {
    "Authentication_Results": "mx.example.com; dmarc=pass header.from=example.com",
    "From": "Ann <ann@example.com>",
}
ANN = ("--from", "ann@example.com", "--checked-by", "mx.example.com")


@pytest.fixture(scope="module")
def imap():
    with ImapServer() as server:
        yield server


@pytest.fixture
def box(imap):
    name = f"Aufträge #{next(_folders)}"
    with imap.client() as client:
        client.create_folder(name)
    return name


def mail(subject, **headers):
    message = EmailMessage()
    for name, value in (FROM_ANN | {"Subject": subject, **headers}).items():
        if value:
            message[name.replace("_", "-")] = value
    message.set_content("Hello")
    return message


def deliver(imap, box, messages):
    with imap.client() as client:  # one login, which is slow
        for message in messages:
            client.append(box, bytes(message))


def poll(home):
    with home.database.transaction() as connection:
        connection.execute(update(mailboxes).values(due_at=0))
    lines = []
    mailboxes_of(home).poll_due(lines.append)
    return lines


def subjects(home):
    return sorted(run.payload.trigger["subject"] for run in Queue(home).waiting())


@pytest.fixture
def flow(add, cli):
    add("return trigger")
    return cli("workflow", "webhook", "flow", "--json").json["key"]


async def test_a_webhook_needs_its_own_key_and_queues_a_delivery_once(flow):
    async with Showonce() as showonce:
        workflows = showonce.workflows
        for name, key in (
            ("flow", ""),
            ("flow", None),
            ("flow", "é" + flow),
            ("other", flow),
            ("../flow", flow),
        ):
            with pytest.raises(WrongKey):
                await workflows.hook(name, key, {})
        ids = [
            await workflows.hook("flow", flow, {"n": 1}, idempotency_key=one)
            for one in ("a", "a", None, None)
        ]
        assert (ids[0] == ids[1], len(workflows.history())) == (True, 3)
        assert (await workflows.resume(ids[0])).outputs == {"n": 1}
        assert await workflows.hook("flow", flow, {"n": 1}, idempotency_key="a") == ids[0]
        with pytest.raises(InputError, match="another input"):
            await workflows.hook("flow", flow, {"n": 2}, idempotency_key="a")
        assert len(Queue(showonce.home).waiting()) == 2
        assert workflows.webhook_key("flow") == flow != workflows.webhook_key("flow", new=True)
        with pytest.raises(WrongKey):
            await workflows.hook("flow", flow, {})


@pytest.mark.slow
@pytest.mark.parametrize("url", ["sqlite", "postgresql"], indirect=True)
def test_each_new_mail_is_queued_once_by_several_workers_and_after_a_renumbering(cli, flow, home, imap, box):
    old, first = mail("old", Message_ID="<0@example.com>"), mail("first", Message_ID="<1@example.com>")
    imap.deliver(old, box)
    assert (
        cli("workflow", "mail", "flow", imap.url_of(box), *ANN, piped=f"\ufeff{imap.password}\r\n").code == 0
    )
    new = [first, first, mail("no id"), mail("no id")]
    deliver(imap, box, new)
    with ThreadPoolExecutor(3) as workers:
        assert list(workers.map(poll, [home] * 3)) == [[]] * 3
    poll(home)
    assert subjects(home) == ["first", "no id", "no id"]
    with imap.client() as client:
        validity = client.select_folder(box, readonly=True)[b"UIDVALIDITY"]
        assert client.search("SEEN") == []
    with imap.client() as client:
        client.delete_folder(box)
        assert "cannot be read" in poll(home)[0]
        assert poll(home) == []
        client.create_folder(box)
        assert client.select_folder(box)[b"UIDVALIDITY"] != validity
    deliver(imap, box, [mail("second", Message_ID="<2@example.com>"), *new, old])
    poll(home)
    assert subjects(home) == ["first", "no id", "no id", "second"]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_worker_elsewhere_reads_the_mail_and_its_attachment(
    cli, add, home, url, imap, box, tmp_path, monkeypatch
):
    monkeypatch.setenv("SHOWONCE_QUEUE_KEY", key := "k" * 20)
    add('await ask_approval(trigger["from"])\nreturn await read_sheet(trigger["attachments"][0])')
    refused = cli("workflow", "mail", "flow", imap.url_of(box), *ANN, piped="wrong")
    assert (refused.code, "refused the password" in refused.err, home.secrets.list()) == (2, True, [])
    cli("workflow", "mail", "flow", imap.url_of(box), *ANN, "--every", "1", piped=imap.password)
    order = mail("Order")
    order.add_attachment(b"part,count\nA,2\n", maintype="text", subtype="csv", filename="../order.csv")
    imap.deliver(order, box)
    with WorkerProcess(tmp_path / "elsewhere", url, SHOWONCE_QUEUE_KEY=key) as worker:
        worker.until(lambda: Queue(home).waiting(status="waiting"))
    [approval] = cli("workflow", "approvals", "--json").json
    assert approval["question"] == "ann@example.com"
    resumed = cli("workflow", "resume", approval["run_id"], "--json", typed="y\n")
    assert resumed.json["outputs"] == [{"part": "A", "count": 2}]
    with home.database.transaction() as connection:
        assert imap.password not in str(connection.execute(mailboxes.select()).all())


@pytest.mark.slow
async def test_a_folder_is_read_over_tls_and_only_from_a_trusted_server(
    flow, home, imap, box, tls, monkeypatch
):
    async def pipe(source, target):
        while data := await source.read(65_536):
            target.write(data)
        target.close()

    async def relay(asked, to_client):  # pymap has only STARTTLS
        answered, to_server = await asyncio.open_connection(HOST, imap.port)
        await asyncio.gather(pipe(asked, to_server), pipe(answered, to_client), return_exceptions=True)

    imap.deliver(mail("there"), box)
    async with await asyncio.start_server(relay, HOST, ssl=tls) as front:
        address = f"imaps://{imap.user}@localhost:{front.sockets[0].getsockname()[1]}/{box}"
        watching = (mailboxes_of(home).watch, "flow", address, imap.password, Senders(), 30, False)
        assert await asyncio.to_thread(*watching) == 1
        monkeypatch.delenv("SSL_CERT_FILE")
        with pytest.raises(InputError, match="its certificate is not trusted"):
            await asyncio.to_thread(*watching)


@pytest.mark.slow
def test_only_the_proven_mail_of_a_named_sender_starts_a_run(cli, flow, home, imap, box):
    watch = ("workflow", "mail", "flow", imap.url_of(box))
    assert "--from" in cli(*watch, piped=imap.password).err
    assert "--checked-by" in cli(*watch, "--from", "@example.com", piped=imap.password).err
    deliver(imap, box, [mail("old")])
    assert "checked by mx.example.com" in cli(*watch, "--from", "@example.com", piped=imap.password).out
    failed = "mx.example.com; spf=pass smtp.mailfrom=example.net; dmarc=fail header.from=example.com"
    proven = "mx.example.com; dmarc=pass header.from=example.net"
    with imap.client() as client:
        client.append(box, bytes(mail("deleted")), flags=[rb"\Deleted"])
    new = [
        mail("order", Message_ID="<1@example.com>", Authentication_Results=failed),
        mail("unchecked", Authentication_Results=None),
        mail("stranger", From="bob@example.net", Authentication_Results=proven),
        mail("away", Auto_Submitted="auto-generated"),
        mail("order", Message_ID="<1@example.com>"),
    ]
    deliver(imap, box, new)
    stranger, away = poll(home)
    assert "bob@example.net is not from one of its senders" in stranger and "--automatic" in away
    assert subjects(home) == ["order"]
    stops = [run["message"] for run in cli("runs", "--json").json if run["status"] == "stopped"]
    assert sorted(("dmarc=fail" in one, "did not check" in one) for one in stops) == [(0, 1), (1, 0)]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("column", ["address", "senders", "payload"])
def test_a_watch_that_was_changed_without_the_key_reads_no_mail(cli, flow, home, imap, box, column):
    cli("workflow", "mail", "flow", imap.url_of(box), *ANN, piped=imap.password)
    deliver(imap, box, [mail("a")])
    assert (poll(home), subjects(home)) == ([], ["a"])
    with home.database.transaction() as connection:
        assert "trigger" not in str(connection.execute(mailboxes.select()).all())
        changed = imap.url_of("INBOX") if column == "address" else None
        connection.execute(update(mailboxes).values({column: changed}))
    deliver(imap, box, [mail("b")])
    assert ("is gone" if column == "payload" else "not sealed") in poll(home)[0]
    assert subjects(home) == ["a"]


@pytest.mark.slow
def test_a_watch_of_an_earlier_release_goes_on_and_checks_senders_once_it_can(cli, flow, home, imap, box):
    cli("workflow", "mail", "flow", imap.url_of(box), *ANN, piped=imap.password)
    with home.database.transaction() as connection:
        connection.execute(update(mailboxes).values(senders=None))
    deliver(imap, box, [mail("a", Authentication_Results=None, From="bob@example.net")])
    poll(home)
    assert "from anyone, checked by nobody" in cli("workflow", "show", "flow", "--json").json["triggers"][-1]
    deliver(imap, box, [mail("b"), mail("c"), mail("forged", From="bob@example.net")])
    poll(home)
    assert subjects(home) == ["a", "b", "c"]


@pytest.mark.slow
def test_a_workflow_that_replies_is_not_started_by_its_own_mail(cli, add, home, imap, box, smtp):
    add('await send_mail("orders@example.com", "Thanks", "")')
    unguarded = ("--from", "anyone", "--checked-by", "nobody", "--automatic")
    cli("workflow", "mail", "flow", imap.url_of(box), *unguarded, piped=imap.password)
    cli("workflow", "run", "flow")
    deliver(imap, box, [*smtp.messages, mail("from the shop", Auto_Submitted="auto-generated")])
    assert "a workflow's own" in poll(home)[0]
    assert subjects(home) == ["from the shop"]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_revoked_grant_reaches_the_copy_that_workers_run(cli, add, home, imap, box):
    add("return 1", "--allow-host", "example.com")
    cli("workflow", "mail", "flow", imap.url_of(box), *ANN, piped=imap.password)
    cli("workflow", "grant", "flow", "--revoke", "--allow-host", "example.com")
    add("return 2")
    deliver(imap, box, [mail("a")])
    poll(home)
    [run] = Queue(home).waiting()
    assert (run.payload.workflows["flow"].hosts, "return 2" in run.payload.workflows["flow"].source) == (
        [],
        True,
    )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (b"NO [UNAVAILABLE] Backend is down", "did not let ann sign in: [UNAVAILABLE] Backend is down."),
        (
            b"NO [AUTHENTICATIONFAILED] Not s3cret",
            "refused the password of ann: [AUTHENTICATIONFAILED] Not ….",
        ),
        (None, "broke off while ann was signing in"),
    ],
)
def test_a_login_that_fails_is_told_in_the_servers_words(cli, flow, answer, expected):
    def serve(listener):
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            connection.sendall(b"* OK ready\r\n")
            for line in lines:
                tag, command = line.split()[:2]
                if command == b"LOGIN":
                    return answer and connection.sendall(b"%s %s\r\n" % (tag, answer))
                connection.sendall(b"* CAPABILITY IMAP4rev1\r\n%s OK done\r\n" % tag)
        return None

    with socket.create_server((HOST, 0)) as listener, ThreadPoolExecutor(1) as server:
        listener.settimeout(30)
        server.submit(serve, listener)
        address = f"imap://ann@{HOST}:{listener.getsockname()[1]}"
        assert expected in " ".join(
            cli("workflow", "mail", "flow", address, *ANN, piped="s3cret").err.split()
        )
