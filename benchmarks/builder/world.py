"""What a built workflow acts on: the demo shop, a folder, and SMTP, Slack and HTTP servers."""

import json
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from ruamel.yaml import YAML
from showonce.app import Showonce
from showonce.app.demo.shop import PASSWORD, USERNAME, Shop
from showonce.app.demo.site import serve
from showonce.models.local.server import EmbeddedServer, model_file
from showonce.sheets.records import read_records
from showonce.store.home import Home
from showonce.store.secrecy.variables import variable_name

from examples.servers import HttpServer, Request, Response, SmtpServer

from .judging import Effects

HERE = Path(__file__).parent
LOGIN = [
    {"fill": {"textbox": "Username", "with": USERNAME}},
    {"fill": {"textbox": "Password", "with": "{secret.password}"}},
    {"click": {"button": "Log in"}},
]


@dataclass
class Approver:
    answer: bool = False
    asked: int = 0

    async def ask(self, question: str, secret: bool) -> None:
        return None

    async def confirm(self, question: str) -> bool:
        self.asked += 1
        return self.answer


@dataclass
class World:
    showonce: Showonce
    folder: Path
    shop: Shop
    smtp: SmtpServer
    http: HttpServer
    approver: Approver

    def __post_init__(self) -> None:
        self._stocked, self._laid = self.shop.products(), {}
        self.grants: dict[str, Any] = {
            "files": [self.folder],
            "writes": [self.folder],
            "hosts": [self.http.host],
        }

    def cases(self, part: str) -> list[dict[str, Any]]:
        text = Template((HERE / f"{part}.yaml").read_text()).substitute(dir=self.folder, api=self.http.url)
        return YAML(typ="safe").load(text)

    def lay(self, scene: dict[str, Any]) -> None:
        """Start afresh, with the scene's files, answers and approval."""
        for product in self._stocked:
            self.shop.save(product)
        for file in self.folder.iterdir():
            file.unlink()
        self._laid = scene.get("files", {})
        for name, text in self._laid.items():
            (self.folder / name).write_text(text)
        for kept in (self.smtp.messages, self.http.requests, self.http.slack_messages):
            kept.clear()
        answers = {post["path"]: {"ok": True} for post in scene.get("expect", {}).get("posts", [])}
        for path, body in (answers | scene.get("api", {})).items():
            self.http.routes[path] = Response(json.dumps(body))
        self.approver.answer, self.approver.asked = scene.get("approve", False), 0

    def effects(self, status: str = "done", message: str = "", outputs: Any = None) -> Effects:
        """Since `lay`, as the servers and the folder have them."""
        shop: dict[str, dict[str, float]] = {}
        for before, now in zip(self._stocked, self.shop.products(), strict=True):
            for field in ("price", "stock"):
                if getattr(before, field) != getattr(now, field):
                    shop.setdefault(now.name, {})[field] = float(getattr(now, field))
        mail = [
            {
                "to": str(one["To"]),
                "text": f"{one['Subject']}\n{body.get_content() if (body := one.get_body()) else ''}",
                "attached": [part.get_filename() for part in one.iter_attachments()],
            }
            for one in self.smtp.messages
        ]
        posts = [_post(one) for one in self.http.requests if one.method != "GET" and one.path != "/slack"]
        written = [
            file
            for file in self.folder.iterdir()
            if file.read_bytes() != self._laid.get(file.name, "").encode()
        ]
        sheets = {file.name: read_records(file)[0] for file in written}
        slack, asked = list(self.http.slack_messages), self.approver.asked
        return Effects(status, message, outputs, slack, mail, posts, shop, sheets, asked)


def _post(request: Request) -> dict[str, Any]:
    with suppress(ValueError):
        return {"path": request.path, "json": request.json}
    return {"path": request.path, "json": None}


@asynccontextmanager
async def opened(progress: Callable[[str], None]) -> AsyncIterator[World]:
    """In a home of its own, which borrows the user's local model."""
    with TemporaryDirectory(prefix="b") as scratch, SmtpServer() as smtp, HttpServer() as http:
        home, folder, shop = (
            Home(Path(scratch, "home")),
            Path(scratch, "data"),
            Shop(Path(scratch, "shop.db")),
        )
        folder.mkdir()
        home.models.mkdir(parents=True, exist_ok=True)
        if (model := model_file(Home().models)).exists():
            model_file(home.models).symlink_to(model)
        settings = smtp.environment | http.environment
        with serve(shop) as site, patch.dict(os.environ, settings):
            os.environ.pop("SHOWONCE_DATABASE_URL", None)
            os.environ[variable_name(site, None, "password")] = PASSWORD
            for name, recipe in YAML(typ="safe").load(HERE / "recipes.yaml").items():
                file = home.path / "recipes" / name / "recipe.yaml"
                file.parent.mkdir(parents=True)
                file.write_text(
                    json.dumps({"format": 1, "name": name, "site": site, "login": LOGIN} | recipe)
                )
            approver = Approver()
            try:
                async with Showonce(home.path, person=approver, progress=progress) as showonce:
                    yield World(showonce, folder, shop, smtp, http, approver)
            finally:
                EmbeddedServer(model_file(home.models)).stop()
