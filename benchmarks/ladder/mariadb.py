"""A private MariaDB server, on a socket in an app's data folder."""

import getpass
import shutil
import subprocess
import time
from pathlib import Path
from typing import Self
from xml.etree import ElementTree

from ..apps.base import START_SECONDS, run
from . import debian
from .php import PhpApp

Row = dict[str, str]
SETTINGS = (
    *("--character-set-server=utf8mb4", "--collation-server=utf8mb4_unicode_ci"),
    # Small files, no waiting for the disk: the data is thrown away.
    *("--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0"),
)


class MariaDB:
    def __init__(self, folder: Path) -> None:
        self.files = folder / "mariadb"
        self.socket = folder / "mariadb.sock"
        self.log = folder / "mariadb.log"
        self._options = ["--no-defaults", f"--datadir={self.files}", f"--user={getpass.getuser()}", *SETTINGS]

    def create(self) -> None:
        debian.install("mariadb-server-core", "mariadb-client-core")  # the programs without the service
        shutil.rmtree(self.files, ignore_errors=True)
        accounts = ["--auth-root-authentication-method=normal", "--skip-test-db", "--force"]
        run("mariadb-install-db", *self._options, *accounts)

    def start(self) -> None:
        command = ["/usr/sbin/mariadbd", *self._options, "--skip-networking", f"--socket={self.socket}"]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.socket.exists():
                return
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"MariaDB did not start:\n{self.log.read_text()[-2000:]}")

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def results(self, *statements: str) -> list[list[Row]]:
        """Run statements, and give the rows of each that selects. Every cell is text, and NULL is empty."""
        client = ["mariadb", "--no-defaults", f"--socket={self.socket}", "--user=root", "--xml"]
        done = subprocess.run(
            [*client, "--default-character-set=utf8mb4"],
            input=";\n".join(statements),
            capture_output=True,
            encoding="utf-8",
        )
        if done.returncode:
            raise RuntimeError(f"MariaDB refused a statement:\n{done.stderr[-2000:]}")
        return [
            [{cell.attrib["name"]: cell.text or "" for cell in row} for row in ElementTree.fromstring(result)]
            for result in done.stdout.split('<?xml version="1.0"?>')[1:]
        ]

    def query(self, sql: str) -> list[Row]:
        return self.results(sql)[0]


class MariaDBApp(PhpApp):
    """A PHP app whose `install` has left a server's files in `self.installed`."""

    def prepare(self) -> None:
        self.database = MariaDB(self.data)
        shutil.copytree(MariaDB(self.installed).files, self.database.files)
        self.database.start()
        try:
            self.reset()
        except BaseException:
            self.database.stop()
            raise

    def halt(self) -> None:
        super().halt()
        self.database.stop()


def insert(table: str, rows: list[Row]) -> str:
    def quoted(text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"

    values = ", ".join(f"({', '.join(map(quoted, row.values()))})" for row in rows)
    return f"insert into {table} ({', '.join(rows[0])}) values {values}"
