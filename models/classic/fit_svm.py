"""Fits weights/classic_svm.npz: python -m models.classic.fit_svm (2 minutes of CPU)."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace

import cv2
import numpy as np
from sklearn.cluster import KMeans
from sklearn.neural_network import MLPClassifier
from sklearn.svm import NuSVC

from druide import boxes
from druide.arrays import Floats, Image
from druide.faces import hog
from druide.faces.svm import SPAN, FirstStage, Pyramid, Svm, box_of, window_of
from models.classic import pictures
from models.classic.pictures import Labelled
from tests.needs import DATA, ROOT

UNITS = 16
COMPONENTS = 176
REDUCED_VECTORS = 4000
WITH_MARGIN = np.array([1, 1, (SPAN + 2) / SPAN, 1])
"""Grows a window by a cell on each side, which the first stage's cells are normalised against."""
LOOSER = np.array([1, 1, 1.1, 1])
"""Photos, unlike FairFace, can show the head's outline, which helps with profiles."""

rng = np.random.default_rng(0)


def grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def in_batches(function: Callable[[Floats], Floats], rows: Floats) -> Floats:
    return np.concatenate([function(rows[at : at + 250]) for at in range(0, len(rows), 250)])


def labelled(faces: Floats, others: Floats) -> tuple[Floats, Floats]:
    return np.vstack([faces, others]), np.repeat([1, -1], [len(faces), len(others)])


def jitter(windows: Floats, shift: float, turn: float) -> Floats:
    """As far off as a scan may leave a face."""
    moved = windows.astype(float)
    moved[:, :2] += rng.uniform(-shift, shift, (len(moved), 2)) * moved[:, 2:3]
    moved[:, 2] *= np.exp(rng.uniform(-0.09, 0.09, len(moved)))
    moved[:, 3] += rng.normal(0, turn, len(moved))
    return moved


def face_patches(photos: list[Labelled], shift: float, frame: Floats) -> Image:
    """Each FairFace face twice, and each face of the photos five times; half of them mirrored."""
    with np.load(DATA / "vision/patches/fairface_train.npz") as arrays:
        padded = np.pad(arrays["faces"], ((0, 0), (12, 12), (12, 12)), "symmetric")
    sources = [(face, np.tile([30, 30, 35, 0], (2, 1))) for face in padded]
    for photo in photos:
        windows = [window_of(box) * LOOSER for box in photo.faces if box[3] > 22]
        sources.append((grey(photo.image), np.reshape(windows * 5, (-1, 4))))
    patches = np.vstack([Pyramid(i).patches(jitter(w, shift, 0.15) * frame) for i, w in sources])
    mirrored = rng.random(len(patches)) < 0.5
    patches[mirrored] = patches[mirrored, :, ::-1]
    return patches


def other_patches(scenes: Iterable[Labelled], choose: Callable[[Image], Floats], frame: Floats):
    """The chosen windows that are not on a face. Parts of faces are among them."""
    patches = []
    for scene in scenes:
        picture = grey(scene.image)
        windows = choose(picture)
        for face in scene.faces:
            windows = windows[boxes.overlap(box_of(windows), face) < 0.28]
        patches.append(Pyramid(picture).patches(windows * frame))
    return np.vstack(patches)


def coarse(patches: Image) -> Floats:
    cells = hog.coarse_cells(patches.reshape(-1, hog.PATCH))
    return cells.reshape(len(patches), SPAN + 2, SPAN + 2, -1)[:, 1:-1, 1:-1].reshape(
        len(patches), -1
    )


def anywhere(picture: Image) -> Floats:
    sides = np.exp(rng.uniform(np.log(30), np.log(150), 40))
    return np.column_stack([rng.random((40, 2)) * picture.shape[::-1], sides, 0 * sides])


def fit_first_stage(photos: list[Labelled], scenes: list[Labelled]) -> FirstStage:
    faces = in_batches(coarse, face_patches(photos, 0.085, WITH_MARGIN))

    def fit(others: Image) -> FirstStage:
        cells, truth = labelled(faces, in_batches(coarse, others))
        mean = cells.mean(axis=0)
        mlp = MLPClassifier(
            (UNITS,), alpha=0.03, learning_rate_init=0.003, tol=1e-3, n_iter_no_change=2
        )
        mlp.set_params(random_state=0).fit(3 * (cells - mean), truth)
        hidden, (bias, offset) = 3 * mlp.coefs_[0], mlp.intercepts_
        rows = hidden.reshape(SPAN, -1, UNITS)
        return FirstStage(rows, bias - mean @ hidden, mlp.coefs_[1][:, 0], offset)

    easy = other_patches(scenes, anywhere, WITH_MARGIN)
    first = fit(easy)
    hard = other_patches(scenes, lambda picture: first.propose(picture, 36, 50, -2), WITH_MARGIN)
    return fit(np.vstack([easy, hard]))


