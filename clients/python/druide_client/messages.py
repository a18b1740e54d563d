"""Reading what a WebSocket sends."""

from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from .errors import RefusedError
from .link import Socket
from .wire.results import FrameResult
from .wire.streams import EndMessage, ErrorMessage, SkippedMessage, StateMessage, TextMessage

Event = FrameResult | StateMessage | TextMessage | SkippedMessage

_MESSAGE: TypeAdapter[Event | EndMessage | ErrorMessage] = TypeAdapter(
    Annotated[Event | EndMessage | ErrorMessage, Field(discriminator="type")]
)


def next_message(socket: Socket, timeout: float | None) -> Event | EndMessage:
    """Kinds of message and fields that a newer server has added are passed over."""
    while True:
        try:
            message = _MESSAGE.validate_json(socket.receive(timeout), extra="ignore")
        except ValidationError as error:
            if error.errors()[0]["type"] != "union_tag_invalid":
                raise
        else:
            if isinstance(message, ErrorMessage):
                raise RefusedError(message.status, message.detail)
            return message
