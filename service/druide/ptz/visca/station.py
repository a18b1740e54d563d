"""The conversation with one camera: what to send next, and what each reply is a reply to."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from druide.errors import ConflictError, DruideError, UnavailableError
from druide.ptz.visca import commands
from druide.ptz.visca.commands import Axis, Inquiry
from druide.ptz.visca.replies import Ack, Answer, Completion, Fault, Refusal, Reply

REPLY_TIMEOUT = 0.3
STOP_TIMEOUT = 0.2
STOP_PATIENCE = 0.06
"""How long a Stop waits for the reply to an earlier message."""
BUSY_PAUSE = 0.03
TRIES = 5
MISSES_UNTIL_OFFLINE = 6
LONGEST_QUEUE = 64

_EXPLANATIONS: dict[int, str] = {
    Fault.MESSAGE_LENGTH: "the message is too long for it; check the profile",
    Fault.SYNTAX: "it does not know this command or value; check the profile",
    Fault.CANCELLED: "the command was cancelled",
    Fault.NOT_EXECUTABLE: "it cannot do that now; is it in standby, or in an automatic mode?",
}


class RefusedError(ConflictError):
    def __init__(self, code: int) -> None:
        super().__init__(f"the camera refused: {_EXPLANATIONS.get(code, f'error {code:#04x}')}")


class SilentError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("the camera does not answer; check its power, cable and address")


class Urgency(IntEnum):
    STOP_HEAD = 0
    STOP_LENS = 1
    ROUTINE = 2


@dataclass(eq=False)
class Request:
    """A command or an inquiry. It may be sent more than once, so it must be safe to repeat."""

    message: bytes | Inquiry
    travels: tuple[Axis, ...] = ()
    """The axes that it keeps moving until its Completion."""
    on_reply: Callable[[], object] = lambda: None
    """Called once: when the camera takes or answers it, or when it fails or is abandoned."""
    answer: bytes = b""
    error: DruideError | None = None
    replied: bool = False
    completed: bool = False
    abandoned: bool = False
    tries: int = 0

    @property
    def body(self) -> bytes:
        return self.message.body if isinstance(self.message, Inquiry) else self.message

    def settle(self, error: DruideError | None = None) -> None:
        self.error = error
        if not self.replied:
            self.replied = True
            self.on_reply()


@dataclass(eq=False)
class _Stop(Request):
    axis: Axis = "head"
    acks_wanted: int = 1


@dataclass(eq=False)
class _Drive(Request):
    until: float = 0.0
    sent: bool = False


@dataclass
class Station:
    """Keeps at most one message unanswered, and only the newest wish for each axis.

    Stop goes ahead of everything and is repeated until acknowledged. A new or silent camera is
    sent nothing else, so Stop also serves as the probe that finds it again.
    """

    online: bool = False
    _stops: dict[Axis, _Stop] = field(default_factory=dict)
    _drives: dict[Axis, _Drive] = field(default_factory=dict)
    _queue: deque[Request] = field(default_factory=deque)
    _cancels: deque[Request] = field(default_factory=deque)
    # Some cameras acknowledge several commands into one socket.
    _sockets: dict[int, deque[Request]] = field(
        default_factory=lambda: defaultdict(lambda: deque(maxlen=4))
    )
    _pending: Request | None = None
    _last_sent: Request | None = None
    _sent_at: float = -math.inf
    _paused_until: float = -math.inf
    _misses: int = 0

    def __post_init__(self) -> None:
        self.stop()

    @property
    def stopping(self) -> bool:
        return bool(self._stops or self._cancels or self._abandoned_socket())

    def submit(self, request: Request) -> None:
        if not self.online:
            raise SilentError
        if len(self._queue) >= LONGEST_QUEUE:
            raise UnavailableError("the camera has too many commands waiting; send fewer")
        for axis in request.travels:
            self.rest(axis)
            self._abandon_travel(axis)
        self._queue.append(request)

    def drive(self, axis: Axis, body: bytes, until: float) -> None:
        """Keep an axis moving, and stop it at `until` unless this is called again."""
        self._abandon_travel(axis)
        if axis not in self._drives or self._drives[axis].body != body:
            self._drives[axis] = _Drive(body)
        self._drives[axis].until = until

    def rest(self, axis: Axis) -> None:
        """End this axis's drive, if it has one."""
        if self._drives.pop(axis, None):
            self._owe_stop(axis)

    def stop(self) -> None:
        """Stop everything, whether or not we believe that it moves."""
        self.rest("focus")
        for axis in ("head", "zoom"):
            self._drives.pop(axis, None)
            self._abandon_travel(axis)
            self._owe_stop(axis)

    def lose_contact(self) -> None:
        self.online = False
        for request in self._requests():
            request.settle(SilentError())
        self._queue.clear()
        self._sockets.clear()
        self._cancels.clear()
        self._pending = None
        self.stop()

    def urgency(self, now: float) -> Urgency | None:
        """How badly it wants the line now; None when it has nothing that may be sent."""
        self._expire(now)
        if self._pending or now < self._paused_until:
            return None
        if self.stopping:
            return Urgency.STOP_HEAD if "head" in self._stops and self.online else Urgency.STOP_LENS
        return Urgency.ROUTINE if self._queue or self._unsent_drives() else None

    def take(self, now: float) -> Request:
        """The message to send, once `urgency` has said that there is one."""
        request = self._pending = self._last_sent = self._choose()
        request.tries += 1
        self._sent_at = now
        return request

    def deadlines(self) -> Iterator[float]:
        yield self._paused_until
        yield from (drive.until for drive in self._drives.values())
        if self._pending:
            yield self._sent_at + self._patience()

    def receive(self, reply: Reply, now: float) -> None:
        self.online, self._misses = True, 0
        pending = self._pending
        asked = pending.message if pending else None
        match reply:
            case Completion(_, socket) if self._sockets[socket]:
                self._sockets[socket].popleft().completed = True
            case Refusal(_, socket, code) if socket and self._sockets[socket]:
                self._sockets[socket].popleft().settle(RefusedError(code))
            case Refusal(_, _, code) if pending:
                self._refused(pending, code, now)
            case Answer(_, data) if pending and isinstance(asked, Inquiry) and asked.fits(data):
                pending.answer = data
                self._accepted(pending)
            case Ack(_, socket) if pending and isinstance(asked, bytes):
                self._sockets[socket].append(pending)
                self._accepted(pending)
            case Completion() if pending and isinstance(asked, bytes):  # Some send no ACK.
                pending.completed = True
                self._accepted(pending)

    def _choose(self) -> Request:
        if not self._stops and (socket := self._abandoned_socket()):
            self._free(socket)
        if self._cancels:
            return self._cancels.popleft()
        if self._stops:
            return self._stops.get("head") or next(iter(self._stops.values()))
        # Drives and the queue take turns, and so do the axes, so that none starves another.
        drives = self._unsent_drives()
        if self._queue and (not drives or isinstance(self._last_sent, _Drive)):
            return self._queue.popleft()
        drive = self._drives[drives[0]] = self._drives.pop(drives[0])
        drive.sent = True
        return drive

    def _accepted(self, request: Request) -> None:
        self._pending = None
        if isinstance(request, _Stop):
            request.acks_wanted -= 1
            if request.acks_wanted == 0:
                del self._stops[request.axis]
        request.settle()

    def _refused(self, request: Request, code: int, now: float) -> None:
        self._pending = None
        if isinstance(request, _Stop):
            self._paused_until = now + BUSY_PAUSE * (request.tries > 1)
            # A camera in standby refuses Stop for ever, and must still get "power on".
            if code != Fault.BUFFER_FULL and (request.tries > 1 or request.axis == "focus"):
                del self._stops[request.axis]
            else:
                self._free(1)
                self._free(2)
        elif code == Fault.BUFFER_FULL:
            self._paused_until = now + BUSY_PAUSE * request.tries**2 / TRIES
            self._retry(request, 2 * TRIES, UnavailableError("the camera is busy; try again"))
        else:
            request.settle(RefusedError(code))

    def _expire(self, now: float) -> None:
        for axis in [axis for axis, drive in self._drives.items() if now >= drive.until]:
            self.rest(axis)
        request = self._pending
        if not request or now < self._sent_at + self._patience():
            return
        self._pending = None
        self._misses += 1
        if not isinstance(request, _Stop):
            self._retry(request, TRIES, SilentError())
            if isinstance(request.message, bytes):
                # Its ACK may yet come, and be taken for the Stop's.
                for stop in self._stops.values():
                    stop.acks_wanted = 2
        if self.online and self._misses >= MISSES_UNTIL_OFFLINE:
            self.lose_contact()

    def _patience(self) -> float:
        if isinstance(self._pending, _Stop):
            return STOP_TIMEOUT if self.online else REPLY_TIMEOUT
        return STOP_PATIENCE if self._stops else REPLY_TIMEOUT

    def _retry(self, request: Request, tries: int, error: DruideError) -> None:
        if isinstance(request, _Drive):
            request.sent, request.tries = False, min(request.tries, TRIES)
        elif request.tries >= tries:
            request.settle(error)
        elif not request.abandoned:
            self._queue.appendleft(request)

    def _owe_stop(self, axis: Axis) -> None:
        self._stops.setdefault(axis, _Stop(commands.stop(axis), axis=axis))

    def _free(self, socket: int) -> None:
        for request in self._sockets.pop(socket, ()):
            request.abandoned = True
        self._cancels.append(Request(commands.cancel(socket)))

    def _abandon_travel(self, axis: Axis) -> None:
        for request in self._requests():
            if axis in request.travels:
                request.abandoned = True
                request.settle()
        self._queue = deque(request for request in self._queue if not request.abandoned)

    def _abandoned_socket(self) -> int | None:
        held = self._sockets.items()
        return next((number for number, running in held if any(r.abandoned for r in running)), None)

    def _unsent_drives(self) -> list[Axis]:
        return [axis for axis, drive in self._drives.items() if not drive.sent]

    def _requests(self) -> list[Request]:
        running = [request for held in self._sockets.values() for request in held]
        return [*self._queue, *running, *filter(None, [self._pending])]
