"""Stream addresses, and the secrets in them."""

import ipaddress
import re
from urllib.parse import quote, unquote_to_bytes, urlsplit

from druide.errors import DruideError
from druide.wire.streams import Source

NETWORK_SCHEMES = ("rtsp", "rtsps", "http", "https")

_LOGIN = re.compile(r"(?<=://).*@", re.DOTALL)
# Many cameras take their login in the path or the query instead.
_SECRET_VALUE = re.compile(r"(?i)((?:pass[a-z]*|pwd?|pas|token|key|secret|auth|sig[a-z]*)=)[^&]*")


def scheme_of(url: str) -> str:
    """Empty for a local path."""
    scheme, found, _ = url.strip().partition("://")
    return scheme.lower() if found else ""


def is_network(url: str) -> bool:
    return scheme_of(url) in NETWORK_SCHEMES


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_local(url: str) -> bool:
    """Whether it means something else on another machine."""
    return not is_network(url) or is_loopback(urlsplit(url.strip()).hostname or "")


def redact(url: str) -> str:
    return _SECRET_VALUE.sub(r"\1***", _LOGIN.sub("", url.strip()))


def host_of(url: str) -> str:
    """The host and port."""
    return urlsplit(url.strip()).netloc.rpartition("@")[2]


def with_login(source: Source) -> str:
    """The checked URL to open. A login in the URL is taken as encoded; one in fields, as typed."""
    url = source.url.strip()
    _check(url)
    parts = urlsplit(url)
    user = source.username or unquote_to_bytes(parts.username or "")
    typed = source.password and source.password.get_secret_value()
    password = typed or unquote_to_bytes(parts.password or "")
    login = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user or password else ""
    rest = url.partition("://")[2].removeprefix(parts.netloc)
    return f"{parts.scheme}://{login}{host_of(url)}{rest}"


def _check(url: str) -> None:
    if not is_network(url):
        raise DruideError(
            "The url must start with rtsp://, rtsps://, http:// or https://. "
            "Files and capture devices are given by path, in the config file or with --stream."
        )
    if not url.isprintable():
        raise DruideError("The url holds a line break or another control character. Remove it.")
    advice = "If the password holds signs such as / ? # or [, give it in the `password` field"
    try:
        parts = urlsplit(url)
        named = parts.hostname and " " not in parts.hostname and parts.port != 0
    except ValueError:
        named = False
    if not named:
        raise DruideError(f"The url has no valid host and port. {advice}.")
    if "@" in parts.path + parts.query + parts.fragment:
        raise DruideError(f"The url has an @ after its host. {advice}; else write the @ as %40.")
