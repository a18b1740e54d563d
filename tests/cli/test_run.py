"""`druide run` and `druide draw`, on the drawn signer."""

import contextlib
import json
import os
import pty
import shutil
import signal
import subprocess
import threading
import tomllib
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from druide.cli.main import app
from druide.drawing.signer import DrawnSigner
from druide.media.pictures import read_picture, write_picture
from druide.media.video import VideoReader, VideoWriter
from tests.needs import ROOT
from tests.rtsp import PASSWORD, USER, RtspServer, write_clip
from tests.server import DRUIDE, PATIENCE, clean_environment, wait_for

RATE = 15


def start(*arguments, settings=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command, environment = [*DRUIDE, *map(str, arguments)], clean_environment(**settings or {})
    return subprocess.Popen(command, env=environment, encoding="utf-8", **options)


def druide(*arguments, status=0):
    """In this process, which is quicker than `start`."""
    outcome = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.stderr
    return outcome.stdout, outcome.stderr


def results(stdout):
    return [json.loads(line) for line in stdout.splitlines()]


def frames(path):
    with VideoReader(path) as video:
        return list(video)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("drawn") / "指 文字.mp4"
    druide("draw", "あい うえ", "--output", path, "--fps", RATE)
    return path


@pytest.fixture(scope="module")
def photo(video):
    path = video.with_name("photo.jpg")
    druide("draw", "イ", "--output", path)
    return path


def test_a_video_gives_a_result_a_frame_with_its_copy_and_subtitles(video, tmp_path):
    copy, subtitles = tmp_path / "new" / "copy.mp4", tmp_path / "a.vtt"
    stdout, stderr = druide("run", video, "--output", copy, "--subtitles", subtitles)
    read, original, annotated = results(stdout), frames(video), frames(copy)
    assert stderr == ""
    assert [result["frame"] for result in read] == list(range(len(original)))
    assert [r["time"] for r in read] == pytest.approx([f.time for f in original], abs=1e-3)
    assert {(result["source"], result["dropped"]) for result in read} == {(str(video), 0)}
    assert "".join(c["kana"] for result in read for c in result["spelled"]) == "あいうえ"
    assert [frame.time for frame in annotated] == pytest.approx([f.time for f in original])
    x, y, width, _ = map(int, read[20]["faces"][0]["box"])
    red, green, _ = annotated[20].image[y, x + width - 5].astype(int)
    assert green - red > 50
    assert subtitles.read_text(encoding="utf-8").count("-->") == 2


def test_text_is_a_line_an_input_and_each_starts_afresh(video, photo):
    stdout, _ = druide("run", video, photo, video, "--text")
    assert stdout.splitlines() == [f"{video}\tあい うえ", f"{photo}\tい", f"{video}\tあい うえ"]


def test_kana_pending_at_the_end_are_in_the_last_result(tmp_path):
    signer = DrawnSigner("あい")
    with VideoWriter(tmp_path / "a.mp4", RATE) as writer:
        for time in np.arange(0, signer.performance.signs[-1].end, 1 / RATE):
            writer.write(signer.picture(time), time)
    read = results(druide("run", tmp_path / "a.mp4")[0])
    assert "".join(c["kana"] for result in read for c in result["spelled"]) == "あい"
    assert {result["type"] for result in read} == {"frame"}


def test_options_reach_the_engine_and_the_copy(photo, tmp_path):
    write_picture(tmp_path / "a.png", np.rot90(read_picture(photo).image[:, ::-1]))
    options = ("--rotate", 90, "--mirrored", "--with", "direction,gaze", "-o", tmp_path / "b.png")
    (result,) = results(druide("run", tmp_path / "a.png", *options)[0])
    assert (result["width"], result["height"]) == read_picture(tmp_path / "b.png").full_size
    assert result["width"] == 640
    assert (result["hands"][0]["side"], result["hands"][0]["sign"]["kana"]) == ("right", "い")
    assert result["faces"][0]["gaze"]["at_camera"]


def test_an_unreadable_file_is_named_and_the_rest_go_on(photo, tmp_path):
    folder = tmp_path / "in"
    (folder / "写真").mkdir(parents=True)
    (folder / "1 cut.jpg").write_bytes(photo.read_bytes()[:3000])
    (folder / "2.mp4").write_text("not a video")
    shutil.copy(photo, folder / "写真" / "a.jpg")
    shutil.copy(photo, folder / os.fsdecode(b"sjis\x8e\xca.jpg"))
    stdout, stderr = druide("run", folder, tmp_path / "no.jpg", "-o", tmp_path / "out", status=1)
    assert [result["source"] for result in results(stdout)] == [r"sjis\x8e\xca.jpg", "写真/a.jpg"]
    named = [line.split(": ")[1] for line in stderr.splitlines()]
    assert named == ["1 cut.jpg", "2.mp4", str(tmp_path / "no.jpg")]
    assert read_picture(tmp_path / "out" / "写真" / "a.jpg").full_size == (640, 480)


def test_mistakes_are_refused_before_any_work(video, photo, tmp_path):
    before = photo.read_bytes()
    for arguments, reason in [
        ((photo, "-o", photo), "is an input"),
        ((photo.parent, "-o", photo.parent), "is an input"),
        ((video, "-o", tmp_path / "a.jpg"), "in .mp4"),
        ((video, photo, "-o", tmp_path / "a.mp4"), "Name a folder"),
        ((photo, "--subtitles", tmp_path / "a.vtt"), "needs a video"),
        ((photo, "--with", "mood"), "'direction'"),
        ((photo, "--signer", "nobody", "--data-dir", tmp_path), "no signer"),
    ]:
        stdout, stderr = druide("run", *arguments, status=1)
        assert (stdout, reason in stderr) == ("", True), stderr
    assert photo.read_bytes() == before


def test_results_are_whole_when_the_subtitles_cannot_be_written(video):
    options = ("--seconds", 0.2, "--subtitles", video / "a.vtt")
    stdout, stderr = druide("run", video, *options, status=1)
    assert len(results(stdout)) == 4
    assert "Cannot write" in stderr


def test_a_full_disk_gets_one_line(photo):
    with Path("/dev/full").open("w") as full, start("run", photo, stdout=full) as process:
        assert (
            process.stderr.read() == "druide: Cannot print the results: No space left on device.\n"
        )
    assert process.returncode == 1


def test_naming_with_nobody_enrolled_says_where_it_looked(photo, tmp_path):
    stdout, stderr = druide("run", photo, "--with", "person", "--data-dir", tmp_path)
    assert results(stdout)[0]["faces"][0]["person"] is None
    assert f"Nobody is enrolled in {tmp_path}" in stderr


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert druide("--version")[0] == f"{project['version']}\n"


def test_text_with_no_sign_is_not_drawn(tmp_path):
    assert "'漢'" in druide("draw", "漢", "-o", tmp_path / "a.mp4", status=1)[1]
    assert not (tmp_path / "a.mp4").exists()


def test_a_closed_pipe_ends_it_quietly(video):
    with start("run", video, video) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_terminal_gets_a_bar_and_the_pipe_only_results(video):
    ours, theirs = pty.openpty()
    with start("run", video, "--text", "--seconds", 3.5, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux ends a terminal's output
            while chunk := os.read(ours, 4096):
                shown += chunk
        os.close(ours)
        assert process.stdout.read() == "あい\n"
    assert f"/{len(frames(video))}" in shown.decode()


@pytest.fixture(scope="module")
def clips(video):
    images = (frame.image for frame in frames(video))
    return {"signer": write_clip(video.with_name("clip.mp4"), images, RATE)}


@pytest.fixture(scope="module")
def rtsp_server(clips, tmp_path_factory):
    with RtspServer(tmp_path_factory.mktemp("camera"), clips) as server:
        yield server


@pytest.fixture
def camera(rtsp_server):
    return rtsp_server.url("signer")


@contextlib.contextmanager
def watching(url, *options):
    login = {"stream_password": PASSWORD}
    with start("run", url, "--username", USER, *options, settings=login) as process:
        try:
            yield process
        finally:
            process.kill()


def test_ctrl_c_ends_a_stream_with_its_outputs_whole(camera, tmp_path):
    outputs = ("-o", tmp_path / "a.mp4", "--subtitles", tmp_path / "a.vtt")
    with watching(camera, *outputs) as process:
        lines = [process.stdout.readline() for _ in range(10)]
        process.send_signal(signal.SIGINT)
        lines += process.stdout
        assert (process.wait(), process.stderr.read()) == (130, "")
    read = [result for result in results("".join(lines)) if result["type"] == "frame"]
    assert len(frames(tmp_path / "a.mp4")) == len(read)
    assert read[-1]["frame"] + 1 == len(read) + read[-1]["dropped"]
    assert read[-1]["faces"]
    assert (tmp_path / "a.vtt").read_text(encoding="utf-8").startswith("WEBVTT")


def test_an_outage_is_waited_out_and_ctrl_c_works_during_one(clips, tmp_path):
    camera, read = RtspServer(tmp_path, clips), []

    def wait_to_hear(news):
        assert any(news in line for line in process.stderr)

    def keep_results():
        read.extend(map(json.loads, process.stdout))

    with camera, watching(camera.url("signer")) as process:
        (reader := threading.Thread(target=keep_results)).start()
        wait_for(lambda: read)
        camera.stop()
        wait_to_hear("refused the connection. Check the port, and that it is on. Trying again.")
        before = len(read)
        camera.start()
        wait_to_hear("The picture is back.")
        wait_for(lambda: len(read) > before + 5)
        camera.stop()
        wait_to_hear("Trying again.")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
        reader.join()
    numbers, times = np.array([(r["frame"], r["time"]) for r in read if r["type"] == "frame"]).T
    assert min(np.diff(numbers)) >= 1
    assert min(np.diff(times)) > 0
    assert max(np.diff(times)) > 0.2  # the outage counts


def test_seconds_run_out_during_an_outage(clips, tmp_path):
    with (
        RtspServer(tmp_path, clips) as camera,
        watching(camera.url("signer"), "--seconds", 4) as run,
    ):
        run.stdout.readline()
        camera.stop()
        assert "did not come back within --seconds 4" in run.communicate(timeout=PATIENCE)[1]
        assert run.returncode == 1


def test_a_self_signed_camera_needs_the_option_that_its_error_names(rtsp_server):
    command = ("run", rtsp_server.secure_url("signer"), "--username", USER, "--password", PASSWORD)
    assert "--no-verify-tls" in druide(*command, status=1)[1]
    stdout, _ = druide(*command, "--no-verify-tls", "--seconds", 0)
    assert results(stdout)[0]["width"] == 640


def test_a_refused_login_is_explained_without_the_password(camera):
    _, stderr = druide("run", camera.replace("://", "://cam:wr0ng@"), status=1)
    assert "refused the login" in stderr
    assert "wr0ng" not in stderr
