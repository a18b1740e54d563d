"""Signers whom the service has adapted to, and the signs that they can show it."""

import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field


def tidy_name(name: str) -> str:
    """Names that look alike are one name, however they were composed or spaced."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def _check_name(name: str) -> str:
    name = tidy_name(name)
    if not name.strip(".") or "/" in name or not name.isprintable():
        raise ValueError("a name needs a letter or a digit, and no slash or control character")
    return name


PersonName = Annotated[str, Field(max_length=64), AfterValidator(_check_name)]
Landmarks = list[tuple[float, float, float]]


class Signer(BaseModel):
    name: str
    samples: dict[str, int] = Field(description="How many samples are kept of each kana")


class KanaSign(BaseModel):
    """How one character is made, by a right hand as the viewer sees it."""

    kana: str
    romaji: str
    base: str = Field(description="The sign whose shape it has: か for が")
    mark: Literal["dakuten", "handakuten", "small"] | None
    still: bool = Field(description="It is held without moving, so a picture can teach it")
    poses: list[Landmarks] = Field(
        description="The hand at each point of the movement. An open hand is about 3.3 long"
    )
