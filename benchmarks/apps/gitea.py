"""Gitea from conda-forge, with a few repositories. It is the held-out app."""

import json
import os
import shutil
import subprocess
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar
from urllib.request import ProxyHandler, Request, build_opener

from ..content import Snapshot
from .base import PASSWORD, USER, App, Release, run
from .database import Database

REPOSITORIES = ["website", "handbook", "billing", "mobile-app"]
ISSUES = ["Broken footer link", "Add dark mode", "Slow search page", "Typo on pricing page"]
COLLEAGUES = ["alice", "bob", "carol", "dmitri"]
LABELS = ["bug", "design", "urgent"]
CONTENT = {
    "user": "select id, name, full_name, email, is_admin, is_active, location, description from user",
    "repository": """select id, name, description, website, is_private, is_archived, default_branch
        from repository""",
    "issue": """select i.id, i.name, r.name as repository, content, is_closed, milestone_id, is_locked,
        (select group_concat(l.name) from issue_label x join label l on l.id = x.label_id
        where x.issue_id = i.id) as labels from issue i join repository r on r.id = i.repo_id""",
    # Other types of comment are the timeline's notes of changes that show elsewhere.
    "comment": """select c.id, c.content as name, i.name as issue from comment c
        join issue i on i.id = c.issue_id where c.type = 0""",
    "label": "select id, name, description, color from label",
    "milestone": """select id, name, content, is_closed, date(deadline_unix, 'unixepoch') as due
        from milestone""",
    "collaborator": """select c.id, u.name, r.name as repository, mode from collaboration c
        join user u on u.id = c.user_id join repository r on r.id = c.repo_id""",
    "star": "select s.id, r.name from star s join repository r on r.id = s.repo_id",
}
OTHER_CONTENT = {
    *("release", "attachment", "reaction", "issue_assignees", "issue_dependency", "issue_pin", "project"),
    *("pull_request", "webhook", "topic", "team", "follow", "public_key", "access_token", "protected_branch"),
    *("tracked_time", "stopwatch"),
}


class Gitea(App):
    name = "gitea"
    versions: ClassVar[dict[Release, str]] = {"old": "1.25.4", "new": "1.25.5"}  # all that was on offer
    login_path = "/user/login"
    session_cookie = "i_like_gitea"
    account = "nobody" if os.geteuid() == 0 else None  # Gitea will not run as root

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        if not (self.installed / "env/bin/gitea").exists():
            where = self.installed / "env"
            run("micromamba", "create", "-y", "-p", where, "-c", "conda-forge", f"gitea={self.version}")

    def environment(self) -> dict[str, str]:
        home = {"HOME": str(self.data), "GITEA_WORK_DIR": str(self.data), "PATH": "/usr/bin:/bin"}
        return home | ({"USER": self.account} if self.account else {})

    def command(self) -> Sequence[str | Path]:
        return self._gitea("web")

    def _gitea(self, *arguments: str) -> list[str | Path]:
        return [self.data / "gitea", "--config", self.data / "app.ini", *arguments]

    def prepare(self) -> None:
        shutil.copy(self.installed / "env/bin/gitea", self.data)
        (self.data / "app.ini").write_text(
            (self.site / "app.ini").read_text().format(port=self.port, data=self.data)
        )
        self._hand_over(self.data)
        admin = ["--username", USER, "--password", PASSWORD, "--email", "admin@example.com", "--admin"]
        for arguments in (["migrate"], ["admin", "user", "create", *admin, "--must-change-password=false"]):
            environment = os.environ | self.environment()
            subprocess.run(
                self._gitea(*arguments),
                cwd=self.data,
                env=environment,
                user=self.account,
                check=True,
                stdout=subprocess.DEVNULL,
            )

    def start(self) -> None:
        # Repositories hold the path of their server's configuration, so they are seeded at each start.
        super().start()
        for name in COLLEAGUES:
            self._api("POST", "admin/users", username=name, email=f"{name}@example.com", password=PASSWORD)
        for name in REPOSITORIES:
            self._api("POST", "user/repos", name=name, auto_init=True, readme="Default")
        for title in ISSUES:
            self._api("POST", f"repos/{USER}/website/issues", title=title)
        for name in LABELS:
            self._api("POST", f"repos/{USER}/website/labels", name=name, color="#336699")
        Database(self.data / "seed.sqlite3").restore(self.database.path)
        shutil.copytree(self.data / "repositories", self.data / "seed")

    def reset(self) -> None:
        self.database.restore(self.data / "seed.sqlite3")
        shutil.rmtree(self.data / "repositories")
        self._hand_over(shutil.copytree(self.data / "seed", self.data / "repositories"))

    def snapshot(self) -> Snapshot:
        database = self.database
        tables = {row["name"] for row in database.query("select name from sqlite_master")}
        records = database.records(CONTENT) | database.other_tables(tables - OTHER_CONTENT)
        for repository in (self.data / "repositories" / USER).iterdir():
            git = ["git", f"--git-dir={repository}"]
            for branch in run(*git, "for-each-ref", "--format=%(refname:short)", "refs/heads").split():
                for path in run(*git, "ls-tree", "-r", "--name-only", branch).splitlines():
                    name = f"{repository.stem}/{branch}/{path}"
                    records["file", name] = {
                        "name": name,
                        "text": run(*git, "show", f"{branch}:{path}").strip(),
                    }
        return records

    def clone(self, kind: str, name: str, new_name: str) -> None:
        if kind == "issue":
            self._api("POST", f"repos/{USER}/website/issues", title=new_name)
        else:
            self._api("POST", "user/repos", name=new_name)

    def rename(self, kind: str, name: str, new_name: str) -> None:
        if kind == "issue":
            self.database.query("update issue set name = ? where name = ?", new_name, name)
        else:
            self._api("PATCH", f"repos/{USER}/{name}", name=new_name)
            self.database.query("delete from repo_redirect")

    def _hand_over(self, folder: Path) -> None:
        if self.account:
            for path in [folder, *folder.rglob("*")]:
                shutil.chown(path, self.account)

    def _api(self, method: str, path: str, **body: object) -> None:
        login = b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        request = Request(f"{self.url}/api/v1/{path}", json.dumps(body).encode(), headers, method=method)
        build_opener(ProxyHandler({})).open(request).close()
