"""Manual control and its safety, over real pseudo-terminals and sockets."""

import asyncio
import socket
from asyncio import sleep
from functools import partial

import pytest

from druide.errors import ConflictError, DruideError, UnavailableError
from druide.ptz import panel
from druide.ptz.profile import load_profile
from druide.ptz.simulator.device import Device, Quirks
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_sony, serve_tcp, serve_terminal, serve_udp
from druide.ptz.visca import commands
from druide.wire.cameras import CameraSettings, CameraSpec, Drive, Limits, Mounting, Move
from tests.ptz.stage import D100, STOP, motions, now, staged

PORTS = [serve_terminal, serve_tcp, serve_udp, serve_sony]
QUIRKS = [Quirks(), Quirks(no_ack=True), Quirks(stubborn=True), Quirks(clamps=True, no_limits=True)]


def place(camera):
    status = camera.status()
    return pytest.approx((status.pan, status.tilt, status.zoom), abs=0.08)


@pytest.mark.parametrize("port", PORTS)
@staged
async def test_moves_presets_and_home(stage, port):
    camera, far = await stage.camera(port=port)
    await camera.move(Move(pan=-40, tilt=10, zoom=4))
    assert (far.device.pan.position, far.device.zoom.position) == (-40, 0x2B82)
    await camera.preset("store", 5)
    await camera.move(Move(pan=15, relative=True))
    assert place(camera) == (-25, 10, 4)
    await camera.home()
    assert place(camera) == (0, 0, 4)
    await camera.preset("recall", 5)
    assert place(camera) == (-40, 10, 4)


@pytest.mark.parametrize("port", PORTS)
@staged
async def test_a_lossy_line_runs_each_relative_move_once(stage, port):
    camera, far = await stage.camera(port=port)
    far.faults.loss = far.faults.damage = 0.04
    for _ in range(10):
        await camera.move(Move(pan=5, relative=True))
    assert far.device.pan.position == pytest.approx(50, abs=0.1)


@pytest.mark.parametrize("quirks", QUIRKS)
@staged
async def test_stop_and_drive_overrule_a_move(stage, quirks):
    camera, far = await stage.camera(Device(D100, quirks=quirks))
    moving = asyncio.create_task(camera.move(Move(pan=90, zoom=10, speed=10)))
    await sleep(0.5)
    await camera.stop()
    await moving
    await sleep(0.1)
    assert not far.device.moving
    assert 2 < far.device.pan.position < 8
    moving = asyncio.create_task(camera.move(Move(pan=90, speed=10)))
    await sleep(0.5)
    await camera.drive(Drive(pan=-14))
    await sleep(0.4)
    assert far.device.pan.speed == -14
    await moving


@pytest.mark.parametrize("gap", [0, 0.01, 0.03, 0.05, 0.08])
@staged
async def test_a_move_never_starts_after_a_later_stop(stage, gap):
    camera, far = await stage.camera()
    moving = asyncio.create_task(camera.move(Move(pan=90, zoom=10)))
    await sleep(gap)
    await camera.stop()
    await moving
    await sleep(1)
    assert far.device.pan.position < 5
    assert far.device.zoom.position < 1000


@staged
async def test_the_camera_keeps_no_limits_that_we_have_dropped(stage):
    camera, far = await stage.camera(limits=Limits(pan=(-10, 10)))
    await sleep(1)
    assert far.device.pan.span == (-10, 10)
    far.faults.mute = {1}
    await sleep(3)
    await camera.limit(Limits())
    far.faults.mute = set()
    await sleep(2)
    assert far.device.pan.span == (-100, 100)
    await camera.limit(Limits(pan=(-10, 10)))
    await stage.cameras.detach("one")
    assert far.device.pan.span == (-100, 100)


