import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.drawn import holding, nobody_signing, spell
from tests.server import receive, wait_for
from tests.web.browser import press, visit

STILL_OUTLINE = (0x5E, 0xEA, 0xD4)


def open_file(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_the_webcam_spells_and_the_transcript_can_be_taken_away(page):
    transcript = page.get_by_role("log")
    press(page, "Webcam")
    expect(page.locator(".kana")).to_have_text("い")
    expect(page.locator("dl")).to_contain_text(re.compile(r"1 / 1.*\d+ fps.*\d+ ms"))
    expect(transcript).to_contain_text(re.compile("あ ?い ?う"))  # Lost frames can part a word.

    press(page, "Pause")
    text = transcript.inner_text()
    for kana in "あいう":
        expect(page.locator(".kana")).to_have_text(kana)
    assert transcript.inner_text() == text

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == text
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.path().read_text("utf-8") == f"{text}\n"
    press(page, "Clear")
    expect(transcript).to_be_empty()


def test_stopping_releases_the_webcam_and_its_shared_stream(page, server):
    press(page, "Webcam")
    page.get_by_label("Share as a stream").fill("desk")
    page.keyboard.press("Enter")
    wait_for(lambda: page.title() and server.http.get("/v1/streams/desk").is_success)
    with server.socket("/v1/streams/desk/events") as events:
        assert receive(events, "frame")["faces"]
        track = page.evaluate_handle("document.querySelector('video').srcObject.getTracks()[0]")
        press(page, "Stop")
        receive(events, "state", state="closed")
    assert track.evaluate("track => track.readyState") == "ended"


def test_a_video_file_is_read_to_its_end(page, video):
    page.locator("input[type=file]").set_input_files(video)
    page.wait_for_function(
        "() => document.querySelector('video')?.ended", polling=200, timeout=200_000
    )
    expect(page.get_by_role("log")).to_have_text("あいう")


@pytest.mark.parametrize("viewport", [(1280, 700), (360, 740)], ids=["desk", "phone"])
def test_a_turned_photos_box_is_drawn_where_the_face_is(browser, server, viewport):
    upright = Image.open(io.BytesIO(holding("か")))
    exif, photo = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    upright.rotate(90, expand=True).save(photo, "JPEG", exif=exif)
    (face,) = server.http.post("/v1/analyze", content=photo.getvalue()).json()["faces"]

    size = dict(zip(["width", "height"], viewport, strict=True))
    with visit(browser, f"{server.url}/", viewport=size) as page:
        open_file(page, "photo.jpg", photo.getvalue())
        expect(page.locator(".kana")).to_have_text("か")
        shot = np.array(Image.open(io.BytesIO(page.locator(".screen").screenshot())).convert("RGB"))

    # The picture's place is measured on the screen, not worked out as the page does it.
    lit = shot.max(axis=2) > 40
    columns, rows = np.flatnonzero(lit.mean(axis=0) > 0.5), np.flatnonzero(lit.mean(axis=1) > 0.5)
    scale = (np.ptp(columns) + 1) / upright.width
    x, y, width, height = np.array(face["box"]) * scale + (columns[0], rows[0], 0, 0)
    outline = np.abs(shot - np.array(STILL_OUTLINE)).max(axis=2) < 30
    for across, down in [(0, 0.5), (1, 0.5), (0.5, 0), (0.5, 1)]:
        column, row = round(x + across * width), round(y + down * height)
        assert outline[row - 2 : row + 3, column - 2 : column + 3].any()


def test_the_switches_read_the_picture_again(page):
    open_file(page, "photo.jpg", holding("か"))
    expect(page.locator(".kana")).to_have_text("か")
    plain = page.locator(".screen").screenshot()
    with page.expect_response(re.compile("with=skin")) as answer:
        page.get_by_label("Skin mask").check()
    assert answer.value.json()["skin"]
    wait_for(lambda: page.locator(".screen").screenshot() != plain)
    with page.expect_response(re.compile("mirrored=true")) as answer:
        page.get_by_label("selfie").check()
    assert answer.value.json()["hands"][0]["side"] == "left"
    with page.expect_response(re.compile("engine=classic")) as answer:
        page.get_by_label("Engine").select_option("classic")
    assert answer.value.ok
    result = answer.value.json()
    expect(page.locator("dl")).to_contain_text(f"{len(result['faces'])} / {len(result['hands'])}")


def test_a_stream_shows_its_picture_and_its_earlier_text(browser, server):
    with server.socket("/v1/live?id=教室&drop=false") as live:
        spell(live, "あい")
        jpeg = nobody_signing()
        with visit(browser, f"{server.url}/#live?stream=教室") as page:
            expect(page.get_by_role("log")).to_have_text("あい")
            picture = page.locator(".screen img")
            wait_for(lambda: live.send(jpeg) or picture.evaluate("img => img.naturalWidth") == 480)
            press(page, "Clear")
            expect(page.get_by_role("log")).to_be_empty()
        assert server.http.get("/v1/streams/教室/transcript").json()["text"] == ""


def test_files_that_cannot_be_read_are_explained(browser, server):
    with visit(browser, f"{server.url}/", tolerate=["415"]) as page:
        open_file(page, "notes.txt", b"no picture")
        expect(page.get_by_role("alert")).to_contain_text("JPEG")
        open_file(page, "broken.mov", b"no video")
        expect(page.get_by_role("alert")).to_contain_text("druide run")


def test_a_refused_webcam_says_what_to_do(browser, server):
    with visit(browser, f"{server.url}/", permissions=[]) as page:
        press(page, "Webcam")
        expect(page.get_by_role("alert")).to_contain_text("Allow the camera")


def test_two_signers_words_stay_apart(page):
    spelled = [
        ("あ", 1, True),
        ("か", 2, True),
        ("い", 1, False),
        ("き", 2, False),
        ("く", 2, True),
    ]
    characters = [
        {"kana": kana, "hand": 10 + face, "face": face, "starts_word": starts}
        for kana, face, starts in spelled
    ]
    script = """async (characters) => {
        const transcript = new (await import("./static/js/transcript.js")).Transcript();
        transcript.add(characters);
        return transcript.text;
    }"""
    assert page.evaluate(script, characters) == "あい\nかき く"


def test_a_shared_name_that_is_taken_or_malformed_is_explained(browser, server):
    with (
        server.socket("/v1/live?id=desk"),
        visit(browser, f"{server.url}/", tolerate=["409"]) as page,
    ):
        press(page, "Webcam")
        for name, advice in [("my desk", "no spaces"), ("desk", "is in use")]:
            page.get_by_label("Share as a stream").fill(name)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text(advice)
