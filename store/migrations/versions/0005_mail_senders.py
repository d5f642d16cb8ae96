"""Let a watched folder name its senders. One that names none goes on taking anyone's mail."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("mailboxes", Column("senders", Text))
