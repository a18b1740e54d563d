"""A single Gaussian in a chrominance plane, cut at a Mahalanobis distance (Terrillon 5.1.1)."""

from typing import Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from druide.arrays import Floats, Image
from druide.skin.grid import cell_colours, cells_of
from druide.skin.planes import PLANES, Plane

Pair = tuple[float, float]


class Gaussian(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    mean: Pair
    covariance: tuple[Pair, Pair]

    @field_validator("covariance")
    @classmethod
    def _invertible(cls, covariance: tuple[Pair, Pair]) -> tuple[Pair, Pair]:
        if np.linalg.eigvalsh(covariance).min() <= 0:
            raise ValueError("must be positive definite")
        return covariance

    @classmethod
    def fit(cls, points: Floats, resolution: float) -> Self:
        """From (2, n) points. No axis is narrower than the `resolution` of the points allows."""
        covariance = np.cov(points, ddof=0) + np.eye(2) * resolution**2 / 12
        return cls(mean=points.mean(axis=1).tolist(), covariance=covariance.tolist())

    @property
    def narrowest(self) -> float:
        """The smaller of the two axes' standard deviations."""
        return float(np.sqrt(np.diag(self.covariance).min()))

    def distance(self, points: Floats) -> Floats:
        """Mahalanobis distances of (2, n) points."""
        away = points - np.array(self.mean)[:, None]
        distances: Floats = np.sqrt(np.sum(away * (np.linalg.inv(self.covariance) @ away), axis=0))
        return distances


def equal_rate_threshold(wanted: Floats, unwanted: Floats) -> float:
    """The value with as large a share of `wanted` at or below it as of `unwanted` above it."""
    values = np.sort(np.concatenate([wanted, unwanted]))
    kept = np.searchsorted(np.sort(wanted), values, "right") / len(wanted)
    refused = 1 - np.searchsorted(np.sort(unwanted), values, "right") / len(unwanted)
    meeting = int(np.argmax(kept >= refused))
    # Where the classes leave a gap, its middle is the safest place.
    return float(values[meeting : meeting + 2].mean())


class GaussianModel(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    plane: str
    skin: Gaussian
    threshold: float = Field(gt=0, description="The Mahalanobis distance at which skin ends")

    @field_validator("plane")
    @classmethod
    def _known(cls, plane: str) -> str:
        if plane not in PLANES:
            raise ValueError("is not a known plane")
        return plane

    @classmethod
    def fit(cls, skin: Image, other: Image, plane: Plane) -> Self:
        points = plane.project(skin)
        gaussian = Gaussian.fit(points, plane.step)
        distances = gaussian.distance(points), gaussian.distance(plane.project(other))
        threshold = max(equal_rate_threshold(*distances), 0.1)
        return cls(plane=plane.name, skin=gaussian, threshold=threshold)


class GaussianSegmenter:
    def __init__(self, model: GaussianModel) -> None:
        distance = model.skin.distance(PLANES[model.plane].project(cell_colours()))
        self._table = (256 * 0.5 ** ((distance / model.threshold) ** 2)).clip(0, 255).astype("u1")

    def likelihood(self, image: Image) -> Image:
        """255 at the mean, falling as a Gaussian to 128 at the threshold."""
        return cv2.LUT(cells_of(image), self._table)
