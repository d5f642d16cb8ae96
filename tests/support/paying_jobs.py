"""A small payments site with a recipe for it, for the tests of jobs."""

import asyncio
import csv
import threading

from showonce.executor.specs import RunSpecs
from showonce.jobs.job import Job
from showonce.jobs.progress import Progress
from showonce.jobs.start import Start
from showonce.store.jobs import RowOutcome

from support.scrap_site import field, form, html, redirect

PAY = """
params: {payee: {type: text}, amount: {type: number}%s}
login:
  - fill: {textbox: Password, with: "{secret.password}"}
  - click: {button: Log in}
steps:
  - open: /
  - fill: {textbox: Payee, with: "{payee}"}
  - fill: {textbox: Amount, with: "{amount}"}
  - {click: {button: Save}, commit: true, expect: {text: Saved}}
"""
NOTIFY = "  - open: /notify\n  - {click: {button: Send}, commit: true, expect: {text: Saved}}\n"
READ = "  - open: /receipt\n  - read: {element: receipt, as: receipt}\n"


class Bank:
    """Refuses the payees in `blocked`, and holds its answer for "Slow" until `release` is set."""

    def __init__(self, site, home):
        self.site, self.home, self.blocked = site, home, set()
        self.holding, self.release = threading.Event(), threading.Event()
        login = form(field("Password", "type=password"), "<button>Log in</button>", "/login")
        page = form(field("Payee") + field("Amount"))
        site.route("/", lambda request: page if "session" in request.cookies else login)
        site.route("/login", lambda request: self._login(request, login))
        site.route("/save", self._save)
        site.page("/notify", form("", "<button>Send</button>", "/sent"))
        site.route("/sent", lambda _: html('<p role="alert">Error: no mail server</p>', 400))
        site.route("/receipt", lambda _: f"<p id=receipt>=R{len(site.saved)}</p>")

    def teach(self, more_steps="", more_params=""):
        folder = self.home.library.folder("pay")
        folder.mkdir(exist_ok=True)
        head = f"format: 1\nname: pay\nsite: {self.site.url}"
        (folder / "recipe.yaml").write_text(head + PAY % more_params + more_steps)

    @property
    def paid(self):
        return [f"{one['payee']} {one['amount']}" for one in self.site.saved]

    def _login(self, request, login):
        if request.fields["password"] != "open-sesame":
            return f'<p role="alert">Wrong password</p>{login}'
        answer = redirect("/")
        answer.set_cookie("session", "1")
        return answer

    async def _save(self, request):
        if request.fields["payee"] in self.blocked:
            return html('<p role="alert">Error: this payee is blocked</p>', 400)
        answer = self.site.store(request)
        if request.fields["payee"] == "Slow":
            self.holding.set()
            await asyncio.to_thread(self.release.wait)
        return answer


def statuses(result):
    return [row.status for row in result.rows]


def written(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def taken_up(home, file, repeat=None, saving=None, **where):
    """The question, and the payees left once it is answered by `repeat`. They end as `saving` says."""
    job = Job(RunSpecs(home, "pay", **where), file, {})
    start = Start(home, job, progress := Progress(home, job), repeat)
    if start.question:
        return start.question
    start.begin(None)
    left = progress.left()
    for row, status in zip(left, saving or (), strict=False):
        progress.record(
            row, RowOutcome(status=status, wrote=status != "failed", id=progress.next_run_id(row))
        )
    return [row.values["payee"] for row in left]
