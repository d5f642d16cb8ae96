"""One real worker on PostgreSQL, which shares no folder with the commands."""

import json
from pathlib import Path

import pytest
from aiohttp import web
from showonce.scheduler.queue import files
from support.payments import PAY, PAY_PAGE, Latch, queue_payment, write_recipe
from support.scrap_site import Site, field, form, redirect

from benchmarks.chaos.process import WorkerProcess, until

LOGIN = """
login:
  - fill: {textbox: Password, with: "{secret.password}"}
  - click: {button: Log in}
"""


@pytest.fixture(scope="module")
def url(new_database):
    return new_database()


@pytest.fixture(scope="module")
def pager():
    with Site() as served:
        served.route("/hook", served.store)
        yield served


@pytest.fixture(scope="module", autouse=True)
def worker(url, pager, tmp_path_factory):
    settings = {"SHOWONCE_NOTIFY": pager.url.replace("http", "json") + "/hook"}
    options = ("--concurrency", "2", "--per-site", "1", "--lease", "6")
    with WorkerProcess(tmp_path_factory.mktemp("worker"), url, *options, **settings) as started:
        started.until()
        yield started


@pytest.fixture
def bank(home, site):
    site.page("/", PAY_PAGE)
    write_recipe(home, site.url)
    return site


def result_of(home, run_id):
    return until(lambda: home.history.find([run_id]))[0]


def test_a_canary_reports_a_changed_site_and_writes_nothing(cli, home, bank, pager):
    bank.page("/", form(field("Payee"), ""))
    added = cli("schedule", "add", "pay", "payee=ann", "--cron", "* * * * * *", "--canary", "--tries", "1")
    assert "No worker" not in added.err
    notice = until(lambda: next((one for one in pager.saved if "canary pay-canary" in one["message"]), None))
    assert "stopped" in notice["title"] and "Step 3 of pay" in notice["message"]
    bank.page("/", PAY_PAGE)
    until(lambda: home.history.list(status="done", schedule="pay-canary"))
    cli("schedule", "rm", "pay-canary")
    assert bank.saved == []
    stop = home.history.list(status="stopped", schedule="pay-canary")[0]
    report = Path(cli("report", stop.id).out.strip()).read_text()
    assert ("data:image/jpeg" in report) == bool(stop.steps[-1].picture)  # a busy machine may take none


