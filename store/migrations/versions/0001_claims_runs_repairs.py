"""Create the ledger, the run history, the repairs, the jobs, the queue, schedules, journals and mailboxes."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text, false

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "claims",
        Column("run_id", Text, primary_key=True),
        Column("step_key", Text, primary_key=True),
        Column("iteration", Text, primary_key=True),
        Column("claimed_at", Double, nullable=False),
        Column("outcome", Text),
    )
    op.create_table(
        "runs",
        Column("number", Integer, primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        Column("recipe", Text, nullable=False),
        Column("schedule", Text),
        Column("is_workflow", Boolean, nullable=False, server_default=false()),
        Column("status", Text, nullable=False),
        Column("started_at", Double, nullable=False),
        Column("has_pictures", Boolean, nullable=False),
        Column("result", Text, nullable=False),
    )
    op.create_index("runs_by_time", "runs", ["started_at"])
    op.create_index("runs_by_recipe", "runs", ["recipe", "started_at"])
    op.create_index("runs_by_status", "runs", ["status", "started_at"])
    op.create_index("runs_by_schedule", "runs", ["schedule", "started_at"])
    op.create_index("runs_with_pictures", "runs", ["has_pictures", "started_at"])
    op.create_table(
        "repairs",
        Column("recipe", Text, primary_key=True),
        Column("origin", Text, primary_key=True),
        Column("step_key", Text, primary_key=True),
        Column("id", Text, primary_key=True),
        Column("repair", Text, nullable=False),
        Column("remedy", Text, nullable=False),
        Column("rejected", Boolean, nullable=False),
        Column("kept_at", Double, nullable=False),
    )
    op.create_table(
        "jobs",
        Column("key", Text, primary_key=True),
        Column("round", Integer, nullable=False),
        Column("restarting", Boolean, nullable=False),
    )
    op.create_table(
        "job_rows",
        Column("job_key", Text, primary_key=True),
        Column("row_key", Text, primary_key=True),
        Column("attempt", Integer, nullable=False),
        Column("outcome", Text, nullable=False),
    )
    op.create_table(
        "tickets",
        Column("id", Text, primary_key=True),
        Column("recipe", Text, nullable=False),
        Column("schedule", Text),
        Column("sheet", Text),
        Column("parcel", Text, nullable=False),
        Column("queued_at", Double, nullable=False),
        Column("token", Text, nullable=False),
        Column("stops", Integer, nullable=False),
        Column("losses", Integer, nullable=False),
        Column("worker", Text),
        Column("cancelled", Boolean, nullable=False),
        Column("waits_at", Text),
    )
    op.create_index("tickets_by_worker", "tickets", ["worker"])
    op.create_index("tickets_by_sheet", "tickets", ["sheet"])
    op.create_index("tickets_by_schedule", "tickets", ["schedule"])
    op.create_table(
        "workers",
        Column("id", Text, primary_key=True),
        Column("alive_until", Double, nullable=False),
    )
    op.create_table(
        "schedules",
        Column("name", Text, primary_key=True),
        Column("schedule", Text, nullable=False),
        Column("copies", Text),
        Column("next_at", Double),
    )
    op.create_index("schedules_by_time", "schedules", ["next_at"])
    op.create_table(
        "input_files",
        Column("digest", Text, primary_key=True),
        Column("content", LargeBinary, nullable=False),
        Column("stored_at", Double, nullable=False),
    )
    op.create_table(
        "output_files",
        Column("run_id", Text, primary_key=True),
        Column("path", Text, primary_key=True),
        Column("content", LargeBinary, nullable=False),
        Column("stored_at", Double, nullable=False),
    )
    op.create_table(
        "notices",
        Column("run_id", Text, primary_key=True),
        Column("text", Text, nullable=False),
        Column("made_at", Double, nullable=False),
        Column("due_at", Double, nullable=False),
    )
    op.create_table(
        "calls",
        Column("run_id", Text, primary_key=True),
        Column("position", Text, primary_key=True),
        Column("entry", Text, nullable=False),
    )
    op.create_table(
        "mailboxes",
        Column("workflow", Text, primary_key=True),
        Column("address", Text, nullable=False),
        Column("every", Integer, nullable=False),
        Column("due_at", Double, nullable=False),
        Column("validity", BigInteger, nullable=False),
        Column("last_uid", BigInteger, nullable=False),
        Column("renumbered_to", BigInteger, nullable=False),
        Column("trouble", Text),
        Column("parcel", Text),
        Column("sealed", Text),
    )
    op.create_table(
        "seen_mail",
        Column("workflow", Text, primary_key=True),
        Column("key", Text, primary_key=True),
    )
