"""The enrolled people, as plain arrays that can be sent to a worker."""

from dataclasses import dataclass, field

import numpy as np

from druide.arrays import Floats


@dataclass(frozen=True, slots=True)
class Gallery:
    names: tuple[str, ...] = ()
    signatures: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """A row a person, of length 1: the direction of the mean of their photos' signatures."""

    @classmethod
    def of(cls, sums: dict[str, Floats]) -> "Gallery":
        """From the sum of each person's signatures."""
        if not sums:
            return cls()
        rows = np.array(list(sums.values()), np.float32)
        return cls(tuple(sums), rows / np.linalg.norm(rows, axis=1, keepdims=True))
