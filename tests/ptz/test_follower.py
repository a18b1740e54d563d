"""The follower alone, on boxes."""

import math

import numpy as np
import pytest

from druide.ptz.following.follower import Follower, Observation, View
from druide.ptz.simulator.trial import Rig, following, run_trial
from druide.ptz.simulator.walks import standing, stepping
from druide.ptz.tuning import Outcome, run_walks, score, tune
from druide.wire.cameras import Follow, Tuning
from druide.wire.results import Direction, Hand, Person, Sign
from tests.ptz.stage import D100, face, result


def trial(walk, seconds, delay=0.2, zoom=1, scale=1.0, **rig):
    """The follower has only the profile; the camera's true delay and scale are not in it."""
    view = 2 * math.degrees(math.atan(math.tan(math.radians(32.5)) / scale))
    truth = D100.altered(delay=delay, fields_of_view=[(0, view)])
    return run_trial(following(D100, Tuning()), Rig(truth, zoom, **rig), walk, seconds)


@pytest.mark.parametrize("fps", [10, 30])
def test_a_20_degree_step_settles_in_two_seconds(fps):
    trace = trial(stepping(1, 20), 6, fps=fps)
    assert trace.settled_at(2) < 1 + 2
    assert trace.reversals <= 1


@pytest.mark.parametrize("zoom", [1, 10])
@pytest.mark.parametrize("delay", [0.05, 0.1, 0.2, 0.3, 0.4, 0.5])
def test_a_step_settles_at_any_delay_and_zoom(delay, zoom):
    view = D100.field_of_view(zoom)
    trace = trial(stepping(1, 0.3 * view), 8, delay, zoom)
    assert trace.settled_at(0.06 * view) < 1 + 3
    assert trace.reversals <= 1


@pytest.mark.parametrize("scale", [0.67, 1.5])
@pytest.mark.parametrize("zoom", [1, 10])
@pytest.mark.parametrize("delay", [0.05, 0.5])
def test_it_comes_to_rest_even_with_a_wrong_field_of_view(delay, zoom, scale):
    view = D100.field_of_view(zoom) / scale
    trace = trial(stepping(1, 0.3 * view), 10, delay, zoom, scale)
    assert trace.settled_at(0.15 * view) < 1 + 5


@pytest.mark.parametrize(("delay", "zoom"), [(0.05, 1), (0.2, 1), (0.5, 1), (0.2, 4), (0.05, 10)])
def test_a_walker_stays_near_the_centre(delay, zoom):
    assert trial(lambda time: complex(8 * max(time - 1, 0)), 9, delay, zoom).errors.mean() < 1.5


@pytest.mark.parametrize("zoom", [1, 10])
@pytest.mark.parametrize("jitter", [0.002, 0.02])
def test_a_still_face_causes_no_drive(zoom, jitter):
    assert not trial(standing(), 30, zoom=zoom, jitter=jitter).drives.any()


def test_it_eases_in_and_out():
    speeds = trial(stepping(1, 25), 4).drives.real
    moving = speeds[speeds != 0]
    assert max(moving[0], moving[-1]) < moving.max() / 4
    assert np.abs(np.diff(speeds)).max() < moving.max() / 3


def test_tuning_helps_a_sluggish_camera_and_never_passes_off_worse_as_better(monkeypatch):
    monkeypatch.setattr("druide.ptz.tuning.TRAINING_WALKS", 1)
    monkeypatch.setattr("druide.ptz.tuning.CHECKING_WALKS", 2)
    rig = Rig(D100.altered(delay=0.45, acceleration=100), fps=10)
    outcome = tune(rig, generations=2)
    assert score(outcome.after).error < 3
    slow = run_walks(lambda: following(rig.profile, Tuning(gain=0.5, lead=0)), rig, [101, 102])
    assert not Outcome(Tuning(), outcome.before, slow).improved
    assert not Outcome(Tuning(), outcome.before, outcome.before).improved
    assert Outcome(Tuning(), slow, outcome.before).improved


class Script:
    """Shows the follower the same result again and again."""

    def __init__(self, **goal):
        spans = D100.pan, D100.tilt, D100.zoom_span
        self.follower = Follower(Follow(stream="s", **goal), D100, Tuning(), spans)
        self.state, self.time = self.follower.start(0), 0.0

    def show(self, frame, seconds=0.2):
        """Returns the pan and tilt speeds commanded, as complex numbers."""
        speeds = []
        for _ in range(round(seconds * 30)):
            self.time += 1 / 30
            seen = Observation(frame, self.time)
            self.state, command = self.follower.step(self.state, seen, View(0, 0, 1), self.time)
            speeds.append(complex(command.pan, command.tilt))
        return np.array(speeds)

    @property
    def target(self):
        return self.state.target


