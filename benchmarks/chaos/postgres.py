"""A throwaway PostgreSQL on loopback, for this benchmark and the scheduler's tests."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg


def find_programs() -> Path | None:
    """The folder that holds initdb. Debian keeps it off the path."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


class Postgres:
    def __init__(self, *settings: str) -> None:
        self._programs = find_programs()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._settings = [
            f"port={self._port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            *settings,
        ]
        # The server refuses to run as root.
        import pwd  # Windows has none, and collects the tests too

        self._user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def __enter__(self) -> "Postgres":
        self._folder = Path(tempfile.mkdtemp(prefix="showonce-postgres-"))
        if self._user:
            os.chown(self._folder, self._user.pw_uid, self._user.pw_gid)
        self._run(
            "initdb", "--username=showonce", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C"
        )
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.crash()
        shutil.rmtree(self._folder)

    @property
    def pid(self) -> int:
        return int((self._folder / "data/postmaster.pid").read_text().split()[0])

    def url(self, database: str) -> str:
        return f"postgresql://showonce@127.0.0.1:{self._port}/{database}"

    def create(self, database: str, template: str = "template0") -> str:
        self.query("postgres", f"CREATE DATABASE {database} TEMPLATE {template}")
        return self.url(database)

    def query(self, database: str, sql: str) -> list[tuple]:
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def dump(self, database: str) -> str:
        return self._run("pg_dump", self.url(database))

    def start(self) -> None:
        options = " ".join(f"-c {setting}" for setting in self._settings)
        self._run("pg_ctl", "start", "--wait", "--timeout=120", "--log=log", f"--options={options}")

    def crash(self) -> None:
        """It ends at once, and must recover from its log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program: str, *arguments: str) -> str:
        user = (
            {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []} if self._user else {}
        )
        ended = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            env={"PGDATA": str(self._folder / "data"), "PATH": os.environ["PATH"], "LC_ALL": "C"},
            capture_output=True,
            text=True,
            **user,
        )
        if ended.returncode:
            raise RuntimeError(f"{program} failed: {ended.stderr}")
        return ended.stdout
