"""Make a town library's site in the current folder: seed.py USER PASSWORD."""

import sys
from datetime import datetime, timedelta
from pathlib import Path

import instance
import pytz
import sample
import transaction
import Zope2

# Plone's modules expect a configured Zope when they are imported.
instance.start(instance.file_storage(Path.cwd()))

from AccessControl.SecurityManagement import newSecurityManager  # noqa: E402
from AccessControl.users import system  # noqa: E402
from plone.app.textfield.value import RichTextValue  # noqa: E402
from plone.dexterity.utils import createContentInContainer  # noqa: E402
from plone.namedfile.file import NamedBlobFile  # noqa: E402
from Products.CMFPlone.factory import addPloneSite  # noqa: E402
from Testing.makerequest import makerequest  # noqa: E402
from zope.component.hooks import setSite  # noqa: E402
from zope.globalrequest import setRequest  # noqa: E402

TRANSITIONS = {"published": "publish", "pending": "submit"}


def add_user(site, login, name, password, roles=("Member",)):
    site.acl_users.userFolderAddUser(login, password, roles, [])
    member = site.portal_membership.getMemberById(login)
    # An earlier visit spares the user the page for first logins.
    visit = {"login_time": "2025/01/06", "last_login_time": "2025/01/06"}
    member.setMemberProperties({"fullname": name, "email": f"{login}@example.com", **visit})


def add(folder, kind, title, state="published", **fields):
    item = createContentInContainer(folder, kind, title=title, **fields)
    if state in TRANSITIONS:
        folder.portal_workflow.doActionFor(item, TRANSITIONS[state])
    return item


def body(text):
    return RichTextValue(f"<p>{text}</p>", "text/html", "text/x-html-safe")


def add_content(site):
    site.text = body("Six branches, one card. Borrow, study and meet with us.")
    folders = {title: add(site, "Folder", title) for title in sample.FOLDERS}
    for folder, titles in sample.PAGES.items():
        for title in titles:
            text = body("Ask at the desk of any branch for details.")
            summary = "What members and visitors need to know."
            tags = (sample.PAGE_TAGS[title],)
            add(folders[folder], "Document", title, description=summary, text=text, subject=tags)
    for title, state in sample.NEWS.items():
        add(folders["News"], "News Item", title, state, text=body("The branch's staff can tell you more."))
    for n, (title, (place, contact)) in enumerate(sample.EVENTS.items()):
        start = datetime(2036, 3, 3, 16, tzinfo=pytz.utc) + timedelta(days=2 * n)
        times = {"start": start, "end": start + timedelta(hours=2)}
        add(folders["Events"], "Event", title, location=place, contact_name=contact, **times)
    for title in sample.FILES:
        file = NamedBlobFile(b"Name:\nAddress:\n", "text/plain", f"{title.lower().replace(' ', '-')}.txt")
        add(folders["Forms"], "File", title, None, file=file)


def main(user, password):
    app = makerequest(Zope2.app())
    app.REQUEST["PARENTS"] = [app]
    setRequest(app.REQUEST)
    newSecurityManager(None, system)
    profiles = ["plone.app.contenttypes:default", "plonetheme.barceloneta:default"]
    site = addPloneSite(app, "Plone", title=sample.SITE, extension_ids=profiles, portal_timezone="UTC")
    setSite(site)
    # Plone leaves its theme off for visitors to 127.0.0.1.
    site.portal_registry["plone.app.theming.interfaces.IThemeSettings.hostnameBlacklist"] = []
    add_user(site, user, "Site manager", password, ["Manager", "Member"])
    for login, name in sample.USERS.items():
        add_user(site, login, name, password)
    newSecurityManager(None, site.acl_users.getUserById(user).__of__(site.acl_users))
    add_content(site)
    transaction.commit()
    Zope2.DB.close()


main(*sys.argv[1:])
