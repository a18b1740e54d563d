"""Terrillon's comparison of chrominance planes (sections 3.1 and 4), on any labelled photos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from druide.arrays import Floats, Image, Indices
from druide.skin.planes import Plane, gamut_bins
from druide.skin.samples import COLOUR_CASTS, EXPOSURES, Gains, Sample, pick, relight

KLD_FLOOR = 1e-8
"""Added to every bin, because Eq. 2 is infinite where either histogram is empty."""

RELIT_PIXELS = 100_000
CURVE_POINTS = 16

CRITERIA = {
    "compactness": 1,
    "kld": 3,
    "non_skin_overlap": 3,
    "group_overlap": -1,
    "camera_shift": 1,
    "exposure_overlap": -1,
    "cast_overlap": -1,
    "cost_ns": 1,
}
"""Weights in the ranking; negative where more is better.

Fit and discrimination lead, or a plane that maps all colours together would win on overlaps.
"""


def intersection(first: Floats, second: Floats) -> float:
    """HIN (Eq. 3)."""
    return float(np.minimum(first, second).sum())


def _mean_bin(histogram: Floats) -> Floats:
    return np.average(np.argwhere(histogram), axis=0, weights=histogram[histogram > 0])


def divergence_from_gaussian(histogram: Floats) -> float:
    """The symmetric KLD to the Gaussian of the same mean and covariance (Eq. 2)."""
    spread = np.cov(np.argwhere(histogram).T, aweights=histogram[histogram > 0], ddof=0)
    # A bin's own variance keeps the covariance invertible when all samples share a row.
    (yy, xy), (_, xx) = np.linalg.inv(spread + np.eye(2) / 12)
    y, x = np.arange(len(histogram)) - _mean_bin(histogram)[:, None]
    gaussian = np.exp(-0.5 * (yy * y[:, None] ** 2 + 2 * xy * np.outer(y, x) + xx * x**2))
    seen, model = histogram + KLD_FLOOR, gaussian / gaussian.sum() + KLD_FLOOR
    return float(np.sum((seen - model) * np.log(seen / model)))


def shift(first: Floats, second: Floats) -> float:
    """Eq. 4, in bins, so that planes with different units compare."""
    return float(np.linalg.norm(_mean_bin(first) - _mean_bin(second)))


def _mean_over_pairs(
    measure: Callable[[Floats, Floats], float], histograms: dict[str, Floats]
) -> float | None:
    values = [measure(*pair) for pair in combinations(histograms.values(), 2)]
    return float(np.mean(values)) if values else None


@dataclass(frozen=True)
class Findings:
    plane: Plane
    measures: dict[str, float | None]
    """None where the samples, or the plane, do not allow the measure."""
    skin: Floats
    other: Floats
    curve: Floats
    """Rows of skin pixels so far, KLD, and overlap with non-skin."""


def _distinct(colours: Image) -> tuple[Image, Indices]:
    """Photos repeat their colours, so converting each once saves most of the work."""
    packed, where = np.unique(colours @ np.array([65536, 256, 1]), return_inverse=True)
    return (packed[:, None] >> np.array([16, 8, 0])).astype(np.uint8), where


class Study:
    def __init__(self, samples: Sequence[Sample]) -> None:
        rng = np.random.default_rng(0)
        # The curves add photos in random order, as a folder sorted by source would bend them.
        shuffled = [samples[index] for index in rng.permutation(len(samples))]
        skin = np.vstack([sample.skin for sample in shuffled])
        self._skin, self._where = _distinct(skin)
        self._other, where = _distinct(np.vstack([sample.other for sample in shuffled]))
        self._other_counts = np.bincount(where)
        self._relit = pick(skin, RELIT_PIXELS, rng)
        sizes = [len(sample.skin) for sample in shuffled]
        self._groups = _members([sample.group for sample in shuffled], sizes)
        self._cameras = _members([sample.camera for sample in shuffled], sizes)
        counts = np.geomspace(max(len(skin) // 1000, 1), len(skin), CURVE_POINTS)
        self._counts = np.unique(counts.round().astype(int))
        self.skin_pixels, self.other_pixels = len(skin), len(where)

    def examine(self, plane: Plane, clock: Callable[[], float]) -> Findings:
        """`clock` gives seconds of CPU, for the cost of the conversion."""
        bins = plane.bin(self._skin)[self._where]
        skin = plane.histogram(bins)
        other = plane.histogram(plane.bin(self._other), self._other_counts)
        groups = {name: plane.histogram(bins[rows]) for name, rows in self._groups.items()}
        cameras = {name: plane.histogram(bins[rows]) for name, rows in self._cameras.items()}
        measures = {
            "compactness": np.count_nonzero(skin) / gamut_bins(plane) if plane.bounded else None,
            "kld": divergence_from_gaussian(skin),
            "non_skin_overlap": intersection(skin, other),
            "group_overlap": _mean_over_pairs(intersection, groups),
            "camera_overlap": _mean_over_pairs(intersection, cameras),
            "camera_shift": _mean_over_pairs(shift, cameras),
            "exposure_overlap": self._overlap_when_relit(plane, EXPOSURES),
            "cast_overlap": self._overlap_when_relit(plane, COLOUR_CASTS),
            "cost_ns": min(self._cost(plane, clock) for _ in range(3)),
        }
        for kind, parts in (("group", groups), ("camera", cameras)):
            for name, part in parts.items():
                measures[f"kld ({kind} {name})"] = divergence_from_gaussian(part)
                measures[f"non_skin_overlap ({kind} {name})"] = intersection(part, other)
        so_far = ((count, plane.histogram(bins[:count])) for count in self._counts)
        curve = [(n, divergence_from_gaussian(h), intersection(h, other)) for n, h in so_far]
        return Findings(plane, measures, skin, other, np.array(curve))

    def _overlap_when_relit(self, plane: Plane, lights: list[Gains]) -> float:
        before = plane.histogram(plane.bin(self._relit))
        after = (plane.histogram(plane.bin(relight(self._relit, gains))) for gains in lights)
        return float(np.mean([intersection(before, histogram) for histogram in after]))

    def _cost(self, plane: Plane, clock: Callable[[], float]) -> float:
        start = clock()
        plane.project(self._relit)
        return (clock() - start) / len(self._relit) * 1e9


def _members(labels: list[str], sizes: list[int]) -> dict[str, Indices]:
    """For each label, the rows of its photos' skin pixels. Unlabelled photos join none."""
    names = sorted({label for label, size in zip(labels, sizes, strict=True) if label and size})
    return {name: np.flatnonzero(np.repeat(np.array(labels) == name, sizes)) for name in names}


def rank(findings: Sequence[Findings]) -> list[tuple[float, Findings]]:
    """Best first, each with its weighted mean place over the criteria that it has."""

    def place(one: Findings, criterion: str) -> float:
        sign = np.sign(CRITERIA[criterion])
        values = sign * np.array([other.measures[criterion] for other in findings], float)
        return 1 + int(np.sum(values < sign * one.measures[criterion]))

    def mean_place(one: Findings) -> float:
        known = [criterion for criterion in CRITERIA if one.measures[criterion] is not None]
        weights = [abs(CRITERIA[criterion]) for criterion in known]
        return float(np.average([place(one, criterion) for criterion in known], weights=weights))

    return sorted(((mean_place(one), one) for one in findings), key=lambda pair: pair[0])
