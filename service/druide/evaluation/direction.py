"""Yaw against labelled head poses, in the layout of Pointing'04."""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel, FiniteFloat

from druide.arrays import Image
from druide.pipeline.analysis import analyze_picture
from druide.wire.options import PictureOptions

_OPTIONS = PictureOptions.model_validate({"with": "direction"})


class Pose(BaseModel):
    file: str
    pan_deg: FiniteFloat
    """Positive toward the picture's left: the opposite of yaw."""


def yaw_error(image: Image, pose: Pose) -> float | None:
    """Degrees, for the largest face. None is a miss."""
    face = max(analyze_picture(image, _OPTIONS).faces, key=lambda face: face.box[3], default=None)
    return abs(face.direction.yaw + pose.pan_deg) if face and face.direction else None


def direction_figures(errors: Sequence[tuple[Pose, float | None]]) -> dict[str, object]:
    found = [(abs(pose.pan_deg), error) for pose, error in errors if error is not None]
    # A miss tells a user nothing, which is no better than guessing that the head faces the front.
    guessed = [abs(pose.pan_deg) if error is None else error for pose, error in errors]
    return {
        "photos": len(errors),
        "misses": len(errors) - len(found),
        "mean_error": fmean(error for _, error in found) if found else None,
        "mean_error_with_misses": fmean(guessed) if guessed else None,
        "by_pan": {
            f"{pan:g}": round(fmean(error for at, error in found if at == pan), 1)
            for pan in sorted({pan for pan, _ in found})
        },
    }
