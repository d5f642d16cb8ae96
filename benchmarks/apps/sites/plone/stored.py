"""What the site's database holds, as (kind, id, fields)."""

import html
from datetime import datetime

from Acquisition import aq_base, aq_parent
from plone.app.textfield.value import RichTextValue
from plone.dexterity.utils import iterSchemata
from plone.namedfile.file import NamedBlobFile
from z3c.relationfield import RelationValue
from zope.component.hooks import site as current_site
from zope.schema import getFields

# The title is the record's name. A change note goes to the history, and the rest are the same for all.
LEFT_OUT = {"title", "changeNote", "language", "creators", "versioning_enabled"}
PROFILE = ["fullname", "email", "location", "description", "home_page"]


def plain(value):
    if isinstance(value, RichTextValue):
        return html.unescape(value.raw or "").strip()
    if isinstance(value, NamedBlobFile):
        return [value.filename, value.data.decode(errors="replace")]
    if isinstance(value, RelationValue):
        return value.to_path
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, list | tuple):
        return sorted(map(plain, value), key=str) or None
    # A form stores an empty field as "", False or None, whichever it was before.
    return value or None


def content(item, site):
    fields = {
        name: plain(getattr(schema(item), name, None))
        for schema in iterSchemata(item)
        for name in getFields(schema).keys() - LEFT_OUT
    }
    fields |= {
        "name": item.Title(),
        "id": item.getId(),
        "folder": None if item is site else aq_parent(item).Title(),
        "state": site.portal_workflow.getInfoFor(item, "review_state", None),
        "shared": [
            f"{who}: {role}" for who, roles in item.get_local_roles() for role in roles if role != "Owner"
        ],
        "blocks_inherited_roles": bool(getattr(aq_base(item), "__ac_local_roles_block__", False)),
        "view": [getattr(aq_base(item), name, None) for name in ["layout", "default_page"]],
    }
    if not any(fields["view"]):
        del fields["view"]
    yield item.portal_type.lower(), item.UID(), fields
    if aq_base(item).isPrincipiaFolderish:
        for child in item.contentValues():
            yield from content(child, site)


def records(site):
    with current_site(site):
        yield from content(site, site)
        users = site.acl_users
        for user in users.getUsers():
            profile = {name: user.getProperty(name) or None for name in PROFILE}
            access = {
                "roles": sorted(users.portal_role_manager._principal_roles.get(user.getId(), ())),
                "groups": sorted(set(user.getGroups()) - {"AuthenticatedUsers"}),
                "password": users.source_users._user_passwords[user.getId()].decode(),
            }
            yield "user", user.getId(), {"name": user.getUserName(), **profile, **access}
        for group in users.source_groups.getGroupIds():
            roles = sorted(users.portal_role_manager._principal_roles.get(group, ()))
            yield "group", group, {"name": group, "roles": roles}
        for name, value in site.portal_registry.records._values.items():
            yield "setting", name, {"name": name, "value": value}
