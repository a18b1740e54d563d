"""Everything fitted about skin colour, as one JSON file, and the calibration that makes it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from druide.arrays import Image
from druide.errors import DruideError
from druide.networks import model_path
from druide.skin.bigaussian import BigaussianModel
from druide.skin.gaussian import GaussianModel
from druide.skin.planes import PLANES, Plane
from druide.skin.prior import Prior
from druide.skin.samples import Sample, relight
from druide.validation import explain

STRONG_LIGHT = 270
"""Bright skin is skin exposed until the mean of its strongest channel would be this."""


class SkinModel(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal["druide-skin"] = "druide-skin"
    version: Literal[1] = 1
    gaussian: GaussianModel
    bigaussian: BigaussianModel
    prior: Prior


def load_model(path: Path) -> SkinModel:
    try:
        return SkinModel.model_validate_json(path.read_text("utf-8-sig", errors="replace"))
    except OSError as error:
        raise DruideError(f"Cannot read the skin model {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise DruideError(
            f"{path} is not a skin model of this version. {explain(error.errors()[:1])} "
            "Make one with `druide skin calibrate`."
        ) from None


_load_once = cache(load_model)


def default_model() -> SkinModel:
    """skin.json in `DRUIDE_MODELS_DIR`, else the shipped one."""
    return _load_once(model_path("skin.json"))


def _strongly_lit(skin: Image) -> Image:
    """As in Zheng's bright samples, highlights are left out."""
    gain = STRONG_LIGHT / max(skin.mean(axis=0).max(), 1)
    lit = relight(skin, (gain, gain, gain))
    darkest_channel = lit.min(axis=1)
    kept: Image = lit[darkest_channel <= max(250, darkest_channel.min())]
    return kept


def calibrate(samples: Sequence[Sample], plane: Plane = PLANES["r-g"]) -> SkinModel:
    """Fit all three methods. The samples must hold both skin and other colours."""
    skin = np.vstack([sample.skin for sample in samples])
    other = np.vstack([sample.other for sample in samples])
    bright = np.vstack([_strongly_lit(sample.skin) for sample in samples if len(sample.skin)])
    return SkinModel(
        gaussian=GaussianModel.fit(skin, other, plane),
        bigaussian=BigaussianModel.fit(skin, bright),
        prior=Prior.fit(skin, other),
    )
