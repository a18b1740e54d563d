import cv2
import numpy as np
import pytest

from druide.drawing.figure import Look
from druide.drawing.signer import DrawnSigner
from druide.evaluation.direction import Pose, direction_figures, yaw_error
from druide.evaluation.labels import read_labels
from druide.media.pictures import read_picture
from druide.pipeline import traits
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.wire.options import StreamOptions

BOTH = StreamOptions(extras=["direction", "gaze"])


def drawn(size=(640, 480), **look):
    return DrawnSigner(look=Look(**look)).picture(0, size)


def face_of(image):
    return analyze_picture(image, BOTH).faces[0]


@pytest.mark.parametrize("yaw", [-20, 0, 20])
def test_yaw_is_positive_toward_the_pictures_right(yaw):
    assert face_of(drawn(yaw=yaw)).direction.yaw == pytest.approx(yaw, abs=7)


def test_roll_is_positive_clockwise():
    leaning = cv2.warpAffine(drawn(), cv2.getRotationMatrix2D((400, 200), -20, 1), (640, 480))
    direction = face_of(leaning).direction
    assert (direction.roll, direction.yaw) == pytest.approx((20, 0), abs=4)


@pytest.mark.parametrize(
    ("yaw", "eyes", "expected"),
    [(0, 0, 0), (0, 25, 25), (0, -25, -25), (20, -20, 0), (-25, 0, -25)],
)
def test_gaze_adds_the_eyes_turn_to_the_heads(yaw, eyes, expected):
    gaze = face_of(drawn(yaw=yaw, gaze=(eyes, 0))).gaze
    assert gaze.yaw == pytest.approx(expected, abs=10)
    assert gaze.at_camera == (expected == 0)


def test_gaze_pitch_is_positive_upward():
    up, level, down = (face_of(drawn(gaze=(0, pitch))).gaze.pitch for pitch in (15, 0, -15))
    assert up - 4 > level > down + 4


def test_closed_or_small_eyes_have_no_gaze():
    for image in (drawn(eyes_open=False), drawn((200, 150))):
        face = face_of(image)
        assert face.direction
        assert face.gaze is None


def test_nothing_runs_unless_it_is_asked_for(monkeypatch):
    monkeypatch.delattr(traits, "find_mesh")
    face = analyze_picture(drawn(), StreamOptions(extras=["person"])).faces[0]
    assert (face.direction, face.gaze, face.person) == (None, None, None)


def test_a_video_follows_the_head_and_says_nothing_of_a_hidden_face():
    analyzer, times = VideoAnalyzer(BOTH), iter(np.arange(100) / 15)

    def after_a_while(image):
        return [analyzer.update(image, next(times)) for _ in range(8)][-1].faces

    assert after_a_while(drawn(yaw=-20))[0].direction.yaw < -10
    assert after_a_while(drawn(yaw=20))[0].direction.yaw > 10
    covered = drawn()
    covered[90:220, 340:455] = Look().skin
    assert all(face.direction is face.gaze is None for face in after_a_while(covered))


@pytest.fixture(scope="module")
def heads(data):
    folder = data / "vision" / "pose" / "pointing04"
    poses = [pose for pose in read_labels(folder / "pose.csv", Pose) if abs(pose.pan_deg) <= 45]
    return [(pose, read_picture(folder / "images" / pose.file).image) for pose in poses[::8]]


def test_yaw_of_real_heads(heads):
    figures = direction_figures([(pose, yaw_error(image, pose)) for pose, image in heads])
    assert figures["mean_error_with_misses"] < 10


def test_a_flipped_real_face_looks_the_other_way(heads):
    near = [image for pose, image in heads if 0 < abs(pose.pan_deg) <= 30]
    pairs = [(face_of(image), face_of(image[:, ::-1])) for image in near]
    gazes = np.array([(a.gaze.yaw, b.gaze.yaw) for a, b in pairs if a.gaze and b.gaze])
    assert len(gazes) > 0.8 * len(pairs)
    assert np.abs(gazes).mean() > 12
    assert np.abs(gazes.sum(axis=1)).mean() < 5
    assert np.mean([abs(a.direction.yaw + b.direction.yaw) for a, b in pairs]) < 5
