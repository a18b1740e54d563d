"""Labelled hand landmarks in .npz files: one right hand a frame, grouped into clips."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from druide.arrays import Floats
from druide.errors import DruideError
from druide.signs.skeleton import hand_unit

_HELD_FRAMES = 5


@dataclass(frozen=True, slots=True)
class Recording:
    label: str
    signer: str
    hands: Floats
    """(frames, 21, 3). NaN where no hand was found, and in z where depth was not recorded."""
    times: Floats
    """Seconds; NaN where they were not recorded."""

    def held(self, first: float = 0.3, last: float = 0.8) -> Floats:
        """The stillest few frames between two shares of the clip, where the sign is held."""
        hands = self.hands[~np.isnan(self.hands[:, 0, 0])]
        if len(hands) <= 2:
            return hands
        flat = np.nan_to_num(hands) * (1, 1, 0)
        speed = np.abs(np.gradient(flat, axis=0)).mean(axis=(1, 2)) / hand_unit(flat)
        part = slice(int(first * len(hands)), int(last * len(hands)) + 1)
        return hands[part][np.argsort(speed[part], kind="stable")[:_HELD_FRAMES]]


def read_recordings(path: Path) -> list[Recording]:
    try:
        with np.load(path) as arrays:
            hands, clip, times, labels, signers = (
                arrays[name] for name in ("xyz", "clip", "t", "label", "signer")
            )
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise DruideError(
            f"{path} must be an .npz file of xyz, clip, t, label and signer: {error}"
        ) from error
    if hands.shape != (len(clip), 21, 3):
        raise DruideError(f"In {path}, xyz must be ({len(clip)}, 21, 3), not {hands.shape}.")
    return [
        Recording(str(label), str(signer), hands[clip == index], times[clip == index])
        for index, (label, signer) in enumerate(zip(labels, signers, strict=True))
    ]
