"""pretix's own settings, cut off from the outside. Its database lies in DATA_DIR."""

from pretix.settings import *  # noqa: F403
from pretix.settings import DATA_DIR

SECRET_KEY = "only-for-the-benchmark-" * 3
SITE_URL = "http://127.0.0.1"  # pretix answers only to this host, on any port
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
FETCH_ECB_RATES = False
# A reset replaces the database, and must not end a login.
SESSION_ENGINE = "django.contrib.sessions.backends.file"
SESSION_FILE_PATH = DATA_DIR
