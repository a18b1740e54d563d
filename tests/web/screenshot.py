"""Takes the README's picture of `druide serve --demo`: python -m tests.web.screenshot"""

import io
import tempfile

from PIL import Image
from playwright.sync_api import expect

from tests.needs import ROOT
from tests.server import Server
from tests.web.browser import chromium, visit

PICTURE = ROOT / "docs" / "images" / "demo.png"
WINDOW = {"width": 1180, "height": 790}


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--demo") as server,
        chromium() as browser,
        visit(browser, f"{server.url}/", viewport=WINDOW) as page,
    ):
        expect(page.get_by_role("log")).to_contain_text("こんにちは")
        expect(page.locator(".kana")).to_have_text("ち")
        page.wait_for_timeout(200)
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
