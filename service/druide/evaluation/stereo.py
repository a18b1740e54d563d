"""Disparity on face-sized regions of rectified pairs, against their ground truth."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from druide.arrays import Floats
from druide.errors import DruideError
from druide.media.pictures import read_picture
from druide.tracking.stereo import disparity

FACE_SIZES = ((32, 40), (48, 60), (96, 120))


def region_errors(scene: Path) -> Iterator[float]:
    """Pixels from each region's median true disparity; infinite where nothing was matched.

    The regions tile the left view, except the strip at its edge that the right camera cannot see.
    """
    left, right = (read_picture(scene / f"{s}.png", longest=None).image for s in ("left", "right"))
    truth = _read_truth(scene / "disparity.npz")
    if not left.shape[:2] == right.shape[:2] == truth.shape:
        raise DruideError("The two views and the disparities differ in size.")
    unseen = math.ceil(np.nan_to_num(truth).max())
    for width, height in FACE_SIZES:
        rows, columns = truth.shape[0] - height + 1, truth.shape[1] - width + 1
        for y, x in product(range(0, rows, height), range(unseen, columns, width)):
            known = truth[y : y + height, x : x + width]
            if np.isfinite(known).mean() >= 0.5:
                found = disparity(left, right, np.array([x, y, width, height]), left.shape[1] / 4)
                yield math.inf if found is None else abs(found.shift - float(np.nanmedian(known)))


def _read_truth(path: Path) -> Floats:
    try:
        with np.load(path) as stored:
            truth = stored["disparity"].astype(float)
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise DruideError(f"{path.name} is missing, or holds no array named disparity.") from None
    return np.where(np.isfinite(truth), truth, np.nan)


def stereo_figures(errors: Sequence[float]) -> dict[str, object]:
    if not errors:
        raise DruideError("No folder in it holds left.png, right.png and disparity.npz.")
    median = float(np.median(errors))
    return {
        "regions": len(errors),
        "unmatched": int(np.isinf(errors).sum()),
        "median_error": median if math.isfinite(median) else None,
        "within_1_px": float(np.less(errors, 1).mean()),
    }
