"""Scores of skin masks: Zheng's seven metrics (Eq. 18) and F1."""

from collections.abc import Callable, Iterable, Mapping
from itertools import cycle

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.evaluation.skin_photos import Photo
from druide.pipeline.skin import segment_picture
from druide.skin.model import SkinModel
from druide.skin.samples import CASTS, relight
from druide.skin.segmenter import NoColourError
from druide.wire.skin import SkinMethod

Masker = Callable[[Image], Image]


def fixed_box(image: Image) -> Image:
    """The usual rule, as a baseline: Cr 133 to 173 and Cb 77 to 127."""
    return cv2.inRange(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb), (0, 133, 77), (255, 173, 127))


def masker(method: SkinMethod, model: SkinModel | None = None) -> Masker:
    return lambda image: segment_picture(image, method, model).mask


def shares(found: Image, truth: Image) -> Floats:
    """Hits, misses and false alarms, as shares of the picture."""
    hits = np.count_nonzero(found[truth])
    errors = np.count_nonzero(truth) - hits, np.count_nonzero(found) - hits
    return np.array([hits, *errors]) / truth.size


def _ratio(part: Floats, whole: Floats) -> Floats:
    """1 where there was nothing to get right."""
    ratio: Floats = np.divide(part, whole, out=np.ones_like(part), where=whole > 0)
    return ratio


def scores(photos: Floats) -> dict[str, float]:
    """From each photo's `shares`. Zheng's metrics are means over photos; the rest pool them."""
    hits, se, nse = photos.T
    s, c = _ratio(hits, hits + se), 1 - se - nse
    m_e = np.hypot(se, nse)
    m_s = np.hypot(m_e, 1 - s)
    hit, missed, false = photos.sum(axis=0)
    values = {
        "F1": _ratio(2 * hit, 2 * hit + missed + false),
        "precision": _ratio(hit, hit + false),
        "recall": _ratio(hit, hit + missed),
        **{"C": c, "SE": se, "NSE": nse, "S": s},
        **{"M_E": m_e, "M_S": m_s, "M_C": np.hypot(m_s, 1 - c)},
    }
    return {name: float(np.mean(value)) for name, value in values.items()}


def score_photos(
    photos: Iterable[Photo], maskers: Mapping[str, Masker], casts: bool = False
) -> dict[str, Floats]:
    """For each masker, a row of `shares` a photo. `casts` gives the photos poor light in turn."""
    rows: dict[str, list[Floats]] = {name: [] for name in maskers}
    for photo, gains in zip(photos, cycle(CASTS)):
        image, truth = photo.read()
        if casts:
            image = relight(image, gains)
        for name, mask_of in maskers.items():
            try:
                found = mask_of(image)
            except NoColourError:  # A cast can take the last colour out of a pale photo.
                found = np.zeros_like(truth)
            rows[name].append(shares(found, truth))
    return {name: np.array(found) for name, found in rows.items()}
