"""Fit the face space on FairFace, and its strangers' scores on Pointing'04. Nothing is random.

python -m models.eigenfaces.fit ../shared/data/vision
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import NormalDist

import cv2
import numpy as np
from pydantic import BaseModel

from druide.errors import DruideError
from druide.evaluation.labels import read_labels
from druide.faces.direction import head_axes
from druide.faces.eigenfaces import SIDE, FaceSpace, FrontalView, edge_map, why_unusable
from druide.faces.face import FaceBox
from druide.faces.gallery import Gallery
from druide.faces.mesh import CHIN, FOREHEAD, find_mesh
from druide.media.pictures import read_picture
from druide.pipeline.traits import portrait_mesh

OUTPUT = Path(__file__).parents[1] / "weights" / "eigenfaces.npz"
EIGENFACES = 540
# The sampled window, in face heights from the middle between forehead and chin.
HALF_WIDTH, TOP, BOTTOM = 0.38, -0.42, 0.45
# FairFace's patches are aligned, so one box serves for all of them, once they are enlarged.
PATCH_SIDE, PATCH_FACE = 108, FaceBox(np.array([14.0, 4, 80, 98]), 1.0)


class Photo(BaseModel):
    file: str
    person: str
    series: int


def generic_faces(path):
    for patch in np.load(path)["faces"]:
        enlarged = cv2.resize(patch, (PATCH_SIDE, PATCH_SIDE), interpolation=cv2.INTER_CUBIC)
        image = cv2.cvtColor(enlarged, cv2.COLOR_GRAY2RGB)
        mesh = find_mesh(image, PATCH_FACE)
        if mesh is not None and not why_unusable(mesh):
            yield image, mesh


def fit_view(meshes):
    def frontal(mesh):
        upright = (mesh - (mesh[FOREHEAD] + mesh[CHIN]) / 2) @ head_axes(mesh).T
        return upright / (upright[CHIN, 1] - upright[FOREHEAD, 1])

    shape = np.mean([frontal(mesh) for mesh in meshes], axis=0)
    shape[:, 0] -= shape[:, 0].mean()
    axes = np.linspace(-HALF_WIDTH, HALF_WIDTH, SIDE), np.linspace(TOP, BOTTOM, SIDE)
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    depth = thin_plate(shape[:, :2], shape[:, 2], grid).reshape(SIDE, SIDE)
    surface = np.column_stack([grid, (depth + depth[:, ::-1]).ravel() / 2])
    return FrontalView(with_ones(shape), with_ones(surface).reshape(SIDE, SIDE, 4))


def with_ones(points):
    return np.column_stack([points, np.ones(len(points))])


def thin_plate(points, values, queries, stiffness=0.05):
    def basis(at):
        squared = np.square(at[:, None] - points).sum(axis=-1)
        return np.column_stack([squared * np.log(squared + 1e-9), with_ones(at)])

    system = np.vstack([basis(points), np.pad(with_ones(points).T, ((0, 0), (0, 3)))])
    system[: len(points), : len(points)] += stiffness * np.eye(len(points))
    return basis(queries) @ np.linalg.solve(system, np.append(values, np.zeros(3)))


def fit_eigenfaces(maps):
    variances, vectors = np.linalg.eigh(np.cov(maps.T))
    return maps.mean(axis=0), (vectors / np.sqrt(variances))[:, ::-1][:, :EIGENFACES]


def stranger_scores(space, folder):
    """Everyone is enrolled from one sitting, and scored against the others' second sitting."""
    sittings = {1: defaultdict(list), 2: defaultdict(list)}
    for photo in read_labels(folder / "pose.csv", Photo):
        image = read_picture(folder / "images" / photo.file).image
        try:
            mesh = portrait_mesh(image)
        except DruideError:
            continue
        sittings[photo.series][photo.person].append(space.signature(image, mesh))
    gallery = Gallery.of({name: np.sum(seen, axis=0) for name, seen in sittings[1].items()})
    return [
        float(score)
        for name, seen in sittings[2].items()
        for score in (seen @ gallery.signatures[np.array(gallery.names) != name].T).ravel()
    ]


def main(vision):
    faces = list(generic_faces(vision / "patches" / "fairface_train.npz"))
    view = fit_view([mesh for _, mesh in faces])
    mean, eigenfaces = fit_eigenfaces(np.array([edge_map(view.take(*face)) for face in faces]))
    space = FaceSpace(view, mean, eigenfaces, NormalDist())
    scores = stranger_scores(space, vision / "pose" / "pointing04")
    strangers = NormalDist.from_samples(scores)
    print(f"{len(faces)} faces; {len(scores)} strangers' scores: {strangers}")
    np.savez_compressed(
        OUTPUT,
        shape=view.shape.astype(np.float32),
        surface=view.surface.astype(np.float32),
        mean=mean,
        eigenfaces=eigenfaces.astype(np.float16),
        strangers=[strangers.mean, strangers.stdev],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
