"""The token, the browser sessions that stand in for it, and caption keys."""

import hashlib
import hmac
import secrets
import time

from pydantic import BaseModel

from druide.errors import NotFoundError
from druide.settings import Settings
from druide.store import Store

SESSION_SECONDS = 30 * 24 * 3600


class _Secret(BaseModel):
    value: str


def stored_secret(store: Store, name: str, renew: bool = False) -> str:
    """Made at first use."""
    table = store.table("secrets", _Secret)
    secret = None if renew else table.get(name)
    if secret is None:
        table.put(name, secret := _Secret(value=secrets.token_hex(24)))
    return secret.value


def token_of(settings: Settings, store: Store) -> str:
    return settings.token.get_secret_value() if settings.token else stored_secret(store, "token")


class Credentials:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.required = settings.needs_token
        self._token = token_of(settings, store) if self.required else ""
        # The salt keeps a cookie from being a means to guess a short token.
        salt = stored_secret(store, "sessions") if self.required else ""
        self._signing_key = f"{salt}{self._token}".encode()
        # Cookies ignore ports, so two servers on one host need two names.
        self.cookie_name = f"druide-{self._sign('name')[:8]}"
        self._keys = store.table("caption_keys", _Secret)
        self._key_hashes = {stream: key.value for stream, key in self._keys.all().items()}

    def is_token(self, text: str) -> bool:
        return self.required and hmac.compare_digest(_hash(text), _hash(self._token))

    def new_session(self) -> str:
        """A signed expiry time. It survives a restart, and not a change of token."""
        expiry = str(int(time.time()) + SESSION_SECONDS)
        return f"{expiry}.{self._sign(expiry)}"

    def is_session(self, cookie: str) -> bool:
        expiry, _, signature = cookie.partition(".")
        signed = hmac.compare_digest(_hash(signature), _hash(self._sign(expiry)))
        return self.required and signed and int(expiry) > time.time()

    def new_key(self, stream: str) -> str:
        key = secrets.token_hex(24)
        self._keys.put(stream, _Secret(value=_hash(key)))
        self._key_hashes[stream] = _hash(key)
        return key

    def has_key(self, stream: str) -> bool:
        return stream in self._key_hashes

    def revoke_key(self, stream: str) -> None:
        if not self._keys.delete(stream):
            raise NotFoundError(f"The stream {stream!r} has no caption key.")
        del self._key_hashes[stream]

    def stream_of_key(self, key: str) -> str | None:
        given = _hash(key)
        return next((stream for stream, kept in self._key_hashes.items() if kept == given), None)

    def _sign(self, text: str) -> str:
        return hmac.new(self._signing_key, text.encode(), "sha256").hexdigest()


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
