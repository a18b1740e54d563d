"""A client for a druide server. The message types are in `druide_client.wire`."""

from .camera import Camera
from .client import Client
from .errors import DruideError, RefusedError, UnreachableError
from .live import Live
from .stream import Stream
from .wire.results import Face, FrameResult, Hand, Spelled

__all__ = [
    "Camera",
    "Client",
    "DruideError",
    "Face",
    "FrameResult",
    "Hand",
    "Live",
    "RefusedError",
    "Spelled",
    "Stream",
    "UnreachableError",
]
