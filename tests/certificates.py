"""A certificate for 127.0.0.1 that nobody has signed."""

import ssl
import subprocess
from shutil import which

import pytest


def self_signed(folder):
    """A server's context, and the file by which a client can trust it."""
    if not which("openssl"):
        pytest.skip("openssl makes the certificate")
    request = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=a"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*request.split(), *names], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context, str(folder / "cert.pem")
