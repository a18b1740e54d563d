"""Fits weights/classic_blobs.npz: python -m models.classic.fit_blobs

The second halves of SFA and of the ricketao words, and the ASL clips, are left out.
"""

from dataclasses import asdict
from pathlib import Path
from typing import get_args

import numpy as np
from sklearn.neural_network import MLPClassifier

from druide.evaluation.blob_faces import Kind, Labelled, model_labelled, sorted_blobs
from druide.evaluation.held_frames import held_frames
from druide.faces.blob_faces import BlobClassifier, Moments, shape_of, variant_name
from druide.skin.blobs import Blob
from models.classic import pictures
from models.skin.fit import sfa_halves
from tests.needs import DATA, ROOT

SHARES = {"face": 0.4, "hand": 0.45, "other": 0.15}
"""Of the loss. A fist is far more like a face than most background is."""


def halves() -> tuple[list[Path], list[Path]]:
    """Portraits and hand videos to fit on, and others to score on."""
    words = sorted((DATA / "jsl/ricketao/words").glob("*.mp4"))
    first, second = ([photo.path for photo in half] for half in sfa_halves())
    return first + words[: len(words) // 2], second + words[len(words) // 2 :]


def fit(blobs: list[Blob], kinds: list[Kind], moments: Moments) -> BlobClassifier:
    shapes = np.array([shape_of(blob, moments) for blob in blobs])
    mean, spread = shapes.mean(axis=0), shapes.std(axis=0) + 1e-3
    weights = [SHARES[kind] * len(kinds) / kinds.count(kind) for kind in kinds]
    is_face = [kind == "face" for kind in kinds]
    mlp = MLPClassifier((24,), alpha=0.3, learning_rate_init=0.005, max_iter=500, random_state=0)
    mlp.fit((shapes - mean) / spread, is_face, sample_weight=weights)
    hidden, (bias, offset) = mlp.coefs_[0] / spread[:, None], mlp.intercepts_
    return BlobClassifier(hidden, bias - mean @ hidden, mlp.coefs_[1][:, 0], offset)


def main() -> None:
    paths = halves()[0] + sorted((DATA / "vision/skin/pratheepan/images").iterdir())
    labelled = [picture for path in paths for picture in model_labelled(path)]
    labelled += [Labelled(image, [], []) for image in pictures.backgrounds()[::3]]
    held = held_frames(DATA / "jsl/ricketao/words_landmarks.npz")
    labelled += [Labelled(one.image, [], [one.box]) for one in held if one.recording in paths]
    arrays = {}
    for gradient in (True, False):
        found = [pair for one in labelled for pair in sorted_blobs(one, gradient) if pair[1]]
        blobs, kinds = [blob for _, blob in found], [kind for kind, _ in found]
        print(
            f"{kinds.count('face')} faces and {kinds.count('hand')} hands among {len(blobs)} blobs"
        )
        for moments in get_args(Moments):
            prefix, layers = variant_name(moments, gradient), asdict(fit(blobs, kinds, moments))
            arrays |= {f"{prefix}.{name}": one.astype(np.float32) for name, one in layers.items()}
    np.savez_compressed(ROOT / "models/weights/classic_blobs.npz", **arrays)


if __name__ == "__main__":
    main()
