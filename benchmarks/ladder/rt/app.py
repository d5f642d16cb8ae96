"""Request Tracker from Debian, on SQLite and its own Plack server."""

import html
import json
import quopri
import re
from base64 import b64decode
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from ...apps.base import PASSWORD, USER, App, Release, run
from ...apps.database import Database
from ...apps.sites.rt.sample import CUSTOMERS, QUEUES, STAFF, TICKETS
from ...content import Snapshot
from .. import debian

# Debian calls each of them lib<name>-perl.
PERL_LIBRARIES = """
    apache-session business-hours cgi-emulate-psgi cgi-pm cgi-psgi class-accessor clone convert-color
    cpanel-json-xs crypt-eksblowfish crypt-x509 css-minifier-xs css-squish data-guid data-ical
    data-page-pageset date-extract date-manip datetime datetime-format-natural datetime-locale dbd-sqlite3
    dbi dbix-searchbuilder devel-globaldestruction email-address email-address-list encode encode-detect
    encode-hanextra file-sharedir file-which gd-graph gd-text gnupg-interface graphviz html-formatexternal
    html-formattext-withlinks html-formattext-withlinks-andtables html-gumbo html-mason
    html-mason-psgihandler html-quoted html-rewriteattributes html-scrubber http-message ipc-run ipc-run3
    javascript-minifier-xs json list-moreutils locale-maketext-fuzzy locale-maketext-lexicon log-dispatch
    mailtools mime-tools mime-types module-path module-refresh module-versions-report moose moosex-nonmoose
    moosex-role-parameterized net-cidr net-ip net-ldap net-ssleay parallel-forkmanager path-dispatcher
    perlio-eol plack pod-parser regexp-common regexp-common-net-cidr regexp-ipv6 role-basic scope-upper
    string-shellquote symbol-global-name term-readkey text-autoformat text-password-pronounceable
    text-quoted text-template text-wikiformat text-worddiff text-wrapper time-parsedate timedate
    tree-simple universal-require uri web-machine www xml-rss xml-simple
"""
CONTENT = {
    "ticket": """select t.id, Subject as name, q.Name as queue, Status as status, Priority as priority,
        nullif(u.Name, 'Nobody') as owner, nullif(EffectiveId, t.id) as merged_into,
        nullif(Type, 'ticket') as type, FinalPriority, TimeEstimated, TimeWorked, TimeLeft, SLA,
        nullif(Starts, '1970-01-01 00:00:00') as starts, nullif(Due, '1970-01-01 00:00:00') as due
        from Tickets t join Queues q on q.id = Queue join Users u on u.id = Owner""",
    # A ticket's roles are groups. Its owner is listed with the ticket.
    "watcher": """select g.id || ' ' || MemberId as id, Subject as name, g.Name as role, EmailAddress as email
        from GroupMembers join Groups g on g.id = GroupId join Tickets t on t.id = Instance
        left join Users u on u.id = MemberId where Domain = 'RT::Ticket-Role' and g.Name != 'Owner'""",
    "member": """select m.id, g.Name as name, MemberId from GroupMembers m join Groups g on g.id = GroupId
        where Domain not in ('RT::Ticket-Role', 'ACLEquivalence')
        and g.Name not in ('Everyone', 'Unprivileged')""",
    "group": "select id, Name as name, Description from Groups where Domain = 'UserDefined'",
    "disabled": "select id, id as name from Principals where Disabled",
    "user": """select id, Name as name, EmailAddress, RealName, NickName, Password, Organization, Signature,
        WorkPhone, MobilePhone, Lang, Timezone from Users""",
    "attribute": """select id, Name as name, ObjectType, ObjectId, Content from Attributes
        where Name != 'RecentlyViewedTickets'""",
}
# Notices that Request Tracker writes by itself have other types.
MESSAGE_PARTS = """select a.id, t.Subject as name, x.Type as type, Filename, ContentEncoding, Headers,
    cast(Content as blob) as Content from Attachments a join Transactions x on x.id = TransactionId
    join Tickets t on t.id = ObjectId and ObjectType = 'RT::Ticket'
    where ContentType not like 'multipart/%' and x.Type not like '%EmailRecord'"""
LISTED = {"Tickets", "Groups", "GroupMembers", "Principals", "Users", "Attributes", "Attachments"}
BOOKKEEPING = {"Transactions", "CachedGroupMembers"}


class RequestTracker(App):
    name = "rt"
    versions: ClassVar[dict[Release, str]] = {"old": "5.0.3"}
    login_path = "/NoAuth/Login.html"
    session_cookie = "RT_SID_"

    @property
    def root(self) -> Path:
        return self.installed / "root"

    @property
    def program(self) -> Path:
        return self.root / "usr/share/request-tracker5"

    @property
    def database(self) -> Database:
        return Database(self.data / "rt.sqlite3")

    def install(self) -> None:
        debian.install("starlet", *(f"lib{name}-perl" for name in PERL_LIBRARIES.split()))
        debian.unpack(self.root, self.version, "request-tracker5")
        debian.replace(self.program / "lib/RT/Generated.pm", "'/", f"'{self.root}/")
        settings = self._settings(self.root)
        setup = self.root / "usr/sbin/rt-setup-database-5"
        run("perl", setup, "--action", "init", "--skip-create", env=settings)
        sample = self.root / "sample.json"
        people = {"user": USER, "password": PASSWORD, "staff": STAFF, "customers": CUSTOMERS}
        sample.write_text(json.dumps(people | {"queues": QUEUES, "tickets": list(TICKETS.values())}))
        run("perl", self.site / "seed.pl", sample, env=settings)

    def _settings(self, data: Path) -> dict[str, str]:
        return {
            "PERL5LIB": str(self.program / "lib"),
            "RT_SITE_CONFIG": str(self.site / "config.pm"),
            "RT_SITE_CONFIG_DIR": str(data),  # not Debian's folder, which turns on a log under /var
            "RT_DATA": str(data),
        }

    def environment(self) -> dict[str, str]:
        return self._settings(self.data) | {"RT_PORT": str(self.port)}

    def command(self) -> Sequence[str | Path]:
        server = ["--server=Starlet", "--max-workers=3", "--max-reqs-per-child=100000", "--env=deployment"]
        return ["plackup", *server, f"--listen=127.0.0.1:{self.port}", self.site / "serve.psgi"]

    def reset(self) -> None:
        self.database.restore(self.root / "rt.sqlite3")

    def snapshot(self) -> Snapshot:
        parts = dict(_message_part(row) for row in self.database.query(MESSAGE_PARTS))
        return self.database.records(CONTENT) | parts | self.database.other_tables(LISTED | BOOKKEEPING)


def _message_part(row: dict[str, Any]) -> tuple[tuple[str, object], dict[str, Any]]:
    """An attached file, or a message's words without the editor's markup."""
    decode = {"base64": b64decode, "quoted-printable": quopri.decodestring}.get(row["ContentEncoding"], bytes)
    content = decode(row["Content"] or b"").decode(errors="replace")
    part = {"name": row["name"], "type": row["type"]}
    if row["Filename"]:
        return ("file", row["id"]), part | {"file": row["Filename"], "content": content}
    text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", content)).split())
    copies = re.findall(r"(?im)^RT-Send-B?cc: *(\S.*)", row["Headers"] or "")
    return ("message", row["id"]), part | {"text": text, "copies": copies}


APP = RequestTracker
