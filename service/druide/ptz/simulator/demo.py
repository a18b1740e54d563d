"""A simulated camera and a drawn signer, for a server that has no hardware."""

from collections.abc import Iterator
from contextlib import contextmanager

from druide.drawing.signer import DrawnSigner
from druide.ptz.profile import load_profile
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.ports import serve_tcp
from druide.ptz.simulator.scene import Scene, signer_actor
from druide.ptz.simulator.studio import running_line, running_video
from druide.ptz.simulator.walks import pacing
from druide.wire.cameras import CameraSpec, Follow
from druide.wire.streams import StreamSpec

NAME = "demo"
TEXT = "こんにちは"
FPS = 15
ZOOM = 1.5
WALKING_TIME, BREATH = 4.0, 1.0


def signer_scene(text: str) -> Scene:
    """The signer crosses the room, draws breath, spells, and crosses back."""
    signer = DrawnSigner(text)
    spelling_time, paint = signer.performance.duration, signer_actor(signer)

    def sign_time(time: float) -> float:
        return max(time % (WALKING_TIME + BREATH + spelling_time) - WALKING_TIME - BREATH, 0)

    return Scene(
        lambda image, sight, bearing, time: paint(image, sight, bearing, sign_time(time)),
        pacing(WALKING_TIME, BREATH + spelling_time),
    )


@contextmanager
def running_demo() -> Iterator[tuple[StreamSpec, CameraSpec]]:
    device = Device(load_profile())
    device.zoom.position = device.profile.zoom_position(ZOOM)
    with (
        running_line(Line([device]), [serve_tcp]) as (control,),
        running_video([device], signer_scene(TEXT), FPS) as (video,),
    ):
        follow = Follow(stream=NAME, framing="signer")
        yield StreamSpec(id=NAME, url=video), CameraSpec(id=NAME, url=control, follow=follow)