@staged
async def test_a_drive_ends_by_itself_even_if_stops_are_lost(stage):
    camera, far = await stage.camera()
    await camera.drive(Drive(pan=14, tilt=-3, zoom=0.5))
    await sleep(0.65)
    assert not far.device.moving
    assert far.device.pan.position == pytest.approx(7, abs=0.5)
    far.faults.lost_stops = 3
    await camera.drive(Drive(pan=14))
    await sleep(1.3)
    assert (far.faults.lost_stops, far.device.moving) == (0, False)


@staged
async def test_stop_is_first_at_start_and_last_at_shutdown(stage):
    device = Device(D100)
    device.pan.drive(5)
    camera, _ = await stage.camera(device)
    assert device.heard[0][1] == STOP
    await camera.drive(Drive(pan=5, zoom=1, seconds=60))
    await sleep(0.3)
    await stage.stop()
    await sleep(0.05)
    assert not device.moving


@pytest.mark.parametrize("port", PORTS)
@staged
async def test_a_mute_camera_is_reported_and_comes_back_stopped(stage, port):
    camera, far = await stage.camera(port=port)
    await camera.drive(Drive(pan=2, seconds=60))
    await sleep(0.2)
    far.faults.mute = {1}
    await sleep(3)
    assert not camera.status().online
    assert "does not answer" in camera.status().error
    with pytest.raises(UnavailableError):
        await camera.drive(Drive(pan=2))
    await sleep(10)
    far.faults.mute, since = set(), now()
    await sleep(1.5)
    assert camera.status().online
    assert motions(far.device, since)[0] == STOP
    assert not far.device.moving


@staged
async def test_a_broken_connection_is_mended(stage):
    line = Line([device := Device(D100)])
    stage.spawn(line.run())
    async with serve_tcp(line) as url:
        camera = await stage.attach("one", url)
        await camera.drive(Drive(pan=5, seconds=60))
        await sleep(0.2)
    await sleep(2)
    assert "refused" in camera.status().error
    assert device.moving
    async with serve_tcp(line, port=int(url.rpartition(":")[2])):
        await sleep(1)
        assert (camera.status().online, device.moving) == (True, False)


@staged
async def test_two_sony_cameras_answer_to_one_port(stage):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        reply_port = free.getsockname()[1]
    await stage.start(reply_port=reply_port)
    cameras = []
    for host in ("127.0.0.2", "127.0.0.3"):
        line = await stage.line(
            Device(D100), port=partial(serve_sony, host=host, reply_port=reply_port)
        )
        cameras.append(await stage.attach(host, line.url))
    await asyncio.gather(cameras[0].move(Move(pan=10)), cameras[1].move(Move(pan=-20)))
    assert [camera.status().pan for camera in cameras] == [10, -20]


async def eight_cameras(stage, first_line):
    devices, cameras, lines = [Device(D100) for _ in range(8)], [], []
    for chain in (devices[:first_line], devices[first_line:]):
        lines.append(await stage.line(*chain))
        for device in chain:
            cameras.append(
                await stage.attach(f"c{len(cameras)}", lines[-1].url, address=device.address)
            )
    return devices, cameras, lines


async def joystick(camera, held):
    """100 changes of speed a second."""
    while camera in held:
        await camera.drive(Drive(pan=5 + now() * 100 % 9, tilt=2))
        await sleep(0.01)


@pytest.mark.parametrize("first_line", [4, 7])
@staged
async def test_eight_busy_cameras_share_two_lines_and_stop_within_100_ms(stage, first_line):
    devices, cameras, _ = await eight_cameras(stage, first_line)
    held, since = set(cameras), now()
    for camera in cameras:
        stage.spawn(joystick(camera, held))
    await sleep(2)
    turns = [len(motions(device, since)) for device in devices[:first_line]]
    assert min(turns) >= max(8, 0.8 * max(turns))
    for camera, device in zip(cameras, devices, strict=True):
        assert camera.status().pan == pytest.approx(device.pan.position, abs=5)
        held.remove(camera)
        asked = now()
        await camera.stop()
        assert (
            next(time for time, body in device.heard if body == STOP and time > asked) < asked + 0.1
        )
        held.add(camera)
        stage.spawn(joystick(camera, held))
        await sleep(0.137)
    held.clear()


