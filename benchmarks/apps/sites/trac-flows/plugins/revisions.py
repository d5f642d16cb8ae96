"""Each component is one change of flow. None is on until trac.ini enables it."""

from pathlib import Path

from trac.core import Component, implements
from trac.ticket.api import ITicketManipulator
from trac.web.api import IRequestFilter
from trac.web.chrome import ITemplateProvider, add_script

SITE = Path(__file__).parent.parent


class Files(Component):
    implements(ITemplateProvider)

    def get_templates_dirs(self):
        return [str(SITE / "templates")]

    def get_htdocs_dirs(self):
        return [("revisions", str(SITE / "htdocs"))]


class Rule(Component):
    abstract = True
    implements(ITicketManipulator)

    def prepare_ticket(self, req, ticket, fields, actions):
        pass


class Filter(Component):
    abstract = True
    implements(IRequestFilter)

    def pre_process_request(self, req, handler):
        return handler

    def post_process_request(self, req, template, data, metadata):
        if data:
            self.revise(req, template, data)
        return template, data, metadata

    def revise(self, req, template, data):
        pass


class BranchRequired(Rule):
    def validate_ticket(self, req, ticket):
        if "submit" in req.args and not ticket.exists and not ticket["branch"]:
            yield "branch", "Say at which library branch this was seen."


class CauseRequired(Rule):
    def validate_ticket(self, req, ticket):
        if "submit" in req.args and req.args.get("action") == "resolve" and not ticket["root_cause"]:
            yield "root_cause", "A ticket cannot be closed without a root cause."


class WikiReview(Filter):
    def pre_process_request(self, req, handler):
        saving = req.method == "POST" and req.path_info.startswith("/wiki") and "save" in req.args
        return self if saving and "reviewed" not in req.args else handler

    def process_request(self, req):
        return "wiki_review.html", {"posted": dict(req.args)}


class StraightToTicket(Filter):
    def pre_process_request(self, req, handler):
        if req.path_info == "/search" and "TICKET_VIEW" in req.perm:
            found = self.env.db_query("SELECT id FROM ticket WHERE summary = %s", (req.args.get("q", ""),))
            if len(found) == 1:
                req.redirect(req.href.ticket(found[0][0]))
        return handler


class PriorityAtTriage(Filter):
    def revise(self, req, template, data):
        if req.path_info == "/newticket":
            for field in data.get("fields", []):
                if field["name"] == "priority":
                    field["skip"] = True


class MilestoneSteps(Filter):
    def revise(self, req, template, data):
        if template == "milestone_edit.html" and not data["milestone"].exists:
            add_script(req, "revisions/milestone_steps.js")
