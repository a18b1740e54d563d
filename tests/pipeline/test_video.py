import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from druide.crops import Crop
from druide.drawing.signer import DrawnSigner
from druide.errors import DruideError
from druide.media.pictures import decode_picture
from druide.pipeline.analysis import VideoAnalyzer
from druide.wire.options import StreamOptions
from tests.drawn import holding, spelling
from tests.footage import cast, follow, frames_of, grey


@pytest.fixture(scope="module")
def signer():
    return decode_picture(holding("て")).image


def at_30_fps(pictures):
    return [(picture, index / 30) for index, picture in enumerate(pictures)]


def test_the_same_frames_give_the_same_results():
    frames = [(decode_picture(jpeg).image, time) for jpeg, time in spelling("かさ")]
    assert follow(VideoAnalyzer(), frames) == follow(VideoAnalyzer(), frames)


@pytest.mark.parametrize("light", [np.copy, grey, cast])
def test_whoever_appears_is_found_within_half_a_second(signer, light):
    empty = np.full_like(signer, 128)
    last = follow(VideoAnalyzer(), at_30_fps([empty] * 2 + [light(signer)] * 16))[-1]
    assert len(last.faces) == len(last.hands) == 1
    assert last.hands[0].face == last.faces[0].track


def test_landmarks_keep_up_with_a_moving_hand(signer):
    slid = [Crop((240 - 3 * step, 180), 1, (480, 360)).take(signer) for step in range(20)]
    hands = [result.hands[0] for result in follow(VideoAnalyzer(), at_30_fps(slid))]
    places = np.array([np.mean(hand.landmarks, axis=0)[0] for hand in hands])
    np.testing.assert_allclose(np.diff(places[3:]), 3, atol=1.8)
    assert len({hand.track for hand in hands}) == 1


def test_a_left_hand_is_read_as_the_mirror_of_a_right_one(signer):
    right, left = (
        follow(VideoAnalyzer(), at_30_fps([picture] * 30))[-1].hands[0]
        for picture in (signer, signer[:, ::-1])
    )
    assert (right.side, left.side) == ("right", "left")
    mirrored = np.array(left.landmarks) * (-1, 1, 1) + (signer.shape[1], 0, 0)
    np.testing.assert_allclose(mirrored, right.landmarks, atol=2)


def test_a_far_face_that_comes_into_a_still_scene_is_found_in_two_seconds():
    empty = np.full((480, 640, 3), 150, np.uint8)
    DrawnSigner().draw(entered := empty.copy(), 0, (500, 120), 24)
    assert len(follow(VideoAnalyzer(), at_30_fps([empty] * 5 + [entered] * 70))[-1].faces) == 1


def test_ids_go_on_across_a_change_of_size(signer):
    analyzer = VideoAnalyzer(first_track=50)
    large = analyzer.update(signer, 0)
    small = analyzer.update(cv2.resize(signer, (128, 96), interpolation=cv2.INTER_AREA), 0.1)
    assert (large.faces[0].track, small.faces[0].track, small.width) == (50, 52, 128)


def test_ids_hold_at_one_frame_in_five_seconds(signer):
    results = follow(VideoAnalyzer(), [(signer, 5.0 * step) for step in range(3)])
    assert {(result.faces[0].track, result.hands[0].track) for result in results} == {(1, 2)}


def test_a_pause_in_spelling_keeps_the_tracks():
    frames = [(decode_picture(jpeg).image, time) for jpeg, time in spelling("かさ")]
    analyzer = VideoAnalyzer()
    first = analyzer.update(*frames[0])
    analyzer.configure(StreamOptions(spelling=False))
    results = follow(analyzer, frames[1:])
    assert not analyzer.finish() and not any(result.spelled for result in results)
    assert any(hand.sign for result in results for hand in result.hands)
    assert results[-1].faces[0].track == first.faces[0].track


@settings(max_examples=10)
@given(
    st.sampled_from([(1, 1), (300, 2), (3, 200), (128, 96), (480, 360)]),
    st.lists(st.sampled_from([0, 1e-9, 0.03, 1, 1e6, -5]), min_size=3, max_size=6),
)
def test_any_size_and_clock_give_a_valid_result(signer, size, steps):
    analyzer, picture = VideoAnalyzer(), cv2.resize(signer, size)
    for index, time in enumerate(np.cumsum(steps)):
        result = analyzer.update(np.roll(picture, 2 * index, axis=1), time)
        assert type(result).model_validate_json(result.model_dump_json()) == result


def test_a_time_that_is_no_number_is_refused(signer):
    with pytest.raises(DruideError, match="seconds"):
        VideoAnalyzer().update(signer, float("nan"))


@pytest.mark.parametrize("clip", ["ro", "nu", "ltsu"])
def test_neither_a_chin_nor_a_finger_is_a_second_hand(data, clip):
    results = follow(VideoAnalyzer(), frames_of(data / f"jsl/ricketao/kana_clips/{clip}.mp4"))
    counts = [len(result.hands) for result in results]
    assert counts[:10] == [0] * 10
    assert counts[20:] == [1] * len(counts[20:])


def test_a_fist_is_found_in_grey_video_nearly_as_often_as_in_colour(data):
    frames = frames_of(data / "jsl/meyu/words/010.mp4")
    in_colour, in_grey = (
        sum(bool(result.hands) for result in follow(VideoAnalyzer(), seen))
        for seen in (frames, [(grey(image), time) for image, time in frames])
    )
    assert in_grey >= 0.75 * in_colour > 30


def test_one_hand_keeps_its_id_and_side_through_a_word(data):
    results = follow(VideoAnalyzer(), frames_of(data / "jsl/meyu/words/001.mp4"))
    hands = [(hand.track, hand.side) for result in results for hand in result.hands]
    assert len(hands) > 70
    assert set(hands) == {(1, "right")}
