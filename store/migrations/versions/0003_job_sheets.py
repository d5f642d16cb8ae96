"""Keep what each job's file held, and when each row ended, so that a saved row is known in any file."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("job_rows", sa.Column("ended_at", sa.Double))
    op.create_table(
        "job_sheets",
        sa.Column("job_key", sa.Text, primary_key=True),
        sa.Column("recipe", sa.Text, nullable=False),
        sa.Column("site", sa.Text, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
        sa.Column("listing", sa.Text, nullable=False),
    )
