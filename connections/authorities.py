"""Whose certificates a connection trusts."""

import os
import ssl
import sys
from functools import cache
from pathlib import Path

from ..recipes.errors import InputError

_ADDED_ON_LINUX = (
    "/usr/local/share/ca-certificates",
    "/etc/pki/ca-trust/source/anchors",
    "/etc/ca-certificates/trust-source/anchors",
)


def has_authorities_unknown_to_chrome() -> bool:
    """Chrome reads the store of Windows and of macOS. On Linux it has one of its own."""
    return sys.platform == "linux" and (
        bool(os.environ.get("SSL_CERT_FILE")) or any(any(Path(one).glob("*")) for one in _ADDED_ON_LINUX)
    )


def system_context() -> ssl.SSLContext:
    """It trusts SSL_CERT_FILE, or else the system's store."""
    from httpx2 import create_ssl_context

    try:
        return create_ssl_context()
    except OSError as error:
        raise InputError(f"SSL_CERT_FILE is no file of certificates ({error.strerror}).") from None


@cache
def public_context() -> ssl.SSLContext:
    """It trusts what every browser does."""
    import certifi

    return ssl.create_default_context(cafile=certifi.where())


def pinned_context(certificate: str) -> ssl.SSLContext:
    """It trusts that certificate alone, while it is valid.

    That identifies the site, whatever names it has.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(cadata=certificate)
    return context
