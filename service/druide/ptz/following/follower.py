"""The follower's step: state, observation and time in; the next state and a command out."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from druide.ptz.following import estimator, framing
from druide.ptz.following.choice import Choice, choose
from druide.ptz.following.estimator import Forecast, Subject, Timing
from druide.ptz.following.framing import Framing
from druide.ptz.following.odometry import Odometry, at_rest
from druide.ptz.following.steering import Axis, Demand, steer
from druide.ptz.motion import clamp, top_speed
from druide.ptz.profile import COMMAND_LATENCY, Profile, focal_length
from druide.wire.cameras import Follow, Span, Tuning
from druide.wire.results import Face, FrameResult

COAST_TIME = 0.2
"""How long the camera goes on without seeing the face, so that a blink does not jolt it."""
STALL_TIME = 0.4
"""The same, when no results come at all."""
STALE_AGE = 0.7
FORGET_TIME = 0.6
"""After this long unseen, the subject's old speed says nothing."""
JITTER_BAND = 3.0
VERTICAL_LEAD = 0.1
VIEWS_A_SECOND, LEAST_TOP_SPEED = 1.0, 20.0
"""Any faster, and the picture blurs and the face's track is lost."""
ZOOM_START, ZOOM_END, ZOOM_SPEED = 1.35, 1.1, 0.25
ZOOM_IN_ERROR = 0.1
ERRAND_TIME = 1.0

Errand = Literal["widen", "home", "zoom back"]


class View(NamedTuple):
    """Where the camera points, as last known."""

    pan: float
    tilt: float
    zoom: float


class Observation(NamedTuple):
    result: FrameResult
    captured: float
    """When its picture reached us, on the same clock as `now`."""


class Command(NamedTuple):
    pan: float = 0.0
    tilt: float = 0.0
    zoom: float = 0.0
    errand: Errand | None = None


class State(NamedTuple):
    odometry: Odometry
    timing: Timing
    choice: Choice
    subject: Subject | None = None
    framing: Framing = Framing()
    axes: tuple[Axis, Axis] = (Axis(), Axis())
    zooming: float = 0.0
    following: bool = False
    steered_at: float = -math.inf
    present_at: float | None = None
    """When the face was last tracked, seen or not; None until it first is."""
    errands_done: frozenset[Errand] = frozenset()
    errand_at: float = -math.inf
    zoom_before: float | None = None
    """The zoom that widening gave up."""

    @property
    def target(self) -> int | None:
        """The track that is being followed; None while it is lost."""
        return (self.choice.stand_in or self.choice.track) if self.following else None


