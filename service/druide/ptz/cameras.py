"""Every attached camera: the links that they share, and their records in the store."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from druide.errors import ConflictError, DruideError, NotFoundError
from druide.ptz.camera import Camera, Streams
from druide.ptz.head import TICK, Head
from druide.ptz.link import Link
from druide.ptz.profile import load_profile
from druide.ptz.ranges import check_limits
from druide.ptz.record import Record, configured
from druide.ptz.urls import NetworkPort, check_attachable, parse_url, same_line
from druide.ptz.wires import Wires
from druide.store import Store
from druide.wire.cameras import CameraSpec, Limits

log = logging.getLogger(__name__)

MOST_CAMERAS = 64
FIRST_ANSWER = 1.5
"""Attaching waits this long for the camera, so that the next request finds it online."""


class Cameras:
    def __init__(self, store: Store, streams: Streams, profiles: Path, reply_port: int) -> None:
        self.profiles = profiles
        self._table = store.table("cameras", Record)
        self._streams = streams
        self._wires = Wires(reply_port)
        self._cameras: dict[str, Camera] = {}
        self._links: list[Link] = []
        self._attaching, self._writing = asyncio.Lock(), asyncio.Lock()

    @asynccontextmanager
    async def running(self, given: Sequence[CameraSpec] = ()) -> AsyncIterator[None]:
        """Connects to each camera and stops it; and stops each again on the way out."""
        try:
            self._restore(given)
            yield
        finally:
            await asyncio.gather(*(camera.close() for camera in self.all()))
            await asyncio.gather(*(link.close() for link in self._links))

    def halt(self) -> None:
        for camera in self.all():
            camera.halt()

    def all(self) -> list[Camera]:
        return list(self._cameras.values())

    def get(self, id: str) -> Camera:
        if id not in self._cameras:
            raise NotFoundError(f"there is no camera {id!r}; GET /v1/cameras lists them")
        return self._cameras[id]

    def editable(self, id: str) -> Camera:
        camera = self.get(id)
        if camera.record.from_config:
            raise ConflictError(f"camera {id!r} is defined in the config file; change it there")
        return camera

    async def attach(self, spec: CameraSpec) -> Camera:
        check_attachable(parse_url(spec.url))
        if spec.follow:
            self._streams.get(spec.follow.stream)
        async with self._attaching:
            camera = self._start(Record(spec=spec))
            try:
                await self._save(spec.id)
            except DruideError:
                await self._close(self._cameras.pop(spec.id))
                raise
        for _ in range(round(FIRST_ANSWER / TICK)):
            if camera.head.zoom is not None or camera.head.link.error:
                break
            await asyncio.sleep(TICK)
        return camera

    async def detach(self, id: str) -> None:
        async with self._attaching:
            camera = self.editable(id)
            async with self._writing:
                await asyncio.to_thread(self._table.delete, id)
                del self._cameras[id]
            camera.halt()
            if camera.head.limits != Limits():  # Or the camera would keep them.
                camera.head.limits = Limits()
                await camera.head.send_limits()
            await self._close(camera)

    async def forget_person(self, name: str) -> None:
        for camera in self.all():
            if (goal := camera.record.spec.follow) and goal.person == name:
                await camera.follow(None)

    async def _close(self, camera: Camera) -> None:
        await camera.close()
        if not (link := camera.head.link).chain.stations:
            self._links.remove(link)
            await link.close()

    def _restore(self, given: Sequence[CameraSpec]) -> None:
        stored = {id: record.restarted() for id, record in self._table.all().items()}
        for spec in given:
            try:
                check_attachable(parse_url(spec.url))
                self._start(configured(spec, stored.pop(spec.id, None)))
            except DruideError as error:
                raise DruideError(f"camera {spec.id!r} in the config file: {error}") from None
        for record in stored.values():
            try:
                if not record.from_config:
                    self._start(record)
            except DruideError as error:
                log.error("Camera %r is stored, but was not started: %s", record.spec.id, error)

    def _start(self, record: Record) -> Camera:
        spec = record.spec
        if spec.id in self._cameras:
            raise ConflictError(f"there is a camera {spec.id!r} already; choose another id")
        if len(self._cameras) >= MOST_CAMERAS:
            raise ConflictError(f"there are {MOST_CAMERAS} cameras already; detach one")
        profile = load_profile(spec.profile, self.profiles)
        check_limits(spec.limits, profile, spec)
        head = Head(self._link_for(spec), spec.address, profile)
        camera = Camera(record, head, self._streams, partial(self._save, spec.id))
        self._cameras[spec.id] = camera
        return camera

    def _link_for(self, spec: CameraSpec) -> Link:
        endpoint = parse_url(spec.url)
        if isinstance(endpoint, NetworkPort) and endpoint.scheme == "visca" and spec.address != 1:
            raise DruideError("a visca:// camera always has address 1")
        link = next((link for link in self._links if same_line(link.endpoint, endpoint)), None)
        if link is None:
            self._links.append(link := Link(endpoint, self._wires))
        elif spec.address in link.chain.stations:
            raise ConflictError(f"address {spec.address} on {spec.url} is attached already")
        elif link.endpoint[-1] != endpoint[-1]:
            raise ConflictError(f"that port is already in use at {link.endpoint[-1]} baud")
        return link

    async def _save(self, id: str) -> None:
        async with self._writing:
            if camera := self._cameras.get(id):
                await asyncio.to_thread(self._table.put, id, camera.record.model_copy())
