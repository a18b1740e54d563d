"""Makes up the hands of new signers from the few that were recorded."""

import numpy as np

from druide.signs.kana import BASES, STILL
from druide.signs.skeleton import (
    MIRROR,
    TIPS,
    bones,
    centred,
    from_bones,
    palm_axes,
    rotations,
    unit_vectors,
)

TURN_DEGREES = (13, 15, 10)

# Pointed at the camera, a finger is seen from any side.
POINTING = [BASES.index(kana) for kana in "そは"]
# These are no other kana when the knuckles are toward the camera.
FISTS = [BASES.index(kana) for kana in "あいさや"]
# These are no other kana when the palm is turned round, or the hand is taken for a left one.
EITHER_WAY = [BASES.index(kana) for kana in "あいおかきこせそたちつぬねふへめやろ"]
TURNED_ROUND = 0.1
# ほ may be shown edge on, and そ may point across the body or straight ahead.
# The landmark model often misses that the fingers of ら cross, and loses the middle one of か.
LEANS_TOWARD = [
    ("ほ", "こ", 0.3),
    ("そ", "の", 0.8),
    ("は", "そ", 0.3),
    ("ら", "う", 0.45),
    ("か", "ひ", 0.4),
    ("い", "や", 0.3),
]
"""A kana, the sign whose palm it sometimes borrows, and how far its fingers follow."""

_FAN = np.array([[1.5], [0.5], [-0.5], [-1.5]], np.float32)


def _in_palm(hands):
    axes = palm_axes(hands)
    return bones(hands @ axes.swapaxes(1, 2)), axes


def _fingertips(hands):
    flat = hands[..., :2] - hands[..., :2].mean(axis=1, keepdims=True)
    radius = np.sqrt((flat**2).sum(axis=2).mean(axis=1))
    return flat[:, [0, 5, 17, *TIPS]] / radius[:, None, None]


