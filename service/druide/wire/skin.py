"""The choices of `druide skin` and `POST /v1/skin`."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

SkinMethod = Literal["adaptive", "bigaussian", "gaussian"]
SkinOutput = Literal["mask", "likelihood", "reconstructed"]


class SkinOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    method: SkinMethod = "adaptive"
    output: SkinOutput = "mask"
