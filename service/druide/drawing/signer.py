"""A drawn person who fingerspells a text. It shows the product at work; it measures nothing."""

from functools import lru_cache

import cv2
import numpy as np

from druide.arrays import Floats, Image
from druide.drawing.figure import HIP, SHOULDER, Look, body, head
from druide.drawing.hand import draw_hand
from druide.drawing.sprites import Sprite
from druide.drawing.text import label, stamp
from druide.media.upright import Size
from druide.signs.choreography import Performance
from druide.signs.skeleton import WRIST, palm_axes, palm_centre, unit_vectors

# Lengths are in face heights from the face's centre, as in `figure`.
_HAND_UNIT = 0.37
_HAND_HOME = np.array([-1.15, 0.85])
_ELBOW = np.array([-1.3, 2.55])
_POCKET = np.array([-0.72, HIP])
_SLEEVE_WIDTH = 0.44
_WALL = ((214, 222, 228), (176, 188, 198))
_PLAIN = Look()


class DrawnSigner:
    """Spells `text` over and over with the right hand. With no text, it stands still."""

    def __init__(self, text: str = "", look: Look = _PLAIN, seconds_per_kana: float = 1.1) -> None:
        self.performance = Performance(text, seconds_per_kana)
        self.look = look
        self._held: tuple[Floats, Look, Sprite] | None = None

    def picture(self, time: float, size: Size = (640, 480)) -> Image:
        """The head and the signing hand, as a webcam would frame them."""
        image = _portrait(self.look, size).copy()
        self._draw_arm(image, time, *_framing(size))
        return image

    def draw(
        self, image: Image, time: float, face: tuple[float, float], face_height: float
    ) -> None:
        """Paint the whole figure over `image`, with its face centred on the pixel `face`."""
        _draw_still_parts(image, self.look, np.array(face), face_height)
        self._draw_arm(image, time, np.array(face), face_height)

    def _draw_arm(self, image: Image, time: float, origin: Floats, face_height: float) -> None:
        hand = self.performance.hands(np.array([time % self.performance.duration]))[0]
        cuff = _cuff(hand)
        lowered = _on_figure(palm_centre(hand))[1] > HIP
        arm = [SHOULDER, _ELBOW, _POCKET if lowered else _on_figure(cuff)]
        path = (origin + np.array(arm) * face_height).round().astype(np.int32)
        sleeve = np.multiply(self.look.shirt, 0.86).tolist()
        thickness = max(1, round(_SLEEVE_WIDTH * face_height))
        cv2.polylines(image, [path], False, sleeve, thickness, cv2.LINE_AA)
        if not lowered:
            home = origin + _HAND_HOME * face_height
            self._hand(hand, cuff).lay(image, home, _HAND_UNIT * face_height)

    def _hand(self, hand: Floats, cuff: Floats) -> Sprite:
        """A hand that is held still is shaded once."""
        if not (self._held and np.allclose(self._held[0], hand) and self._held[1] == self.look):
            self._held = hand, self.look, draw_hand(hand, cuff, self.look)
        return self._held[2]


def mark_as_drawn(image: Image) -> None:
    size = max(8, min(image.shape[:2]) // 32)
    stamp(image, label("Drawn signer", size), image.shape[1], 0)


def _framing(size: Size) -> tuple[Floats, float]:
    """The face's centre and height that leave room for every sign, and hide a lowered hand."""
    width, height = size
    face_height = min(0.29 * height, 0.22 * width)
    return np.array([width / 2 + 0.55 * face_height, height - 2.45 * face_height]), face_height


@lru_cache(maxsize=4)
def _portrait(look: Look, size: Size) -> Image:
    image = np.linspace(*_WALL, size[1]).astype(np.uint8)[:, None].repeat(size[0], axis=1)
    _draw_still_parts(image, look, *_framing(size))
    mark_as_drawn(image)
    return image


def _draw_still_parts(image: Image, look: Look, origin: Floats, face_height: float) -> None:
    body(look.skin, look.shirt).lay(image, origin, face_height)
    head(look).lay(image, origin, face_height)


def _on_figure(point: Floats) -> Floats:
    return np.asarray(_HAND_HOME + point[:2] * _HAND_UNIT)


def _cuff(hand: Floats) -> Floats:
    """The forearm leaves the wrist between the hand's own axis and the way to the elbow."""
    elbow = np.append((_ELBOW - _HAND_HOME) / _HAND_UNIT, 4)
    way = unit_vectors(elbow - hand[WRIST]) - 0.8 * palm_axes(hand)[0]
    return np.asarray(hand[WRIST] + 0.9 * unit_vectors(way))
