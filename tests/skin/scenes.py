"""Small pictures whose skin is known exactly."""

import cv2
import numpy as np

from druide.media.pictures import write_picture
from druide.skin.regions import People

LIGHT, MIDDLE, DARK = (232, 190, 170), (190, 140, 105), (92, 62, 48)
FACE = People(faces=np.array([[120.0, 30, 70, 90]]))


def portrait(skin=MIDDLE, wall=(70, 110, 150), seed=0):
    """A face and a hand before a wall, with sensor noise; and their mask."""
    mask = np.zeros((240, 320), np.uint8)
    cv2.ellipse(mask, (155, 75), (35, 45), 0, 0, 360, 255, -1)
    cv2.circle(mask, (90, 180), 28, 255, -1)
    shading = np.linspace(1.08, 0.92, 320)[:, None]
    image = np.where(mask[..., None], skin, wall) * shading
    noise = np.random.default_rng(seed).normal(0, 2, image.shape)
    return (image + noise).clip(0, 255).astype(np.uint8), mask


def overlap(found, truth):
    return np.count_nonzero(found & truth) / np.count_nonzero(found | truth)


def write_photos(folder, tones=(LIGHT, MIDDLE, DARK)):
    for number, tone in enumerate(tones):
        image, mask = portrait(tone, seed=number)
        write_picture(folder / "images" / f"{number}.png", image)
        write_picture(folder / "masks" / f"{number}.png", mask)
    return folder
