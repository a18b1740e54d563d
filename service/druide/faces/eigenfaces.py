"""Who a face is: eigenfaces (Turk and Pentland 1991), with three departures.

The face is turned to the front by its mesh. Local edge strengths stand in for its pixels, which
removes the light. And the eigenfaces are fitted once, on other people, and whitened: so one
enrolled person is enough, and enrolling another changes nobody's signature.
"""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.faces.direction import head_axes, yaw_and_pitch
from druide.faces.gallery import Gallery
from druide.faces.mesh import CHIN, FOREHEAD
from druide.networks import model_path
from druide.wire.results import Person

SIDE = 48
"""Pixels across the aligned face."""
SMALLEST_FACE = 32
"""Pixels from forehead to chin."""
WIDEST_TURN = 40
STRANGERS_NAMED = 0.02
"""The share of strangers' pictures that the threshold is set to let through."""

_CELLS = 12
_ANGLES = np.arange(8) * np.pi / 4
_EDGES = np.array([np.cos(_ANGLES), np.sin(_ANGLES)], np.float32)
_MIRRORED_EDGES = (4 - np.arange(8)) % 8
_FEWEST_PEOPLE = 10


@dataclass(frozen=True, slots=True)
class FrontalView:
    """Samples a face at fixed points of the mean face's surface, wherever the head has turned."""

    shape: Floats
    """(468, 4): the mean mesh, with a column of ones."""
    surface: Floats
    """(SIDE, SIDE, 4): the points, likewise."""

    def take(self, image: Image, mesh: Floats) -> Floats:
        """The grey face from above the brows to above the chin. Hair and backdrop are left out."""
        camera = np.linalg.solve(self.shape.T @ self.shape, self.shape.T @ mesh[:, :2])
        points = (self.surface @ camera - 0.5).astype(np.float32)
        # Sampled finely and then averaged, so that a large face does not alias.
        x, y = cv2.split(cv2.resize(points, (3 * SIDE, 3 * SIDE)))
        pixels = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
        face = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return cv2.GaussianBlur(face, (0, 0), 0.5)


def edge_map(face: Floats) -> Floats:
    """Edge strength in 8 directions for each cell, against the contrast around it.

    The two halves are added, so that a selfie view and light from either side give the same map.
    """
    levels = np.sqrt(face + 5)
    slope = np.dstack([cv2.Sobel(levels, -1, *order, ksize=1) for order in ((1, 0), (0, 1))])
    edges = np.maximum(slope @ _EDGES - 0.5 * np.hypot(slope[..., :1], slope[..., 1:]), 0)
    edges = cv2.GaussianBlur(edges, (0, 0), 0.35 * SIDE / _CELLS)
    cells = edges.reshape(_CELLS, SIDE // _CELLS, _CELLS, -1, len(_ANGLES)).mean(axis=(1, 3))
    contrast = cv2.GaussianBlur(cells.sum(axis=2), (0, 0), _CELLS / 8)
    cells = np.sqrt(cells / (contrast + 0.3 * contrast.mean() + 1e-6)[..., None])
    return _unit((cells + cells[:, ::-1, _MIRRORED_EDGES])[:, : _CELLS // 2].ravel())


def why_unusable(mesh: Floats) -> str | None:
    """Why nobody should be named from this view, if so."""
    if math.dist(mesh[FOREHEAD], mesh[CHIN]) < SMALLEST_FACE:
        return f"The face is under {SMALLEST_FACE} pixels high. Take the photo from closer."
    if math.hypot(*yaw_and_pitch(-head_axes(mesh)[2])) > WIDEST_TURN:
        return f"The face is turned by more than {WIDEST_TURN}°. Have it look toward the camera."
    return None


@dataclass(frozen=True, slots=True)
class FaceSpace:
    view: FrontalView
    mean: Floats
    eigenfaces: Floats
    """A column each, divided by its standard deviation."""
    strangers: NormalDist
    """Of the score between a person and a picture of somebody else."""

    def signature(self, image: Image, mesh: Floats) -> Floats:
        return _unit((edge_map(self.view.take(image, mesh)) - self.mean) @ self.eigenfaces)

    def threshold(self, people: int) -> float:
        """Each enrolled person is one more chance for a stranger to look like someone."""
        return self.strangers.inv_cdf(1 - STRANGERS_NAMED / max(people, _FEWEST_PEOPLE))

    def identify(self, signature: Floats, gallery: Gallery) -> Person | None:
        """None for a stranger."""
        if not gallery.names:
            return None
        best = nearest(signature, gallery)
        return best if best.score >= self.threshold(len(gallery.names)) else None


def nearest(signature: Floats, gallery: Gallery) -> Person:
    scores = gallery.signatures @ signature
    best = int(scores.argmax())
    return Person(name=gallery.names[best], score=round(float(scores[best]), 3))


@cache
def face_space() -> FaceSpace:
    with np.load(model_path("eigenfaces.npz")) as stored:
        parts = {name: stored[name].astype(np.float32) for name in stored.files}
    view = FrontalView(parts["shape"], parts["surface"])
    strangers = NormalDist(*parts["strangers"].tolist())
    return FaceSpace(view, parts["mean"], parts["eigenfaces"], strangers)


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9), np.float32)
