import csv
import json
import re

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from druide.cli.main import app
from druide.evaluation.skin import scores
from druide.media.pictures import write_picture
from druide.media.video import VideoReader, VideoWriter
from druide.pipeline.analysis import analyze_picture
from druide.wire.options import PictureOptions
from tests.skin.scenes import overlap, portrait, write_photos

VIOLET = (150, 110, 170)


def druide(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def read_mask(path):
    return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def write_video(path, frames):
    with VideoWriter(path) as video:
        for index, frame in enumerate(frames):
            video.write(frame, index / 30)


@pytest.fixture
def photos(tmp_path):
    return write_photos(tmp_path / "photos")


def test_segment_writes_full_size_masks_and_goes_on_past_a_grey_picture(tmp_path):
    image, truth = portrait()
    write_picture(tmp_path / "in/grey.png", image[..., 0].copy())
    write_picture(tmp_path / "in/sub/large.v2.jpg", cv2.resize(image, (2560, 1920)))
    result = druide("skin", "segment", tmp_path / "in", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert "grey.png: The picture is grey, so there is no colour" in result.stderr
    mask = read_mask(tmp_path / "out/sub/large.v2.png")
    assert set(np.unique(mask)) == {0, 255}
    assert overlap(mask, cv2.resize(truth, (2560, 1920))) > 0.9


def test_segment_refuses_to_overwrite_its_input(photos):
    result = druide("skin", "segment", photos / "images", "--out", photos / "images")
    assert "is an input" in result.stderr


def test_a_video_may_fade_from_black_but_not_stay_grey(tmp_path):
    image, truth = portrait()
    write_video(tmp_path / "fade.mp4", [image * 0, image, image])
    write_video(tmp_path / "night.mp4", [image[..., 0].copy()] * 2)
    result = druide("skin", "segment", tmp_path, "--out", tmp_path / "out")
    assert "night.mp4: The picture is grey" in result.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["fade.mp4"]
    with VideoReader(tmp_path / "out/fade.mp4") as video:
        black, _, last = (frame.image[..., 0] > 127 for frame in video)
    assert not black.any()
    assert overlap(last, truth > 0) > 0.85


@pytest.mark.parametrize("method", ["adaptive", "bigaussian", "gaussian"])
def test_a_calibrated_model_finds_skin_that_the_default_misses(tmp_path, monkeypatch, method):
    folder = write_photos(tmp_path / "camera", [VIOLET] * 2)

    def f1(*options):
        lines = druide("evaluate", "skin", folder, "--method", method, *options).stdout
        return json.loads(lines.splitlines()[0])["F1"]

    assert f1() < 0.5
    druide("skin", "calibrate", folder, "--out", tmp_path / "models", "--plane", "P1-P2")
    assert f1("--model", tmp_path / "models/skin.json") > 0.75
    monkeypatch.setenv("DRUIDE_MODELS_DIR", str(tmp_path / "models"))
    assert f1() > 0.75


def test_a_file_that_is_no_model_is_named(photos):
    result = druide("evaluate", "skin", photos, "--model", photos / "images/0.png")
    assert "0.png is not a skin model" in result.stderr


def test_missing_and_wrongly_sized_masks_are_named(photos):
    write_picture(photos / "masks/0.png", np.zeros((10, 20), np.uint8))
    assert "0.png is 20×10, but" in druide("evaluate", "skin", photos).stderr
    (photos / "masks/2.png").unlink()
    assert "has no mask for 2.png" in druide("evaluate", "skin", photos).stderr


def test_masks_of_ones_score_as_masks_of_255(photos):
    before = druide("evaluate", "skin", photos, "--method", "gaussian").stdout
    write_picture(photos / "masks/0.png", portrait()[1] // 255)
    assert druide("evaluate", "skin", photos, "--method", "gaussian").stdout == before


def test_the_study_ranks_every_plane_and_keeps_labels_as_text(photos, tmp_path):
    labels = tmp_path / "labels.csv"
    rows = "File,Group,Camera\r\n0.png,<b>,a\r\nimages\\1.png,=1+1,a\r\n2.png,=1+1,b\r\n"
    labels.write_bytes(rows.encode("utf-8-sig"))
    result = druide(
        "skin", "spaces", photos, "--labels", labels, "--out", tmp_path, "--pixels", 900
    )
    assert len(result.stdout.splitlines()) == 42
    table = list(csv.DictReader((tmp_path / "spaces.csv").read_text("utf-8-sig").splitlines()))
    assert [row["rank"] for row in table] == [str(n) for n in range(1, 42)]
    assert all(float(row["camera_shift"]) >= 0 for row in table)
    assert "kld (group =1+1)" in table[0]
    page = (tmp_path / "spaces.html").read_text("utf-8")
    assert "<b>" not in page
    assert page.count("<img") == page.count("<svg") == 82
    assert re.findall(r'href="#(.+?)"', page) == re.findall(r' id="(.+?)"', page)
    assert re.findall(r' id="(.+?)"', page) == [row["plane"] for row in table]


def test_a_photo_without_a_label_is_named(photos, tmp_path):
    (tmp_path / "labels.csv").write_text("file,group\n0.png,a\n1.png,b\n")
    result = druide(
        "skin", "spaces", photos, "--labels", tmp_path / "labels.csv", "--out", tmp_path
    )
    assert "has no row for 2.png" in result.stderr


def test_scores_of_two_photos():
    found = scores(np.array([[0.3, 0.1, 0.0], [0.1, 0.0, 0.2]]))
    expected = {"F1": 8 / 11, "C": 0.85, "SE": 0.05, "NSE": 0.1, "S": 0.875, "M_E": 0.15}
    expected |= {"M_S": (0.0725**0.5 + 0.2) / 2, "M_C": (0.0825**0.5 + 0.08**0.5) / 2}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_with_skin_adds_a_small_mask_or_says_why_not():
    image, truth = portrait()
    options = PictureOptions(extras=["skin"])
    skin = analyze_picture(image, options).skin
    mask = np.repeat(np.arange(len(skin.runs)) % 2, skin.runs).reshape(skin.height, skin.width)
    assert overlap(mask, truth[::2, ::2] > 0) > 0.85
    assert "grey" in analyze_picture(image[..., 0], options).skin.message


def test_adaptive_meets_its_figure_on_photos_that_it_was_not_fitted_on(data):
    result = druide("evaluate", "skin", data / "vision/skin/pratheepan", "--method", "adaptive")
    assert json.loads(result.stdout.splitlines()[0])["F1"] >= 0.82
