"""The database's tables as they are now. A change here needs a migration and a new REVISION."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()

# Times are seconds since 1970, which sort and compare alike in every database.
claims = Table(
    "claims",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("step_key", Text, primary_key=True),
    Column("iteration", Text, primary_key=True),
    Column("claimed_at", Double, nullable=False),
    Column("outcome", Text),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("recipe", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("has_pictures", Boolean, nullable=False),
    Column("result", Text, nullable=False),
    Index("runs_by_time", "started_at"),
    Index("runs_with_pictures", "has_pictures", "started_at"),
)

repairs = Table(
    "repairs",
    metadata,
    Column("recipe", Text, primary_key=True),
    Column("origin", Text, primary_key=True),
    Column("step_key", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("repair", Text, nullable=False),
    Column("remedy", Text, nullable=False),
    Column("rejected", Boolean, nullable=False),
    Column("kept_at", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("key", Text, primary_key=True),
    Column("round", Integer, nullable=False),
    Column("restarting", Boolean, nullable=False),
)

job_rows = Table(
    "job_rows",
    metadata,
    Column("job_key", Text, primary_key=True),
    Column("row_key", Text, primary_key=True),
    Column("attempt", Integer, nullable=False),
    Column("outcome", Text, nullable=False),
)
