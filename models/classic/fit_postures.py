"""Fits weights/classic_postures.npz: python -m models.classic.fit_postures

The meyu videos are left out. Only the phases of low frequencies are kept, not the pictures.
"""

import numpy as np

from druide.evaluation import postures
from druide.evaluation.held_frames import held_frames
from druide.evaluation.recordings import read_recordings
from druide.hands.phase_filters import FilterBank
from druide.signs.choreography import hand_shapes
from druide.signs.kana import STILL
from models.classic import pictures
from tests.needs import DATA, ROOT

VIDEOS = [
    DATA / f"jsl/ricketao/{name}_landmarks.npz" for name in ("words", "kana_clips", "kana_clips2")
]
LANDMARKS_ONLY = ("syuwada", "nonotoy", "ciel274", "dlwr", "rsdlab")


def other_signers() -> dict[str, np.ndarray]:
    """For each kana, the chart's hand, and one of each signer who comes without pictures."""
    hands: dict[str, dict[tuple[str, str], np.ndarray]] = {kana: {} for kana in STILL}
    for source in LANDMARKS_ONLY:
        for path in sorted((DATA / "jsl" / source).glob("*.npz")):
            for one in read_recordings(path):
                if one.label in hands and len(held := one.held()):
                    hands[one.label].setdefault((source, one.signer), held[0])
    return {kana: np.array([hand_shapes()[kana], *own.values()]) for kana, own in hands.items()}


def save(bank: FilterBank, threshold: float) -> None:
    phases = np.round(np.angle(bank.phasors) * 128 / np.pi).astype(int).astype(np.uint8)
    path = ROOT / "models/weights/classic_postures.npz"
    np.savez_compressed(path, kana=bank.kana, phases=phases, threshold=threshold)


def main() -> None:
    trials = [postures.make_trial(held) for path in VIDEOS for held in held_frames(path)]
    filmed, recordings = postures.bank_of(trials)
    bank = filmed.with_signer(other_signers())
    sources = np.pad(recordings, (0, len(bank.kana) - len(recordings)))
    backgrounds = [blob.best(bank) for blob in postures.background_blobs(pictures.backgrounds())]
    figures = postures.discrimination(postures.read_trials(trials, bank, sources), backgrounds)
    print(f"{len(recordings)} filmed filters of {len(bank.kana)}", figures)
    save(bank, figures["threshold"])


if __name__ == "__main__":
    main()
