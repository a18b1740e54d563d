"""Decoding MediaPipe's single-shot detectors, which find faces and palms alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.crops import Crop
from druide.networks import network

SAME_OBJECT = 0.3  # overlap above which two anchors' boxes are merged

Layers = tuple[tuple[int, int], ...]
"""For each output layer, its stride and its anchors a cell."""


class Detection(NamedTuple):
    box: Floats
    points: Floats
    score: float


@dataclass(frozen=True)
class AnchorDetector:
    model: str
    layers: Layers
    prepare: Callable[[Image], Image] = np.asarray

    def detect(self, image: Image, crop: Crop, threshold: float) -> list[Detection]:
        """What lies in `crop`, best first, in the picture's coordinates."""
        offsets, logits = network(self.model)(self.prepare(crop.take(image, smooth=True)))
        hits = np.flatnonzero(logits > np.log(threshold / (1 - threshold)))
        if not len(hits):
            return []
        # Each row holds a centre, a size and then the key points.
        rows = offsets[0, hits].reshape(len(hits), -1, 2)
        sizes = rows[:, 1] * crop.step
        rows = crop.to_picture(rows + _anchors(crop.size, self.layers)[hits, None])
        scores = 1 / (1 + np.exp(-logits[0, hits, 0]))
        return _merge(boxes.around(rows[:, 0], sizes), rows[:, 2:], scores)


@lru_cache(maxsize=64)
def _anchors(size: tuple[int, int], layers: Layers) -> Floats:
    grids = []
    for stride, count in layers:
        y, x = np.mgrid[stride / 2 : size[1] : stride, stride / 2 : size[0] : stride]
        grids.append(np.stack([x.ravel(), y.ravel()], axis=1).repeat(count, axis=0))
    return np.concatenate(grids)


def _merge(found: Floats, points: Floats, scores: Floats) -> list[Detection]:
    """Averages each cluster by score, which jitters less than keeping its best box."""
    merged = []
    left = np.argsort(-scores)
    left = left[(found[left, 2:] > 1).all(axis=1)]
    while len(left):
        same = boxes.overlap(found[left[0]], found[left]) > SAME_OBJECT
        group, left = left[same], left[~same]
        weights = scores[group] / scores[group].sum()
        mean_points = np.einsum("n,npc->pc", weights, points[group])
        merged.append(Detection(weights @ found[group], mean_points, float(scores[group[0]])))
    return merged