@staged
async def test_a_dead_line_or_neighbour_delays_nobody(stage):
    devices, cameras, lines = await eight_cameras(stage, 4)
    lines[0].faults.mute, lines[1].faults.mute = {1, 2, 3, 4}, {1, 2}
    for _ in range(20):
        await cameras[7].drive(Drive(pan=2))
        await sleep(0.3)
        asked = now()
        await cameras[7].stop()
        assert next(t for t, body in devices[7].heard if body == STOP and t > asked) < asked + 0.1


@staged
async def test_fast_updates_leave_one_message_unanswered_at_most(stage):
    camera, far = await stage.camera(port=serve_tcp)
    stage.spawn(joystick(camera, held := {camera}))
    await sleep(2)
    held.clear()
    await camera.drive(Drive(tilt=-9.1))
    await sleep(0.1)
    # The simulator takes one message a sync, so a backlog would still be running here.
    assert (far.device.pan.wanted, far.device.tilt.wanted) == (0, -9.1)
    assert all(0 not in body[3:5] for body in motions(far.device) if body[:3] == commands.DRIVE)


@pytest.mark.parametrize("quirks", [Quirks(), Quirks(no_limits=True)])
@staged
async def test_limits_hold(stage, quirks):
    camera, far = await stage.camera(Device(D100, quirks=quirks))
    await camera.move(Move(pan=60, zoom=8))
    await camera.preset("store", 0)
    await camera.limit(Limits(pan=(5, 40), tilt=(-5, 5), zoom=(1.5, 4)))
    assert place(camera) == (40, 0, 4)
    for sign in (-1, 1):
        await camera.drive(Drive(pan=300 * sign, tilt=125 * sign, zoom=sign, seconds=5))
        await sleep(5)
        facing, _ = far.device.sight(now())
        assert 5 <= facing.real <= 40
        assert 4 < facing.imag * sign <= 5
        assert 1.5 <= D100.magnification(far.device.zoom.position) <= 4
    await camera.preset("recall", 0)
    assert place(camera) == (40, 0, 4)
    await camera.home()
    assert place(camera) == (5, 0, 4)
    await camera.limit(Limits())
    await camera.move(Move(pan=-100))
    assert far.device.pan.position == -100


@staged
async def test_out_of_range_gives_the_range_and_moves_nothing(stage):
    camera, far = await stage.camera(limits=Limits(tilt=(-10, 20)))
    await sleep(1)
    since = now()
    for request, span in [
        (camera.move(Move(pan=101)), "-100 to 100"),
        (camera.move(Move(pan=5, tilt=-11, relative=True)), "-10 to 20"),
        (camera.move(Move(zoom=0.5)), "1 to 10"),
        (camera.drive(Drive(tilt=126)), "-125 to 125"),
        (camera.drive(Drive(zoom=2)), "-1 to 1"),
        (camera.drive(Drive(pan=1, seconds=61)), "0 to 60"),
        (camera.preset("recall", 6), "0 to 5"),
        (camera.limit(Limits(pan=(0, 120))), "-100 to 100"),
    ]:
        with pytest.raises(DruideError, match=span) as refusal:
            await request
        assert refusal.value.status == 422
    await sleep(0.2)
    assert not motions(far.device, since)


@staged
async def test_inversion_turns_the_controls_and_leaves_presets_alone(stage):
    ceiling = {"invert_pan": True, "invert_tilt": True}
    camera, far = await stage.camera(Device(D100, Mounting(**ceiling)), **ceiling)
    await camera.move(Move(pan=20, tilt=-10))
    await camera.preset("store", 1)
    await camera.drive(Drive(pan=14))
    await sleep(1)
    assert far.device.sight(now()).facing == pytest.approx(27 - 10j, abs=0.5)
    await stage.cameras.detach("one")
    await (await stage.attach("one", far.url)).preset("recall", 1)
    assert far.device.sight(now()).facing == pytest.approx(20 - 10j, abs=0.05)


