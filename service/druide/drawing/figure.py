"""The drawn signer's head and body.

The unit is the face's height, from hairline to chin; the origin is the face's centre; y runs down.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from druide.arrays import Floats
from druide.drawing.sprites import Painter, Points, Sprite, curve, ellipse, symmetric
from druide.drawing.text import WHITE, Colour

SHOULDER = np.array([-0.82, 1.2])
"""Of the signing arm: the right one, on the picture's left."""
HIP = 3.3
FEET = 8.0

_EYE = (0.165, -0.075)
_EYEBALL_RADIUS = 0.065
_SKULL = [(0, -0.62), (0.24, -0.62), (0.39, -0.36), (0.385, 0), (0.35, 0.24), (0.2, 0.44)]
_CHIN = [(0.09, 0.505), (0, 0.505)]


@dataclass(frozen=True, slots=True)
class Look:
    skin: Colour = (226, 176, 146)
    hair: Colour = (48, 36, 32)
    shirt: Colour = (44, 84, 128)
    yaw: float = 0
    """Degrees by which the head is turned to the picture's right. It looks right up to about 30."""
    gaze: tuple[float, float] = (0, 0)
    """Degrees by which the eyes are turned in the head: to the picture's right, and up."""
    eyes_open: bool = True

    def shade(self, light: float | Floats) -> Floats:
        """Skin in shadow is redder as well as darker."""
        return np.asarray(self.skin * light ** np.array([0.8, 1.1, 1.25]))


@lru_cache(maxsize=16)
def body(skin: Colour, shirt: Colour) -> Sprite:
    """Standing, without the signing arm."""
    look, cloth = Look(skin), np.array(shirt)
    painter = Painter((-1.4, 0.2), (1.4, FEET + 0.1), density=96)
    for side in (-1, 1):
        leg = np.array([(0, 3.2), (0.84, 3.2), (0.82, 4.6), (0.62, 7.7), (0.16, 7.7), (0, 4.2)])
        painter.paint(painter.shape(leg * (side, 1)), (52, 55, 66))
        painter.paint(painter.shape(ellipse(0.42 * side, 7.8, 0.34, 0.2)), (28, 26, 28))
    painter.paint(
        painter.line(curve([(0.78, 1.17), (0.98, 1.4), (1.16, 2.5), (0.72, HIP)]), 0.44),
        cloth * 0.86,
    )
    neck = painter.shape([(-0.21, 0.2), (0.21, 0.2), (0.27, 1), (-0.27, 1)])
    painter.paint(neck, look.shade(0.88))
    painter.paint(neck * painter.shape(ellipse(0, 0.4, 0.3, 0.2), 0.05), look.shade(0.66))
    collar = [(0, 0.84), (0.18, 0.82), (0.25, 0.6), (0.25, 0.6), (0.5, 0.8), (1.08, 0.94)]
    torso = painter.shape(
        symmetric([*collar, (0.9, 1.7), (0.84, 2.6), (0.9, 3.5), (0.8, 3.5), (0, 3.5)])
    )
    painter.paint(torso, cloth * 0.86)
    painter.paint(torso * painter.shape(ellipse(-0.1, 1.8, 0.6, 1.3), 0.15), cloth * 1.08)
    return painter.sprite()


@lru_cache(maxsize=16)
def head(look: Look) -> Sprite:
    portrait = _Portrait(look)
    portrait.skull()
    portrait.nose()
    portrait.mouth()
    for side in (-1, 1):
        portrait.eye(side)
    portrait.fringe()
    return portrait.painter.sprite()


