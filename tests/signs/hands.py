"""Landmark streams for the speller's tests. They test behaviour, and measure no accuracy."""

import numpy as np

from druide.hands.pose import HandPose
from druide.signs.choreography import Performance
from druide.signs.classifier import SignReader
from druide.signs.skeleton import MIRROR
from druide.signs.speller import Speller

SIZE = (640, 480)
UNIT = 40


def placed(landmarks, *, track=1, face=None, at=(250, 240), left=False, unit=UNIT):
    """Hand units to pixels. None when the hand is below the picture."""
    if landmarks[:, 1].mean() > 5:
        return None
    pixels = landmarks * (MIRROR if left else 1) * unit + (*at, 0)
    return HandPose(pixels, 1.0, not left, track, face)


def spelling(text, *, pace=1.1, rate=30, times=None, **place):
    """[(time, [hand])] for each frame."""
    performance = Performance(text, pace)
    times = np.arange(0, performance.duration, 1 / rate) if times is None else times
    hands = (placed(landmarks, **place) for landmarks in performance.hands(times))
    return [(time, [hand] if hand else []) for time, hand in zip(times, hands, strict=True)]


def holding(landmarks, seconds, *, jitter=0.02, **place):
    noise = np.random.default_rng(0).normal(0, jitter, (round(seconds * 30), 21, 3))
    return [(index / 30, [placed(landmarks + one, **place)]) for index, one in enumerate(noise)]


def together(*streams):
    return [
        (frames[0][0], [hand for _, hands in frames for hand in hands])
        for frames in zip(*streams, strict=False)
    ]


def spell(frames, *, samples=None, faces=()):
    speller = Speller(SignReader(samples or {}))
    live = [c for time, hands in frames for c in speller.update(time, hands, None, SIZE, faces)]
    return live + speller.finish()


def text_of(spelled):
    return "".join(character.kana for character in spelled)
