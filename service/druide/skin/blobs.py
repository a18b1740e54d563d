"""Connected regions of a skin mask."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from druide.arrays import Floats, Image


@dataclass(frozen=True, slots=True)
class Blob:
    x: int
    y: int
    mask: Image
    """0 or 255, cut to the blob's bounding box. Holes, such as eyes, are kept."""
    area: int

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.mask.shape[1], self.mask.shape[0]

    @property
    def likeness(self) -> tuple[int, ...]:
        """Usually equal for two blobs that differ only by noise."""
        return *(side // 3 for side in self.box), round(12 * math.log(self.area))

    def moved(self, right: int, down: int) -> "Blob":
        return Blob(self.x + right, self.y + down, self.mask, self.area)

    def ellipse(self) -> tuple[Floats, float, float]:
        """Its centroid within `mask`, its RMS radius, and its long axis's clockwise angle."""
        m = cv2.moments(self.mask, binaryImage=True)
        centroid = np.array([m["m10"], m["m01"]]) / m["m00"] + 0.5
        radius = math.sqrt((m["mu20"] + m["mu02"]) / m["m00"] + 1)
        return centroid, radius, math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) / 2


def find_blobs(mask: Image, least_area: float = 1, most: int | None = None) -> list[Blob]:
    """Largest first. Pixels join only through their sides, so a thin edge is enough to part two."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    areas = stats[1:, cv2.CC_STAT_AREA]
    large = np.flatnonzero(areas >= least_area)
    blobs = []
    for label in large[np.argsort(-areas[large], kind="stable")][:most] + 1:
        x, y, width, height, area = stats[label].tolist()
        own = labels[y : y + height, x : x + width] == label
        blobs.append(Blob(x, y, own.view(np.uint8) * np.uint8(255), area))
    return blobs


def regrow(blob: Blob, skin: Image) -> Blob:
    """Gives a blob back the rim and the creases that edge subtraction took from the mask `skin`."""
    x, y, width, height = blob.box
    left, top = min(1, x), min(1, y)
    around = skin[y - top : y + height + 1, x - left : x + width + 1]
    mask = np.zeros_like(around)
    mask[top : top + height, left : left + width] = blob.mask
    mask = cv2.dilate(mask, np.ones((3, 3), np.uint8)) & around
    return Blob(x - left, y - top, mask, cv2.countNonZero(mask))
