"""Face or not, by the shape of a skin blob: invariant moments into an MLP (Terrillon 5.1.3)."""

import math
from dataclasses import dataclass, fields
from functools import cache
from typing import Literal

import cv2
import numpy as np

from druide.arrays import Floats
from druide.faces.face import FaceBox
from druide.faces.moments import li_moments, orthogonal_moments
from druide.networks import model_path
from druide.skin.blobs import Blob

Moments = Literal["li", "orthogonal"]

_MOMENTS = {"li": li_moments, "orthogonal": orthogonal_moments}
_SIDE = 40
_TALLEST_FACE = 1.35


def shape_of(blob: Blob, moments: Moments) -> Floats:
    """The MLP's input. Low orders need little detail, so a large blob is reduced first."""
    scale = min(1.0, _SIDE / math.sqrt(blob.area))
    size = [max(1, round(side * scale)) for side in blob.box[2:]]
    mask = cv2.resize(blob.mask, size, interpolation=cv2.INTER_NEAREST_EXACT)
    shape: Floats = np.sqrt(_MOMENTS[moments](mask if mask.any() else blob.mask)).ravel()
    return shape


@dataclass(frozen=True)
class BlobClassifier:
    hidden: Floats
    bias: Floats
    output: Floats
    offset: Floats

    def chance_of_face(self, shape: Floats) -> float:
        log_odds = np.maximum(shape @ self.hidden + self.bias, 0) @ self.output + self.offset
        return float(0.5 + 0.5 * np.tanh(log_odds.item() / 2))


@cache
def default_classifier(moments: Moments = "orthogonal", gradient: bool = True) -> BlobClassifier:
    """The engine uses the default. The others are there to redo the paper's comparisons."""
    with np.load(model_path("classic_blobs.npz")) as arrays:
        prefix = variant_name(moments, gradient)
        return BlobClassifier(*(arrays[f"{prefix}.{one.name}"] for one in fields(BlobClassifier)))


def variant_name(moments: Moments, gradient: bool) -> str:
    return f"{moments}_{'with' if gradient else 'without'}_gradient"


def as_face(blob: Blob) -> FaceBox:
    """The blob's ellipse, without the neck that may hang from it, scored by the MLP."""
    x, y, width, height = blob.box
    box = np.array([x, y, width, min(height, _TALLEST_FACE * width)], float)
    lean = math.degrees(blob.ellipse()[2]) % 180 - 90
    score = default_classifier().chance_of_face(shape_of(blob, "orthogonal"))
    return FaceBox(box, score, angle=lean if abs(lean) < 40 else 0.0)
