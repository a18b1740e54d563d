"""One frame of a video, with the small views of it that several stages share."""

from functools import cached_property

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.tracking.stereo import StereoPair

THUMBNAIL_SIDE = 160
STILL = np.eye(2, 3)


class Frame:
    def __init__(self, image: Image, time: float, pair: StereoPair | None = None) -> None:
        self.image = image
        self.time = time
        self.pair = pair
        self.size = (image.shape[1], image.shape[0])
        self.step = max(self.size) / THUMBNAIL_SIDE
        """Picture pixels to one of the thumbnail's."""
        self.camera: Floats = STILL
        """(2, 3): where the camera's own motion took each point of the previous frame."""

    @cached_property
    def thumbnail(self) -> Image:
        width, height = (max(1, round(side / self.step)) for side in self.size)
        # Averaging every pixel of a large picture would cost more than the rest of the tracking.
        double = cv2.resize(self.image, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
        return cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)

    @cached_property
    def grey(self) -> Image:
        return cv2.cvtColor(self.thumbnail, cv2.COLOR_RGB2GRAY)

    @cached_property
    def zoom(self) -> float:
        return float(np.hypot(*self.camera[:, 0]))

    def carry(self, points: Floats) -> Floats:
        """Where points of the previous frame are now, if only the camera moved."""
        if self.camera is STILL:
            return points
        carried: Floats = points @ self.camera[:, :2].T + self.camera[:, 2]
        return carried

    def differs_from(self, grey: Image, levels: int) -> Image:
        """A mask of where this frame's thumbnail and another differ by more than `levels`."""
        return cv2.threshold(cv2.absdiff(self.grey, grey), levels, 255, cv2.THRESH_BINARY)[1]

    def blank_out(self, mask: Image, box: Floats) -> None:
        """Clears a box of the picture in a mask of the thumbnail's size."""
        x, y, width, height = (round(value / self.step) for value in box.tolist())
        cv2.rectangle(mask, (x, y), (x + width, y + height), 0, cv2.FILLED)
