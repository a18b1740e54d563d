"""One hand in one picture: the record that passes from the models to the speller and the wire."""

from dataclasses import dataclass

from druide.arrays import Floats


@dataclass(slots=True, eq=False)
class HandPose:
    landmarks: Floats
    """(21, 3) in MediaPipe's order. Pixels, y down; z in the same unit, growing with depth."""
    score: float
    looks_right: bool
    """It appears as an unmirrored right hand does. In video this is voted over the track."""
    track: int | None = None
    face: int | None = None
