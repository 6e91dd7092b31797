"""Throwaway certificates: for servers on loopback, and as example CAs."""

import dataclasses
import datetime
import ipaddress
import pathlib

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from addons.sandbox import ports

_YEAR = datetime.timedelta(days=365)
_SIGNS_CERTIFICATES = x509.KeyUsage(
    digital_signature=True,
    key_cert_sign=True,
    crl_sign=True,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    encipher_only=False,
    decipher_only=False,
)


@dataclasses.dataclass(frozen=True, slots=True)
class KeyPair:
    """The files of a certificate and its key."""

    certificate: pathlib.Path
    key: pathlib.Path


class Authority:
    """A self-signed CA, whose certificate is `pem`. It lasts a year unless `expires` says otherwise."""

    def __init__(self, name: str, expires: datetime.datetime | None = None) -> None:
        self._key = _new_key()
        self._name = _subject(name)
        self.pem = self._sign(
            _draft(self._name, self._key, expires)
            .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
            .add_extension(_SIGNS_CERTIFICATES, critical=True)
        )

    def write_serving_pair(self, folder: pathlib.Path) -> KeyPair:
        """Issue a certificate for loopback, under the file names of a Kubernetes TLS Secret."""
        key = _new_key()
        names = [x509.DNSName("localhost"), x509.IPAddress(ipaddress.ip_address(ports.HOST))]
        certificate = self._sign(
            _draft(_subject("localhost"), key, None)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        )
        folder.mkdir(parents=True, exist_ok=True)
        pair = KeyPair(folder / "tls.crt", folder / "tls.key")
        write_private(pair.key, _key_pem(key))
        pair.certificate.write_text(certificate)
        return pair

    def _sign(self, draft: x509.CertificateBuilder) -> str:
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        draft = draft.issuer_name(self._name).add_extension(issuer, critical=False)
        return draft.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()


def ca_pem(name: str, expires: datetime.datetime | None = None) -> str:
    """A new CA certificate whose key is thrown away. `expires` may be in the past."""
    return Authority(name, expires).pem


def private_key_pem() -> str:
    return _key_pem(_new_key())


def write_private(path: pathlib.Path, text: str) -> pathlib.Path:
    """Write a file that only its owner can read."""
    path.touch(mode=0o600)
    path.write_text(text)
    return path


def _new_key() -> ec.EllipticCurvePrivateKey:
    return ec.generate_private_key(ec.SECP256R1())


def _key_pem(key: ec.EllipticCurvePrivateKey) -> str:
    return key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    ).decode()


def _subject(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _draft(
    subject: x509.Name, key: ec.EllipticCurvePrivateKey, expires: datetime.datetime | None
) -> x509.CertificateBuilder:
    now = datetime.datetime.now(datetime.UTC)
    expires = (expires or now + _YEAR).astimezone(datetime.UTC)
    return (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(min(now, expires) - datetime.timedelta(days=1))
        .not_valid_after(expires)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )
