"""What a model of camera can do, and the conversions between its units and ours."""

import bisect
import math
import tomllib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    ValidationError,
)

from druide.errors import DruideError
from druide.ptz.visca.commands import LENS_SPEEDS
from druide.validation import explain
from druide.wire.cameras import Calibration, Span

BUILT_IN = Path(__file__).parent / "profiles"
COMMAND_LATENCY = 0.02
"""From deciding on a drive to the motors obeying: its bytes, and the wait for a vertical sync."""


def _rising(rows: list[Any]) -> list[Any]:
    if not all(np.all(np.less(first, second)) for first, second in pairwise(rows)):
        raise ValueError("each entry must be greater than the one before")
    return rows


Speeds = Annotated[
    list[PositiveFloat], Field(min_length=1, max_length=127), AfterValidator(_rising)
]
ZoomCurve = Annotated[list[tuple[int, PositiveFloat]], AfterValidator(_rising)]
Nibbles = Annotated[int, Field(ge=4, le=5)]


class Profile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    pan: Span
    tilt: Span
    steps_per_degree: PositiveFloat
    position_nibbles: tuple[Nibbles, Nibbles] = (4, 4)
    pan_speeds: Speeds
    tilt_speeds: Speeds
    acceleration: PositiveFloat
    zoom: ZoomCurve = Field(min_length=2)
    digital_zoom: ZoomCurve = []
    zoom_seconds: tuple[PositiveFloat, PositiveFloat]
    fields_of_view: list[tuple[int, Annotated[float, Field(gt=0, lt=180)]]] = Field(min_length=1)
    focus: tuple[int, int]
    presets: int = Field(ge=0, le=255)
    delay: float = Field(0.2, ge=0, le=2)

    @property
    def speeds(self) -> tuple[list[float], list[float]]:
        return self.pan_speeds, self.tilt_speeds

    @property
    def zoom_span(self) -> Span:
        return self.zoom[0][1], self.zoom[-1][1]

    def calibrated(self, calibration: Calibration | None) -> Self:
        measured = calibration.model_dump(include=set(Profile.model_fields)) if calibration else {}
        return self.altered(**measured)

    def altered(self, **fields: object) -> Self:
        """A field that is None stays as it is."""
        changes = {name: value for name, value in fields.items() if value is not None}
        return self.model_copy(update=changes)

    def magnification(self, position: float) -> float:
        positions, magnifications = zip(*self.zoom, *self.digital_zoom, strict=True)
        return float(np.interp(position, positions, magnifications))

    def zoom_position(self, magnification: float) -> int:
        positions, magnifications = zip(*self.zoom, *self.digital_zoom, strict=True)
        return round(float(np.interp(magnification, magnifications, positions)))

    def zoom_rate(self, speed: int) -> float:
        """Zoom positions a second, at a speed from -8 to 8."""
        slowest, fastest = (self.zoom[-1][0] / seconds for seconds in self.zoom_seconds)
        rate = slowest + (fastest - slowest) * (abs(speed) - 1) / (LENS_SPEEDS - 1)
        return math.copysign(rate, speed) if speed else 0.0

    def field_of_view(self, magnification: float) -> float:
        """Horizontal degrees. Between the known views, the focal length follows the zoom curve."""
        known = [(self.magnification(position), view) for position, view in self.fields_of_view]
        widths = [math.tan(math.radians(view / 2)) * zoom for zoom, view in known]
        width = np.interp(magnification, [zoom for zoom, _ in known], widths)
        return 2 * math.degrees(math.atan(width / magnification))


def focal_length(field_of_view: float, width: float) -> float:
    return width / 2 / math.tan(math.radians(field_of_view / 2))


def speed_code(speeds: Sequence[float], wanted: float, top: float = math.inf) -> int:
    """The signed code nearest to a speed, among those no faster than `top`; 0 if there is none."""
    allowed = bisect.bisect_right(speeds, top)
    if not wanted or not allowed:
        return 0
    above = min(bisect.bisect_left(speeds, abs(wanted)), allowed - 1)
    below_is_nearer = above and abs(wanted) < (speeds[above - 1] + speeds[above]) / 2
    return int(math.copysign(above if below_is_nearer else above + 1, wanted))


def code_speed(speeds: Sequence[float], code: int) -> float:
    return math.copysign(speeds[abs(code) - 1], code) if code else 0.0


def profile_files(folder: Path | None = None) -> dict[str, Path]:
    """By name. Those in the user's folder take precedence."""
    folders = [BUILT_IN, *filter(None, [folder])]
    return {path.stem: path for each in folders for path in sorted(each.glob("*.toml"))}


def load_profile(name: str = "evi-d100", folder: Path | None = None) -> Profile:
    files = profile_files(folder)
    if name not in files:
        raise DruideError(f"there is no profile {name!r}; choose from {', '.join(files)}")
    try:
        fields = tomllib.loads(files[name].read_text(encoding="utf-8-sig"))
        base = (
            load_profile(str(fields.pop("based_on"))).model_dump() if "based_on" in fields else {}
        )
        return Profile.model_validate(base | fields)
    except ValidationError as error:
        raise DruideError(f"{files[name].name} is wrong. {explain(error.errors())}") from None
    except (OSError, ValueError) as error:
        raise DruideError(f"{files[name].name} is not a TOML file in UTF-8: {error}") from None
