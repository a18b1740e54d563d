import json

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from druide import boxes, networks
from druide.cli.main import app
from druide.drawing.signer import DrawnSigner
from druide.media.pictures import read_picture
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.pipeline.enrolments import Enrolments
from druide.signs.samples import sample_of
from druide.wire.options import StreamOptions

CLASSIC = StreamOptions(engine="classic")


def holding(kana):
    signer = DrawnSigner(kana)
    return signer.picture(signer.performance.signs[0].start)


@pytest.fixture
def portrait(data):
    return read_picture(data / "vision/identities/orl/s01" / "01.png").image


def test_a_grey_picture_is_searched_by_the_svm_alone(portrait):
    scene = cv2.copyMakeBorder(portrait, 60, 90, 150, 40, cv2.BORDER_CONSTANT, value=(60,) * 3)
    result = analyze_picture(scene, CLASSIC)
    (face,) = result.faces
    assert boxes.overlap(np.array(face.box), np.array([155, 75, 80, 95])) > 0.5
    assert face.ellipse and not result.hands


def test_two_touching_faces_give_two_boxes(portrait):
    pair = np.pad(np.hstack([portrait, portrait[:, ::-1]]), ((40, 40), (40, 40), (0, 0)))
    assert len(analyze_picture(pair, CLASSIC).faces) == 2


def test_a_word_is_spelled_with_no_network(monkeypatch):
    monkeypatch.setattr(networks.Network, "__call__", lambda *_: pytest.fail("a network ran"))
    signer, analyzer = DrawnSigner("あおい"), VideoAnalyzer(CLASSIC)
    times = np.arange(0, signer.performance.duration, 0.1)
    results = [analyzer.update(signer.picture(time), time) for time in times]
    assert "".join(one.kana for result in results for one in result.spelled) == "あおい"
    assert {face.track for result in results for face in result.faces} == {1}
    assert all(hand.landmarks is None for result in results for hand in result.hands)


def test_enrolling_a_signer_adds_filters():
    image = holding("い")
    (before,) = analyze_picture(image, CLASSIC).hands
    # This signer makes ち as others make い.
    own = Enrolments(signer={"ち": sample_of(analyze_picture(image).hands)[None]})
    (after,) = analyze_picture(image, CLASSIC, own).hands
    assert (before.sign.kana, after.sign.kana) == ("い", "ち")


@pytest.mark.parametrize("shape", [(1, 1), (2, 700), (700, 3), (23, 23), (96, 128)])
def test_pictures_of_any_shape_are_answered(shape):
    noise = np.random.default_rng(0).normal((190, 140, 110), 6, (*shape, 3)).astype(np.uint8)
    assert analyze_picture(noise, CLASSIC).faces == []
    analyzer = VideoAnalyzer(CLASSIC)
    assert not any(analyzer.update(noise, step / 4).spelled for step in range(4))


def test_one_id_stays_on_a_face_from_dark_to_bright(data):
    command = ["evaluate", "tracks", str(data / "vision/tracks/david"), "--engine", "classic"]
    figures = json.loads(CliRunner().invoke(app, command).stdout)
    assert figures["held_by_one_id"] >= 0.9
