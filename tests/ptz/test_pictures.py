"""The loop through rendered pictures and the real pipeline, in simulated time."""

from asyncio import sleep

import pytest

from druide.drawing.signer import DrawnSigner
from druide.pipeline.analysis import VideoAnalyzer
from druide.ptz.simulator.demo import ZOOM, signer_scene
from druide.ptz.simulator.device import Device, Sight
from druide.ptz.simulator.scene import Scene, footage_actor, signer_actor
from druide.ptz.simulator.walks import standing
from druide.ptz.visca import commands
from druide.wire.cameras import Follow, Mounting, Move
from tests.ptz.stage import D100, Pictures, motions, now, staged


@pytest.fixture
def actor(data):
    return footage_actor(data / "vision/clips/asl_book.mp4")


def test_a_track_survives_a_pan_of_15_percent_between_frames(actor):
    scene, analyzer = Scene(actor, standing()), VideoAnalyzer()
    pans = [0] * 5 + [7.3] * 10
    frames = [scene.render(Sight(complex(pan), 46), step / 15) for step, pan in enumerate(pans)]
    results = [analyzer.update(frame, step / 15) for step, frame in enumerate(frames)]
    before, after = results[4].faces[0], results[-1].faces[0]
    assert before.box[0] - after.box[0] == pytest.approx(96, abs=8)
    assert (len(results[-1].faces), after.track, after.seen) == (1, before.track, True)


@staged
async def test_real_footage_is_centred_and_then_left_alone(stage, actor):
    camera, far = await stage.camera()
    video = stage.video(far.device, {1: standing(15)}, kind=Pictures, actor=actor)
    await camera.follow(Follow(stream="one"))
    await sleep(4)
    since = now()
    await sleep(4)
    x, y, width, height = video.results[-1].faces[0].box
    assert (x + width / 2, y + height / 2) == pytest.approx((320, 240), abs=20)
    assert not motions(far.device, since)


@staged
async def test_the_demos_signer_is_followed_between_words_only(stage):
    camera, far = await stage.camera()
    await camera.move(Move(pan=-12, zoom=ZOOM))
    scene = signer_scene("あいう")
    video = stage.video(far.device, {1: scene.walk}, kind=Pictures, actor=scene.actor)
    await camera.follow(Follow(stream="one", framing="signer"))
    signing = []
    for _ in range(120):
        await sleep(0.1)
        recent = video.results[-8:]
        if len(recent) == 8 and all(any(hand.sign for hand in each.hands) for each in recent):
            signing.append(far.device.moving)
    assert len(signing) > 10
    assert not any(signing)
    assert video.error() < 10
    assert sum(body.startswith(commands.DRIVE) for body in motions(far.device)) > 10


@staged
async def test_calibration_from_pictures(stage):
    truth = D100.altered(fields_of_view=[(0, 74)], delay=0.33)
    camera, far = await stage.camera(Device(truth, Mounting(invert_tilt=True)))
    actor = signer_actor(DrawnSigner())
    stage.video(far.device, {1: standing(-15)}, kind=Pictures, actor=actor, fps=10)
    await camera.calibrate("one")
    found = camera.status().calibration
    assert found.fields_of_view[0] == (0, pytest.approx(74, rel=0.05))
    assert found.delay == pytest.approx(0.33, abs=1 / 30)
    assert (found.invert_pan, found.invert_tilt, found.swap_axes) == (False, True, False)