def test_files_secrets_and_the_login_travel_and_no_secret_is_readable(
    cli, home, site, tmp_path, postgres, url, worker
):
    def front(request):
        if request.cookies.get("session") != "signed-in-cookie":
            return form(field("Password", 'type="password"'), "<button>Log in</button>", "/login")
        fields = field("Pin") + field("Paper", 'type="file"')
        return f'<a href="/statement">Statement</a>{form(fields)}'.replace(
            "<form", '<form enctype="multipart/form-data"'
        )

    def log_in(request):
        answer = redirect("/")
        answer.set_cookie(
            "session", "signed-in-cookie" if request.fields["password"] == "stored-password" else ""
        )
        return answer

    site.route("/", front)
    site.route("/login", log_in)
    site.route(
        "/statement",
        lambda _: web.Response(body=b"a,b", headers={"Content-Disposition": "attachment; filename=may.csv"}),
    )
    steps = """
params: {pin: {type: secret}, paper: {type: file}}
steps:
  - open: /
  - {click: {link: Statement}, download: statement}
  - fill: {textbox: Pin, with: "{pin}"}
  - upload: {file: Paper, with: "{paper}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""
    write_recipe(home, site.url, LOGIN + steps)
    home.secrets.set(site.url, None, "password", "stored-password")
    device = {"name": "device", "value": "trusted-device-cookie", "url": site.url}
    home.logins.save(site.url, None, {"cookies": [device], "origins": []})
    paper = tmp_path / "März 1.txt"
    paper.write_bytes(b"\0invoice")
    command = ("run", "pay", "pin=given-pin", f"paper={paper}", "--queue", "--wait", "--json")
    later = cli("schedule", "add", *command[1:4], "--cron", "0 0 1 1 *", "--keep-copy", "--json")

    result = cli(*command).json
    assert (result["status"], result["params"]["paper"]) == ("done", str(paper)), result["message"]
    assert site.saved == [{"pin": "given-pin", "paper": ("März 1.txt", b"\0invoice")}]
    assert site.requests[0].cookies == {"device": "trusted-device-cookie"}
    statement = Path(result["outputs"]["statement"])
    assert statement.is_relative_to(home.path) and statement.read_bytes() == b"a,b"
    everything = postgres.dump(url.rpartition("/")[2]) + worker.log + json.dumps(result) + later.out
    assert result["id"] in everything and later.code == 0
    for secret in ("invoice", "given-pin", "stored-password", "signed-in-cookie", "trusted-device-cookie"):
        assert secret not in everything and secret.encode().hex() not in everything

    with paper.open("wb") as large:
        large.truncate(files.LARGEST_FILE + 1)
    assert "over the limit of 25 MB" in cli(*command).err


def test_a_sheet_is_queued_once_and_only_what_is_left_is_queued_again(cli, home, bank, tmp_path):
    latch, sheet = Latch(), tmp_path / "payees.csv"
    sheet.write_text("payee\nann\nbo\n")
    bank.route("/", latch.before(lambda _: PAY_PAGE))
    bank.route(
        "/save",
        lambda request: web.Response(status=504) if request.fields["payee"] == "bo" else bank.store(request),
    )
    command = ("run", "pay", "--rows", sheet)
    assert "Queued 2 of the 2 rows" in cli(*command, "--queue").out
    assert "still have 2" in cli(*command, "--queue").out
    assert cli(*command).code == cli(*command, "--queue", "--again").code == 2
    until(lambda: latch.waiting)
    latch.opened.set()
    job = cli(*command, "--queue", "--wait", "--json")
    assert (job.code, [row["status"] for row in job.json["rows"]]) == (5, ["done", "in_doubt"])
    assert latch.most_at_once == 1  # of one site

    bank.route("/save", bank.store)
    assert cli(*command, "--queue", "--wait").code == 5
    cli("runs", "resolve", job.json["rows"][1]["id"], "--not-saved")
    assert cli(*command, "--queue", "--wait").code == 0
    assert bank.saved == [{"payee": "ann"}, {"payee": "bo"}]
    assert (tmp_path / "payees.result.csv").read_text().count(",done,") == 2


def test_a_login_that_fails_is_tried_once_for_a_whole_sheet(cli, home, site, tmp_path):
    site.page("/", form(field("Password", 'type="password"'), "<button>Log in</button>", "/"))
    write_recipe(home, site.url, LOGIN + PAY)
    (tmp_path / "payees.csv").write_text("payee\nann\nbo\ncy\n")
    rows = cli("run", "pay", "--rows", tmp_path / "payees.csv", "--queue", "--wait", "--json").json["rows"]
    assert sorted("not tried, because the login failed" in row["message"] for row in rows) == [
        False,
        True,
        True,
    ]
    assert len(site.received("/", "GET")) == 1


@pytest.mark.parametrize("part", ["browser", "driver"])
def test_a_run_outlasts_a_crash_of_the_browser(home, bank, worker, part):
    latch = Latch()
    bank.route("/", latch.before(lambda _: PAY_PAGE))
    run_id = queue_payment(home)
    until(lambda: latch.waiting)
    [driver] = worker.process.children()
    (driver if part == "driver" else driver.children()[0]).kill()
    latch.opened.set()
    assert (result_of(home, run_id).status, bank.saved) == ("done", [{"payee": "ann"}])


def test_a_commit_outlasts_a_crash_of_the_database(home, bank, postgres, worker):
    latch = Latch()
    bank.route("/save", latch.before(bank.store))
    run_id = queue_payment(home)
    until(lambda: latch.waiting)
    postgres.crash()
    try:
        latch.opened.set()
        until(lambda: bank.received("/saved") and "Waiting for it" in worker.log)
    finally:
        postgres.start()
    result = result_of(home, run_id)
    assert (result.status, bank.saved) == ("done", [{"payee": "ann"}]), result.message


def test_sigterm_lets_the_run_in_hand_end_and_takes_no_other(home, bank, worker):
    latch = Latch()
    bank.route("/save", latch.before(bank.store))
    first = queue_payment(home)
    until(lambda: latch.waiting)
    worker.process.terminate()
    until(lambda: "Stopping" in worker.log)
    second = queue_payment(home, "bo")
    latch.opened.set()
    assert worker.process.wait(120) == 0
    assert [(result.id, result.status) for result in home.history.find([first, second])] == [(first, "done")]
    assert bank.saved == [{"payee": "ann"}] and "Traceback" not in worker.log