def _squared_distances(rows, others):
    return (rows**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * rows @ others.T


class PoseBank:
    """Recorded poses, drawn so that each source counts about the same however large it is."""

    def __init__(self, poses, rng):
        self._rng = rng
        hands, weights, labels, origins = [], [], [], []
        for label, base in enumerate(BASES):
            sources = [signer.split("/")[0] for signer in poses[base]]
            shares = [
                np.full(len(own), 1 / len(own) / sources.count(source) ** 0.5)
                for source, own in zip(sources, poses[base].values(), strict=True)
            ]
            share = np.concatenate(shares)
            hands += poses[base].values()
            weights.append(share / share.sum())
            origins += [
                np.full(len(own), source) for own, source in zip(shares, sources, strict=True)
            ]
            labels.append(np.full(len(share), label))
        self._hands = np.concatenate(hands).astype(np.float32)
        self._labels = np.concatenate(labels)
        weights = np.concatenate(weights) * self._trust(np.concatenate(origins))
        self._cumulative = (weights / np.bincount(self._labels, weights)[self._labels]).cumsum()
        self._local, self._axes = _in_palm(self._hands)

    def _trust(self, origins):
        """Low for a hand that other sources know as another kana: a slip, or a tracking fault."""
        tips = _fingertips(self._hands).reshape(len(origins), -1)
        still = self._labels < len(STILL)
        trust = np.ones(len(tips))
        for source in np.unique(origins):
            own, others = (origins == source) & still, (origins != source) & still
            apart = _squared_distances(tips[own], tips[others][::3])
            same = self._labels[own, None] == self._labels[others][::3]
            to_same, to_other = (
                np.partition(np.where(chosen, apart, np.inf), 2)[:, :2].mean(axis=1)
                for chosen in (same, ~same)
            )
            trust[own] = np.where((to_same > 1.5 * to_other) & (to_other < 0.65), 0.03, 1)
        return trust

    def _pick(self, labels):
        return np.searchsorted(
            self._cumulative, labels + self._rng.uniform(1e-6, 1 - 1e-6, len(labels))
        )

    def _normal(self, deviation, *shape):
        return self._rng.standard_normal(shape, np.float32) * np.float32(deviation)

    def draw(self, labels, spread=1.0):
        """A new hand for each label, an index into BASES."""
        count, rng = len(labels), self._rng
        own, other = self._pick(labels), self._pick(labels)
        # Fingers of two signers mix only if their palms face the same way: the landmark model
        # guesses hidden fingers differently from each side.
        alike = (self._axes[own] * self._axes[other]).sum(axis=(1, 2)) > 1.8
        share = np.where(
            rng.random((count, 1)) < 0.5,
            rng.uniform(-0.2, 0.6, (count, 1)),
            rng.random((count, 5)) < 0.3,
        )
        share = (share * alike[:, None]).astype(np.float32)[..., None, None]
        local = self._local[own] + (self._local[other] - self._local[own]) * share
        axes = np.where(
            (alike & (rng.random(count) < 0.3))[:, None, None], self._axes[other], self._axes[own]
        )
        for kana, model, follow in LEANS_TOWARD:
            chosen = (labels == BASES.index(kana)) & (rng.random(count) < 0.2)
            lent = self._pick(np.full(chosen.sum(), BASES.index(model)))
            axes[chosen] = self._axes[lent]
            local[chosen] += (self._local[lent] - local[chosen]) * (
                follow * rng.uniform(0.4, 1.6, (chosen.sum(), 1, 1, 1))
            ).clip(max=1)
        turning = np.where(np.isin(labels, POINTING), 2, 1)[:, None]
        hands = self._vary(local, axes, spread, turning, np.where(np.isin(labels, FISTS), 1.7, 1))
        hands[np.isin(labels, EITHER_WAY) & (rng.random(count) < TURNED_ROUND)] *= MIRROR
        return hands

    def _vary(self, local, axes, spread, turning, leaning=1):
        count = len(local)
        strength = spread * self._rng.uniform(0.15, 1.1, (count, 1, 1, 1)).astype(np.float32)
        lengths = np.linalg.norm(local, axis=-1, keepdims=True)
        bend = self._normal(0.08, count, 5, 1, 3) + self._normal(0.06, count, 5, 4, 3)
        # Fingers spread together: one that strayed sideways alone would blur う into ら.
        bend[:, 1:, :, 1] = 0.35 * bend[:, 1:, :, 1] + self._normal(0.035, count, 1, 1) * _FAN
        bend[:, 0] *= 1.5
        bend[:, 1:, 0] *= 0.3
        lengths = lengths * np.exp(
            self._normal(0.05, count, 5, 4, 1) + self._normal(0.05, count, 1, 4, 1)
        )
        hands = from_bones(unit_vectors(unit_vectors(local) + bend * strength) * lengths)
        turn = self._normal(np.radians(TURN_DEGREES), count, 3) * strength[:, 0, 0] * turning
        # A hand that is held out, or seen from below, leans its fingers toward the camera.
        leans = self._rng.random(count) < 0.2 * leaning
        turn[:, 0] += spread * leans * leaning * self._rng.uniform(0.1, 0.7, count)
        hands = hands @ (axes @ rotations(turn.astype(np.float32)))
        nearness = self._rng.uniform(-0.05, 0.2, (count, 1, 1)).astype(np.float32)
        return centred(hands * np.exp(-nearness * hands[..., 2:]))

    def any_hands(self, count):
        """Fingers from any signs, on a palm that faces any way that a sign's does, or near it."""
        rng = self._rng
        own = self._pick(rng.integers(len(BASES), size=count))
        local = self._local[own].copy()
        for finger in range(5):
            donor = self._pick(rng.integers(len(BASES), size=count))
            share = (rng.random(count) < 0.4) * rng.uniform(0.5, 2, count).clip(max=1)
            change = self._local[donor, finger, 1:] - local[:, finger, 1:]
            local[:, finger, 1:] += change * share[:, None, None]
        return self._vary(local, self._axes[own], 1, np.where(rng.random((count, 1)) < 0.3, 3, 1))

    def no_kana(self, count, distance):
        """Those of `count` made-up hands with a fingertip `distance` RMS radii off every kana's."""
        known = _fingertips(self.draw(np.arange(len(STILL)).repeat(250), spread=0.6))
        hands = self.any_hands(count)
        nearest = []
        for tips in np.array_split(_fingertips(hands), count // 200 + 1):
            farthest = np.zeros((len(tips), len(known)), np.float32)
            for own, theirs in zip(tips.swapaxes(0, 1), known.swapaxes(0, 1), strict=True):
                np.maximum(farthest, _squared_distances(own, theirs), out=farthest)
            nearest.append(farthest.min(axis=1))
        return hands[np.concatenate(nearest) > distance**2]
