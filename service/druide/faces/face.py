"""One face in one picture: the record that passes from detector to tracker to wire."""

from dataclasses import dataclass

from druide.arrays import Floats


@dataclass(slots=True)
class FaceBox:
    box: Floats
    """From the hairline to the chin. It may reach outside the picture."""
    score: float
    keypoints: Floats | None = None
    """(6, 2): eyes, nose, mouth, ears. Of each pair, the one on the picture's left comes first."""
    angle: float = 0.0
    """Degrees by which the head's ellipse leans clockwise."""
    distance: float | None = None
    """Metres, on a stereo stream."""
    track: int | None = None
    seen: bool = True
