"""Video files, read and written on their own clock."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from druide.arrays import Image
from druide.errors import DruideError, UnsupportedFormatError
from druide.media.files import explain_os_errors
from druide.media.frames import FrameConverter
from druide.media.upright import MAX_PIXELS, WORKING_SIDE, Size, too_many_pixels

_H264 = "libx264", {"preset": "veryfast", "crf": "20"}
_VP9 = "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "28", "b": "0"}
_ENCODERS = {".mp4": _H264, ".mov": _H264, ".mkv": _H264, ".webm": _VP9}
WRITABLE_SUFFIXES = tuple(_ENCODERS)

# Without these tags a player guesses the colour matrix from the size.
_BT709_TAGS = {"colorspace": "bt709", "color_range": "tv"}
_TICK = Fraction(1, 90_000)
_USUAL_RATE = 30
# FFmpeg shows text files as video; these are its decoders for that.
_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")
# These state their length in a header. For others it is an estimate, which proves nothing.
_STATED_LENGTH = ("mov", "matroska", "avi")


class Frame(NamedTuple):
    image: Image
    full_size: Size
    time: float
    """Seconds since the first frame. It always increases."""


class VideoReader(AbstractContextManager["VideoReader"]):
    """Iterate for the upright frames. Damage is raised at the end, after every readable frame."""

    def __init__(self, path: Path, *, longest: int | None = WORKING_SIDE) -> None:
        self._container = _open(path)
        try:
            self._stream = _main_video(self._container)
        except DruideError:
            self._container.close()
            raise
        self._converter = FrameConverter(longest)
        self._damaged = False
        self.rate = float(self._stream.average_rate or self._stream.guessed_rate or _USUAL_RATE)
        self._seconds = (self._container.duration or 0) / av.time_base
        self.frame_count = self._stream.frames or round(self._seconds * self.rate) or None
        """An estimate, for showing progress."""

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        time: float | None = None
        origin = 0.0
        for frame in self._decode():
            following = 0.0 if time is None else time + 1 / self.rate
            stamp = origin + following if frame.pts is None else frame.time
            if time is None or stamp - origin <= time:
                origin = stamp - following  # The start, or a joint where the clock goes back.
            time = stamp - origin
            picture = self._converter.convert(frame, self._stream.sample_aspect_ratio)
            yield Frame(*picture, time)
        if time is None:
            raise DruideError("The video has no frame that can be decoded.")
        if self._damaged:
            raise DruideError(f"The video is damaged or cut off; it was read up to {time:.1f} s.")

    def _decode(self) -> Iterator[av.VideoFrame]:
        for packet in self._packets():
            try:
                yield from self._stream.decode(packet)
            except av.FFmpegError:
                self._damaged = True

    def _packets(self) -> Iterator["av.Packet[Any] | None"]:
        """The video's packets, then None, which makes the decoder give up its last frames."""
        reached, torn = 0.0, False
        try:
            # Sound and subtitles count towards the file's length, so their packets are seen too.
            for packet in self._container.demux():
                stamp = max(packet.pts or 0, packet.dts or 0) + (packet.duration or 0)
                reached = max(reached, stamp * float(packet.time_base or 0))
                if packet.size and packet.stream_index == self._stream.index:
                    torn |= packet.is_corrupt
                    yield packet
        except av.FFmpegError:
            self._damaged = True
        if self._container.format.name.startswith(_STATED_LENGTH):
            self._damaged |= torn or reached < self._seconds - max(1.0, 4 / self.rate)
        yield None


def _open(path: Path) -> InputContainer:
    # The prefix and the whitelist keep a file's name or a playlist from opening the network.
    options = {"protocol_whitelist": "file", "max_pixels": str(MAX_PIXELS)}
    with explain_os_errors("read the file"):
        try:
            return av.open(f"file:{path}", options=options, metadata_errors="replace")
        except OSError:
            raise
        except av.FFmpegError:
            raise UnsupportedFormatError(
                "This is not a picture or a video in a known format, or it is cut off."
            ) from None


def _main_video(container: InputContainer) -> av.VideoStream:
    for stream in container.streams.video:
        cover_art = av.stream.Disposition.attached_pic in stream.disposition
        if cover_art or stream.codec_context is None or stream.name in _TEXT_CODECS:
            continue
        pixels = stream.width * stream.height
        if pixels > MAX_PIXELS:
            raise too_many_pixels()
        # Threads cost more than they save on small frames.
        stream.thread_type = "AUTO" if pixels > 1280 * 720 else "NONE"
        return stream
    raise UnsupportedFormatError("The file holds no picture or video that can be decoded.")


class VideoWriter(AbstractContextManager["VideoWriter"]):
    """H.264, or VP9 for .webm. The file is made at the first frame, and keeps that one's size."""

    def __init__(self, path: Path, rate: float = _USUAL_RATE) -> None:
        if path.suffix.lower() not in _ENCODERS:
            raise DruideError(f"Cannot write {path}: end its name in {', '.join(_ENCODERS)}.")
        self._path = path
        self._rate = Fraction(rate).limit_denominator(1001)
        self._output: tuple[OutputContainer, av.VideoStream] | None = None
        self._colours = VideoReformatter()
        self._tick = -1

    def write(self, image: Image, time: float) -> None:
        """Add an RGB or grey picture, to be shown from `time` seconds."""
        frame = av.VideoFrame.from_ndarray(image, "rgb24" if image.ndim == 3 else "gray")
        with explain_os_errors(f"write {self._path}", av.FFmpegError):
            container, stream = self._output = self._output or self._start(frame)
            frame = self._colours.reformat(
                frame,
                stream.width,
                stream.height,
                stream.pix_fmt,
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
            frame.pts = self._tick = max(self._tick + 1, round(time / _TICK))
            frame.time_base = _TICK
            container.mux(stream.encode(frame))

    def _start(self, first: av.VideoFrame) -> tuple[OutputContainer, av.VideoStream]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        container = av.open(f"file:{self._path}", "w")
        codec, options = _ENCODERS[self._path.suffix.lower()]
        stream = container.add_stream(codec, self._rate, options | _BT709_TAGS)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = first.width, first.height
        # Every player takes 4:2:0, but it cannot hold an odd size.
        stream.pix_fmt = "yuv444p" if first.width % 2 or first.height % 2 else "yuv420p"
        stream.codec_context.time_base = _TICK
        return container, stream

    def __exit__(self, *_: object) -> None:
        if self._output:
            container, stream = self._output
            with explain_os_errors(f"write {self._path}", av.FFmpegError), container:
                container.mux(stream.encode(None))
