"""The follower on a real line, and calibration, with a perfect tracker in place of pictures."""

import asyncio
from asyncio import sleep

import pytest

from druide.errors import ConflictError
from druide.ptz.simulator.device import Device, Quirks
from druide.ptz.simulator.walks import standing
from druide.ptz.visca import commands
from druide.wire.cameras import Drive, Follow, Limits, Mounting, Move, Tuning
from tests.ptz.stage import D100, motions, now, staged

INVERSIONS = [
    {"invert_pan": pan, "invert_tilt": tilt} for pan in (False, True) for tilt in (False, True)
]


def walking(speed=8.0):
    return lambda time: complex(speed * time)


async def follow(stage, people, device=None, spec=None, **goal):
    camera, far = await stage.camera(device, **spec or {})
    video = stage.video(far.device, people)
    await camera.follow(Follow(stream="one", **goal))
    return camera, far.device, video


@pytest.mark.parametrize("mounting", INVERSIONS)
@staged
async def test_it_converges_however_the_camera_hangs(stage, mounting):
    device = Device(D100, Mounting(**mounting))
    camera, _, video = await follow(stage, {1: standing(20 - 10j)}, device, mounting)
    await sleep(2)
    assert (video.error() < 1.5, device.moving) == (True, False)
    assert (camera.status().follow.state, video.followed) == ("following", 1)


@pytest.mark.parametrize("mishap", ["lost", "stalled", "stale", "closed"])
@staged
async def test_every_motor_stops_within_half_a_second(stage, mishap):
    camera, device, video = await follow(stage, {1: walking()}, zoom=True)
    await sleep(2)
    assert device.pan.moving and device.zoom.moving
    video.people = {} if mishap == "lost" else video.people
    video.stalled, video.lateness = mishap == "stalled", float(mishap == "stale")
    if mishap == "closed":
        stage.streams.listeners["one"][0][1]("closed")
    for _ in range(4):
        await sleep(0.5)
        assert not device.moving
    state = camera.status().follow
    assert state is None if mishap == "closed" else state.state == "lost"


@staged
async def test_a_lost_target_means_wait_then_widen_then_home_once(stage):
    camera, far = await stage.camera()
    await camera.move(Move(pan=-30, zoom=2))
    await camera.preset("store", 3)
    await camera.move(Move(pan=20, zoom=4))
    device, video = far.device, stage.video(far.device, people := {1: standing(20)})
    await sleep(0.5)
    await camera.follow(goal := Follow(stream="one", home_preset=3))

    async def away(seconds):
        video.people, since = {}, now()
        await sleep(seconds)
        video.people = people
        return motions(device, since)

    await sleep(1)
    assert await away(2.5) == []
    await sleep(1)
    assert await away(6) == [commands.zoom_to(0)]
    await sleep(6)
    assert camera.status().zoom == 4
    assert await away(40) == [commands.zoom_to(0), commands.preset("recall", 3)]
    await camera.move(Move(pan=20))
    await camera.follow(goal)
    await sleep(1)
    await camera.stop()
    assert await away(30) == []


@staged
async def test_a_manual_command_suspends_following_until_it_is_asked_for_again(stage):
    camera, device, video = await follow(stage, {1: walking(2)})
    await sleep(2)
    await camera.drive(Drive(tilt=3))
    await sleep(1)
    since = now()
    await stage.start()
    await sleep(3)
    camera = stage.cameras.get("one")
    assert camera.status().follow.state == "suspended"
    assert set(motions(device, since)) == {commands.stop("head"), commands.stop("zoom")}
    await camera.follow(Follow(stream="one", track=1))
    await camera.tune(Tuning(gain=3))
    video.people = {7: walking(2)}
    await stage.start()
    await sleep(3)
    status = stage.cameras.get("one").status()
    assert (status.follow.target, status.tuning.gain, video.error(7) < 1.5) == (7, 3, True)


@staged
async def test_a_forgotten_person_leaves_no_name_behind(stage):
    camera, _, _ = await follow(stage, {}, person="Akiko")
    await stage.cameras.forget_person("Akiko")
    assert camera.status().follow is None
    assert b"Akiko" not in (stage.folder / "druide.sqlite3").read_bytes()


