import pytest

from druide.drawing.signer import DrawnSigner
from druide.media.pictures import encode_jpeg
from tests.rtsp import RtspServer, write_clip
from tests.server import Server

RATE = 10


@pytest.fixture(scope="session")
def signing():
    """The drawn signer spelling あいう, at RATE frames a second."""
    signer = DrawnSigner("あいう")
    count = int(signer.performance.duration * RATE)
    return [signer.picture(index / RATE, (480, 360)) for index in range(count)]


@pytest.fixture(scope="session")
def jpegs(signing):
    return [encode_jpeg(image) for image in signing]


@pytest.fixture(scope="session")
def jpeg(jpegs):
    """A face, and a hand that holds い."""
    return jpegs[len(jpegs) // 2]


@pytest.fixture(scope="session")
def clips(signing, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return {
        "h264": write_clip(folder / "h264.mp4", signing, RATE),
        "h265": write_clip(folder / "h265.mp4", signing[:RATE], RATE, "libx265"),
    }


@pytest.fixture(scope="session")
def camera(clips, tmp_path_factory):
    with RtspServer(tmp_path_factory.mktemp("camera"), clips) as running:
        yield running


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    settings = {
        "token": "t0ken-marker",
        "allowed_origins": "https://studio.example, http://localhost:3000/",
        "log_level": "debug",
        "log_format": "json",
    }
    with Server(tmp_path_factory.mktemp("guarded"), **settings) as running:
        yield running
