"""A small back office on React and MUI. Both releases build the same source with that year's libraries."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ..content import Snapshot
from .base import App, Release, run
from .database import Database

SHARED = ["@emotion/react@11.14.0", "@emotion/styled@11.14.1", "dayjs@1.11.23", "esbuild@0.28.2"]
LIBRARIES = {
    "old": ["@mui/x-date-pickers@6.20.2", "react@18.3.1", "react-dom@18.3.1"],
    "new": ["@mui/x-date-pickers@8.29.5", "react@19.3.1", "react-dom@19.3.1"],
}
CONTENT = {
    "customer": "select * from customers",
    "invoice": "select * from invoices",
    "settings": "select * from settings",
}


class BackOffice(App):
    name = "backoffice"
    versions: ClassVar[dict[Release, str]] = {"old": "5.18.0", "new": "7.3.11"}
    login_path = "/api/login"
    session_cookie = "office"

    @property
    def database(self) -> Database:
        return Database(self.data / "db.sqlite3")

    def install(self) -> None:
        here = self.installed
        packages = [f"@mui/material@{self.version}", *LIBRARIES[self.release], *SHARED]
        run("npm", "install", "--prefix", here, "--ignore-scripts", "--no-audit", "--no-fund", *packages)
        shutil.copytree(self.site, here / "source", dirs_exist_ok=True)
        bundle = ["source/main.jsx", "--bundle", "--minify", "--jsx=automatic", "--outfile=app.js"]
        run(here / "node_modules/.bin/esbuild", *bundle, cwd=here)
        (here / "db.sqlite3").unlink(missing_ok=True)
        run(sys.executable, self.site / "seed.py", cwd=here)

    def command(self) -> Sequence[str | Path]:
        return [sys.executable, self.site / "server.py", str(self.port), self.installed / "app.js"]

    def reset(self) -> None:
        self.database.restore(self.installed / "db.sqlite3")

    def snapshot(self) -> Snapshot:
        return self.database.records(CONTENT)

    def clone(self, kind: str, name: str, new_name: str) -> None:
        self.database.copy_row(f"{kind}s", "name", name, name=new_name)

    def rename(self, kind: str, name: str, new_name: str) -> None:
        self.database.query(f"update {kind}s set name = ? where name = ?", new_name, name)
