import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from druide.crops import Crop
from druide.pipeline.analysis import VideoAnalyzer
from druide.tracking.camera import CameraTracker
from druide.tracking.frame import STILL, Frame
from tests.footage import frames_of

NOISE = np.random.default_rng(0).integers(0, 256, (45, 60, 3), np.uint8)
SCENERY = cv2.resize(NOISE, (1200, 900), interpolation=cv2.INTER_CUBIC)


def view(right=0.0, down=0.0, zoom=1.0):
    return Crop((600 + right, 450 + down), 1 / zoom, (640, 480)).take(SCENERY)


def motion_between(before, after):
    camera = CameraTracker()
    camera.update(Frame(before, 0), [])
    return camera.update(Frame(after, 0.03), [])


@settings(max_examples=25)
@given(st.floats(-96, 96), st.floats(-40, 40), st.floats(0.98, 1.02))
def test_pan_tilt_and_zoom_are_recovered(right, down, zoom):
    motion = motion_between(view(), view(right, down, zoom))
    np.testing.assert_allclose(
        motion @ [320, 240, 1], [320 - right * zoom, 240 - down * zoom], atol=1
    )
    assert motion[0, 0] == pytest.approx(zoom, abs=0.004)


@pytest.mark.parametrize("speed", [0.3, 1.0])
def test_a_slow_pan_after_a_rest_adds_up(speed):
    camera, travelled = CameraTracker(), 0
    for frame in range(70):
        motion = camera.update(Frame(view(speed * max(frame - 9, 0)), frame / 30), [])
        travelled -= 0 if motion is None else (motion @ [320, 240, 1])[0] - 320
    assert travelled == pytest.approx(60 * speed, rel=0.15)


def test_a_large_moving_body_is_not_the_camera():
    moved = view()
    moved[:, 200:480] = view(right=10)[:, 200:480]
    assert motion_between(view(), moved) is STILL


def test_a_clock_printed_on_the_picture_does_not_hide_a_pan():
    before, after = view(), view(right=8)
    for picture in before, after:
        cv2.rectangle(picture, (0, 0), (300, 36), (0, 0, 0), cv2.FILLED)
        cv2.putText(picture, "2026-04-01 09:30:00", (4, 26), 0, 0.8, (255, 255, 255), 2)
    np.testing.assert_allclose(motion_between(before, after) @ [320, 240, 1], [312, 240], atol=1)


def test_a_blank_wall_gives_no_answer():
    wall = np.full((480, 640, 3), 90, np.uint8)
    assert motion_between(wall, wall) is None


def test_an_id_survives_a_pan_of_15_percent_between_frames(data):
    picture = frames_of(data / "vision/clips/asl_again.mp4")[0][0]
    analyzer = VideoAnalyzer()
    for step, x in enumerate([260, 260, 332, 404, 332]):
        (face,) = analyzer.update(Crop((x, 180), 1, (480, 360)).take(picture), step / 30).faces
        assert face.track == 1
        assert face.box[0] + face.box[2] / 2 + x - 240 == pytest.approx(322, abs=15)


def test_a_crop_maps_points_both_ways():
    crop = Crop((50, 40), 0.5, (64, 32), angle=0.7)
    dot = np.zeros((100, 100), np.uint8)
    dot[41:43, 54:56] = 255
    moments = cv2.moments(crop.take(dot))
    seen = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
    np.testing.assert_allclose(crop.to_picture(seen), [55, 42], atol=0.05)
    np.testing.assert_allclose(crop.from_picture(np.array([55, 42])), seen, atol=0.1)
