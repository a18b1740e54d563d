"""Connected regions of a skin mask."""

from dataclasses import dataclass

import cv2
import numpy as np

from druide.arrays import Image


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
