"""Camera URLs."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from druide.errors import DruideError
from druide.ptz.visca import sony

DEFAULT_PORTS = {"visca": sony.PORT, "tcp": 5678, "udp": 1259}
BITS_A_BYTE = 10
BAUD_RATES = ("2400", "4800", "9600", "19200", "38400", "57600", "115200")
# Merely opening some devices has effects, so a terminal is known by its name, not by trying it.
_TERMINAL = re.compile(r"/dev/(tty[A-Za-z.][\w.-]*|cu\.[\w.-]+|pts/\d+|rfcomm\d+)")
_FORMS = "serial:///dev/ttyUSB0, visca://host:52381, tcp://host:5678 or udp://host:1259"


class SerialPort(NamedTuple):
    path: Path
    baud: int


class NetworkPort(NamedTuple):
    scheme: str
    host: str
    port: int


Endpoint = SerialPort | NetworkPort


def parse_url(url: str) -> Endpoint:
    try:
        parts = urlsplit(url.strip())
        options = dict(parse_qsl(parts.query))
        if parts.scheme == "serial" and not parts.netloc and set(options) <= {"baud"}:
            return SerialPort(_device_path(parts.path), _baud(options.get("baud", "9600")))
        extras = parts.query or parts.path.strip("/") or "@" in parts.netloc
        if parts.scheme in DEFAULT_PORTS and parts.hostname and not extras:
            host = parts.hostname.encode("idna").decode()
            return NetworkPort(parts.scheme, host, parts.port or DEFAULT_PORTS[parts.scheme])
    except ValueError:
        pass
    raise DruideError(f"a camera's URL has one of these forms: {_FORMS}")


def _device_path(text: str) -> Path:
    path = Path(unquote(text))
    if not path.is_absolute() or not str(path).isprintable() or len(text) > 255:
        raise ValueError(text)
    return path


def _baud(text: str) -> int:
    if text not in BAUD_RATES:
        raise DruideError(f"baud must be one of {', '.join(BAUD_RATES)}")
    return int(text)


def is_terminal(path: Path) -> bool:
    return path.is_char_device() and bool(_TERMINAL.fullmatch(str(path.resolve())))


def check_attachable(endpoint: Endpoint) -> None:
    """A serial port must be a terminal, or a device that is not plugged in yet."""
    if isinstance(endpoint, SerialPort):
        path = endpoint.path
        unplugged = not path.exists() and path.resolve().is_relative_to("/dev")
        if not (unplugged or is_terminal(path)):
            raise DruideError(f"{path} is not a serial port; those are named like /dev/ttyUSB0")


def same_line(first: Endpoint, second: Endpoint) -> bool:
    if isinstance(first, SerialPort) and isinstance(second, SerialPort):
        return first.path.resolve() == second.path.resolve()
    return first == second
