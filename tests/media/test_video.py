import subprocess

import av
import numpy as np
import pytest

from druide.errors import DruideError, UnsupportedFormatError
from druide.media.video import VideoReader, VideoWriter
from tests.media.charts import chart, difference
from tests.needs import program

CHART = chart(128, 96)
UNEVEN = [0, 0.033, 0.07, 0.2, 0.21, 0.9, 1.0]


def write(path, times=UNEVEN, image=CHART):
    with VideoWriter(path) as video:
        for time in times:
            video.write(image, time)
    return path


def read(path, **options):
    with VideoReader(path, **options) as video:
        return list(video)


def ffmpeg(*arguments):
    command = [program("ffmpeg"), "-v", "error", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


@pytest.mark.parametrize("name", ["a.mp4", "指 文字 %d.MOV", "http:b.mkv", "c.webm"])
def test_colours_and_an_uneven_clock_survive(tmp_path, name):
    frames = read(write(tmp_path / name))
    assert [frame.time for frame in frames] == pytest.approx(UNEVEN, abs=1e-3)
    assert difference(frames[-1].image, CHART) < 4


def test_an_odd_sized_mask_keeps_its_size_and_levels(tmp_path):
    mask = np.zeros((95, 127), np.uint8)
    mask[:, 64:] = 255
    assert difference(read(write(tmp_path / "a.mp4", image=mask))[0].image[..., 0], mask) < 1


def test_the_clock_starts_at_the_first_frame(tmp_path):
    frames = read(write(tmp_path / "late.mkv", [5, 5.5, 6]))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.5, 1])


@pytest.mark.parametrize("suffix", [".h264", ".ts"])
def test_time_increases_without_stamps_and_across_joints(tmp_path, suffix):
    part = tmp_path / f"part{suffix}"
    ffmpeg("-i", write(tmp_path / "a.mp4", np.arange(10) / 30), "-c", "copy", part)
    part.write_bytes(part.read_bytes() * 2)
    times = []
    with VideoReader(part) as video:
        times += (frame.time for frame in video)
    assert len(times) == 20
    assert np.diff(times) == pytest.approx(1 / 30, abs=0.01)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("flip", [False, True])
def test_a_phone_video_is_turned_upright(tmp_path, degrees, flip):
    path = tmp_path / "phone.mp4"
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", 30, width=128, height=96)
        stream.set_display_rotation(degrees, hflip=flip)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(CHART)) + stream.encode())
    expected = np.rot90(CHART, degrees // 90)[:, :: -1 if flip else 1]
    (frame,) = read(path)
    assert frame.full_size == expected.shape[1::-1]
    assert difference(frame.image, expected) < 5


def test_wide_pixels_are_made_square(tmp_path):
    ffmpeg("-i", write(tmp_path / "a.mp4"), "-vf", "setsar=3/2", tmp_path / "wide.mp4")
    frame = read(tmp_path / "wide.mp4")[0]
    assert frame.full_size == (192, 96)
    assert difference(frame.image, chart(192, 96)) < 5


def test_large_frames_are_reduced(tmp_path):
    frame = read(write(tmp_path / "a.mp4", [0], chart(2560, 1440)))[0]
    assert frame.full_size == (2560, 1440)
    assert difference(frame.image, chart(1920, 1080)) < 3


def test_metadata_in_another_encoding_is_ignored(tmp_path):
    path = tmp_path / "titled.mkv"
    ffmpeg("-i", write(tmp_path / "a.mp4"), "-c", "copy", "-metadata", "title=XXXXXX", path)
    path.write_bytes(path.read_bytes().replace(b"XXXXXX", "指文字".encode("shift_jis")))
    assert len(read(path)) == len(UNEVEN)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_cut_off_video_gives_its_frames_and_then_an_error(tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=128x96:d=6", "-movflags", "faststart", path)
    assert len(read(path)) == 150
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = []
    with VideoReader(path) as video, pytest.raises(DruideError, match="cut off"):
        frames.extend(video)
    assert 20 < len(frames) < 100


def test_sound_that_outlasts_the_picture_is_no_damage(tmp_path):
    sources = ("-f", "lavfi", "-i", "testsrc2=s=128x96:d=1", "-f", "lavfi", "-i", "sine=d=4")
    ffmpeg(*sources, tmp_path / "a.mkv")
    assert len(read(tmp_path / "a.mkv")) == 25


def test_what_is_no_video_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("Some notes.\n" * 500)
    (tmp_path / "empty.mp4").touch()
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", tmp_path / "sound.wav")
    for name in ("notes.txt", "empty.mp4", "sound.wav"):
        with pytest.raises(UnsupportedFormatError):
            read(tmp_path / name)
    with pytest.raises(DruideError, match="No such file"):
        read(tmp_path / "absent.mp4")
