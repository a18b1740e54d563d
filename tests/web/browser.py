"""Real Chromium, with a video file for its webcam, and a record of what each page did."""

import contextlib
import subprocess

from playwright.sync_api import expect, sync_playwright

from tests.needs import program
from tests.server import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


def as_webcam(video, path, *filters):
    """Chromium's fake webcam plays only Y4M, in a loop."""
    options = ["-vf", ",".join([*filters, "format=yuv420p"])]
    subprocess.run([program("ffmpeg"), "-v", "error", "-i", video, *options, path], check=True)
    return path


@contextlib.contextmanager
def chromium(webcam=None):
    arguments = [
        # Nothing can be looked up. `insecure.test` is this machine under an untrusted name.
        "--host-resolver-rules=MAP insecure.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--use-fake-device-for-media-stream",
        *([f"--use-file-for-fake-video-capture={webcam}"] if webcam else []),
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=arguments)
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def visit(browser, url, *, tolerate=(), **options):
    """A page that must log no error, and ask for nothing outside its origin.

    `tolerate` holds parts of the errors that a test provokes, since the browser logs each failed
    request by itself.
    """
    defaults = {
        "viewport": {"width": 1280, "height": 860},
        "permissions": ["camera"],
        "locale": "en",
    }
    errors, requests = [], []
    with contextlib.closing(browser.new_context(**defaults | options)) as context:
        context.set_default_timeout(PATIENCE * 1000)
        page = context.new_page()
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
        page.on("websocket", lambda socket: requests.append(socket.url.replace("ws", "http", 1)))
        page.on("pageerror", lambda error: errors.append(f"uncaught: {error.stack or error}"))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        try:
            yield page
        finally:
            print(*errors, sep="\n")
    unexpected = [error for error in errors if not any(part in error for part in tolerate)]
    assert not unexpected, unexpected
    origin = "/".join(url.split("/")[:3])
    assert not [request for request in requests if not request.startswith(f"{origin}/")]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
