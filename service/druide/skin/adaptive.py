"""Skin as it looks in this picture, learnt from its faces and hands.

Colours are first balanced so that the known skin becomes typical skin, which undoes the light.
Three kinds of log odds are then added: this picture's skin against its background, the prior,
and the pixel's place relative to the people.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.skin import bigaussian
from druide.skin.grid import cells_of, density, thumbnail
from druide.skin.model import SkinModel
from druide.skin.prior import as_levels, log_ratio
from druide.skin.regions import NOBODY, People, place_log_odds, seeds

PRIOR_WEIGHT = 0.5
BIAS = 0.8
"""Log odds in favour of skin, for limbs in another light than the face."""

FIRST_PIXELS, FIRST_ROUNDS = 40_000, 3
UPDATE_PIXELS = 8_000
UPDATE_SECONDS = 0.5
PLACE_SECONDS = 0.11
"""The map of places is too blurred to need drawing on every frame."""
MEMORY_SECONDS = 1.5
"""The time constant with which video follows a change."""
TINT_STEP = 0.03
"""The most that one update moves the white balance, so that one wrong box does no harm."""
FORGET_SECONDS = 10
"""After this long with nobody in view, what was learnt may be of another light."""

LEAST_SEED = 12
_SHADES = np.linspace(-1, 1, 5)
_OPPONENTS = np.array([[0.3, 1, 0], [0.6, -1, 1], [0.1, 0, -1]], np.float32)


@dataclass(frozen=True)
class Look:
    """What has been learnt."""

    balance: Floats
    skin: Floats
    other: Floats

    def towards(self, newer: "Look", share: float) -> "Look":
        step = share * np.log(newer.balance.diagonal() / self.balance.diagonal())
        step = step.clip(step.mean() - TINT_STEP, step.mean() + TINT_STEP)
        return Look(
            _gains(self.balance.diagonal() * np.exp(step)),
            self.skin + share * (newer.skin - self.skin),
            self.other + share * (newer.other - self.other),
        )


def _gains(gains: Floats) -> Floats:
    return np.column_stack([np.diag(gains.clip(0.4, 5)), np.zeros(3)])


def _ordinary(colours: Image) -> Image:
    """Leaves out eyes, lips, glasses and hair: whatever lies far from the median colour."""
    values = np.log(colours + np.float32(8)) @ _OPPONENTS
    away = np.abs(values - np.median(values, axis=0))
    deviations = away / (1.48 * np.median(away, axis=0) + (0.05, 0.01, 0.01))
    kept: Image = colours[np.sum(deviations**2, axis=1) < 9]
    return kept


def _known_skin(image: Image, people: People) -> tuple[Image, Floats] | None:
    """Colours and their weights. A small face counts for more than its area."""
    owners = seeds(people, image.shape)
    colours, owners = image[owners > 0], owners[owners > 0]
    if len(colours) < LEAST_SEED:
        return None
    parts = [_ordinary(colours[owners == owner]) for owner in np.unique(owners)]
    sizes = np.array([len(part) for part in parts])
    return np.vstack(parts), np.repeat(sizes, sizes) ** -0.5


def _shaded(colours: Image, weights: Floats, balance: Floats) -> Floats:
    """The density of these colours, and of the same a little more and less lit."""
    cells = [cells_of(colours[None], balance * math.exp(shade / 4)) for shade in _SHADES]
    return density(np.vstack(cells), np.outer(np.exp(-(_SHADES**2)), weights))


class AdaptiveSegmenter:
    """One for each picture or stream."""

    def __init__(self, model: SkinModel) -> None:
        self._model = model
        self._prior = PRIOR_WEIGHT * model.prior.log_odds + BIAS
        self._look: Look | None = None
        self._table = model.prior.levels
        self._place: Image = np.empty((0, 0), np.uint8)
        self._learnt_at = self._placed_at = -math.inf

    @property
    def has_learnt(self) -> bool:
        return self._look is not None

    def likelihood(self, image: Image, people: People = NOBODY, time: float = 0.0) -> Image:
        """Log odds as levels: skin from 128 up. `people` must be surely there."""
        self.observe(image, people, time)
        levels = self.colour_likelihood(image)
        if self._look is None or not people:
            return levels
        if abs(time - self._placed_at) >= PLACE_SECONDS or self._place.shape != levels.shape:
            place = as_levels(place_log_odds(people, image.shape))
            self._place, self._placed_at = cv2.resize(place, image.shape[1::-1]), time
        return cv2.addWeighted(levels, 1, self._place, 1, -128, levels)

    def colour_likelihood(self, image: Image) -> Image:
        """By what has been learnt so far, wherever the pixel lies."""
        balance = self._look.balance if self._look else self._compensation(image)
        return cv2.blur(cv2.LUT(cells_of(image, balance), self._table), (5, 5))

    def observe(self, image: Image, people: People, time: float) -> None:
        """Learn from the people, if it is time to."""
        waited = abs(time - self._learnt_at)
        if waited > FORGET_SECONDS:
            self._look, self._table = None, self._model.prior.levels
        if not people or waited < UPDATE_SECONDS or not (look := self._learn(image, people)):
            return
        share = 1 - math.exp(-waited / MEMORY_SECONDS)
        self._look = self._look.towards(look, share) if self._look else look
        self._table = as_levels(self._log_odds(self._look))
        self._learnt_at = time

    def _compensation(self, image: Image) -> Floats:
        """Zheng's, from the skin that the prior finds. It is applied as gains on R, G and B,
        since adding it to every pixel would turn black clothes into dark skin."""
        small = thumbnail(image, UPDATE_PIXELS)
        found = (cv2.LUT(cells_of(small), self._model.prior.levels) >= 128).view(np.uint8)
        mean = np.maximum(cv2.mean(small, found)[:3], 1)
        shift = bigaussian.needed_shift(self._model.bigaussian, small, found)
        return _gains(bigaussian.compensating_map(shift) @ (*mean, 1) / mean)

    def _log_odds(self, look: Look) -> Floats:
        return log_ratio(look.skin, look.other) + self._prior

    def _learn(self, image: Image, people: People) -> Look | None:
        """Expectation-maximisation, from the people's places or from the last look."""
        small = thumbnail(image, UPDATE_PIXELS if self._look else FIRST_PIXELS)
        people = people.scaled(small.shape[1] / image.shape[1])
        if not (known := _known_skin(small, people)):
            return None
        colours, weights = known
        mean = np.maximum(np.average(colours, axis=0, weights=weights), 1)
        balance = _gains(self._model.prior.typical / mean)
        cells, seed = cells_of(small, balance), _shaded(colours, weights, balance)
        place = cv2.resize(place_log_odds(people, small.shape), small.shape[1::-1])
        look = self._look or Look(balance, seed, density(cells, 1 / (1 + np.exp(place))))
        for _ in range(1 if self._look else FIRST_ROUNDS - 1):
            log_odds = cv2.blur(self._log_odds(look)[cells], (3, 3)) + place
            chance = 1 / (1 + np.exp(-log_odds))
            # Half stays with the faces and hands, so that the model cannot drift off them.
            look = Look(balance, (seed + density(cells, chance)) / 2, density(cells, 1 - chance))
        return look
