"""The stock shop, with an admin that is chosen on each request."""

from settings import *  # noqa: F403
from settings import INSTALLED_APPS, MIDDLEWARE

INSTALLED_APPS = [*INSTALLED_APPS, "revisions"]
MIDDLEWARE = ["revisions.switch.middleware", *MIDDLEWARE]
