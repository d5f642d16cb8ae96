"""Airflow's API server, with no scheduler behind it."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from ...apps.base import PASSWORD, USER, App, Release, run
from ...apps.database import Database
from ...content import Snapshot

# Airflow leaves its dependencies open, and later ones break it.
DEPENDENCIES_AS_OF = "2026-03-20"
CONTENT = {
    "variable": "select id, key as name, val as value, description from variable",
    "connection": """select id, conn_id as name, conn_type as type, nullif(description, '') as description,
        host, nullif(schema, '') as schema, login, nullif(password, '') as password, port,
        nullif(nullif(extra, '{}'), '') as extra from connection""",
    "pool": "select id, pool as name, slots, description, include_deferred from slot_pool",
    "dag": "select dag_id as id, dag_id as name, is_paused from dag",
    "run": """select r.id, dag_id as name, state, nullif(conf, '{}') as conf, n.content as note from dag_run r
        left join dag_run_note n on n.dag_run_id = r.id""",
}
CONTENT_TABLES = {"variable", "connection", "slot_pool", "dag", "dag_run", "dag_run_note"}
# Task instances come with a run, which shows by itself.
BOOKKEEPING = {"log", "job", "task_instance", "dag_bundle", "dag_code", "serialized_dag"}


class Airflow(App):
    name = "airflow"
    versions: ClassVar[dict[Release, str]] = {"old": "3.1.8"}
    login_path = "/auth/token"
    session_cookie = "_token"

    @property
    def database(self) -> Database:
        return Database(self.data / "airflow.db")

    def install(self) -> None:
        self.install_python(f"apache-airflow=={self.version}", f"--exclude-newer={DEPENDENCIES_AS_OF}")
        home = self.installed / "seed"
        shutil.rmtree(home, ignore_errors=True)
        for step in (
            ["-m", "airflow", "db", "migrate"],
            ["-m", "airflow", "dags", "reserialize"],
            ["-m", "seed"],
        ):
            run(self.python, *step, cwd=self.installed, env=self._settings(home))

    def _settings(self, home: Path) -> dict[str, str]:
        return {
            "PYTHONPATH": str(self.site),
            "AIRFLOW_HOME": str(home),
            "AIRFLOW__CORE__DAGS_FOLDER": str(self.site / "dags"),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
            "AIRFLOW__CORE__FERNET_KEY": "",  # unencrypted, so that a snapshot can read the values
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(home / "passwords.json"),
            "AIRFLOW__API__PAGE_SIZE": "15",  # fifty cards of DAGs stall a small machine
            "AIRFLOW__API_AUTH__JWT_SECRET": "only-for-the-benchmark-" * 3,
        }

    def environment(self) -> dict[str, str]:
        return self._settings(self.data)

    def prepare(self) -> None:
        (self.data / "passwords.json").write_text(json.dumps({USER: PASSWORD}))
        self.reset()

    def command(self) -> Sequence[str | Path]:
        address = ["--host", "127.0.0.1", "--port", str(self.port)]
        return [self.python, "-m", "airflow", "api-server", "--apps", "core", "--workers", "1", *address]

    def reset(self) -> None:
        self.database.restore(self.installed / "seed/airflow.db")

    def snapshot(self) -> Snapshot:
        return self.database.records(CONTENT) | self.database.other_tables(CONTENT_TABLES | BOOKKEEPING)


APP = Airflow
