"""One attached camera, and who has control of it: the operator, the follower or calibration."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Literal, Protocol

from druide.errors import ConflictError, DruideError, NotFoundError
from druide.ptz import panel
from druide.ptz.calibration import Calibrator
from druide.ptz.following.follower import Follower
from druide.ptz.head import Head, flipped
from druide.ptz.profile import Profile
from druide.ptz.pursuit import Pursuit
from druide.ptz.ranges import (
    check_drive,
    check_limits,
    check_move,
    check_preset,
    check_span,
    destination,
    ranges_of,
)
from druide.ptz.record import Record
from druide.ptz.visca import commands
from druide.ptz.visca.station import SilentError
from druide.wire.cameras import (
    Action,
    Calibration,
    CameraSettings,
    CameraStatus,
    Drive,
    Follow,
    FollowStatus,
    Limits,
    Mounting,
    Move,
    Ranges,
    Tuning,
)
from druide.wire.results import FrameResult


class Stream(Protocol):
    followed: int | None

    async def picture(self, overlay: bool) -> bytes: ...


class Streams(Protocol):
    def get(self, id: str, /) -> Stream: ...

    def listen(
        self,
        id: str,
        /,
        on_frame: Callable[[FrameResult, float], None],
        on_state: Callable[[str], None],
    ) -> Callable[[], None]: ...


class Camera:
    def __init__(
        self, record: Record, head: Head, streams: Streams, save: Callable[[], Awaitable[None]]
    ) -> None:
        self.record, self.head = record, head
        self._profile: Profile = head.profile
        self._streams, self._save = streams, save
        self._pursuit: Pursuit | None = None
        self._unlisten: Callable[[], None] | None = None
        self._calibrating: asyncio.Task[Calibration] | None = None
        self._turn = 0
        self._marked: Stream | None = None
        self._ending: asyncio.Task[None] | None = None
        self._apply_record()

    def status(self) -> CameraStatus:
        head, record = self.head, self.record
        pan, tilt = (round(at, 2) + 0.0 for at in head.position) if head.position else (None, None)
        return CameraStatus(
            **record.spec.model_dump(include={"id", "url", "address", "profile"}),
            **head.mounting.model_dump(include=set(Mounting.model_fields)),
            read_only=record.from_config,
            online=head.station.online,
            error=None if head.station.online else self._why_offline(),
            pan=pan,
            tilt=tilt,
            zoom=head.zoom and round(head.zoom, 2),
            field_of_view=head.zoom and round(head.profile.field_of_view(head.zoom), 2),
            ranges=self._ranges,
            limits=head.limits,
            follow=self._follow_status(),
            calibrating=self._calibrating is not None,
            calibration=record.calibration,
            tuning=record.tuning or Tuning(),
        )

    async def move(self, move: Move) -> None:
        head = self.head
        check_move(move, (*head.reckoned_position(), head.zoom or 1.0), self._ranges)
        async with self._manual() as overruled:
            head.rest()
            pan, tilt, zoom = destination(
                move, (*await head.read_position(), await head.read_zoom())
            )
            if not overruled():
                turning = move.pan is not None or move.tilt is not None
                await head.move(
                    (pan, tilt) if turning else None,
                    None if move.zoom is None else zoom,
                    move.speed or math.inf,
                )

    async def drive(self, drive: Drive) -> None:
        check_drive(drive, self._ranges)
        async with self._manual():
            self.head.drive(drive)

    async def stop(self) -> None:
        async with self._manual():
            await self.head.stop()

    async def home(self) -> None:
        async with self._manual():
            await self.head.home()

    async def preset(self, verb: Literal["erase", "store", "recall"], number: int) -> None:
        check_preset(number, self._profile)
        if verb != "recall":
            await self.head.send(commands.preset(verb, number))
            return
        async with self._manual():
            await self.head.go_unchecked(commands.preset(verb, number))

    async def act(self, action: Action) -> None:
        if action != "reset":
            await self.head.send(commands.ACTIONS[action])
            return
        async with self._manual():
            await self.head.go_unchecked(commands.ACTIONS[action])

    async def adjust(self, settings: CameraSettings) -> None:
        if settings.focus is not None:
            check_span("focus", settings.focus, self._profile.focus)
        if settings.power is False:
            await self.stop()
        await panel.write_settings(self.head, settings)

    async def follow(self, goal: Follow | None) -> None:
        if goal:
            self._streams.get(goal.stream)
            check_preset(goal.home_preset, self._profile)
            self._check_not_calibrating()
        self.record.change_spec(follow=goal)
        self.record.suspended = False
        await self._commit()

    async def calibrate(self, stream: str | None) -> None:
        goal = self.record.spec.follow
        stream = stream or (goal.stream if goal else self.record.spec.id)
        try:
            picture = partial(self._streams.get(stream).picture, overlay=False)
        except NotFoundError:
            raise DruideError(
                f"there is no stream {stream!r}; give the `stream` that shows this camera's picture"
            ) from None
        self._check_not_calibrating()
        self._let_go()
        calibrator = Calibrator(self.head, picture)
        unlisten = self._streams.listen(stream, calibrator.watch, lambda _: None)
        task = self._calibrating = asyncio.create_task(calibrator.run())
        try:
            await asyncio.wait([task])
            if task.cancelled():
                raise ConflictError("calibration was interrupted by another command")
            self.record.calibration = task.result()
        finally:
            task.cancel()
            unlisten()
            if self._calibrating is task:
                self._calibrating = None
                await self._commit()

    async def forget_calibration(self) -> None:
        self._check_not_calibrating()
        self.record.calibration = None
        await self._commit()

    async def tune(self, tuning: Tuning) -> None:
        self._check_not_calibrating()
        self.record.tuning = tuning
        await self._commit()

    async def limit(self, limits: Limits) -> None:
        self._check_not_calibrating()
        check_limits(limits, self._profile, self.head.mounting)
        self.record.change_spec(limits=self._remounted(limits))
        await self._commit()
        await self.head.send_limits()
        with suppress(SilentError):
            await self.head.return_within_limits()

    def halt(self) -> None:
        """For shutdown: nothing is stored, so following resumes at the next start."""
        self._turn += 1
        self._let_go()
        self.head.send_stop()

    async def close(self) -> None:
        self._let_go()
        await self.head.close()

    async def _commit(self) -> None:
        self._apply_record()
        await self._save()

    def _apply_record(self) -> None:
        self._let_go()
        record, head = self.record, self.head
        head.profile = self._profile.calibrated(record.calibration)
        head.mounting = record.calibration or record.spec
        head.limits = self._remounted(record.spec.limits)
        if not (goal := record.spec.follow):
            return
        self._unlisten = self._streams.listen(goal.stream, self._on_frame, self._on_stream_state)
        if not record.suspended:
            tuning, calibrated = record.tuning or Tuning(), record.calibration is not None
            swap = head.mounting.swap_axes
            follower = Follower(goal, head.profile, tuning, head.spans(), swap, calibrated)
            self._pursuit = Pursuit(head, follower)

    def _remounted(self, limits: Limits) -> Limits:
        """The same part of the room, from the spec's mounting to the one in force, or back."""
        given, found = self.record.spec, self.head.mounting
        pan, tilt = limits.pan, limits.tilt
        return Limits(
            pan=pan and flipped(pan, given.invert_pan != found.invert_pan),
            tilt=tilt and flipped(tilt, given.invert_tilt != found.invert_tilt),
            zoom=limits.zoom,
        )

    def _let_go(self) -> None:
        """End whatever steers the camera by itself."""
        if self._calibrating:
            self._calibrating.cancel()
            self._calibrating = None
            self.head.rest()
        if self._pursuit:
            self._pursuit.end()
            self._pursuit = None
        if self._marked:
            self._marked.followed, self._marked = None, None
        if self._unlisten:
            self._unlisten()
            self._unlisten = None

    @asynccontextmanager
    async def _manual(self) -> AsyncIterator[Callable[[], bool]]:
        """The operator takes over. Yields a test of whether a later command has come.

        The disk is written afterwards, so that it delays no Stop.
        """
        turn = self._turn = self._turn + 1
        suspending = self.record.spec.follow is not None and not self.record.suspended
        self.record.suspended |= suspending
        if suspending or self._calibrating:
            self._apply_record()
        try:
            yield lambda: self._turn != turn
        finally:
            if suspending:
                await self._save()

    def _on_frame(self, result: FrameResult, captured: float) -> None:
        if self._pursuit and (goal := self.record.spec.follow):
            self._pursuit.observe(result, captured)
            self._marked = self._streams.get(goal.stream)
            self._marked.followed = self._pursuit.target

    def _on_stream_state(self, state: str) -> None:
        if state == "closed":
            self._ending = asyncio.create_task(self.follow(None))

    def _follow_status(self) -> FollowStatus | None:
        if not (goal := self.record.spec.follow):
            return None
        if not self._pursuit:
            return FollowStatus(**dict(goal), state="suspended", target=None)
        target = self._pursuit.target
        state: Literal["lost", "following"] = "lost" if target is None else "following"
        return FollowStatus(**dict(goal), state=state, target=target)

    @property
    def _ranges(self) -> Ranges:
        return ranges_of(self.head, self._profile)

    def _why_offline(self) -> str:
        found = self.head.link.chain.cameras_found
        if found is not None and found < self.head.address:
            return f"there is no address {self.head.address}: the chain has {found} camera(s)"
        return self.head.link.error or str(SilentError())

    def _check_not_calibrating(self) -> None:
        if self._calibrating:
            raise ConflictError("the camera is being calibrated; wait, or stop it")
