"""How a picture or a stream is to be read."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Engine = Literal["fused"]
Extra = Literal["direction", "gaze", "person", "skin"]


def _split_commas(names: object) -> object:
    """Queries and command lines say `with=a,b`, and may repeat it; JSON gives a list."""
    if isinstance(names, str):
        names = [names]
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return [name.strip() for name in ",".join(names).split(",") if name.strip()]
    return names


def _read_digits(degrees: object) -> object:
    return int(degrees) if isinstance(degrees, str) and degrees.isdecimal() else degrees


class PictureOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_by_name=True, serialize_by_alias=True)

    engine: Engine = "fused"
    mirrored: bool = Field(False, description="The source is a selfie view")
    rotate: Annotated[Literal[0, 90, 180, 270], BeforeValidator(_read_digits)] = Field(
        0, description="Degrees to turn the picture clockwise, to make it upright"
    )
    extras: Annotated[list[Extra], BeforeValidator(_split_commas)] = Field(
        [], alias="with", description="More to put in each result"
    )
    signer: str | None = Field(None, description="An enrolled signer to adapt to")


class StreamOptions(PictureOptions):
    max_fps: float | None = Field(None, gt=0, le=1000, description="Skip frames above this rate")
    spelling: bool = Field(True, description="False pauses `spelled`")
