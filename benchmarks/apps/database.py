"""Reading and seeding an app's SQLite file from outside, while the app runs."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from ..content import Snapshot


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path

    def query(self, sql: str, *arguments: object) -> list[dict[str, Any]]:
        with closing(sqlite3.connect(self.path, timeout=20)) as connection, connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, arguments)]

    def restore(self, seed: Path) -> None:
        with closing(sqlite3.connect(seed)) as source, closing(sqlite3.connect(self.path)) as target:
            source.backup(target)

    def records(self, queries: Mapping[str, str]) -> Snapshot:
        """Each kind's query gives an id, a name and the record's other fields."""
        return {(kind, row.pop("id")): row for kind, sql in queries.items() for row in self.query(sql)}

    def other_tables(self, known: set[str]) -> Snapshot:
        """Every row of the remaining tables, so that a write nobody foresaw shows too."""
        tables = {row["name"] for row in self.query("select name from sqlite_master where type = 'table'")}
        unknown = [table for table in tables - known if not table.startswith("sqlite_")]
        return {
            (table, repr(row)): {"name": repr(row)[:200]}
            for table in unknown
            for row in self.query(f'select * from "{table}"')
        }

    def copy_row(self, table: str, where: str, value: object, /, **changed: object) -> int:
        """Insert a copy of the first row whose column `where` holds `value`, and return its id."""
        row = self.query(f'select * from "{table}" where "{where}" = ?', value)[0] | changed
        row.pop("id", None)
        columns, marks = ", ".join(f'"{column}"' for column in row), ", ".join("?" * len(row))
        sql = f'insert into "{table}" ({columns}) values ({marks}) returning rowid as id'
        return self.query(sql, *row.values())[0]["id"]
