import pytest
from playwright.sync_api import expect

from druide.media.video import VideoReader
from tests.drawn import RATE, spell
from tests.rtsp import LOGIN, RtspServer, write_clip
from tests.server import free_port, receive, wait_for
from tests.simulator import simulated_camera
from tests.web.browser import press, visit


def add(page, tab, **fields):
    page.get_by_role("link", name=tab).click()
    expect(page.get_by_role("link", name=tab)).to_have_attribute("aria-current", "page")
    for name, value in fields.items():
        page.locator(f"[name={name}]").fill(value)
    press(page, "Add")


@pytest.fixture
def stage(page, server):
    """The Live view of a simulated camera, added as an operator would. Gives its status."""
    with simulated_camera() as (control, video):
        add(page, "Cameras", id="stage", url=control)
        expect(page.locator(".state")).to_contain_text("Online")
        add(page, "Streams", id="stage", url=f" {video} ")
        expect(page.locator(".state")).to_have_text("Live")
        page.get_by_role("link", name="Watch").click()
        expect(page.locator("dl")).to_contain_text("1 / 0")
        # Asking the page something keeps Playwright's event loop turning while a test waits.
        yield lambda: page.title() and server.http.get("/v1/cameras/stage").json()
        page.get_by_role("link", name="Kana").click()
        expect(page.locator(".screen img")).to_have_count(0)
        server.http.delete("/v1/cameras/stage")
        server.http.delete("/v1/streams/stage")


def test_clicking_a_face_moves_the_camera_onto_it(page, server, stage):
    server.http.post("/v1/cameras/stage/move", json={"pan": 9}).raise_for_status()
    with server.socket("/v1/streams/stage/events") as events:

        def face_at_rest_on_the_left():
            results = [receive(events, "frame") for _ in range(3)]
            xs = [face["box"][0] / each["width"] for each in results for face in each["faces"]]
            return len(xs) == 3 and max(xs) - min(xs) < 0.005 and xs[0] < 0.35 and results[-1]

        result = wait_for(face_at_rest_on_the_left)
    (face,) = result["faces"]
    x, y, width, height = face["box"]
    screen = page.locator(".screen")
    area = screen.bounding_box()
    scale = min(area["width"] / result["width"], area["height"] / result["height"])
    position = {
        "x": area["width"] / 2 + (x + width / 2 - result["width"] / 2) * scale,
        "y": area["height"] / 2 + (y + height / 2 - result["height"] / 2) * scale,
    }

    screen.click(position={"x": area["width"] - 20, "y": 20})
    assert stage()["follow"] is None
    wait_for(lambda: screen.hover(position=position) or "pointing" in screen.get_attribute("class"))
    screen.click(position=position)
    expect(page.get_by_text(f"Following #{face['track']}")).to_be_visible()
    wait_for(lambda: abs(stage()["pan"]) < 3, "the camera's turn")
    press(page, "Stop following")
    wait_for(lambda: stage()["follow"] is None)


def test_the_joystick_and_presets_work_by_keyboard_and_by_pointer(page, stage):
    pad = page.get_by_role("application")
    pad.focus()
    page.keyboard.down("ArrowRight")
    wait_for(lambda: stage()["pan"] > 2)
    with page.expect_response("**/stop"):
        page.keyboard.up("ArrowRight")

    pad.hover(position={"x": 62, "y": 25})
    page.mouse.down()
    wait_for(lambda: stage()["tilt"] > 2)
    with page.expect_response("**/stop"):
        page.mouse.up()

    page.get_by_role("button", name="Zoom in").focus()
    page.keyboard.down("Space")
    wait_for(lambda: stage()["zoom"] > 1.1)
    with page.expect_response("**/stop"):
        page.keyboard.up("Space")

    press(page, "Store")
    with page.expect_response("**/presets/1") as stored:
        press(page, "Preset 2")
    with page.expect_response("**/home"):
        press(page, "Home")
    expect(page.locator(".position")).to_contain_text("Pan 0.0°, tilt 0.0°")
    # Unanswered, this request would fail when the camera is removed after the test.
    with page.expect_response("**/recall"):
        press(page, "Preset 2")
    wait_for(lambda: stage()["pan"] == pytest.approx(stored.value.json()["pan"], abs=1))


def test_a_self_signed_camera_is_accepted_in_its_row_or_in_the_form(page, video, tmp_path):
    with VideoReader(video) as frames:
        clip = write_clip(tmp_path / "a.mp4", (frame.image for frame in frames), RATE)
    with RtspServer(tmp_path, {"a": clip}) as camera:
        add(page, "Streams", id="first", url=camera.secure_url("a"), **LOGIN)
        expect(page.locator(".state")).to_contain_text("tick “Accept any certificate”")
        page.get_by_label("Accept any certificate").first.click()
        expect(page.locator(".state")).to_have_text("Live")
        press(page, "Remove")
        expect(page.get_by_text("No streams yet")).to_be_visible()

        page.get_by_label("Accept any certificate").check()
        add(page, "Streams", id="second", url=camera.secure_url("a"), **LOGIN)
        expect(page.locator(".state")).to_have_text("Live")
        press(page, "Remove")
        expect(page.get_by_text("No streams yet")).to_be_visible()


def test_faults_are_told_in_plain_words_and_things_can_be_removed(browser, server):
    with visit(browser, f"{server.url}/", tolerate=["422"]) as page:
        add(page, "Streams", id="door", url="/etc/hostname")
        expect(page.get_by_role("alert")).to_contain_text("rtsp://")
        add(page, "Streams", url=f"rtsp://127.0.0.1:{free_port()}/<b>x</b>", password="m4rker")
        expect(page.locator(".state")).to_contain_text("refused")
        assert "m4rker" not in page.content()
        assert page.locator("main b").count() == 0
        press(page, "Remove")
        expect(page.get_by_text("No streams yet")).to_be_visible()

        add(page, "Cameras", id="mute", url=f"tcp://127.0.0.1:{free_port()}")
        expect(page.get_by_text("Check its power and cable")).to_be_visible()
        press(page, "Remove")
        expect(page.get_by_text("No cameras yet")).to_be_visible()


def test_captions_can_keep_to_the_followed_person(browser, server):
    captions = f"{server.url}/captions#stream=hall&followed=true&hold=0"
    with simulated_camera() as (control, _), server.socket("/v1/live?id=hall&drop=false") as live:
        server.http.post("/v1/cameras", json={"id": "hall", "url": control}).raise_for_status()
        try:
            wait_for(lambda: server.http.get("/v1/cameras/hall").json()["online"])
            spell(live, "う")
            server.http.put("/v1/cameras/hall/follow", json={"stream": "hall"}).raise_for_status()
            spell(live, "あい", start=10)
        finally:
            server.http.delete("/v1/cameras/hall")
        with visit(browser, captions) as page:
            expect(page.get_by_role("log")).to_have_text("あい")


def test_calibration_shows_while_it_runs(page, stage):
    page.get_by_text("Framing and calibration").click()
    press(page, "Calibrate")
    expect(page.locator(".position")).to_contain_text("Calibrating")
    expect(page.get_by_role("button", name="Calibrate")).to_be_disabled()
    assert stage()["calibrating"]
    page.reload()  # Nobody waits for the answer, which is a refusal once the camera is removed.
