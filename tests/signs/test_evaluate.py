import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from typer.testing import CliRunner

from druide.cli.main import app
from druide.drawing.signer import DrawnSigner
from druide.evaluation.kana import NOTHING
from druide.evaluation.words import WordScore, pair_up
from druide.media.video import VideoWriter
from druide.signs.choreography import hand_shapes, turned
from tests.drawn import RATE, SIZE, holding

SHAPES = hand_shapes()


def evaluate(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def refusal(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)])
    assert result.exit_code == 1
    return result.output + str(result.exception)


def save_poses(path, labels, hands):
    count = len(hands)
    np.savez(
        path,
        xyz=hands,
        clip=range(count),
        t=[np.nan] * count,
        label=list(labels),
        signer=["A"] * count,
    )
    return path


def test_errors_are_counted_by_kind():
    score = WordScore()
    score.add("がっこうです", "かっこてぞすね", seconds=30)
    score.add("ねこ", "こ", seconds=30)
    figures = score.figures()
    assert [figures[kind] for kind in ("wrong_mark", "wrong_sign", "extra", "missed")] == [
        1,
        2,
        1,
        1,
    ]
    assert (figures["error_rate"], figures["extra_a_minute"]) == (5 / 8, 1)


def edit_distance(a, b):
    if not a or not b:
        return len(a + b)
    rest = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(rest, edit_distance(a[1:], b) + 1, edit_distance(a, b[1:]) + 1)


@given(st.text("あいう", max_size=6), st.text("あいう", max_size=6))
def test_pairing_keeps_both_texts_and_has_the_fewest_edits(truth, read):
    pairs = list(pair_up(truth, read))[::-1]
    assert ["".join(pair[side] for pair in pairs).replace(NOTHING, "") for side in (0, 1)] == [
        truth,
        read,
    ]
    assert sum(a != b for a, b in pairs) == edit_distance(truth, read)


def test_kana_from_landmarks_and_pictures(tmp_path):
    poses = save_poses(tmp_path / "poses.npz", "あい7が", [SHAPES[kana] for kana in "あかてか"])
    (tmp_path / "stills/te").mkdir(parents=True)
    (tmp_path / "stills/te/0.jpg").write_bytes(holding("て"))
    (figures,) = evaluate(
        "kana", poses, tmp_path / "stills", "--flip", "--plot", tmp_path / "c.png"
    )
    assert (figures["hands"], figures["confused"]) == (3, {"い>か": 1})
    assert figures["others_refused"] == {"7": 0}
    assert Image.open(tmp_path / "c.png").width > 200


def test_adaptation_is_scored_on_recordings_that_were_not_enrolled(tmp_path):
    hands = [turned(SHAPES["い"], (0, 0, 100 + degrees)) for degrees in range(5)]
    before, after = evaluate("adaptation", save_poses(tmp_path / "poses.npz", "い" * 5, hands))
    assert (before["errors"], after["errors"], after["hands"]) == (2, 0, 2)


def test_words_from_a_table_as_excel_saves_it(tmp_path):
    signer = DrawnSigner("あい")
    with VideoWriter(tmp_path / "愛 1.mp4", RATE) as video:
        for time in np.arange(0, signer.performance.duration, 1 / RATE):
            video.write(signer.picture(time, SIZE), time)
    table = tmp_path / "words.csv"
    table.write_text("file,text\r\n愛 1.mp4,アイ\r\n愛 1.mp4, あお\r\n", encoding="utf-8-sig")
    misread, figures = evaluate("words", table, "--joined")
    assert (misread["text"], misread["read"], figures["error_rate"]) == (
        "あいあお",
        "あいあい",
        0.25,
    )
    assert evaluate("silence", tmp_path / "愛 1.mp4")[-1]["extra"] == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [("山", [], "line 2, column 'text'"), ("あ", ["--plot", "c.doc"], "--plot needs a .png")],
)
def test_a_bad_table_or_plot_is_refused_before_any_video_is_read(tmp_path, text, options, message):
    (tmp_path / "words.csv").write_text(f"file,text\na.mp4,{text}\n", encoding="utf-8")
    assert message in refusal("words", tmp_path / "words.csv", *options)


def test_a_file_that_holds_no_landmarks_is_named(tmp_path):
    (tmp_path / "empty.npz").touch()
    assert "empty.npz must be an .npz file" in refusal("kana", tmp_path / "empty.npz")
