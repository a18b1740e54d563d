"""The recordings that the models are fitted on, with any sources left out."""

import argparse
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from druide.evaluation.recordings import read_recordings
from druide.signs.kana import BASES, CHARACTERS, MOVING
from druide.signs.skeleton import normalised

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("DRUIDE_TEST_DATA", ROOT.parent / "shared" / "data"))
SOURCES = ["ciel274", "dlwr", "meyu", "nonotoy", "ricketao", "rsdlab", "syuwada"]
WITHOUT_DEPTH = "nonotoy"
# This brings the spread of its z, against that of x and y, to the other sources'.
DEPTH_SCALES = {"syuwada": 4.0}
SAME_SIGN_BONUS = 0.03

# ASL shapes that are also kana. Its other shapes, 7 and 8 among them, are never trained on.
ASL_AS_KANA = {
    "asl_digits_ardamavi": dict(zip("01369", "おひるわめ", strict=True)),
    "asl_letters_borisgraudt": dict(zip("BFHIKLORSUWY", "けめにいかれおらさうわや", strict=True)),
}


def recipe_arguments(description, sources=SOURCES):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--leave-out", nargs="*", default=[], choices=sources)
    parser.add_argument("--out", type=Path, default=ROOT / "models" / "weights")
    parser.add_argument("--seed", type=int, default=0)
    return parser


def load_recordings(leave_out=()):
    """{source: recordings}, labelled in kana, all with depth."""
    corpus = {}
    for source in [*SOURCES, *ASL_AS_KANA]:
        if source in leave_out:
            continue
        names = ASL_AS_KANA.get(source, {})
        recordings = [
            replace(recording, label=names.get(recording.label, recording.label))
            for path in sorted((DATA / "jsl" / source).glob("*.npz"))
            for recording in read_recordings(path)
        ]
        corpus[source] = [
            recording
            for recording in recordings
            if set(recording.label) <= set(CHARACTERS) and len(recording.held())
        ]
        for recording in corpus[source]:
            recording.hands[..., 2] *= DEPTH_SCALES.get(source, 1)
    measured = [clip for source in corpus if source != WITHOUT_DEPTH for clip in corpus[source]]
    _borrow_depth(corpus.get(WITHOUT_DEPTH, []), measured)
    return corpus


def _outlines(hands):
    flat = hands[..., :2] - hands[..., :2].mean(axis=1, keepdims=True)
    size = np.linalg.norm(flat, axis=(1, 2))
    return flat.reshape(-1, 42) / size[:, None], size


def _borrow_depth(recordings, measured):
    """Takes z from the hands most alike in x and y, by preference those of the same sign.

    It only serves to turn hands in 3D: networks that were given z read new signers worse.
    """
    held = [clip.held() for clip in measured]
    labels = np.repeat([clip.label for clip in measured], [len(hands) for hands in held])
    hands = np.concatenate(held)
    outlines, size = _outlines(hands)
    depths = hands[..., 2] / size[:, None]
    for recording in recordings:
        own, own_size = _outlines(recording.hands)
        likeness = own @ outlines.T + SAME_SIGN_BONUS * (labels == CHARACTERS[recording.label].base)
        alike = np.argpartition(-likeness, 5, axis=1)[:, :5]
        recording.hands[..., 2] = depths[alike].mean(axis=1) * own_size[:, None]


def held_poses(corpus):
    """{base: {signer: normalised hands}} from the recordings of one character.

    A moving sign gives the pose that it ends in, which a single picture of it need not show.
    """
    poses = {base: defaultdict(list) for base in BASES}
    for source, recordings in corpus.items():
        for clip in recordings:
            moving = clip.label in MOVING
            if clip.label in CHARACTERS and not (moving and len(clip.hands) == 1):
                held = clip.held(0.7, 1)[:2] if moving else clip.held()
                base = CHARACTERS[clip.label].base
                poses[base][f"{source}/{clip.signer}"].append(normalised(held))
    return {
        base: {signer: np.concatenate(hands) for signer, hands in by_signer.items()}
        for base, by_signer in poses.items()
    }
