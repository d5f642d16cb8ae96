"""Create the ledger, the run history, the repairs and the jobs."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, Text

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
        Column("id", Text, primary_key=True),
        Column("recipe", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("started_at", Double, nullable=False),
        Column("has_pictures", Boolean, nullable=False),
        Column("result", Text, nullable=False),
    )
    op.create_index("runs_by_time", "runs", ["started_at"])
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
