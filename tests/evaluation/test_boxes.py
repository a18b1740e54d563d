import json

import numpy as np
import pytest
from typer.testing import CliRunner

from druide.cli.main import app
from druide.errors import DruideError
from druide.evaluation.faces import FaceLabel, FaceScore
from druide.evaluation.labels import read_labels
from druide.evaluation.tracks import TrackScore

CLEAN = "file,x,y,w,h,ignore\n写真 1.jpg,1,2,30,40,0\n"


def square(x):
    return np.array([x, 0.0, 10, 10])


def evaluate(*arguments):
    outcome = CliRunner().invoke(app, ["evaluate", *map(str, arguments)])
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ") + "\n,,,,,\n",
        'H,W,note,File,X,Y\n40,30,"a, b","写真 1.jpg",1,2.0',
    ],
)
def test_labels_read_the_same_however_they_were_saved(tmp_path, saved):
    (tmp_path / "boxes.csv").write_bytes(saved.encode())
    expected = FaceLabel(file="写真 1.jpg", x=1, y=2, w=30, h=40)
    assert read_labels(tmp_path / "boxes.csv", FaceLabel) == [expected]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (CLEAN.encode("shift_jis"), "not UTF-8"),
        (f"My labels\n{CLEAN}".encode(), "first line must name the columns"),
        (CLEAN.replace("30", "nan").encode(), "line 2, column 'w'"),
        (CLEAN.replace("30", "30,5").encode(), "7 values under 6 columns"),
        (CLEAN.replace("y,", "x,").encode(), "more than one column"),
        (b"", "no labels"),
    ],
)
def test_unclear_labels_get_their_cause(tmp_path, saved, cause):
    (tmp_path / "boxes.csv").write_bytes(saved)
    with pytest.raises(DruideError, match=cause):
        read_labels(tmp_path / "boxes.csv", FaceLabel)


def test_a_face_counts_once_and_an_ignored_one_not_at_all():
    labels = [FaceLabel(file="a", x=x, y=0, w=10, h=10, ignore=x == 40) for x in (0, 20, 40)]
    score = FaceScore(overlap=0.5)
    score.add([square(0), square(1), square(40)], labels)
    assert (score.hits, score.misses, score.false_alarms) == (1, 1, 1)
    assert score.figures()["f1"] == 0.5


def test_a_swap_is_two_switches_and_a_gap_is_none():
    people, score = {"a": square(0), "b": square(50)}, TrackScore()
    for tracks in [{1: 0, 2: 50}, {}, {1: 0, 2: 50}, {1: 50, 2: 0}]:
        score.add({number: square(x) for number, x in tracks.items()}, people)
    figures = score.figures()
    assert (figures["id_switches"], figures["covered"], figures["held_by_one_id"]) == (2, 0.75, 0.5)


def test_faces_in_photos_that_were_not_tuned_on(data):
    assert evaluate("faces", data / "vision/faces/wider_train", "--half", "odd")["f1"] >= 0.90


@pytest.mark.parametrize("video", ["david", "faceocc2"])
def test_one_id_stays_with_a_face(data, video):
    assert evaluate("tracks", data / "vision/tracks" / video)["held_by_one_id"] >= 0.99
