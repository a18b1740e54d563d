"""What is known about skin colour before a picture is seen: log odds for each cell of the grid."""

import base64
import zlib
from functools import cache
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator

from druide.arrays import Floats, Image
from druide.skin.grid import CELLS, cells_of, density

LEVELS_PER_NAT = 16
"""Log odds are kept as bytes: 128 is even odds, and 16 levels multiply them by e."""
SKIN_IS_RARER = -0.75
"""The log odds of a pixel before its colour is known: about one in three is skin."""


def as_levels(log_odds: Floats) -> Image:
    levels: Image = (log_odds * LEVELS_PER_NAT + 128.5).clip(0, 255).astype(np.uint8)
    return levels


def log_ratio(skin: Floats, other: Floats) -> Floats:
    """Of two densities. The floors make a colour that neither has seen an unlikely skin."""
    ratio: Floats = np.log((skin + np.float32(0.002 / CELLS)) / (other + np.float32(0.1 / CELLS)))
    return ratio


@cache
def _unpack(packed: str) -> Image:
    return np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)


class Prior(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    typical: tuple[float, float, float] = Field(description="Mean skin, as R, G and B")
    table: str = Field(description="Base64 of the zlib-compressed levels", repr=False)

    @field_validator("table")
    @classmethod
    def _whole(cls, table: str) -> str:
        try:
            if len(_unpack(table)) == CELLS:
                return table
        except zlib.error:
            pass
        raise ValueError("is damaged")

    @classmethod
    def fit(cls, skin: Image, other: Image) -> Self:
        densities = (density(cells_of(colours[None])) for colours in (skin, other))
        levels = as_levels(log_ratio(*densities) + SKIN_IS_RARER)
        table = base64.b64encode(zlib.compress(levels.tobytes(), 9)).decode()
        return cls(typical=skin.mean(axis=0).tolist(), table=table)

    @property
    def levels(self) -> Image:
        return _unpack(self.table)

    @property
    def log_odds(self) -> Floats:
        return (self.levels.astype(np.float32) - 128) / LEVELS_PER_NAT
