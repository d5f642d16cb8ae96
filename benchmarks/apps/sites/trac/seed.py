"""Make a Trac environment with the sample project in it: seed.py FOLDER USER PASSWORD."""

import sys
from datetime import UTC, datetime, timedelta

from acct_mgr.api import AccountManager
from sample import COMPONENTS, DEVELOPERS, MILESTONES, PROJECT, TICKETS, VERSIONS, WIKI
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket, Version
from trac.wiki.model import WikiPage

folder, user, password = sys.argv[1:]
OPTIONS = [
    ("project", "name", PROJECT),
    ("project", "descr", "Software for lending libraries"),
    ("header_logo", "src", "common/trac_banner.png"),
    ("header_logo", "alt", PROJECT),
    ("trac", "default_timezone", "UTC"),
    ("notification", "smtp_enabled", "false"),
    # Trac itself leaves the login to the web server. The plugin gives it a form.
    ("components", "trac.web.auth.LoginModule", "disabled"),
    ("components", "acct_mgr.web_ui.LoginModule", "enabled"),
    ("components", "acct_mgr.api.AccountManager", "enabled"),
    ("components", "acct_mgr.db.SessionStore", "enabled"),
    ("components", "acct_mgr.pwhash.HtDigestHashMethod", "enabled"),
    ("account-manager", "password_store", "SessionStore"),
    ("account-manager", "hash_method", "HtDigestHashMethod"),
    ("account-manager", "reset_password", "false"),
]
env = Environment(folder, create=True, options=OPTIONS)


def insert(record, **fields):
    for field, value in fields.items():
        setattr(record, field, value)
    record.insert()


def write_page(name, text):
    page = WikiPage(env, name)
    page.text = text
    page.save(user, "")


for name in [user, *DEVELOPERS]:
    env.db_transaction("insert into session values (%s, 1, 0)", (name,))
AccountManager(env).set_password(user, password)
# A private tracker: a visitor who is not signed in sees nothing.
env.db_transaction("update permission set username = 'authenticated' where username = 'anonymous'")
PermissionSystem(env).grant_permission(user, "TRAC_ADMIN")

for table in ["component", "milestone", "version"]:
    env.db_transaction(f"delete from {table}")
for name, (owner, _) in COMPONENTS.items():
    insert(Component(env), name=name, owner=owner)
for name, day in MILESTONES.items():
    insert(Milestone(env), name=name, due=datetime.fromisoformat(f"{day}T18:00Z"))
for name in VERSIONS:
    insert(Version(env), name=name)
for number, fields in TICKETS.items():
    ticket = Ticket(env)
    ticket.populate(fields)
    ticket.insert(when=datetime(2025, 1, 6, 9, tzinfo=UTC) + timedelta(days=number))

for name, text in WIKI.items():
    write_page(name, text)
write_page("WikiStart", f"= {PROJECT}\n\n" + "".join(f" * {name}\n" for name in sorted(WIKI)))
