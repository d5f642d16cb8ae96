"""Add the key's check, the order of queued rows, a schedule's last rows, and the run of a job's row."""

import json

from alembic import op
from sqlalchemy import Boolean, Column, Integer, Text, column, false, select, table, update

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    key_check = op.create_table("key_check", Column("id", Integer, primary_key=True), Column("proof", Text))
    op.bulk_insert(key_check, [{"id": 1, "proof": None}])
    op.add_column("schedules", Column("last_rows", Text))
    op.add_column("tickets", Column("held_back", Boolean, nullable=False, server_default=false()))
    op.add_column("tickets", Column("at_once", Integer, nullable=False, server_default="1"))
    op.drop_index("tickets_by_sheet", "tickets")
    op.create_index("tickets_by_sheet", "tickets", ["sheet", "queued_at"])
    # Waiting rows were all dispatched at once. With a new token, each waits for its turn instead.
    tickets = table("tickets", column("sheet"), column("worker"), column("token", Text), column("held_back"))
    waiting = update(tickets).where(tickets.c.sheet.is_not(None), tickets.c.worker.is_(None))
    op.execute(waiting.values(held_back=True, token=tickets.c.token + "-in-turn"))

    op.add_column("job_rows", Column("run_id", Text))
    rows, connection = (
        table("job_rows", *map(column, ("job_key", "row_key", "outcome", "run_id"))),
        op.get_bind(),
    )
    for row in connection.execute(select(rows)).all():
        own = update(rows).filter_by(job_key=row.job_key, row_key=row.row_key)
        connection.execute(own.values(run_id=json.loads(row.outcome).get("id")))
