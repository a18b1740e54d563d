"""Cameras through the whole service, in real time: a server, VISCA on pseudo-terminals, and MJPEG.

python -m tests.benchmarks.ptz_service follow [DELAY [ZOOM]]   # real footage, no calibration
python -m tests.benchmarks.ptz_service calibrate
python -m tests.benchmarks.ptz_service stop                    # eight cameras on two lines
"""

import math
import sys
import tempfile
import threading
import time
from contextlib import ExitStack

import numpy as np

from druide.ptz.profile import focal_length
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_terminal
from druide.ptz.simulator.scene import Scene, footage_actor
from druide.ptz.simulator.studio import running_line, running_video
from druide.ptz.simulator.walks import standing
from druide.ptz.visca import commands
from druide.wire.cameras import Mounting
from tests.needs import DATA
from tests.ptz.stage import BYTE_TIME, D100, STOP, motions
from tests.server import Server, receive

FOOTAGE = DATA / "vision/clips/asl_book.mp4"
FPS = 30


def post(server, path, method="POST", **body):
    return (
        server.http.request(method, f"/v1/{path}", json=body, timeout=120).raise_for_status().json()
    )


def attach(stack, server, devices, prefix):
    (url,) = stack.enter_context(running_line(Line(devices, BYTE_TIME), [serve_terminal]))
    names = [f"{prefix}{device.address}" for device in devices]
    for name, device in zip(names, devices, strict=True):
        post(server, "cameras", id=name, url=url, address=device.address)
    return names


def film(stack, server, device, walk, degrees=30):
    scene = Scene(footage_actor(FOOTAGE, degrees), walk)
    (url,) = stack.enter_context(running_video([device], scene, FPS))
    post(server, "streams", id="c1", url=url)
    server.wait_for_state("c1", "live")


def pan_directions(device, since):
    drives = [body for body in motions(device, since) if body.startswith(commands.DRIVE)]
    return [body[5] for body in drives if body[5] != 3]


def follow(stack, server, delay=0.2, zoom=1.0):
    device, view = Device(D100.altered(delay=delay)), D100.field_of_view(zoom)
    step, speed = min(20, view / 3), min(8, view / 4)
    start, pace, set_off = 0.0, 0.0, time.monotonic()

    def walk(_):
        return complex(start + pace * max(time.monotonic() - delay - set_off, 0))

    attach(stack, server, [device], "c")
    post(server, "cameras/c1/move", zoom=zoom)
    film(stack, server, device, walk, min(30, 0.7 * view))
    post(server, "cameras/c1/follow", "PUT", stream="c1")
    events = stack.enter_context(server.socket("/v1/streams/c1/events"))

    def watch(seconds):
        """For each result, when it came and how many degrees the face was off centre."""
        began, rows = time.monotonic(), []
        while time.monotonic() < began + seconds:
            frame = receive(events, "frame")
            off = math.nan
            if faces := [face for face in frame["faces"] if face["seen"]]:
                x, y, width, height = faces[0]["box"]
                pixels = math.hypot(x + width / 2 - 320, y + height / 2 - 240)
                off = math.degrees(math.atan(pixels / focal_length(view, 640)))
            rows.append((time.monotonic() - began, off))
        return began, *np.array(rows).T

    watch(4)
    began, times, _ = watch(10)
    print(f"{delay * 1e3:.0f} ms, {zoom:g}x, {len(times) / 10:.0f} results a second")
    print(f"  still for 10 s: {len(motions(device, began))} commands")

    # The picture that shows the step was taken `delay` ago: that is when the subject moved.
    start = step
    began, times, errors = watch(5)
    tolerance = max(0.05 * view, 0.5)
    off_centre = times[~(errors < tolerance)].max(initial=0)
    stopped = max((at for at, body in device.heard if body == STOP), default=began) - began + delay
    reversals = np.count_nonzero(np.diff(pan_directions(device, began)))
    print(
        f"  {step:.1f}° step: within {tolerance:.1f}° after {off_centre:.2f} s, at rest after "
        f"{stopped:.2f} s, {errors[-1]:.2f}° off, {reversals} reversal(s)"
    )

    set_off, pace = time.monotonic() - delay, -speed
    began, _, errors = watch(8)
    reversals = np.count_nonzero(np.diff(pan_directions(device, began)))
    mean, worst = np.nanmean(errors), np.nanmax(errors)
    print(
        f"  walk at {speed:.1f}°/s: mean {mean:.2f}°, worst {worst:.2f}°, "
        f"{reversals} reversal(s), face unseen in {np.isnan(errors).sum()} results"
    )


def calibrate(stack, server):
    truth = D100.altered(delay=0.31, fields_of_view=[(0, 54)])
    device = Device(truth, Mounting(invert_pan=True))
    attach(stack, server, [device], "c")
    film(stack, server, device, standing())
    began = time.monotonic()
    found = post(server, "cameras/c1/calibrate")["calibration"]
    print(f"In {time.monotonic() - began:.0f} s, at {found['fps']} results a second:")
    for position, view in found["fields_of_view"]:
        zoom = truth.magnification(position)
        print(f"  view at {zoom:.1f}x: {view}°, truly {truth.field_of_view(zoom):.2f}°")
    print(f"  delay {found['delay']} s, truly {truth.delay} s")
    print(f"  inverted: pan {found['invert_pan']}, tilt {found['invert_tilt']}; truly pan alone")


def stop(stack, server):
    chains = {"a": [Device(D100) for _ in range(7)], "b": [Device(D100)]}
    cameras = {}
    for prefix, devices in chains.items():
        cameras |= zip(attach(stack, server, devices, prefix), devices, strict=True)
    busy, done, lock = set(cameras), threading.Event(), threading.Lock()

    def joysticks():
        while not done.wait(0.03):
            for name in cameras:
                with lock:
                    if name in busy:
                        post(
                            server,
                            f"cameras/{name}/drive",
                            pan=12 * math.sin(3 * time.monotonic()) + 0.1,
                        )

    thread = threading.Thread(target=joysticks)
    thread.start()
    waits = []
    for name, device in list(cameras.items()) * 10:
        time.sleep(0.2)
        with lock:
            busy.remove(name)
        asked = time.monotonic()
        post(server, f"cameras/{name}/stop")
        waits.append(
            next(t for t, body in list(device.heard) if body == STOP and t > asked) - asked
        )
        busy.add(name)
    done.set()
    thread.join()
    median, worst = np.percentile(waits, [50, 100]) * 1e3
    print(f"Stop, {len(waits)} times: median {median:.0f} ms, worst {worst:.0f} ms")


if __name__ == "__main__":
    with ExitStack() as stack:
        server = stack.enter_context(Server(stack.enter_context(tempfile.TemporaryDirectory())))
        trial = {"follow": follow, "calibrate": calibrate, "stop": stop}[sys.argv[1]]
        trial(stack, server, *map(float, sys.argv[2:]))