def test_a_step_changes_nothing_that_it_is_given():
    script = Script()
    script.show(result(face(1, 500, 240)))
    before, seen = repr(script.state), Observation(result(face(1, 490, 240)), 0.25)
    first, second = (script.follower.step(script.state, seen, View(0, 0, 1), 0.25) for _ in "12")
    assert (repr(first), repr(script.state)) == (repr(second), before)


def test_a_passer_by_does_not_take_over():
    script, presenter, passer = Script(), face(1, 320, 240), face(2, 500, 240, 70)
    script.show(result(presenter, face(3, 50, 50, 20)))
    assert not script.show(result(presenter, passer)).any()
    assert not script.show(result(face(1, 320, 240, seen=False), passer), 2).any()
    script.show(result(presenter, passer))
    assert script.target == 1
    script.show(result(passer))
    assert script.target == 2


def test_a_chosen_track_is_never_swapped_for_a_bystander():
    script = Script(track=2)
    script.show(result(face(1, 100, 240, 70), face(2, 320, 240)))
    assert script.target == 2
    assert not script.show(result(face(1, 100, 240, 70)), 2).any()
    assert script.target is None


def test_a_face_that_the_tracker_renumbers_is_kept():
    script = Script(track=1)
    script.show(result(face(1, 320, 240)))
    assert script.show(result(face(1, 320, 240, seen=False), face(5, 500, 240)))[-1].real > 0
    assert script.target == 5
    script.show(result(face(1, 320, 240, seen=False), face(5, 500, 240)), 2)
    script.show(result(face(1, 320, 240), face(5, 500, 240)))
    assert script.target == 5


def test_a_person_is_followed_by_name_alone():
    script, named = Script(person="Aki"), Person(name="Aki", score=1)
    stranger = face(1, 100, 240, 90)
    assert not script.show(result(stranger), 1).any()
    script.show(result(stranger, face(2, 320, 240, person=named)))
    script.show(result(stranger, face(2, 320, 240)), 1)
    assert script.target == 2
    assert not script.show(result(stranger, face(3, 500, 240)), 1).any()
    script.show(result(stranger, face(4, 500, 240, person=named)))
    assert script.target == 4


def test_a_change_of_resolution_moves_nothing():
    script = Script()
    script.show(result(face(1, 660, 360, 120), size=(1280, 720)), 1)
    assert not script.show(result(face(1, 330, 180, 60), size=(640, 360)), 1).any()


@pytest.mark.parametrize(("yaw", "way"), [(45, 1), (-45, -1), (8, 0)])
def test_room_is_left_on_the_side_that_the_person_faces(yaw, way):
    turned = face(1, 320, 240, direction=Direction(yaw=yaw, pitch=0, roll=0))
    speeds = Script().show(result(turned), 2)
    assert np.sign(speeds[np.argmax(speeds != 0)].real) == way


def hand(x, y, *, signing=True, owner=1):
    sign = Sign(kana="あ", romaji="a", score=1) if signing else None
    box = x - 30, y - 30, 60, 60
    return Hand(track=9, face=owner, side="right", box=box, score=1, landmarks=None, sign=sign)


def test_a_signer_is_left_alone_until_the_word_ends():
    script, off_centre = Script(framing="signer"), face(1, 450, 200)
    assert not script.show(result(off_centre, hands=[hand(370, 260)]), 2).any()
    assert not script.show(result(off_centre, hands=[hand(370, 260, signing=False)]), 0.5).any()
    assert not script.show(result(face(1, 450, 300), hands=[hand(370, 450)]), 0.1).any()
    assert not script.show(result(off_centre), 0.5).any()
    assert script.show(result(off_centre), 0.5)[-1].real > 0


def test_a_signer_who_would_leave_the_picture_is_followed_mid_word():
    script = Script(framing="signer")
    assert script.show(result(face(1, 120, 200), hands=[hand(35, 260)]))[-1].real < 0


def test_the_frame_makes_room_for_the_signers_own_raised_hand():
    def first_move(*hands):
        speeds = Script(framing="signer").show(result(face(1, 320, 204), hands=hands), 1.5)
        return speeds[np.argmax(speeds != 0)]

    assert first_move(hand(170, 260, signing=False)).real < 0
    assert first_move(hand(170, 260, signing=False, owner=2)) == 0
    assert first_move(hand(170, 440, signing=False)) == 0
