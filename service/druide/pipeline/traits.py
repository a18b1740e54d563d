"""What is said of a face on request: its direction, its gaze and who it is."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from statistics import fmean

from druide import boxes
from druide.arrays import Floats, Image
from druide.errors import DruideError
from druide.faces.detector import find_faces
from druide.faces.direction import head_axes, head_direction
from druide.faces.eigenfaces import face_space, why_unusable
from druide.faces.face import FaceBox
from druide.faces.gallery import Gallery
from druide.faces.gaze import find_gaze
from druide.faces.mesh import find_mesh, follow_mesh
from druide.wire.options import Extra
from druide.wire.results import Direction, Face, Gaze, Person

# Seconds between looks at a tracked face. The last answer stands in between.
MESH_EVERY = 0.09
GAZE_EVERY = 0.19
NAME_EVERY = 0.25
FORGET_AFTER = 5.0
VOTES = 9


class FaceTraits:
    """For one still, or for one stream while its options and its gallery stay the same."""

    def __init__(self, extras: Sequence[Extra], people: Gallery) -> None:
        self._direction = "direction" in extras
        self._gaze = "gaze" in extras
        self._people = people if "person" in extras and people.names else None
        self._heads: dict[int, _Head] = {}

    def describe(
        self, image: Image, found: Sequence[FaceBox], faces: Sequence[Face], time: float = 0
    ) -> None:
        """Fill in `faces`, which report the faces `found` in `image`."""
        if not (self._direction or self._gaze or self._people):
            return
        self._heads = {n: h for n, h in self._heads.items() if time - h.listed_at < FORGET_AFTER}
        for box, face in zip(found, faces, strict=True):
            head = self._heads.setdefault(box.track, _Head()) if box.track else _Head()
            head.listed_at = time
            if not box.seen:
                head.lose()
            elif time - head.mesh_at >= self._pause(head):
                self._look(head, image, box, time)
            face.direction, face.gaze = head.direction, head.gaze
            face.person = head.ballot.winner(least=2 if box.track else 1)

    def _pause(self, head: "_Head") -> float:
        return MESH_EVERY if self._direction or self._gaze or head.ballot.new else NAME_EVERY

    def _look(self, head: "_Head", image: Image, box: FaceBox, time: float) -> None:
        mesh = head.refit(image, box, time)
        if mesh is None:
            return
        if self._direction:
            head.direction = head_direction(head_axes(mesh))
        if self._gaze and time - head.gaze_at >= GAZE_EVERY:
            head.gaze, head.gaze_at = find_gaze(image, mesh), time
        due = head.ballot.new or time - head.named_at >= NAME_EVERY
        if self._people and due and not why_unusable(mesh):
            space, head.named_at = face_space(), time
            head.ballot.cast(space.identify(space.signature(image, mesh), self._people))


class Ballot:
    """The latest verdicts on one track. A view too poor to judge casts none, so a name lasts."""

    def __init__(self) -> None:
        self._votes: deque[Person | None] = deque(maxlen=VOTES)

    @property
    def new(self) -> bool:
        return len(self._votes) < 3

    def cast(self, verdict: Person | None) -> None:
        self._votes.append(verdict)

    def winner(self, least: int) -> Person | None:
        """A third of the votes is enough: the enrolled are missed far more often than misnamed."""
        named = [vote for vote in self._votes if vote]
        if not named:
            return None
        ((name, count),) = Counter(vote.name for vote in named).most_common(1)
        if count < max(least, len(self._votes) / 3):
            return None
        return Person(name=name, score=round(fmean(v.score for v in named if v.name == name), 3))


class _Head:
    def __init__(self) -> None:
        self.ballot = Ballot()
        self.listed_at = self.mesh_at = self.named_at = -math.inf
        self.lose()

    def lose(self) -> None:
        self.direction: Direction | None = None
        self.gaze: Gaze | None = None
        self.gaze_at = -math.inf
        self._from_centre: Floats | None = None

    def refit(self, image: Image, face: FaceBox, time: float) -> Floats | None:
        """The last mesh, moved with the face's box, saves the first of two looks."""
        self.mesh_at, centre = time, boxes.centre(face.box)
        if self._from_centre is None:
            mesh = find_mesh(image, face)
        else:
            mesh = follow_mesh(image, self._from_centre + centre)
        # In a crossing, the mesh may slide to the other face.
        if mesh is None or boxes.overlap(boxes.bounding(mesh), face.box) < 0.3:
            self.lose()
            return None
        self._from_centre = mesh[:, :2] - centre
        return mesh


def portrait_mesh(image: Image) -> Floats:
    """The mesh of the one face in a photo to be enrolled."""
    faces = find_faces(image)
    if not faces:
        raise DruideError("No face was found in the photo. Show one face, in good light.")
    if len(faces) > 1:
        raise DruideError(f"The photo has several faces ({len(faces)}). Crop it to one person.")
    mesh = find_mesh(image, faces[0])
    if mesh is None:
        raise DruideError("The face is hidden, blurred or in profile. Use a clearer photo.")
    if reason := why_unusable(mesh):
        raise DruideError(reason)
    return mesh
