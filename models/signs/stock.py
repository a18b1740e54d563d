"""The hands and recorded signs that made-up takes are built from."""

from collections import defaultdict

import numpy as np

from druide.signs.choreography import turned
from druide.signs.kana import BASES, CHARACTERS, MOVING
from druide.signs.skeleton import centred, hand_unit, normalised, palm_centre
from druide.signs.states import GAP, TICKS_PER_SECOND
from models.signs.alignment import spans, with_word_poses
from models.signs.poses import PoseBank
from models.signs.script import log_uniform, random_beat, tracked
from models.signs.takes import Take, resampled

_POOL = 200


class Stock:
    """`poses` is as from `held_poses`. `aligned` holds (source, text, take) of real spelling."""

    def __init__(self, poses, aligned, rng):
        self._rng = rng
        self._signs = defaultdict(lambda: defaultdict(list))
        self._words = defaultdict(list)
        for source, text, take in aligned:
            if len(text) > 1:
                self._words[source].append((text, take))
            for kana, span in zip(text.replace("ぉ", "を"), spans(take.states), strict=True):
                sign = take[span]
                if sign.present.mean() < 0.6:
                    continue
                sign.hands = sign.hands / np.median(hand_unit(sign.hands))
                self._signs[kana][source].append(sign)
        self.bank = PoseBank(with_word_poses(poses, aligned), rng)
        self._no_kana = self.bank.no_kana(8000, distance=0.75)
        between = [
            take.hands[take.present & (take.states == GAP)]
            for words in self._words.values()
            for _, take in words
        ]
        self._between = normalised(np.concatenate([self.bank.any_hands(500), *between]))
        self._pools = defaultdict(list)

    def _choose(self, options):
        return options[self._rng.integers(len(options))]

    def hand(self, base):
        if not self._pools[base]:
            self._pools[base] = list(self.bank.draw(np.full(_POOL, BASES.index(base))))
        return self._pools[base].pop()

    def no_kana(self):
        return self._choose(self._no_kana)

    def loose_hand(self):
        """A hand on its way from one sign to another."""
        if self._rng.random() < 0.5:
            return turned(self._choose(self._between), self._rng.normal(0, 12, 3))
        if not self._pools["loose"]:
            self._pools["loose"] = list(self.bank.any_hands(_POOL))
        return self._pools["loose"].pop()

    def recorded_sign(self, kana):
        """A real take of `kana`, or None if it is to be acted out. Strokes are hardest to act."""
        by_source = list(self._signs[kana].values())
        chance = 0.55 if kana in MOVING else 0.3 if CHARACTERS[kana].mark else 0.15
        if by_source and self._rng.random() < chance:
            return self._choose(self._choose(by_source))
        return None

    def recorded_word(self):
        """A real word at another pace, seen from another angle. None if there are none."""
        if not self._words:
            return None
        rng, sources = self._rng, list(self._words.values())
        sizes = np.sqrt([len(words) for words in sources])
        text, take = self._choose(sources[rng.choice(len(sources), p=sizes / sizes.sum())])
        beat = len(take) / TICKS_PER_SECOND / (len(text) + 0.5)
        return self.varied(take, np.clip(beat / (1.3 * random_beat(rng)), 0.45, 3.5))

    def varied(self, take, speed):
        rng = self._rng
        steps = speed * np.exp(rng.normal(0, 0.25, len(take))).repeat(8)
        positions = np.cumsum(steps) - steps[0] * rng.random()
        positions = positions[positions <= len(take) - 1]
        hands, nearest = resampled(take.hands, positions), take[positions.round().astype(int)]
        path = palm_centre(hands)[:, None] * log_uniform(rng, 0.6, 1.4)
        hands = turned(centred(hands), rng.normal(0, (8, 12, 6))) + path - path.mean(axis=0)
        hands = turned(hands, (0, 0, rng.normal(0, 5))).astype(np.float32)
        return tracked(Take(hands, nearest.present, nearest.states), rng)
