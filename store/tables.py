"""The database's tables as they are now. A change here needs a migration and a new REVISION."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

REVISION = "0006"

metadata = MetaData()  # a `key` is the name in code of a column that is stored under an older one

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
    Column("number", Integer, primary_key=True),  # counts up, so the oldest are found without counting
    Column("id", Text, nullable=False, unique=True),
    Column("recipe", Text, nullable=False),
    Column("schedule", Text),
    Column("is_workflow", Boolean, nullable=False, server_default=false()),
    Column("status", Text, nullable=False),
    Column("started_at", Double, nullable=False),
    Column("has_pictures", Boolean, nullable=False),
    Column("result", Text, nullable=False),
    Index("runs_by_time", "started_at"),
    Index("runs_by_recipe", "recipe", "started_at"),
    Index("runs_by_status", "status", "started_at"),
    Index("runs_by_schedule", "schedule", "started_at"),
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
    Column("remedy", Text, key="action", nullable=False),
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
    Column("ended_at", Double),
    Column("run_id", Text),  # as in the outcome, which a shared database cannot search
    Index("job_rows_by_run", "run_id"),
)

# What each job's file held when it was last run.
job_sheets = Table(
    "job_sheets",
    metadata,
    Column("job_key", Text, primary_key=True),
    Column("recipe", Text, nullable=False),
    Column("site", Text, nullable=False),
    Column("used_at", Double, nullable=False),
    Column("listing", Text, nullable=False),
)

# A run that waits for a worker, or is in one's hands. It leaves as its result enters `runs`.
queued_runs = Table(
    "tickets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("recipe", Text, nullable=False),
    Column("schedule", Text),
    Column("sheet", Text),
    Column("parcel", Text, key="payload", nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("token", Text, nullable=False),  # of the one attempt that may claim a commit or end the run
    Column("stops", Integer, nullable=False),
    Column("losses", Integer, nullable=False),  # attempts that ended with their worker
    Column("worker", Text),
    Column("cancelled", Boolean, nullable=False),
    Column("waits_at", Text),  # the position of the call at which a workflow waits for approval
    Column("held_back", Boolean, nullable=False, server_default=false()),  # a row, until its turn comes
    Column("at_once", Integer, nullable=False, server_default="1"),  # how many of its sheet's rows may run
    Index("tickets_by_worker", "worker"),
    Index("tickets_by_sheet", "sheet", "queued_at"),
    Index("tickets_by_schedule", "schedule"),
)

# One row, which in a shared database only the right SHOWONCE_QUEUE_KEY opens.
key_check = Table("key_check", metadata, Column("id", Integer, primary_key=True), Column("proof", Text))

workers = Table(
    "workers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("alive_until", Double, nullable=False),  # by the database's clock
)

schedules = Table(
    "schedules",
    metadata,
    Column("name", Text, primary_key=True),
    Column("schedule", Text, nullable=False),
    Column("copies", Text),  # its payloads, if it was told to keep them
    Column("last_rows", Text),  # the run of each row of its sheet, as that was when it last ran
    Column("next_at", Double),  # none while paused
    Column("fired_at", Double),  # its runs from then on are those of its last time
    Index("schedules_by_time", "next_at"),
)

# A scheduled run's tables and downloads, until they are in their folder or on their way by mail.
deliveries = Table(
    "deliveries",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("way", Text, primary_key=True),
    Column("schedule", Text, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),
)

# Recipe versions and files to upload, each named by its content.
input_files = Table(
    "input_files",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("stored_at", Double, nullable=False),
)

output_files = Table(
    "output_files",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("path", Text, primary_key=True),  # within the run's folder
    Column("content", LargeBinary, nullable=False),
    Column("stored_at", Double, nullable=False),
)

notices = Table(
    "notices",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("due_at", Double, nullable=False),
)

# The journal of each workflow's run.
calls = Table(
    "calls",
    metadata,
    Column("run_id", Text, primary_key=True),
    Column("position", Text, primary_key=True),
    Column("entry", Text, nullable=False),
)

# The folders whose new mail starts a workflow.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("workflow", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("every", Integer, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("validity", BigInteger, nullable=False),  # the server's UIDVALIDITY
    Column("last_uid", BigInteger, nullable=False),
    Column("renumbered_to", BigInteger, nullable=False),  # up to this uid, a message may be an old one
    Column("trouble", Text),
    Column("parcel", Text, key="payload"),  # where workers cannot read the home folder
    Column("sealed", Text),  # and the password, for them
    Column("senders", Text),  # whose mail counts
)

seen_mail = Table(
    "seen_mail",
    metadata,
    Column("workflow", Text, primary_key=True),
    Column("key", Text, primary_key=True),
)