@dataclass(frozen=True)
class Follower:
    goal: Follow
    profile: Profile
    tuning: Tuning
    spans: tuple[Span, Span, Span]
    swap_axes: bool = False
    calibrated: bool = False

    def start(self, now: float) -> State:
        delay = self.profile.delay + COMMAND_LATENCY
        timing = estimator.first_timing(delay, measured=self.calibrated)
        return State(at_rest(now), timing, Choice(self.goal.track))

    def step(
        self, state: State, observation: Observation | None, view: View, now: float
    ) -> tuple[State, Command]:
        """Call it with each result, and with None every so often, so that it notices a stall."""
        state = state._replace(odometry=state.odometry.advanced(now, self.profile.acceleration))
        errand = None
        if observation is None or now - observation.captured > STALE_AGE:
            state = state if now < state.choice.seen_at + STALL_TIME else _halted(state)
        elif now > state.errand_at + ERRAND_TIME:
            state, errand = self._observe(state, observation, view, now)
        pan, tilt = (axis.speed for axis in state.axes)
        state = state._replace(odometry=state.odometry._replace(wanted=complex(pan, tilt)))
        if errand:
            state = state._replace(errands_done=state.errands_done | {errand}, errand_at=now)
        return state, Command(pan, tilt, state.zooming, errand)

    def _observe(
        self, state: State, observation: Observation, view: View, now: float
    ) -> tuple[State, Errand | None]:
        faces = observation.result.faces
        choice, face = choose(state.choice, faces, self.goal, now)
        if face is None:
            if now > choice.seen_at + COAST_TIME:
                state = _halted(state)
            if state.present_at is not None and choice.among(faces):
                return state._replace(present_at=now), None
            return self._search(state, view, now)
        state = self._pursue(state, face, observation, view, now)
        state = state._replace(choice=choice, following=True, present_at=now)
        if state.zoom_before is None or self.goal.zoom:
            return state._replace(errands_done=frozenset(), zoom_before=None), None
        if "zoom back" in state.errands_done:
            return state._replace(errands_done=frozenset(), zoom_before=None), None
        settled_at = max(state.errand_at + 2 * ERRAND_TIME, *(a.settled_at for a in state.axes))
        return state, "zoom back" if now > settled_at else None

    def _search(self, state: State, view: View, now: float) -> tuple[State, Errand | None]:
        """Stop, wait, widen, then go home: each once."""
        lost_for = 0.0 if state.present_at is None else now - state.present_at
        if lost_for > (self.goal.widen_after or math.inf) and "widen" not in state.errands_done:
            zoomed_in = view.zoom > self.spans[2][0] * ZOOM_END
            if zoomed_in:
                return state._replace(zoom_before=view.zoom), "widen"
        if lost_for > (self.goal.home_after or math.inf) and "home" not in state.errands_done:
            done: frozenset[Errand] = frozenset({"widen"})  # A home preset has a zoom of its own.
            return state._replace(zoom_before=None, errands_done=done), "home"
        return state, None

    def _pursue(
        self, state: State, face: Face, observation: Observation, view: View, now: float
    ) -> State:
        result, captured = observation
        width = self.profile.field_of_view(view.zoom)
        focal = focal_length(width, result.height if self.swap_axes else result.width)
        frame = framing.reframe(state.framing, face, result, self.goal, now)
        offset = self._bearing(framing.centre(face.box), result, focal, view.tilt)
        aim = self._bearing(framing.place(frame, face, result, self.goal), result, focal, view.tilt)

        subject, timing, odometry = state.subject, state.timing, state.odometry
        same_face = face.track in (state.choice.track, state.choice.stand_in)
        if subject and same_face and captured < subject.time + FORGET_TIME:
            subject, timing = estimator.update(
                subject, timing, offset, captured, odometry, width, self.tuning
            )
        else:
            subject = estimator.first_sight(offset, captured, timing, odometry)
        position, pace = self._expect(estimator.predict(subject, timing, now, self.tuning))
        error = position - aim * timing.mixture[0] - odometry.position
        holding = frame.holds_still(now)
        if holding:
            error = pace = 0j
        noise = JITTER_BAND * subject.jitter * width
        seconds = min(now - state.steered_at, 0.1)
        both = partial(Demand, view=width, noise=noise, doubt=timing.doubt)
        demands = (
            self._within(self.spans[0], view.pan, both(error.real, pace.real)),
            self._within(self.spans[1], view.tilt, both(error.imag, pace.imag)),
        )
        pan, tilt = (
            steer(axis, demand, speeds, self.tuning, now, seconds)
            for axis, demand, speeds in zip(state.axes, demands, self.profile.speeds, strict=True)
        )
        zooming = 0.0
        if self.goal.zoom and not holding:
            centred = abs(offset - aim) < ZOOM_IN_ERROR * width
            zooming = _zoom(
                state.zooming, framing.oversize(frame, face, result, self.goal), centred
            )
        return state._replace(
            subject=subject,
            timing=timing,
            framing=frame,
            axes=(pan, tilt),
            zooming=zooming,
            steered_at=now,
        )

    def _expect(self, forecast: Forecast) -> tuple[complex, complex]:
        """People walk sideways. Up and down they mostly bob and nod, which is not worth leading."""
        across, upward = (VERTICAL_LEAD, 1.0) if self.swap_axes else (1.0, VERTICAL_LEAD)
        lead, pace = forecast.position - forecast.last_seen, forecast.speed
        lead, pace = (complex(part.real * across, part.imag * upward) for part in (lead, pace))
        return forecast.last_seen + lead, pace

    def _within(self, span: Span, at: float, demand: Demand) -> Demand:
        """Someone beyond a limit is waited for at the limit."""
        if not span[0] <= at + demand.error <= span[1]:
            demand = demand._replace(error=clamp(at + demand.error, span) - at, pace=0.0)
        fastest = max(VIEWS_A_SECOND * demand.view, LEAST_TOP_SPEED)
        back, forth = (top_speed(way, at, span, self.profile.acceleration) for way in (-1, 1))
        return demand._replace(top_speeds=(min(back, fastest), min(forth, fastest)))

    def _bearing(self, point: complex, result: FrameResult, focal: float, tilt: float) -> complex:
        """The turn that would bring a point of the picture to its centre."""
        right, up = point.real - result.width / 2, result.height / 2 - point.imag
        if self.swap_axes:
            right, up = up, right
        sine, cosine = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
        ahead, above = focal * cosine - up * sine, focal * sine + up * cosine
        elevation = math.degrees(math.atan2(above, math.hypot(right, ahead)))
        return complex(math.degrees(math.atan2(right, ahead)), elevation - tilt)


def _halted(state: State) -> State:
    pan, tilt = (axis._replace(speed=0.0, eased=0.0) for axis in state.axes)
    return state._replace(axes=(pan, tilt), zooming=0.0, following=False)


def _zoom(zooming: float, oversize: float, centred: bool) -> float:
    """It starts at a larger error than it ends at, and zooms in only on a centred subject."""
    tolerance = ZOOM_END if zooming else ZOOM_START
    if oversize > tolerance:
        return -ZOOM_SPEED
    return ZOOM_SPEED if oversize < 1 / tolerance and centred else 0.0
