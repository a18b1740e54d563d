"""One connection to a camera, a capture device or a looping file, as decoded frames."""

import errno
import math
import threading
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import av.error
from av.container import InputContainer
from av.video.frame import VideoFrame

from druide.errors import UnavailableError
from druide.streams.tls import certificate_fault, tls_options
from druide.streams.urls import host_of, scheme_of, with_login
from druide.wire.streams import Source

# With the pause between attempts, a silent camera is tried again within 5 s.
TIMEOUT = 4.5
KEYFRAME_TIMEOUT = 30.0
MAX_FRAME_PIXELS = 8192 * 4352

_TIMED_OUT = f"timed out: it sent nothing for {TIMEOUT} s. Check it and the network"
_ACCEPT_CERTIFICATE = (
    "To accept it unchecked, set verify_tls to false (--no-verify-tls for druide run)"
)
_REASONS: dict[type[Exception], str] = {
    av.error.HTTPUnauthorizedError: "refused the login. Check the username and password",
    av.error.HTTPForbiddenError: "forbids this user to read the stream. Check the user's rights",
    av.error.HTTPNotFoundError: "has no stream at this path. Check the path in the url",
    av.error.HTTPBadRequestError: "does not know this path. Check the path in the url",
    av.error.ConnectionRefusedError: "refused the connection. Check the port, and that it is on",
    av.error.ExitError: _TIMED_OUT,
    av.error.TimeoutError: _TIMED_OUT,
    av.error.InvalidDataError: "sent something that is not video. Check the url",
    av.error.PermissionError: "may not be read by this user. For a device, join its group (video)",
    av.error.EOFError: "closed the connection",
}


class SourceFrame(NamedTuple):
    frame: VideoFrame
    time: float
    """Seconds since the first frame."""
    skipped: int = 0
    """Frames just before this one that were damaged, or left undecoded to catch up."""
    decode_seconds: float = 0.0
    pixel_aspect: Fraction | None = None


def read_source(source: Source, stop: threading.Event | None = None) -> Iterator[SourceFrame]:
    """Frames as they come. It ends only by `stop` or by a DruideError, which holds no secret."""
    stop = stop or threading.Event()
    remote = bool(scheme_of(source.url))
    name = f"The camera at {host_of(source.url)}" if remote else source.url
    if remote:
        frames = _read_network(source, stop)
    else:
        frames = (_read_device if Path(source.url).is_char_device() else _loop_file)(
            source.url, stop
        )
    last_frame = time.monotonic()
    try:
        for frame in frames:
            yield frame
            last_frame = time.monotonic()
        reason = "closed the connection"
    except _SourceError as error:
        reason = str(error)
    except av.error.FFmpegError as error:
        # FFmpeg reports some interrupted waits as bad data.
        late = (
            isinstance(error, av.error.InvalidDataError)
            and time.monotonic() - last_frame >= TIMEOUT
        )
        reason = _TIMED_OUT if late else _REASONS.get(type(error)) or _explain(error, source)
    # Raised out here, so that FFmpeg's error, which quotes the password, is not its context.
    if not stop.is_set():
        raise UnavailableError(f"{name} {reason}.")


class _SourceError(Exception):
    """The rest of a sentence that starts with the source's name."""


def _explain(error: av.error.FFmpegError, source: Source) -> str:
    if error.errno == errno.EIO and scheme_of(source.url):
        if fault := certificate_fault(source, TIMEOUT):
            return f"has a certificate that is not trusted ({fault}). {_ACCEPT_CERTIFICATE}"
        secure = scheme_of(source.url).endswith("s")
        return "cannot be reached. Check its name" + (
            " and that this port is TLS" if secure else ""
        )
    if error.errno == errno.ENOTTY:
        return "is not a capture device"
    return f"cannot be read: {error.strerror}"


def _read_network(source: Source, stop: threading.Event) -> Iterator[SourceFrame]:
    rtsp = scheme_of(source.url).startswith("rtsp")
    options = {
        # With the format fixed too, no playlist or redirect can lead to a local file.
        "protocol_whitelist": "tcp,tls,udp,rtp" if rtsp else "tcp,tls,http,https",
        **tls_options(source),
        "probesize": "32",
        "analyzeduration": "0",
        "fpsprobesize": "0",
    }
    if rtsp:
        options |= {"rtsp_transport": source.transport, "allowed_media_types": "video"}
    with av.open(
        with_login(source),
        format="rtsp" if rtsp else "mpjpeg",
        container_options=options,
        timeout=TIMEOUT,
        metadata_errors="ignore",
    ) as container:
        # MJPEG has no timestamps: FFmpeg makes them up at 25 a second.
        yield from _decode(container, stop, _Clock(trust_stamps=rtsp), _Backlog())


