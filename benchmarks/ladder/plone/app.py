"""Plone's Classic UI over a town library's site."""

import json
import shutil
import socket
from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, ClassVar

from ...apps.base import PASSWORD, App, Release, run
from ...content import Snapshot

# Plone's packages do not pin each other, and later ones belong to its next release.
DEPENDENCIES_AS_OF = "2025-10-03"


class Plone(App):
    name = "plone"
    versions: ClassVar[dict[Release, str]] = {"old": "6.1.3"}
    login_path = "/login"
    session_cookie = "__ac"

    def install(self) -> None:
        self.install_python(f"Products.CMFPlone=={self.version}", f"--exclude-newer={DEPENDENCIES_AS_OF}")
        home = self.installed / "seed"
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir()
        (self.installed / "templates").mkdir(exist_ok=True)
        run(self.python, self.site / "seed.py", self.user, PASSWORD, cwd=home, env=self.environment())

    def environment(self) -> dict[str, str]:
        return {
            "TZ": "UTC",
            "CHAMELEON_CACHE": str(self.installed / "templates"),  # or each start compiles every page anew
            "PTS_LANGUAGES": "en",
            "zope_i18n_allowed_languages": "en",
            "zope_i18n_compile_mo_files": "true",
        }

    def prepare(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.control_port: int = probe.getsockname()[1]

    def command(self) -> Sequence[str | Path]:
        ports = [str(self.port), str(self.control_port)]
        return [self.python, self.site / "serve.py", self.installed / "seed", *ports]

    def _control(self, path: str) -> Any:
        with closing(HTTPConnection("127.0.0.1", self.control_port)) as connection:
            connection.request("POST", path)
            return json.load(connection.getresponse())

    def reset(self) -> None:
        self._control("/reset")

    def snapshot(self) -> Snapshot:
        return {(kind, key): fields for kind, key, fields in self._control("/snapshot")}


APP = Plone
