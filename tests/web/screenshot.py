"""Takes the README's picture of `druide serve --demo`: python -m tests.web.screenshot"""

import io
import signal
import tempfile

from PIL import Image
from playwright.sync_api import expect

from tests.needs import ROOT
from tests.server import Server, receive
from tests.web.browser import chromium, visit

PICTURE = ROOT / "docs" / "images" / "demo.png"
WINDOW = {"width": 1180, "height": 790}


def wait_until_held(server, kana, frames=8):
    with server.socket("/v1/streams/demo/events") as events:
        held = 0
        while held < frames:
            signs = [hand["sign"] or {} for hand in receive(events, "frame")["hands"]]
            held = held + 1 if any(sign.get("kana") == kana for sign in signs) else 0


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--demo") as server,
        chromium() as browser,
        visit(browser, f"{server.url}/", viewport=WINDOW) as page,
    ):
        expect(page.get_by_role("log")).to_contain_text("こんにちは")
        wait_until_held(server, "ち")
        # A screenshot can take longer than the sign lasts.
        server.process.send_signal(signal.SIGSTOP)
        shot = page.screenshot()
        server.process.send_signal(signal.SIGCONT)
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
