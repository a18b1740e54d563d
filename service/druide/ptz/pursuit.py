"""The follower, joined to a head and a clock."""

import asyncio
import logging
from collections.abc import Awaitable

from druide.errors import DruideError
from druide.ptz.following.follower import STALL_TIME, Errand, Follower, Observation, View
from druide.ptz.head import TICK, Head
from druide.ptz.visca import commands
from druide.wire.cameras import Drive
from druide.wire.results import FrameResult

log = logging.getLogger(__name__)


class Pursuit:
    """Drives the head from the moment that it is made until `end`."""

    def __init__(self, head: Head, follower: Follower) -> None:
        self._head, self._follower = head, follower
        self._loop = asyncio.get_running_loop()
        self._state = follower.start(self._loop.time())
        self._ticker = asyncio.create_task(self._tick())
        self._errand: asyncio.Task[None] | None = None

    @property
    def target(self) -> int | None:
        return self._state.target

    def observe(self, result: FrameResult, captured: float) -> None:
        self._step(Observation(result, captured))

    def end(self) -> None:
        for task in filter(None, (self._ticker, self._errand)):
            task.cancel()
        self._head.rest()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            self._step(None)

    def _step(self, observation: Observation | None) -> None:
        head, before = self._head, self._state
        view = View(*head.reckoned_position(), head.zoom or 1.0)
        usable = observation if head.station.online else None
        self._state, command = self._follower.step(before, usable, view, self._loop.time())
        if not self._state.following:
            if before.following:
                head.rest()
        elif usable:
            pan, tilt, zoom, _ = command
            head.drive(Drive(pan=pan, tilt=tilt, zoom=zoom, seconds=STALL_TIME))
        if command.errand:
            self._errand = asyncio.create_task(self._run(command.errand))

    async def _run(self, errand: Errand) -> None:
        try:
            await self._movement(errand)
        except DruideError as error:
            log.warning("The follower could not %s: %s", errand, error)

    def _movement(self, errand: Errand) -> Awaitable[None]:
        preset = self._follower.goal.home_preset
        if errand == "widen":
            return self._head.move(zoom=self._head.spans()[2][0])
        if errand == "zoom back":
            return self._head.move(zoom=self._state.zoom_before)
        if preset is None:
            return self._head.home()
        return self._head.go_unchecked(commands.preset("recall", preset))
