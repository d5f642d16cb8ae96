"""Certificates: those that are shown to a site, and how one is described."""

import secrets
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat, pkcs12

from ..recipes.errors import InputError


def present(context: ssl.SSLContext, identity: str) -> None:
    """Python reads a key only from a file, so it goes there encrypted, and for a moment."""
    password = secrets.token_hex().encode()
    key = serialization.load_pem_private_key(identity.encode(), None)
    locked = key.private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, serialization.BestAvailableEncryption(password)
    )
    chain = [one.public_bytes(Encoding.PEM) for one in x509.load_pem_x509_certificates(identity.encode())]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "identity.pem")).write_bytes(b"".join([locked, *chain]))
        context.load_cert_chain(file, password=password)


def identity_in(data: bytes, password: str | None) -> str:
    """The key and the certificates of a .p12, .pfx or .pem file, as PEM."""
    secret = password.encode() if password else None
    try:
        if b"-----BEGIN" in data:
            key = serialization.load_pem_private_key(data, secret if b"ENCRYPTED" in data else None)
            chain = x509.load_pem_x509_certificates(data)
        else:
            key, own, others = pkcs12.load_key_and_certificates(data, secret)
            chain = [own, *others] if own else []
    except (ValueError, TypeError):
        key, chain = None, []
    if not key or not chain or chain[0].public_key() != key.public_key():
        raise InputError(
            "That is not a certificate together with its key (.p12, .pfx or .pem), "
            "or its password is another."
        )
    plain = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption())
    return b"".join([plain, *(one.public_bytes(Encoding.PEM) for one in chain)]).decode()


def make_identity() -> tuple[str, bytes]:
    """A new key with a certificate, as PEM, and the SHA-256 of its public part."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Showonce")])
    start, end = now - timedelta(days=1), now + timedelta(days=365)
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), start, end)
    plain = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption())
    digest = hashes.Hash(hashes.SHA256())
    digest.update(key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))
    return (plain + builder.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM)).decode(), digest.finalize()


def fingerprint(certificate: str) -> str:
    """SHA-256, as a browser's certificate viewer shows it."""
    return x509.load_pem_x509_certificate(certificate.encode()).fingerprint(hashes.SHA256()).hex()


def describe(certificate: str) -> str:
    read = x509.load_pem_x509_certificate(certificate.encode())
    issuer = "itself" if read.issuer == read.subject else read.issuer.rfc4514_string()
    return (
        f"{read.subject.rfc4514_string()}, signed by {issuer}, "
        f"valid until {read.not_valid_after_utc:%Y-%m-%d}"
    )
