"""Still kana: how often a held shape is read rightly, with and without a signer's own samples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from druide.evaluation.recordings import Recording
from druide.hands.pose import HandPose
from druide.signs.classifier import SignReader
from druide.signs.kana import CHARACTERS, STILL
from druide.signs.skeleton import MIRROR
from druide.wire.results import Sign

NOTHING = "∅"
_STILL = set(STILL)
_BY_ROMAJI = {CHARACTERS[kana].romaji: kana for kana in STILL}


@dataclass
class KanaScore:
    """A still kana that is refused counts as wrong. Labels that are no kana should be refused."""

    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, label: str, sign: Sign | None) -> None:
        self.pairs[label, sign.kana if sign else NOTHING] += 1

    def add_recording(self, recording: Recording, reader: SignReader, *, flip: bool) -> None:
        if recording.label in _STILL or not set(recording.label) <= set(CHARACTERS):
            for landmarks in np.nan_to_num(recording.held()):
                pose = HandPose(landmarks * MIRROR if flip else landmarks, 1.0, not flip)
                self.add(recording.label, reader.read(pose))

    def figures(self) -> dict[str, object]:
        totals = Counter[str]()
        for (label, _), count in self.pairs.items():
            totals[label] += count
        hands = sum(totals[kana] for kana in STILL)
        wrong = Counter(
            {f"{a}>{b}": n for (a, b), n in self.pairs.items() if a in _STILL and a != b}
        )
        return {
            "hands": hands,
            "errors": wrong.total(),
            "accuracy": 1 - wrong.total() / hands if hands else None,
            "confused": dict(wrong.most_common(8)),
            "others_refused": {
                label: round(self.pairs[label, NOTHING] / count, 3)
                for label, count in sorted(totals.items())
                if label not in _STILL
            },
        }


def label_of(picture: Path) -> str:
    """Pictures lie in a folder named by the kana or its romaji."""
    return _BY_ROMAJI.get(picture.parent.name.lower(), picture.parent.name)


def enrolments(
    recordings: Sequence[Recording], samples: int
) -> Iterator[tuple[SignReader, list[Recording]]]:
    """For each signer, a reader that is taught one frame from each of their first `samples`
    recordings of each still kana, and the signer's other recordings of those kana."""
    signers: dict[str, dict[str, list[Recording]]] = defaultdict(lambda: defaultdict(list))
    for recording in recordings:
        if recording.label in _STILL and len(recording.held()):
            signers[recording.signer][recording.label].append(recording)
    for by_kana in signers.values():
        taught = {
            kana: np.nan_to_num([clip.held()[0] for clip in clips[:samples]])
            for kana, clips in by_kana.items()
        }
        yield SignReader(taught), [clip for clips in by_kana.values() for clip in clips[samples:]]
