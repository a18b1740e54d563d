"""Which still kana a hand makes now."""

from collections.abc import Mapping

import numpy as np

from druide.arrays import Floats
from druide.hands.pose import HandPose
from druide.networks import network
from druide.signs.adaptation import Adaptation
from druide.signs.kana import CHARACTERS, STILL
from druide.signs.skeleton import MIRROR
from druide.wire.results import Sign

NO_KANA = len(STILL)


class SignReader:
    """`samples` are one signer's own hands for some kana, as in `Enrolments.signer`."""

    def __init__(self, samples: Mapping[str, Floats]) -> None:
        self._network = network("kana_classifier")
        self.adaptation = Adaptation(samples) if samples else None

    def read(self, hand: HandPose) -> Sign | None:
        landmarks = hand.landmarks if hand.looks_right else hand.landmarks * MIRROR
        points = landmarks[:, :2].astype(np.float32)
        chances = self.chances(points)
        if self.adaptation:
            chances = self.adaptation.apply(chances, points)
        best = int(chances.argmax())
        if best == NO_KANA:
            return None
        score = float(chances[best]) * hand.score
        return Sign(kana=STILL[best], romaji=CHARACTERS[STILL[best]].romaji, score=round(score, 3))

    def chances(self, points: Floats) -> Floats:
        """For a right hand's points (21, 2): the probability of each of STILL, then of none."""
        return self._network(points)[0]
