"""The speller behind the real hand tracker. The shipped model has seen this signer, so these
guard behaviour; the figures in docs/fingerspelling.md come from models that have not."""

from itertools import islice

import cv2
import numpy as np
import pytest

from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer
from tests.signs.hands import text_of


def read(path, change, frames=200):
    analyzer = VideoAnalyzer()
    with VideoReader(path) as video:
        results = [analyzer.update(change(one.image), one.time) for one in islice(video, frames)]
    return text_of([c for result in results for c in result.spelled] + analyzer.finish())


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image,
        lambda image: image[:, ::-1],
        lambda image: cv2.copyMakeBorder(image, 300, 300, 0, 0, cv2.BORDER_CONSTANT),
    ],
    ids=["as filmed", "flipped", "tall"],
)
def test_a_real_word_with_a_dakuten(data, change):
    assert read(data / "jsl/meyu/words/009.mp4", change) == "くわがた"


@pytest.mark.parametrize("light", [0.15, 0.06, 0.02])
def test_in_the_dark_it_goes_quiet_not_wrong(data, light):
    noise = np.random.default_rng(0).normal(0, 3, (500, 640, 3)).astype(np.float32)
    rows = iter(np.random.default_rng(1).integers(0, 20, 1000))

    def darken(image):
        return (image * np.float32(light) + noise[next(rows) :][:480]).clip(0, 255).astype(np.uint8)

    word = iter("かきくけこ")
    assert all(kana in word for kana in read(data / "jsl/meyu/words/006.mp4", darken))


@pytest.mark.parametrize("top", [90, 110, 130, 150])
def test_a_chin_and_neck_spell_nothing(data, top):
    def crop(image):
        return cv2.resize(image[top : top + 110, 60:260], None, fx=3, fy=3)

    # After these frames a real hand comes into view, holding a book.
    assert read(data / "vision/tracks/faceocc2/video.mp4", crop, frames=135) == ""
