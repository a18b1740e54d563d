import pytest

from druide.drawing.signer import DrawnSigner
from druide.media.video import VideoWriter
from tests.drawn import RATE, SIZE
from tests.web.browser import as_webcam, chromium, visit


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """The drawn signer spelling あいう, slowly enough for a busy machine."""
    signer = DrawnSigner("あいう", seconds_per_kana=2.2)
    path = tmp_path_factory.mktemp("video") / "授業 1.mp4"
    with VideoWriter(path, RATE) as writer:
        for index in range(int(signer.performance.duration * RATE)):
            writer.write(signer.picture(index / RATE, SIZE), index / RATE)
    return path


@pytest.fixture(scope="session")
def webcam(video):
    return as_webcam(video, video.with_suffix(".y4m"))


@pytest.fixture(scope="module")
def browser(webcam):
    with chromium(webcam) as running:
        yield running


@pytest.fixture
def page(browser, server):
    with visit(browser, f"{server.url}/") as opened:
        yield opened
