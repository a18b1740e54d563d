"""Real cameras' worth of plumbing (pseudo-terminals, sockets, the store) on a simulated clock."""

import asyncio
import functools
import math
import random
import selectors
from collections import defaultdict
from contextlib import AsyncExitStack
from types import SimpleNamespace

import numpy as np

from druide.errors import NotFoundError
from druide.media.pictures import encode_jpeg
from druide.pipeline.analysis import VideoAnalyzer
from druide.ptz.cameras import Cameras
from druide.ptz.profile import focal_length, load_profile
from druide.ptz.simulator.device import Device
from druide.ptz.simulator.line import Line
from druide.ptz.simulator.optics import lens, project
from druide.ptz.simulator.ports import serve_terminal
from druide.ptz.simulator.scene import Scene
from druide.ptz.simulator.walks import standing
from druide.ptz.visca import commands
from druide.store import Store
from druide.wire.cameras import CameraSpec
from druide.wire.results import CameraMotion, Face, FrameResult

WIDTH, HEIGHT = 640, 480
D100 = load_profile()
STOP = commands.stop("head")
BYTE_TIME = 10 / 9600


class _Leaper(selectors.PollSelector):
    """Instead of waiting, it moves the clock on. Unlike epoll, poll sees a pty's bytes at once."""

    time = 1000.0

    def select(self, timeout=None):
        if not (events := super().select(0)):
            assert timeout is not None, "everything is waiting for something else"
            self.time += timeout
        return events


class SimulatedLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Leaper()
        super().__init__(self._clock)

    def time(self):
        return self._clock.time

    def run_in_executor(self, _, function, *arguments):
        async def at_once():
            return function(*arguments)

        return self.create_task(at_once())


def now():
    return asyncio.get_running_loop().time()


def staged(test):
    """Runs an async test in simulated time, with its `stage` fixture open."""

    @functools.wraps(test)
    def run(stage, **fixtures):
        async def main():
            faults = []
            asyncio.get_running_loop().set_exception_handler(lambda _, fault: faults.append(fault))
            async with stage.stack:
                await stage.start()
                await test(stage, **fixtures)
            assert not faults

        with asyncio.Runner(loop_factory=SimulatedLoop) as runner:
            runner.run(main())

    return run


def face(track, x, y, height=60.0, seen=True, **more):
    box = x - height * 0.4, y - height / 2, height * 0.8, height
    return Face(track=track, box=box, score=1, seen=seen, **more)


def result(*faces, hands=(), size=(WIDTH, HEIGHT), **more):
    return FrameResult(width=size[0], height=size[1], faces=faces, hands=hands, **more)


def motions(device, since=0.0):
    """The messages that a camera heard and that could move it."""
    return [body for time, body in device.heard if time >= since and body[0] != 0x09]


class Streams:
    def __init__(self):
        self.by_id = {}
        self.listeners = defaultdict(list)

    def get(self, id):
        if id not in self.by_id:
            raise NotFoundError(id)
        return self.by_id[id]

    def listen(self, id, on_frame, on_state):
        self.listeners[id].append((on_frame, on_state))
        return lambda: self.listeners[id].remove((on_frame, on_state))


class Video:
    """What a perfect tracker would say of a camera's picture. `people` maps tracks to walks."""

    def __init__(self, device, people, fps=30, jitter=0.002, on_its_side=False):
        self.device, self.people, self.fps, self.jitter = device, people, fps, jitter
        self.on_its_side = on_its_side
        self.stalled, self.lateness, self.followed = False, 0.0, None
        self.scene = Scene(lambda *_: None, standing())
        self.began = now()
        self._chance = random.Random(1)

    def error(self, track=1):
        return abs(self.people[track](now() - self.began) - self.device.sight(now()).facing)

    async def picture(self, overlay):
        image = self.scene.render(self.device.sight(now() - self.device.profile.delay), 0)
        return encode_jpeg(np.rot90(image, -self.on_its_side).copy())

    async def play(self, listeners):
        before = None
        while True:
            await asyncio.sleep(1 / self.fps)
            taken = now() - self.device.profile.delay - self.lateness
            sight = self.device.sight(taken)
            frame = self._frame(sight, before or sight, taken - self.began)
            before = sight
            for on_frame, _ in [] if self.stalled else list(listeners):
                on_frame(frame, now() - self.lateness)

    def _frame(self, sight, before, time):
        size = (HEIGHT, WIDTH) if self.on_its_side else (WIDTH, HEIGHT)
        focal = focal_length(sight.field_of_view, WIDTH)

        def offset(bearing):
            seen = project(bearing, sight.facing, lens(focal, 0, 0)) or 0j
            return seen * 1j if self.on_its_side else seen

        faces = []
        for track, walk in self.people.items():
            wobble = complex(self._chance.gauss(), self._chance.gauss()) * self.jitter * WIDTH
            at = offset(walk(time)) + complex(*size) / 2 + wobble
            if 0 < at.real < size[0] and 0 < at.imag < size[1]:
                faces.append(face(track, at.real, at.imag, focal * math.radians(3)))
        slide = offset(before.facing)
        return result(
            *faces, size=size, camera=CameraMotion(shift=(slide.real, slide.imag), zoom=1)
        )


class Pictures(Video):
    """The same from rendered pictures, through the real pipeline."""

    def __init__(self, device, people, actor, fps=15):
        super().__init__(device, people, fps)
        self.scene, self.analyzer = Scene(actor, lambda time: self.people[1](time)), VideoAnalyzer()
        self.results = []

    def _frame(self, sight, before, time):
        self.results.append(self.analyzer.update(self.scene.render(sight, max(time, 0)), time))
        return self.results[-1]


class Stage:
    def __init__(self, folder):
        self.folder, self.streams = folder, Streams()
        self.stack = AsyncExitStack()
        self._outside, self._service = AsyncExitStack(), AsyncExitStack()
        self.stack.push_async_exit(self._outside)
        self.stack.push_async_exit(self._service)

    async def start(self, configured=(), reply_port=0):
        """Start the service's cameras, or restart them."""
        await self.stop()
        store = Store(self.folder)
        self._service.callback(store.close)
        self.cameras = Cameras(store, self.streams, self.folder / "profiles", reply_port)
        await self._service.enter_async_context(self.cameras.running(configured))

    async def stop(self):
        await self._service.aclose()

    def spawn(self, coroutine):
        self._outside.callback(asyncio.create_task(coroutine).cancel)

    async def line(self, *devices, port=serve_terminal):
        line = Line(devices, BYTE_TIME if port is serve_terminal else 0)
        line.url = await self._outside.enter_async_context(port(line))
        self.spawn(line.run())
        return line

    async def attach(self, id, url, **spec):
        return await self.cameras.attach(CameraSpec(id=id, url=url, **spec))

    async def camera(self, device=None, port=serve_terminal, **spec):
        """One camera on a line of its own, with the simulator's side of it."""
        device = device or Device(D100)
        line = await self.line(device, port=port)
        camera = await self.attach("one", line.url, **spec)
        return camera, SimpleNamespace(device=device, faults=line.faults, url=line.url)

    def video(self, device, people, id="one", kind=Video, **options):
        video = self.streams.by_id[id] = kind(device, people, **options)
        self.spawn(video.play(self.streams.listeners[id]))
        return video
