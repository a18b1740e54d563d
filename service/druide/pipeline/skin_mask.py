"""`with=skin`: a small mask of each frame, learnt from the frame's own result."""

import numpy as np

from druide.arrays import Image
from druide.skin.grid import thumbnail
from druide.skin.regions import People
from druide.skin.segmenter import NoColourError, SkinSegmenter, run_lengths
from druide.wire.results import FrameResult, SkinMask

MASK_PIXELS = 160 * 120
CONFIDENT = 0.6
"""A doubtful track must not teach the model its background."""


def people_in(result: FrameResult, image: Image) -> People:
    """The result's confident faces and hands, in pixels of `image`."""
    faces = [face.box for face in result.faces if face.seen and face.score >= CONFIDENT]
    hands = [hand.landmarks for hand in result.hands if hand.landmarks and hand.score >= CONFIDENT]
    people = People(np.reshape(faces, (-1, 4)), np.reshape(np.array(hands), (-1, 21, 3))[..., :2])
    return people.scaled(image.shape[1] / result.width)


class SkinMasker:
    """One for each picture or stream."""

    def __init__(self) -> None:
        self._segmenter = SkinSegmenter()

    def mask(self, image: Image, result: FrameResult) -> SkinMask:
        """`image` is the upright picture that `result` describes, at any scale."""
        small = thumbnail(image, 4 * MASK_PIXELS)
        try:
            mask = self._segmenter.segment(small, people_in(result, small), result.time).mask
            message = None
        except NoColourError as error:
            mask, message = np.zeros(small.shape[:2], np.uint8), str(error)
        mask = thumbnail(mask, MASK_PIXELS)
        height, width = mask.shape
        return SkinMask(width=width, height=height, runs=run_lengths(mask), message=message)
