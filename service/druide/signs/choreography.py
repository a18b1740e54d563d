"""How a right hand moves to spell a text, as the viewer sees it.

Lengths are in hand units (see `skeleton`); x runs to the picture's right, y down, z away.
"""

import json
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Floats
from druide.networks import model_path
from druide.signs.kana import CHARACTERS, Mark, split_words
from druide.signs.skeleton import bones, from_bones, normalised, palm_axes, rotations, unit_vectors


class Waypoint(NamedTuple):
    """A pose that a sign passes through."""

    shape: str
    place: tuple[float, float] = (0, 0)
    turn: tuple[float, float, float] = (0, 0, 0)
    """Degrees: fingers toward the viewer, about the vertical, clockwise."""
    scale: float = 1


# The shape named after a moving sign is the one that it ends in.
STROKES = {
    "の": [Waypoint("ひ", (-0.5, -1)), Waypoint("の", (1.2, 1.4))],
    "も": [Waypoint("む", (0, -0.5), (0, 0, -35)), Waypoint("も", (0, 0.6))],
    "り": [Waypoint("う", (-0.5, -1)), Waypoint("り", (1.2, 1.4))],
    "ん": [
        Waypoint("ひ", (0.6, -0.5), (25, 0, 25)),
        Waypoint("ー", (0.8, 1.3), (0, 0, 15)),
        Waypoint("ん", (-1.2, -0.8)),
    ],
    "ー": [Waypoint("ひ", (0, -1.5), (40, 0, 10)), Waypoint("ー", (0, 1.8))],
}
MARKS: dict[Mark, list[Waypoint]] = {
    "dakuten": [Waypoint("", (0.8, 0)), Waypoint("", (-1.7, 0))],
    "handakuten": [Waypoint("", (0, 0.9)), Waypoint("", (0, -1.4))],
    "small": [Waypoint("", scale=1.08), Waypoint("", scale=0.8)],
}
DOWN = (0.0, 10.0)
"""Where the hand is between words: below any picture that frames the signing."""


def waypoints(kana: str) -> list[Waypoint]:
    character = CHARACTERS[kana]
    if character.mark:
        return [point._replace(shape=character.base) for point in MARKS[character.mark]]
    return STROKES.get(kana, [Waypoint(kana)])


@cache
def hand_shapes() -> dict[str, Floats]:
    """The fitted hand (21, 3) for each of `kana.BASES`, centred on the palm."""
    fitted = json.loads(model_path("kana_shapes.json").read_text(encoding="utf-8"))
    return {kana: np.array(hand) for kana, hand in fitted["shapes"].items()}


def turned(hand: Floats, degrees: Sequence[float] | Floats) -> Floats:
    return np.asarray(hand @ cv2.Rodrigues(np.radians(degrees))[0].T)


class Key(NamedTuple):
    time: float
    hand: Floats
    place: Sequence[float] | Floats
    scale: float = 1


def _ease(progress: Floats) -> Floats:
    progress = progress.clip(0, 1)
    return np.asarray(progress * progress * (3 - 2 * progress))


def animate(keys: Sequence[Key], times: Floats, haste: Floats | None = None) -> Floats:
    """The hand (len(times), 21, 3) as it eases from each key to the next.

    The palm turns as one piece while the fingers bend within it. `haste` (len(keys), 7) lets the
    five fingers, the turn and the travel run ahead of one another: 1 is in step.
    """
    key_times, hands, places, scales = (np.array(column) for column in zip(*keys, strict=True))
    at = (np.searchsorted(key_times, times, side="right") - 1).clip(0, len(keys) - 2)
    progress = ((times - key_times[at]) / np.diff(key_times)[at]).clip(0, 1)[:, None]
    eased = _ease(progress ** (np.ones(7) if haste is None else 1 / haste[at]))
    bending, turning, travel = eased[:, :5, None, None], eased[:, 5:6], eased[:, 6:]

    def between(values: Floats, share: Floats) -> Floats:
        return np.asarray(values[at] + (values[at + 1] - values[at]) * share)

    axes = palm_axes(hands)
    local = bones(hands @ axes.swapaxes(1, 2))
    lengths = np.linalg.norm(local, axis=-1, keepdims=True)
    posed = from_bones(unit_vectors(between(local, bending)) * between(lengths, bending))
    turns = np.array([cv2.Rodrigues(step)[0][:, 0] for step in axes[1:].swapaxes(1, 2) @ axes[:-1]])
    posed = posed @ (axes[at] @ rotations(turns[at] * turning))
    posed *= between(scales[:, None], travel)[..., None]
    posed[..., :2] += between(places, travel)[:, None]
    return np.asarray(posed)


class Signed(NamedTuple):
    kana: str
    start: float
    end: float


class Performance:
    """`text` spelled plainly, with the hand raised for each word and dropped after it."""

    def __init__(self, text: str, seconds_per_kana: float = 1.1) -> None:
        self.signs: list[Signed] = []
        self.duration = 0.0
        self._beat = seconds_per_kana
        self._keys = [Key(0.0, hand_shapes()["ほ"], DOWN)]
        self._move(0.3, self._keys[0].hand, DOWN)
        for word in split_words(text):
            self._spell(word)

    def hands(self, times: Floats) -> Floats:
        """The landmarks (len(times), 21, 3), with the origin where the palm usually is."""
        return animate(self._keys, times)

    def _move(self, seconds: float, hand: Floats, place: Sequence[float], scale: float = 1) -> None:
        self.duration += seconds
        self._keys.append(Key(self.duration, hand, place, scale))

    def _spell(self, word: str) -> None:
        self._move(0.1, hand_shapes()[waypoints(word[0])[0].shape], DOWN)
        for previous, kana in zip(" " + word, word, strict=False):
            if previous != " " and CHARACTERS[previous].base == CHARACTERS[kana].base:
                # A shape is made again by letting it go a little first.
                loose = (self._keys[-1].hand + hand_shapes()["ー"]) / 2
                self._move(0.3 * self._beat, normalised(loose), (0, 1.5))
            self._sign(kana)
        self._move(0.5, self._keys[-1].hand, DOWN)
        self._move(0.8, self._keys[-1].hand, DOWN)

    def _sign(self, kana: str) -> None:
        first, *rest = (
            (turned(hand_shapes()[point.shape], point.turn), point.place, point.scale)
            for point in waypoints(kana)
        )
        self._move(0.4 * self._beat, *first)
        start = self.duration
        self._move((0.25 if rest else 0.6) * self._beat, *first)
        for pose in rest:
            self._move(0.4 * self._beat, *pose)
        if rest:
            self._move(0.25 * self._beat, *rest[-1])
        self.signs.append(Signed(kana, start, self.duration))