class _Portrait:
    def __init__(self, look: Look) -> None:
        self.painter = Painter((-0.52, -0.8), (0.52, 0.56), density=240)
        self._look = look
        self._skull = self.painter.shape(symmetric(_SKULL + _CHIN))

    def _turned(self, points: Points, side: int = 1, relief: float = 0) -> Floats:
        """Where points of the frontal face appear: they lie on a cylinder, or `relief` above it."""
        x, y = (np.asarray(points) * (side, 1)).T
        depth = 0.85 * np.sqrt(np.maximum(0.39**2 - x**2, 0)) + relief
        yaw = np.radians(self._look.yaw)
        return np.stack([x * np.cos(yaw) + depth * np.sin(yaw), y], axis=1)

    def _tone(self, outline: Floats, light: float, soft: float) -> None:
        self.painter.paint(self._skull * self.painter.shape(outline, soft), self._look.shade(light))

    def skull(self) -> None:
        painter, look = self.painter, self._look
        painter.paint(painter.shape(ellipse(0, -0.3, 0.45, 0.46)), look.hair)
        for side in (-1, 1):
            x = 0.39 * side - 0.002 * look.yaw
            painter.paint(painter.shape(ellipse(x, 0.02, 0.055, 0.125)), look.shade(0.86))
            painter.paint(painter.shape(ellipse(x, 0.01, 0.028, 0.07), 0.01), look.shade(0.66))
        painter.paint(self._skull, look.shade(0.78))
        self._tone(self._turned(ellipse(0, -0.06, 0.33, 0.52)), 1, 0.045)
        self._tone(self._turned(ellipse(0, -0.3, 0.18, 0.08)), 1.06, 0.04)
        for side in (-1, 1):
            self._tone(self._turned(ellipse(0.2, 0.08, 0.08, 0.06), side), 1.06, 0.035)
            self._tone(self._turned(ellipse(0.15, -0.09, 0.1, 0.05), side), 0.8, 0.025)

    def nose(self) -> None:
        for side in (-1, 1):
            flank = [(0.04, -0.08), (0.06, -0.08), (0.085, 0.14), (0.05, 0.11)]
            self._tone(self._turned(flank, side, 0.02), 0.78, 0.018)
        self._tone(self._turned(ellipse(0, 0.15, 0.09, 0.035), relief=0.03), 0.72, 0.012)
        self._tone(self._turned(ellipse(0, 0.115, 0.04, 0.04), relief=0.09), 1.05, 0.012)
        for side in (-1, 1):
            self._tone(self._turned(ellipse(0.045, 0.155, 0.021, 0.011), side, 0.04), 0.35, 0.004)

    def mouth(self) -> None:
        painter, lips = self.painter, self._look.shade(0.8) * (1, 0.76, 0.84)
        self._tone(self._turned(ellipse(0, 0.365, 0.08, 0.018)), 0.8, 0.015)
        corner = (0.135, 0.272)
        upper = symmetric([(0, 0.262), (0.03, 0.245), corner, corner, (0, 0.3)])
        lower = symmetric([(0, 0.28), corner, corner, (0.07, 0.338), (0, 0.338)])
        parting = curve([(-0.14, 0.27), (-0.06, 0.29), (0.06, 0.29), (0.14, 0.27)])
        painter.paint(painter.shape(self._turned(upper), 0.003), lips * 0.88)
        painter.paint(painter.shape(self._turned(lower), 0.004), lips * 1.06)
        painter.paint(painter.line(self._turned(parting), 0.006, 0.002), lips * 0.5)

    def eye(self, side: int) -> None:
        painter, look = self.painter, self._look

        def lid(*points: tuple[float, float]) -> Floats:
            return self._turned(curve(points) + _EYE, side)

        brow = lid((-0.09, -0.085), (0, -0.112), (0.06, -0.11), (0.115, -0.08))
        painter.paint(0.9 * painter.line(brow, 0.022, 0.005), look.hair)
        inner, outer = (-0.075, 0.008), (0.078, 0.002)
        lower = lid(outer, (0.04, 0.03), (-0.03, 0.028), inner)
        if not look.eyes_open:
            painter.paint(painter.line(lower, 0.008, 0.002), look.hair)
            return
        upper = lid(inner, (-0.04, -0.036), (0.04, -0.038), outer)
        painter.paint(painter.line(upper - (0, 0.018), 0.004, 0.003), look.shade(0.6))
        opening = painter.shape(np.vstack([upper, lower]))
        painter.paint(opening, (228, 220, 214))
        aim = np.radians([look.gaze[0], -look.gaze[1]])
        x, y = self._turned([_EYE], side)[0] + _EYEBALL_RADIUS * np.sin(aim) - (0, 0.003)
        painter.paint(opening * painter.shape(ellipse(x, y, 0.031, 0.031)), (74, 50, 36))
        painter.paint(opening * painter.shape(ellipse(x, y, 0.014, 0.014)), (14, 12, 12))
        painter.paint(opening * painter.shape(ellipse(x, y - 0.011, 0.003, 0.003)), WHITE)
        painter.paint(painter.line(upper, 0.008, 0.002), (30, 22, 20))

    def fringe(self) -> None:
        hairline = [(-0.39, -0.1), (-0.34, -0.3), (-0.26, -0.44), (-0.14, -0.5), (-0.14, -0.5)]
        hairline += [(0.1, -0.42), (0.32, -0.38), (0.39, -0.1)]
        crown = [(0.43, -0.15), (0.38, -0.55), (0, -0.73), (-0.38, -0.55), (-0.43, -0.15)]
        hair = self.painter.shape(np.vstack([self._turned(curve(hairline)), crown]), 0.003)
        self.painter.paint(hair, self._look.hair)
        sheen = self.painter.line(curve([(-0.1, -0.6), (0.15, -0.6), (0.3, -0.48)]), 0.05, 0.025)
        self.painter.paint(0.14 * sheen, WHITE)
