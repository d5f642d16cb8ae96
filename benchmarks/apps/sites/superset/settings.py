"""Superset's configuration. Its database lies in SUPERSET_HOME."""

SECRET_KEY = "only-for-the-benchmark-" * 3
FEATURE_FLAGS = {"TAGGING_SYSTEM": True}
# The sample data is a SQLite file.
PREVENT_UNSAFE_DB_CONNECTIONS = False
# The usage pixel is built into the bundles, so only a policy that names no other host switches it off.
TALISMAN_CONFIG = {
    "content_security_policy": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "blob:", "data:"],
        "worker-src": ["'self'", "blob:"],
        "style-src": ["'self'", "'unsafe-inline'"],
        "script-src": ["'self'", "'strict-dynamic'"],
    },
    "content_security_policy_nonce_in": ["script-src"],
    "force_https": False,
    "session_cookie_secure": False,
}
