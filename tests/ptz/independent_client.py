"""Drives the simulator with the `visca-over-ip` package. It binds port 52381 on every address,
so this is run in a network namespace of its own."""

from functools import partial

from visca_over_ip import Camera

from druide.ptz.simulator.device import Device, Quirks
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_sony
from druide.ptz.simulator.studio import running_line
from tests.ptz.stage import D100
from tests.server import wait_for

device = Device(D100, quirks=Quirks(lenient=True))


def arrives(pan, tilt):
    place = pan / 14.4, tilt / 14.4
    wait_for(lambda: (device.pan.position, device.tilt.position) == place and not device.moving)


with running_line(Line([device]), [partial(serve_sony, host="127.0.0.2", port=52381)]):
    camera = Camera("127.0.0.2")
    for connection in (camera._cmd_sock, camera._inq_sock):
        connection.settimeout(30)  # Its own tenth of a second is too short for a busy machine.
    camera.pantilt(24, 20, pan_position=-1440, tilt_position=360)
    arrives(-1440, 360)
    assert camera.get_pantilt_position() == (-1440, 360)
    camera.zoom_to(1.0)
    wait_for(lambda: not device.moving)
    assert camera.get_zoom_position() == 0x4000
    camera.save_preset(5)
    camera.pantilt_home()
    arrives(0, 0)
    camera.pantilt(24, 20, pan_position=144, tilt_position=-72, relative=True)
    arrives(144, -72)
    camera.pantilt(5, 3)
    assert (device.pan.wanted, device.tilt.wanted) == (4.7, -3)
    camera.pantilt(0, 0)
    wait_for(lambda: not device.moving)
    camera.recall_preset(5)
    arrives(-1440, 360)
    camera.set_focus_mode("manual")
    camera.white_balance_mode("indoor")
    assert (camera.get_focus_mode(), device.settings["white_balance"]) == ("manual", "indoor")
print("driven")
