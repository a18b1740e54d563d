"""`druide simulate`."""

import json
import signal
from contextlib import ExitStack, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from druide.errors import DruideError


class Quirk(StrEnum):
    lenient = "lenient"
    no_ack = "no_ack"
    stubborn = "stubborn"
    clamps = "clamps"
    no_limits = "no_limits"


Port = Annotated[int, Option(min=0, max=65535, help="0 picks a free port.")]
Share = Annotated[float, Option(min=0, max=1, help="The share of packets that suffer it.")]


def simulate(
    footage: Annotated[
        Path | None, typer.Argument(help="A photo or a video; by default the drawn signer.")
    ] = None,
    text: Annotated[str, Option(help="What the drawn signer spells.")] = "こんにちは",
    width: Annotated[float, Option(min=1, max=90, help="Degrees that the footage spans.")] = 30,
    still: Annotated[bool, Option("--still", help="The subject stays straight ahead.")] = False,
    cameras: Annotated[int, Option(min=1, max=7, help="In one daisy chain.")] = 1,
    profile: str = "evi-d100",
    delay: Annotated[float, Option(min=0, max=2, help="Seconds that the video lags.")] = 0.2,
    fov: Annotated[float | None, Option(min=5, max=150, help="Degrees, at the wide end.")] = None,
    acceleration: Annotated[float | None, Option(min=10, help="Degrees a second squared.")] = None,
    invert_pan: Annotated[bool, Option("--invert-pan")] = False,
    invert_tilt: Annotated[bool, Option("--invert-tilt")] = False,
    fps: Annotated[float, Option(min=1, max=60)] = 30,
    baud: Annotated[int, Option(min=0, help="0 takes no time.")] = 9600,
    loss: Share = 0,
    damage: Share = 0,
    quirk: Annotated[list[Quirk] | None, Option(help="May be repeated.")] = None,
    host: str = "127.0.0.1",
    tcp_port: Port = 0,
    udp_port: Port = 0,
    visca_port: Port = 0,
    video_port: Port = 0,
) -> None:
    """Run cameras that speak VISCA and show their view. Prints their URLs, as a line of JSON."""
    from druide.ptz.profile import load_profile
    from druide.ptz.simulator import ports, walks
    from druide.ptz.simulator.demo import WALKING_TIME, signer_scene
    from druide.ptz.simulator.device import Device, Quirks
    from druide.ptz.simulator.line import Faults, Line
    from druide.ptz.simulator.scene import Scene, footage_actor
    from druide.ptz.simulator.studio import running_line, running_video
    from druide.ptz.urls import BITS_A_BYTE
    from druide.settings import load_settings
    from druide.wire.cameras import Mounting

    truth = {"delay": delay, "acceleration": acceleration, "fields_of_view": fov and [(0, fov)]}
    model = load_profile(profile, load_settings().profiles_dir).altered(**truth)
    mounting = Mounting(invert_pan=invert_pan, invert_tilt=invert_tilt)
    quirks = Quirks(**{name.value: True for name in quirk or []})
    devices = [Device(model, mounting, quirks) for _ in range(cameras)]
    line = Line(devices, baud and BITS_A_BYTE / baud, Faults(loss, damage))
    if footage:
        scene = Scene(footage_actor(footage, width), walks.pacing(WALKING_TIME, WALKING_TIME))
    else:
        scene = signer_scene(text)
    scene = scene._replace(walk=walks.standing()) if still else scene
    openers = [
        partial(ports.serve_tcp, host=host, port=tcp_port),
        partial(ports.serve_udp, host=host, port=udp_port),
        partial(ports.serve_sony, host=host, port=visca_port),
    ]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            controls = stack.enter_context(running_line(line, [ports.serve_terminal, *openers]))
            videos = stack.enter_context(running_video(devices, scene, fps, host, video_port))
        except OSError as error:
            raise DruideError(f"Cannot listen on {host}: {error.strerror}.") from None
        typer.echo(json.dumps({url.split(":")[0]: url for url in controls} | {"video": videos}))
        signal.pause()