@staged
async def test_settings_standby_and_inquiries(stage):
    camera, far = await stage.camera()
    with pytest.raises(ConflictError, match=r"focus: .*automatic mode"):
        await camera.adjust(CameraSettings(focus=0x2000))
    wanted = CameraSettings(autofocus=False, focus=0x8400, exposure="manual", iris=17, power=False)
    await camera.adjust(wanted)
    found = await panel.read_settings(camera.head)
    assert found.model_dump(include=wanted.model_fields_set) == wanted.model_dump(exclude_none=True)
    await stage.start()
    await sleep(2)
    camera = stage.cameras.get("one")
    await camera.adjust(CameraSettings(power=True))
    await camera.drive(Drive(focus=1))
    await camera.move(Move(tilt=25))
    await sleep(1)
    assert (far.device.focus.position < 0x8400, far.device.moving) == (True, False)
    info = await panel.read_info(camera.head)
    assert (info.model, info.top_speed_codes, info.at_ends) == ("040D", (24, 20), ["top"])


@staged
async def test_what_cannot_be_attached(stage):
    _, far = await stage.camera()
    (stage.folder / "alias").symlink_to(far.url.removeprefix("serial://"))
    (stage.folder / "notes").write_text("precious")
    for id, url, spec, complaint in [
        ("one", far.url, {"address": 2}, "already"),
        ("two", f"serial://{stage.folder}/alias", {}, "attached already"),
        ("two", f"{far.url}?baud=38400", {"address": 2}, "9600 baud"),
        ("two", f"serial://{stage.folder}/notes", {}, "not a serial port"),
        ("two", "serial:///dev/null", {}, "not a serial port"),
        ("two", "visca://127.0.0.1:1", {"address": 2}, "address 1"),
        ("two", "tcp://127.0.0.1:99999", {}, "forms"),
        ("two", "rtsp://127.0.0.1", {}, "forms"),
        ("two", far.url, {"address": 2, "profile": "../evi-d100"}, "evi-d70"),
    ]:
        with pytest.raises(DruideError, match=complaint):
            await stage.attach(id, url, **spec)
    assert (stage.folder / "notes").read_text() == "precious"
    assert "has 1 camera" in (await stage.attach("two", far.url, address=2)).status().error


@staged
async def test_configured_cameras_are_read_only_and_leave_with_the_file(stage):
    line = await stage.line(Device(D100))
    await stage.start([CameraSpec(id="hall", url=line.url)])
    with pytest.raises(ConflictError, match="config file"):
        await stage.cameras.detach("hall")
    await stage.cameras.get("hall").forget_calibration()
    await stage.start()
    assert not stage.cameras.all()


@staged
async def test_a_users_profile_as_windows_saves_it(stage):
    (stage.folder / "profiles").mkdir()
    path = stage.folder / "profiles" / "wide.toml"
    path.write_text(
        'based_on = "evi-d70"\r\npan = [-90, 90]\r\nposition_nibbles = [5, 4]\r\n', "utf-8-sig"
    )
    device = Device(load_profile("evi-d70").altered(position_nibbles=(5, 4)))
    camera, far = await stage.camera(device, profile="wide")
    await camera.move(Move(pan=-90))
    assert device.pan.position == pytest.approx(-90, abs=0.1)
    assert (camera.status().ranges.pan, camera.status().ranges.zoom) == ((-90, 90), (1, 18))
    path.write_text('based_on = "evi-d70"\npan_speeds = [3, 2]')
    with pytest.raises(DruideError, match=r"wide\.toml.*pan_speeds"):
        await stage.attach("two", far.url, address=2, profile="wide")
