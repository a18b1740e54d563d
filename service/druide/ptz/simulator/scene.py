"""What a simulated camera sees: a room, and someone walking in it."""

import bisect
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from druide.arrays import Image
from druide.drawing.signer import DrawnSigner, mark_as_drawn
from druide.media.inputs import is_picture
from druide.media.pictures import decode_picture, encode_jpeg, read_picture
from druide.media.video import VideoReader
from druide.ptz.profile import focal_length
from druide.ptz.simulator.device import Sight
from druide.ptz.simulator.optics import lens, project, rotation
from druide.ptz.simulator.walks import Walk

WIDTH, HEIGHT = 640, 480
TEXELS_A_DEGREE = 10
GRID = 16
"""Pixels between the points at which the room's mapping is exact."""
LONGEST_FOOTAGE = 60.0
SIGNER_DEGREES = 8.0
"""The height of the drawn signer's face."""

Actor = Callable[[Image, Sight, complex, float], None]
"""Paints someone into a camera's picture, at a bearing and a time."""


class Scene(NamedTuple):
    actor: Actor
    walk: Walk

    def render(self, sight: Sight, time: float) -> Image:
        image = _room_seen(sight)
        self.actor(image, sight, self.walk(time), time)
        return image


def signer_actor(signer: DrawnSigner) -> Actor:
    def paint(image: Image, sight: Sight, bearing: complex, time: float) -> None:
        focal = focal_length(sight.field_of_view, WIDTH)
        face = project(bearing, sight.facing, lens(focal, WIDTH, HEIGHT))
        if face is not None and abs(face) < 3 * focal + WIDTH:
            signer.draw(image, time, (face.real, face.imag), focal * math.radians(SIGNER_DEGREES))
        mark_as_drawn(image)

    return paint


def footage_actor(path: Path, degrees: float = 30.0) -> Actor:
    """A photo, or the first minute of a video in a loop, on a screen that is `degrees` wide."""
    picture_at = _still(path) if is_picture(path) else _loop(path)

    def paint(image: Image, sight: Sight, bearing: complex, time: float) -> None:
        picture = picture_at(time)
        turn = rotation(sight.facing).T @ rotation(bearing)
        if turn[2, 2] < math.cos(math.radians(min(degrees + sight.field_of_view, 80))):
            return
        height, width = picture.shape[:2]
        screen = lens(focal_length(degrees, width), width, height)
        camera = lens(focal_length(sight.field_of_view, WIDTH), WIDTH, HEIGHT)
        mapping = camera @ turn @ np.linalg.inv(screen)
        cv2.warpPerspective(
            picture, mapping, (WIDTH, HEIGHT), image, borderMode=cv2.BORDER_TRANSPARENT
        )

    return paint


def _still(path: Path) -> Callable[[float], Image]:
    picture = read_picture(path, longest=WIDTH).image
    return lambda _: picture


def _loop(path: Path) -> Callable[[float], Image]:
    times: list[float] = []
    frames: list[bytes] = []
    with VideoReader(path, longest=WIDTH) as video:
        for frame in video:
            if frame.time > LONGEST_FOOTAGE:
                break
            times.append(frame.time)
            frames.append(encode_jpeg(frame.image))

    def picture_at(time: float) -> Image:
        # Forward, then backward, so that the person never jumps.
        along = abs(math.remainder(time, 2 * times[-1] or 1))
        return decode_picture(frames[min(bisect.bisect(times, along), len(frames) - 1)]).image

    return picture_at


def _room_seen(sight: Sight) -> Image:
    # The grid has a cell to spare all round, as resizing is flat in the outer half cells.
    columns, rows = (
        (np.arange(-1, size // GRID + 1) + 0.5) * GRID - size / 2 for size in (WIDTH, HEIGHT)
    )
    x, y = np.meshgrid(columns, rows)
    rays = np.stack([x, y, np.full_like(x, focal_length(sight.field_of_view, WIDTH))], axis=-1)
    right, down, ahead = np.moveaxis(rays @ rotation(1j * sight.facing.imag).T, -1, 0)
    longitude = np.degrees(np.arctan2(right, ahead)) + sight.facing.real + 180
    latitude = np.degrees(np.arctan2(down, np.hypot(right, ahead))) + 90
    coarse = (np.stack([longitude, latitude], axis=-1) * TEXELS_A_DEGREE).astype(np.float32)
    mapping = cv2.resize(coarse, None, fx=GRID, fy=GRID)[GRID:-GRID, GRID:-GRID]
    return cv2.remap(_room(), mapping, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


@cache
def _room() -> Image:
    """All round, by longitude and latitude: a speckled, tiled wall, with detail at any zoom."""
    random = np.random.default_rng(0)
    size = 360 * TEXELS_A_DEGREE, 180 * TEXELS_A_DEGREE
    room: Image = np.full((size[1], size[0], 3), (150, 165, 180), np.uint8)
    for degrees, contrast in ((12, 30), (3, 30)):
        tiles = random.integers(contrast, size=(180 // degrees, 360 // degrees, 1), dtype=np.uint8)
        room += cv2.resize(tiles.repeat(3, axis=2), size, interpolation=cv2.INTER_NEAREST)
    specks = random.integers(24, size=(size[1] // 2, size[0] // 2), dtype=np.uint8) == 0
    room -= (specks * np.uint8(30)).repeat(2, axis=0).repeat(2, axis=1)[..., None]
    return room