@staged
async def test_limits_hold_when_the_subject_walks_past_them(stage):
    device = Device(D100, quirks=Quirks(no_limits=True))
    limits = Limits(pan=(-10, 10), tilt=(-3, 3), zoom=(1, 1.6))
    there_and_back = {1: lambda time: complex(24 - 8 * abs(min(time, 6) - 3), min(time, 3.5))}
    _, _, video = await follow(stage, there_and_back, device, {"limits": limits}, zoom=True)
    seen = []
    for _ in range(100):
        await sleep(0.1)
        seen.append(
            (device.pan.position, device.tilt.position, D100.magnification(device.zoom.position))
        )
    pan, tilt, zoom = map(max, zip(*seen, strict=True))
    assert (9 < pan <= 10, 2 < tilt <= 3, 1.3 < zoom <= 1.6) == (True, True, True)
    assert video.error() < 2


@pytest.mark.parametrize("active", [False, True])
@staged
async def test_zoom_is_left_alone_unless_asked_for(stage, active):
    camera, device, _ = await follow(stage, {1: standing(5)}, **({"zoom": True} if active else {}))
    await sleep(12)
    assert camera.status().zoom == pytest.approx(4.6 if active else 1, rel=0.15)
    since = now()
    await sleep(5)
    assert not motions(device, since)


@pytest.mark.parametrize(
    ("view", "delay", "mounting", "on_its_side"),
    [
        (48, 0.08, INVERSIONS[0], False),
        (75, 0.45, INVERSIONS[3], False),
        (58, 0.27, INVERSIONS[1], False),
        (65, 0.2, INVERSIONS[0], True),
    ],
)
@staged
async def test_calibration_finds_what_the_profile_has_wrong(
    stage, view, delay, mounting, on_its_side
):
    truth = D100.altered(
        fields_of_view=[(0, view), (0x4000, view / 8)],
        delay=delay,
        acceleration=120,
        pan_speeds=[speed * 0.8 for speed in D100.pan_speeds],
    )
    camera, far = await stage.camera(
        Device(truth, Mounting(**mounting)), limits=Limits(tilt=(-20, 24))
    )
    await camera.move(Move(pan=5, tilt=8, zoom=2))
    video = stage.video(far.device, {1: standing(12)}, on_its_side=on_its_side)
    await camera.calibrate(None)
    assert (far.device.pan.position, far.device.tilt.position) == pytest.approx((5, 8), abs=0.1)
    await stage.start()
    camera = stage.cameras.get("one")
    found = camera.status().calibration
    for zoom in (1, 3, 10):
        assert camera.head.profile.field_of_view(zoom) == pytest.approx(
            truth.field_of_view(zoom), rel=0.05
        )
    assert found.delay == pytest.approx(delay, abs=1 / 30)
    assert found.pan_speeds == pytest.approx(truth.pan_speeds, rel=0.06)
    assert found.acceleration == pytest.approx(120, rel=0.35)
    assert found.swap_axes == on_its_side
    assert on_its_side or found.model_dump(include=set(mounting)) == mounting
    assert camera.status().limits.tilt == ((-24, 20) if found.invert_tilt else (-20, 24))
    await camera.follow(Follow(stream="one"))
    await sleep(4)
    assert video.error() < 1.5  # The dead band is 0.9° on each axis here.


@staged
async def test_calibration_yields_to_the_operator_and_spots_a_wrong_stream(stage):
    camera, far = await stage.camera()
    stage.video(far.device, {})
    calibrating = asyncio.create_task(camera.calibrate(None))
    while not far.device.moving:  # noqa: ASYNC110
        await sleep(0.01)
    assert camera.status().calibrating
    await camera.stop()
    with pytest.raises(ConflictError, match="interrupted"):
        await calibrating
    since = now()
    await sleep(3)
    assert not motions(far.device, since)
    stage.video(Device(D100), {}, id="other")
    with pytest.raises(ConflictError, match="did not move"):
        await camera.calibrate("other")
    assert (camera.status().calibration, camera.status().calibrating) == (None, False)
