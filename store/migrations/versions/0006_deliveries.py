"""Add the tables that wait to be delivered, and when each schedule last fired."""

from alembic import op
from sqlalchemy import Column, Double, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("schedules", Column("fired_at", Double))
    op.create_index("job_rows_by_run", "job_rows", ["run_id"])
    op.create_table(
        "deliveries",
        Column("run_id", Text, primary_key=True),
        Column("way", Text, primary_key=True),
        Column("schedule", Text, nullable=False),
        Column("made_at", Double, nullable=False),
        Column("due_at", Double, nullable=False),
    )