def kernel_space(patches: Image) -> Svm:
    """An SVM with no vectors yet: principal components, a little whitened, of unit variance."""
    features = in_batches(hog.describe, patches)
    mean = features.mean(axis=0)
    variances, axes = np.linalg.eigh((features - mean).T @ (features - mean))
    projection = axes[:, -COMPONENTS:] * variances[-COMPONENTS:] ** -0.125
    projection /= np.sqrt((features @ projection).var(axis=0).sum())
    return Svm(projection, mean @ projection, *[np.empty(0)] * 3)


def train(space: Svm, faces: Floats, others: Floats, nu: float) -> Svm:
    points, truth = labelled(faces, others)
    gram = replace(space, vectors=points).kernel(points)
    fitted = NuSVC(nu=nu, kernel="precomputed", tol=0.01).fit(gram, truth)
    weights = fitted.dual_coef_[0].astype(np.float32)
    return Svm(space.projection, space.origin, points[fitted.support_], weights, fitted.intercept_)


def margins(svm: Svm, points: Floats) -> Floats:
    return in_batches(lambda batch: svm.kernel(batch) @ svm.weights + svm.intercept, points)


def hardest(points: Floats, difficulty: Floats, count: int) -> Floats:
    """With noise, so that the choice is not all of mislabelled and hopeless samples."""
    return points[np.argsort(-difficulty + rng.normal(0, 0.3, len(points)))[:count]]


def reduce(svm: Svm, points: Floats) -> Svm:
    """A reduced set: fewer vectors, with weights refitted to give the same margins."""
    centres = [
        KMeans(REDUCED_VECTORS // 2, init="random", max_iter=5, random_state=0).fit(side)
        for side in (svm.vectors[svm.weights > 0], svm.vectors[svm.weights < 0])
    ]
    small = replace(svm, vectors=np.vstack([side.cluster_centers_ for side in centres]))
    kernel = small.kernel(points).astype(float)
    ridge = kernel.T @ kernel + 0.003 * np.eye(REDUCED_VECTORS)
    weights = np.linalg.solve(ridge, kernel.T @ (margins(svm, points) - svm.intercept))
    return replace(small, weights=weights.astype(np.float32))


def fit_svm(photos: list[Labelled], scenes: list[Labelled], first: FirstStage) -> Svm:
    def proposed(picture: Image) -> Floats:
        windows = first.propose(picture, 32, 80, -3)
        return np.vstack([windows, jitter(windows, 0.08, 0.25)])

    patches = face_patches(photos, 0.06, np.ones(4)), other_patches(scenes, proposed, np.ones(4))
    space = kernel_space(np.vstack([patches[0][::7], patches[1][::20]]))
    faces, others = (in_batches(space.project, side) for side in patches)
    rough = train(space, faces[::11], others[::25], nu=0.15)
    hard_faces = hardest(faces, -margins(rough, faces), 9000)
    hard_others = hardest(others, margins(rough, others), 10_000)
    svm = train(space, hard_faces, hard_others, nu=0.25)
    print(f"{len(faces)} faces, {len(others)} others, {len(svm.vectors)} support vectors")
    return reduce(svm, np.vstack([hard_faces, hard_others, faces[::8], others[::16]]))


def main() -> None:
    web, sfa = pictures.web_photos(), pictures.portraits("skin/sfa/images")
    photos = web + sfa + pictures.portraits("pose/pointing04")
    upside_down = [photo.image[::-1].copy() for photo in web]
    empty = pictures.backgrounds() + pictures.torsos() + upside_down
    scenes = web + sfa[::2] + [Labelled(image, []) for image in empty]
    first = fit_first_stage(photos, scenes)
    arrays = asdict(first) | asdict(fit_svm(photos, scenes, first))
    arrays |= {name: arrays[name].astype(np.float16) for name in ("projection", "vectors")}
    np.savez_compressed(ROOT / "models/weights/classic_svm.npz", **arrays)


if __name__ == "__main__":
    main()
