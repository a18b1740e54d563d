"""Skin segmentation of whole pictures and videos, with the faces and hands found for it."""

import cv2
import numpy as np

from druide.arrays import Image
from druide.media.pictures import Picture
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.pipeline.skin_mask import people_in
from druide.skin.bigaussian import reconstruct
from druide.skin.grid import is_grey
from druide.skin.model import SkinModel, default_model
from druide.skin.regions import NOBODY
from druide.skin.segmenter import Segmentation, SkinSegmenter
from druide.wire.options import StreamOptions
from druide.wire.skin import SkinMethod, SkinOutput


def segment_picture(
    image: Image, method: SkinMethod = "adaptive", model: SkinModel | None = None
) -> Segmentation:
    """Raises NoColourError for a grey picture."""
    learns = method == "adaptive" and not is_grey(image)
    people = people_in(analyze_picture(image), image) if learns else NOBODY
    return SkinSegmenter(method, model).segment(image, people)


class VideoSegmenter:
    def __init__(self, method: SkinMethod = "adaptive", model: SkinModel | None = None) -> None:
        self._segmenter = SkinSegmenter(method, model)
        self._analyzer = VideoAnalyzer(StreamOptions(spelling=False))
        self._learns = method == "adaptive"
        self.saw_colour = False

    def segment(self, image: Image, time: float) -> Segmentation:
        """A grey frame, as in a fade from black, holds no skin."""
        if is_grey(image):
            nothing = np.zeros(image.shape[:2], np.uint8)
            return Segmentation(nothing, nothing)
        self.saw_colour = True
        people = people_in(self._analyzer.update(image, time), image) if self._learns else NOBODY
        return self._segmenter.segment(image, people, time)


def render(
    picture: Picture, found: Segmentation, output: SkinOutput, model: SkinModel | None = None
) -> Image:
    """The mask and the likelihood are at the picture's full size, even if it was read smaller."""
    if output == "reconstructed":
        return reconstruct((model or default_model()).bigaussian, picture.image, found.mask)
    if output == "likelihood":
        return cv2.resize(found.likelihood, picture.full_size)
    mask = cv2.resize(found.mask, picture.full_size)
    return cv2.threshold(mask, 127, 255, cv2.THRESH_BINARY, mask)[1]
