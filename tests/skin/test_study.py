import time

import numpy as np
import pytest

from druide.skin import study
from druide.skin.planes import PLANES
from druide.skin.samples import Sample

Y, X = np.mgrid[:100, :100]


def bell(x, y, sigma=4):
    heights = np.exp(-((X - x) ** 2 + (Y - y) ** 2) / (2 * sigma**2))
    return heights / heights.sum()


def test_a_gaussian_has_no_divergence_and_two_peaks_have_much():
    assert study.divergence_from_gaussian(bell(40, 55)) < 1e-3
    assert study.divergence_from_gaussian((bell(20, 50) + bell(70, 50)) / 2) > 2


def test_a_single_colour_has_a_finite_divergence():
    assert study.divergence_from_gaussian(bell(5, 5, sigma=0.01)) < 1


def test_overlap_and_shift_of_two_gaussians():
    # Two unit Gaussians two deviations apart share 2Φ(−1) of their mass.
    assert study.intersection(bell(40, 50), bell(48, 50)) == pytest.approx(0.3173, abs=0.005)
    assert study.shift(bell(40, 50), bell(43, 54)) == pytest.approx(5)


def test_normalising_makes_skin_robust_to_exposure_and_wins_the_ranking():
    rng = np.random.default_rng(0)

    def photo(level, group):
        skin = rng.normal((1, 0.75, 0.6), 0.03, (5000, 3)) * level
        return Sample(skin.astype(np.uint8), rng.integers(0, 256, (5000, 3), np.uint8), group)

    subject = study.Study([photo(80, "dark"), photo(170, "light")])
    plain, normalised = (subject.examine(PLANES[n], time.thread_time) for n in ("I-Q", "r-g"))
    for measure in ("exposure_overlap", "group_overlap"):
        assert normalised.measures[measure] > 0.9 > 0.5 > plain.measures[measure]
    assert normalised.measures["camera_shift"] is None
    assert normalised.curve[-1].tolist()[:2] == [10_000, normalised.measures["kld"]]
    assert [one.plane.name for _, one in study.rank([plain, normalised])] == ["r-g", "I-Q"]