def _loop_file(path: str, stop: threading.Event) -> Iterator[SourceFrame]:
    """Play the file at its own speed, over and over."""
    clock = _Clock(trust_stamps=True)
    started = time.monotonic()
    while not stop.is_set():
        with av.open(f"file:{path}", metadata_errors="ignore") as container:
            item = None
            for item in _decode(container, stop, clock, None):
                early = started + item.time - time.monotonic()
                started -= min(early + 0.5, 0)  # after a stall, play on instead of racing
                stop.wait(early)
                yield item
        if item is None:
            raise _SourceError("holds no video")


def _read_device(path: str, stop: threading.Event) -> Iterator[SourceFrame]:
    """In the format and size that the device is set to."""
    with av.open(path, format="v4l2", timeout=TIMEOUT) as container:
        yield from _decode(container, stop, _Clock(trust_stamps=True), _Backlog())


def _decode(
    container: InputContainer, stop: threading.Event, clock: "_Clock", backlog: "_Backlog | None"
) -> Iterator[SourceFrame]:
    if not container.streams.video or not container.streams.video[0].codec_context:
        raise _SourceError("holds no video that can be decoded")
    video = container.streams.video[0]
    video.codec_context.thread_count = 1
    video.codec_context.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
    intact = False  # every frame that the next one refers to was decoded
    skipped: int | None = None  # counted from the first picture on
    last_picture = time.monotonic()
    for packet in container.demux(video):
        started = time.monotonic()
        if stop.is_set():
            return
        if started - last_picture > KEYFRAME_TIMEOUT:
            raise _SourceError("sends data but no picture. Set it to send a keyframe each second")
        behind = backlog is not None and backlog.is_draining(started)
        intact = (intact or packet.is_keyframe) and not packet.is_corrupt and not behind
        try:
            frames = video.codec_context.decode(packet) if intact else []
        except av.error.FFmpegError:
            intact, frames = False, []
        seconds = time.monotonic() - started
        if backlog:
            backlog.add_work(seconds)
        if skipped is not None:
            skipped += (not intact) + sum(frame.is_corrupt for frame in frames)
        for frame in frames:
            if not frame.is_corrupt:
                moment = clock.tick(packet.time_base, frame.pts, started)
                yield SourceFrame(frame, moment, skipped or 0, seconds, video.sample_aspect_ratio)
                skipped, last_picture = 0, time.monotonic()


class _Clock:
    """Steps by the source's timestamps, which the network's jitter does not touch, while sane."""

    def __init__(self, trust_stamps: bool) -> None:
        self._trust_stamps = trust_stamps
        self._time = 0.0
        self._step = 0.04
        self._last: tuple[float, float] | None = None

    def tick(self, unit: Fraction | None, stamp: int | None, arrival: float) -> float:
        seconds = float(stamp * unit) if unit and stamp is not None else math.nan
        if self._last:
            by_stamp, by_arrival = seconds - self._last[0], arrival - self._last[1]
            if self._trust_stamps and 0 < by_stamp < TIMEOUT:
                self._step = by_stamp
                self._time += by_stamp
            else:
                self._time += max(by_arrival, self._step if self._trust_stamps else 0.001)
        self._last = seconds, arrival
        return self._time


class _Backlog:
    """A decoder that never rests is falling behind, with the delay piling up in the socket.

    Reading without decoding empties that in a moment; decoding resumes at the next keyframe.
    """

    def __init__(self) -> None:
        self._window_start = time.monotonic()
        self._work = 0.0
        self._drain_until = 0.0

    def add_work(self, seconds: float) -> None:
        self._work += seconds

    def is_draining(self, now: float) -> bool:
        if (window := now - self._window_start) >= 1:
            if self._work > 0.85 * window:
                self._drain_until = now + 0.1
            self._window_start, self._work = now, 0.0
        return now < self._drain_until
