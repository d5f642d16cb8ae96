"""The actions that every workflow has."""

from ...store.home import Home
from ..action import Action
from ..grants import Grants
from .mail import mail_action
from .sheets import sheet_actions
from .web import Web, http_action, slack_action


def built_in_actions(home: Home, grants: Grants) -> list[Action]:
    """Without the agents, and without the two that only a durable run can perform (`steering`)."""
    web = Web(grants, home)
    return [
        *sheet_actions(grants, web),
        mail_action(home, grants),
        slack_action(home),
        http_action(web),
    ]
