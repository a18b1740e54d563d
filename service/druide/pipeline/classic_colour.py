"""The classic engine's colour stage: skin, minus colour edges, as blobs."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.skin.adaptive import AdaptiveSegmenter
from druide.skin.blobs import Blob, find_blobs, regrow
from druide.skin.edges import gradient_within, subtract_edges
from druide.skin.grid import TO_YCRCB, cells_of
from druide.skin.model import default_model
from druide.skin.regions import People

WORKING_SIDE = 320
LEAST_AREA = 120
MOST_BLOBS = 5
STRICT_EDGE, EDGE, LENIENT_EDGE = 32, 45, 60

_GREY = np.tile(TO_YCRCB[0], (3, 1))
_RESATURATE = np.column_stack([0.8 * (_GREY + 3.5 * (np.eye(3) - _GREY)), np.zeros(3)])


@dataclass(frozen=True)
class View:
    """A picture at the size that the colour stage works at."""

    image: Image
    step: float
    """The picture's pixels to one of these."""

    @classmethod
    def of(cls, image: Image) -> "View":
        step = max(1, max(image.shape[:2]) / WORKING_SIDE)
        width, height = (max(1, round(side / step)) for side in image.shape[1::-1])
        if step > 2:  # Averaging every pixel of a large picture would cost more than the rest.
            image = cv2.resize(image, (2 * width, 2 * height))
        return cls(cv2.resize(image, (width, height)), step)

    @cached_property
    def grey(self) -> Image:
        return cv2.cvtColor(self.image, cv2.COLOR_RGB2GRAY)

    def box_of(self, blob: Blob) -> Floats:
        """In the picture's pixels."""
        return np.array([side * self.step for side in blob.box])


class ColourStage:
    """One for each picture or stream."""

    def __init__(self) -> None:
        self._skin = AdaptiveSegmenter(default_model())

    def learn(self, view: View, faces: list[Floats], time: float = 0.0) -> None:
        """Re-initialises skin colour from the faces that the SVM is sure of."""
        self._skin.observe(view.image, People(np.reshape(faces, (-1, 4)) / view.step), time)

    def readings(self, view: View) -> list[tuple[Image, float]]:
        """Skin masks, each with the gradient at which to cut it; the last mask holds the others.

        Until a face has shown the colour of skin there are two. The strict one parts a hand from
        a door behind it, and the lenient one keeps a hand that is washed out.
        """
        skin = cv2.threshold(self._skin.colour_likelihood(view.image), 127, 255, 0)[1]
        if self._skin.has_learnt:
            return [(skin, EDGE)]
        return [(skin, STRICT_EDGE), (skin | _washed_out(view, skin), LENIENT_EDGE)]

    def blobs(self, view: View, *, gradient: bool = True) -> list[Blob]:
        """Two of them may be readings of one thing."""
        readings = self.readings(view)
        edges = gradient_within(readings[-1][0], view.image) if gradient else np.zeros(1)
        found = {
            blob.likeness: (blob, mask)
            for mask, threshold in readings
            for blob in find_blobs(subtract_edges(mask, edges, threshold), LEAST_AREA, MOST_BLOBS)
        }
        return [regrow(blob, mask) for blob, mask in found.values()]


def _washed_out(view: View, skin: Image) -> Image:
    """Bright pixels that would be skin with more colour, and the highlights beside skin."""
    levels = cv2.LUT(cells_of(view.image, _RESATURATE), default_model().prior.levels)
    pale = (cv2.blur(levels, (3, 3)) >= 104) & (view.grey > 90)
    near = cv2.dilate(cv2.bitwise_or(skin, pale.view(np.uint8)), np.ones((7, 7), np.uint8)) > 0
    mask: Image = (pale | (near & (view.grey >= 240))) * np.uint8(255)
    return mask
