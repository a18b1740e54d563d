"""Video that the program itself supplies, a picture at a time."""

from typing import Self

from .link import Picture, Socket, picture_bytes
from .messages import next_message
from .wire.results import FrameResult, Spelled
from .wire.streams import EndMessage, LiveControl


class Live:
    """A bad picture raises RefusedError in place of its result. The socket stays usable."""

    def __init__(self, socket: Socket, timeout: float) -> None:
        self._socket = socket
        self._timeout = timeout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def analyze(self, picture: Picture, time: float | None = None) -> FrameResult:
        """Send a picture and wait for its result."""
        self.send(picture, time)
        return self.receive()

    def send(self, picture: Picture, time: float | None = None) -> None:
        """`time` is in seconds. Give it for a recording; without it, the time of arrival counts."""
        data = picture_bytes(picture)
        if time is not None:
            self._socket.send(LiveControl(time=time).model_dump_json())
        self._socket.send(data)

    def receive(self) -> FrameResult:
        """The next result. One thread may send while another receives."""
        while not isinstance(message := next_message(self._socket, self._timeout), FrameResult):
            pass
        return message

    def end(self) -> list[Spelled]:
        """Every character not yet received, with those that the speller was still weighing."""
        self._socket.send(LiveControl(type="end").model_dump_json())
        spelled: list[Spelled] = []
        while not isinstance(message := next_message(self._socket, self._timeout), EndMessage):
            if isinstance(message, FrameResult):
                spelled += message.spelled
        return spelled + message.spelled
