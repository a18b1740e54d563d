"""How a picture or a stream is to be read."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Engine = Literal["fused", "classic"]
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


class Stereo(BaseModel):
    """Each picture is a rectified pair: the left camera's view, then the right one's."""

    model_config = ConfigDict(extra="forbid")

    baseline: float = Field(gt=0, le=5, description="Metres between the two lenses")
    fov: float = Field(ge=1, lt=180, description="Degrees across one view")


def _read_pair(stereo: object) -> object:
    """Queries and command lines say `stereo=0.12,70`."""
    if not isinstance(stereo, str):
        return stereo
    if stereo.count(",") != 1:
        raise ValueError("give the baseline in metres and the field of view, as in 0.12,70")
    return dict(zip(("baseline", "fov"), stereo.split(","), strict=True))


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
    stereo: Annotated[Stereo | None, BeforeValidator(_read_pair)] = Field(
        None, description="Gives each face a `distance`. Results refer to the left view"
    )

    @model_validator(mode="after")
    def _keep_pairs_level(self) -> Self:
        if self.stereo and self.rotate:
            raise ValueError("stereo cannot be combined with rotate")
        return self


class StreamOptions(PictureOptions):
    max_fps: float | None = Field(None, gt=0, le=1000, description="Skip frames above this rate")
    spelling: bool = Field(True, description="False pauses `spelled`")
