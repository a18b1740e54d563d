"""The face tracker on painted heads, with the detections written by hand."""

import cv2
import numpy as np
import pytest

from druide import boxes
from druide.faces.face import FaceBox
from druide.tracking.faces import FaceTracker
from druide.tracking.frame import Frame
from druide.tracking.ids import TrackIds

RNG = np.random.default_rng(0)
WALL = cv2.GaussianBlur(
    RNG.integers((40, 90, 120), (120, 170, 230), (240, 480, 3), np.uint8), (0, 0), 2
)
PALE, DARK, HAIR = (225, 175, 150), (130, 80, 55), (40, 25, 15)


def box_at(x):
    return np.array([x - 20.0, 95, 40, 50])


def room(*heads):
    picture = WALL.copy()
    for x, colour in heads:
        cv2.ellipse(picture, (int(x), 114), (24, 32), 0, 0, 360, HAIR, cv2.FILLED)
        cv2.ellipse(picture, (int(x), 122), (18, 23), 0, 0, 360, colour, cv2.FILLED)
        for offset in (-8, 8):
            cv2.circle(picture, (int(x) + offset, 116), 3, HAIR, cv2.FILLED)
    return picture


class Stage:
    def __init__(self):
        self.tracker, self.time = FaceTracker(TrackIds()), 0.0

    def show(self, heads, detected):
        frame = Frame(room(*heads), self.time)
        self.time += 1 / 30
        self.tracker.predict(frame)
        found = [FaceBox(box_at(x), 0.9) for x in detected]
        self.tracker.correct(frame, found, list(self.tracker.tracks))
        return self.tracker.faces(frame)

    def hold(self, heads, detected, seconds):
        return [self.show(heads, detected) for _ in range(round(30 * seconds))][-1]


@pytest.fixture
def stage():
    stage = Stage()
    stage.hold([(100, PALE)], [100], seconds=1.5)
    return stage


def test_a_head_that_turns_away_is_followed_unseen(stage):
    for x in range(100, 300, 2):
        (face,) = stage.show([(x, HAIR)], [])
        assert (face.track, face.seen) == (1, False)
        assert boxes.overlap(face.box, box_at(x)) > 0.4


def test_a_track_does_not_stay_on_the_wall(stage):
    assert stage.hold([], [], seconds=0.5) == []


def test_a_track_does_not_slide_onto_clothes_of_the_hairs_colour():
    tracker = FaceTracker(TrackIds())
    for step in range(75):
        picture = room((100, PALE)) if step < 45 else room()
        picture[146:, 60:140] = HAIR
        frame = Frame(picture, step / 30)
        tracker.predict(frame)
        tracker.correct(frame, [FaceBox(box_at(100), 0.9)] * (step < 45), list(tracker.tracks))
    assert tracker.faces(frame) == []


@pytest.mark.parametrize(("absence", "track"), [(2.0, 1), (3.0, 2)])
def test_an_id_survives_two_seconds_of_absence(stage, absence, track):
    stage.hold([], [], absence)
    assert [face.track for face in stage.show([(150, PALE)], [150])] == [track]


def test_touching_faces_are_two(stage):
    faces = stage.hold([(100, PALE), (138, DARK)], [100, 138], seconds=0.2)
    assert [(face.track, face.seen) for face in faces] == [(1, True), (2, True)]


def test_ids_hold_when_one_face_passes_behind_another(stage):
    for behind in range(220, 20, -3):
        visible = [behind] if abs(behind - 100) > 30 else []
        faces = stage.show([(behind, DARK), (100, PALE)], [100, *visible])
    assert {face.track: round(boxes.centre(face.box)[0], -1) for face in faces} == {1: 100, 2: 20}


def test_a_single_false_detection_fades():
    stage = Stage()
    stage.show([(100, PALE)], [100])
    assert stage.hold([(100, PALE)], [], seconds=1) == []
