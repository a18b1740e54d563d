"""The in-process interface: RGB arrays in, results out."""

from collections.abc import Callable

import cv2
import numpy as np

from druide import boxes
from druide.arrays import Floats, Image
from druide.errors import DruideError
from druide.hands.landmarks import PIXELS, QUICK
from druide.hands.owners import find_owners
from druide.networks import network
from druide.pipeline.classic import ClassicEngine
from druide.pipeline.engine import Engine, Scene
from druide.pipeline.enrolments import NO_ENROLMENTS, Enrolments
from druide.pipeline.fused import FusedEngine
from druide.pipeline.report import Report
from druide.pipeline.skin_mask import SkinMasker
from druide.pipeline.traits import FaceTraits
from druide.pipeline.view import analysed_size, as_analysed
from druide.tracking.camera import CameraTracker
from druide.tracking.frame import STILL, Frame
from druide.tracking.ids import TrackIds
from druide.tracking.stereo import StereoPair
from druide.wire.options import PictureOptions, StreamOptions
from druide.wire.results import CameraMotion, FrameResult, Spelled

ENGINES: dict[str, Callable[[Enrolments, TrackIds], Engine]] = {
    "fused": FusedEngine,
    "classic": ClassicEngine,
}
DEFAULTS = StreamOptions()

Size = tuple[int, int]


def analyze_picture(
    image: Image,
    options: PictureOptions = DEFAULTS,
    enrolments: Enrolments = NO_ENROLMENTS,
    *,
    full_size: Size | None = None,
) -> FrameResult:
    """One still. If `image` was reduced from `full_size`, the result is in that size's pixels."""
    image, pair, report = _upright(image, options, full_size)
    scene = ENGINES[options.engine](enrolments, TrackIds()).look(image)
    if pair:
        pair.measure(scene.faces)
    _give_hands_to_faces(scene, {index: face.box for index, face in enumerate(scene.faces)}, {})
    result = report.result(scene)
    FaceTraits(options.extras, enrolments.people).describe(image, scene.faces, result.faces)
    if "skin" in options.extras:
        result.skin = SkinMasker().mask(image, result)
    return result


class VideoAnalyzer:
    """One video or stream. Use it from one thread at a time."""

    _last: Frame | None
    _scene: Scene

    def __init__(
        self,
        options: StreamOptions = DEFAULTS,
        enrolments: Enrolments = NO_ENROLMENTS,
        *,
        first_track: int = 1,
        first_seq: int = 1,
    ) -> None:
        self._options = options
        self._enrolments = enrolments
        self._ids = TrackIds(first_track)
        self.next_seq = first_seq
        self._pending: list[Spelled] = []
        self._start()

    @property
    def next_track(self) -> int:
        return self._ids.next

    def update(self, image: Image, time: float, *, full_size: Size | None = None) -> FrameResult:
        """The next frame, `time` seconds into the video. A new size or an earlier time is a cut."""
        if not np.isfinite(time):
            raise DruideError(f"A frame's time must be a number of seconds, not {time}.")
        image, pair, report = _upright(image, self._options, full_size)
        frame = Frame(image, time, pair)
        if self._last and (frame.size != self._last.size or time < self._last.time):
            self._cut()
        self._last = frame

        camera = self._measure_camera(frame)
        before = {hand.track: hand.face for hand in self._scene.hands}
        scene = self._scene = self._engine.follow(frame)
        _give_hands_to_faces(scene, {f.track: f.box for f in scene.faces if f.track}, before)
        if self._options.spelling:
            self._pending += self._engine.spell(frame, scene, camera)

        result = report.result(scene, camera)
        self._traits.describe(image, scene.faces, result.faces, time)
        result.time = round(time, 4)
        result.spelled = self._number_pending()
        if "skin" in self._options.extras:
            result.skin = self._skin.mask(image, result)
        return result

    def finish(self) -> list[Spelled]:
        """The characters still pending at the end of the video."""
        self._pending += self._engine.finish()
        return self._number_pending()

    def configure(self, options: StreamOptions, enrolments: Enrolments = NO_ENROLMENTS) -> None:
        """Changes settings in mid-stream. Characters that this completes come in the next frame."""
        old = self._options
        self._options, self._enrolments = options, enrolments
        if (options.engine, options.rotate) != (old.engine, old.rotate):
            self._cut()
            return
        if old.spelling and not options.spelling:
            self._pending += self._engine.finish()
        self._engine.enrol(enrolments)
        self._traits = FaceTraits(options.extras, enrolments.people)

    def _start(self) -> None:
        self._engine = ENGINES[self._options.engine](self._enrolments, self._ids)
        self._camera = CameraTracker()
        self._skin = SkinMasker()
        self._traits = FaceTraits(self._options.extras, self._enrolments.people)
        self._scene = Scene()
        self._last = None

    def _cut(self) -> None:
        self._pending += self._engine.finish()
        self._start()

    def _measure_camera(self, frame: Frame) -> CameraMotion | None:
        people = [boxes.grow(hand.box, 1.5) for hand in self._scene.hands]
        for face in self._scene.faces:
            x, y, width, height = face.box
            people.append(np.array([x - 1.2 * width, y - 0.4 * height, 3.4 * width, 9 * height]))
        motion = self._camera.update(frame, people, bodies_known=bool(self._scene.faces))
        if motion is None:
            return None
        if motion is STILL:
            return CameraMotion(shift=(0, 0), zoom=1)
        frame.camera = motion
        middle = np.array(frame.size) / 2
        return CameraMotion(shift=(frame.carry(middle) - middle).tolist(), zoom=frame.zoom)

    def _number_pending(self) -> list[Spelled]:
        spelled, self._pending = self._pending, []
        for character in spelled:
            character.seq = self.next_seq
            self.next_seq += 1
        return spelled


def warm_up() -> None:
    """Loads the default models, so that the first real frame is as quick as the rest."""
    blank = np.zeros((480, 640, 3), np.uint8)
    VideoAnalyzer().update(blank, 0.0)
    network(QUICK)(blank[:PIXELS, :PIXELS].copy())
    for name in "face_short", "kana_speller":
        network(name)


def _upright(
    image: Image, options: PictureOptions, full_size: Size | None
) -> tuple[Image, StereoPair | None, Report]:
    if (
        image.dtype != np.uint8
        or not image.size
        or image.shape[2:] not in [(), (3,)]
        or image.ndim < 2
    ):
        raise DruideError(
            f"Expected an RGB or grey uint8 picture, not {image.dtype} of shape {image.shape}."
        )
    # OpenCV would copy a strided view such as bgr[..., ::-1] again for every crop.
    image = (
        cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else np.ascontiguousarray(image)
    )
    full_size = analysed_size(full_size or (image.shape[1], image.shape[0]), options)
    pair = StereoPair(image, options.stereo) if options.stereo else None
    image = as_analysed(image, options)
    return image, pair, Report((image.shape[1], image.shape[0]), full_size, options.mirrored)


def _give_hands_to_faces(
    scene: Scene, faces: dict[int, Floats], before: dict[int | None, int | None]
) -> None:
    hands = scene.hands
    owners = find_owners([hand.box for hand in hands], faces, [before.get(h.track) for h in hands])
    for hand, owner in zip(hands, owners, strict=True):
        hand.face = owner
