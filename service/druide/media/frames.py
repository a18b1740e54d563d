"""From a decoded video frame to an upright RGB picture, for files and live streams alike."""

import struct
from fractions import Fraction

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import VideoReformatter

from druide.media.upright import WORKING_SIDE, Picture, fitted, upright

# The signs of a display matrix's 2×2 part, and the EXIF orientation that means the same.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


class FrameConverter:
    """Keep one for each stream: setting a scaler up costs more than using it."""

    def __init__(self, longest: int | None = WORKING_SIDE) -> None:
        self._longest = longest
        self._scaler = VideoReformatter()
        self._colours = VideoReformatter()

    def convert(self, frame: VideoFrame, pixel_aspect: Fraction | None = None) -> Picture:
        """`pixel_aspect` is the stream's `sample_aspect_ratio`; the result has square pixels."""
        size = max(1, round(frame.width * (pixel_aspect or 1))), frame.height
        orientation = _orientation(frame)
        width, height = fitted(size, self._longest)
        if (width, height) != (frame.width, frame.height):
            # Scaling in YUV and then converting takes under half the time of both in one call.
            frame = self._scaler.reformat(
                frame, width, height, "yuv420p", interpolation="AREA", threads=1
            )
        image = self._colours.reformat(frame, format="rgb24", threads=1).to_ndarray()
        return upright(np.ascontiguousarray(image), size, orientation)


def _orientation(frame: VideoFrame) -> int:
    """`frame.rotation` would miss the flip that some front cameras record."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return 1
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    scale = max(abs(a), abs(b), 1), max(abs(c), abs(d), 1)
    signs = round(a / scale[0]), round(b / scale[0]), round(c / scale[1]), round(d / scale[1])
    return _ORIENTATIONS.get(signs, 1)
