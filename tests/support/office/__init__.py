"""Real servers of an office, on loopback: a proxy, an identity provider and a mail server."""
