"""Keys and other secrets are stored encrypted, under a key derived from the secret key."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    """Decrypt a stored secret. The result is empty if it was sealed under another key."""
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return ""


def _cipher() -> Fernet:
    secret = salted_hmac("chat.Connection.key", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(secret))
