"""Certificates made for one test."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, pkcs12

NAMES = [x509.DNSName(one) for one in ("localhost", "intranet.test", "mail.test")]
NAMES.append(x509.IPAddress(ipaddress.ip_address("127.0.0.1")))


class Certified:
    """Signed by itself, unless it has an `authority`."""

    def __init__(self, folder, name, authority=None, days=2):
        self.key, self.name = (
            ec.generate_private_key(ec.SECP256R1()),
            x509.Name.from_rfc4514_string(f"CN={name}"),
        )
        signer, now, public = authority or self, datetime.now(UTC), self.key.public_key()
        span = now - timedelta(days=3), now + timedelta(days=days)
        builder = x509.CertificateBuilder(signer.name, self.name, public, x509.random_serial_number(), *span)
        for extension in (
            x509.SubjectAlternativeName(NAMES),
            x509.SubjectKeyIdentifier.from_public_key(public),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.key.public_key()),
            x509.KeyUsage(True, False, False, False, False, not authority, False, False, False),
        ):
            builder = builder.add_extension(extension, critical=False)
        builder = builder.add_extension(x509.BasicConstraints(not authority, None), critical=True)
        self.certificate = builder.sign(signer.key, hashes.SHA256())
        self.fingerprint = self.certificate.fingerprint(hashes.SHA256()).hex()
        self.file, self.key_file = folder / f"{name}.pem", folder / f"{name}.key"
        self.file.write_bytes(self.certificate.public_bytes(Encoding.PEM))
        self.key_file.write_bytes(
            self.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, serialization.NoEncryption())
        )

    def serving(self, clients_of=None):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.file, self.key_file)
        if clients_of:
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(clients_of.file)
        return context

    def as_p12(self, password):
        locked = serialization.BestAvailableEncryption(password.encode())
        return pkcs12.serialize_key_and_certificates(None, self.key, self.certificate, None, locked)
