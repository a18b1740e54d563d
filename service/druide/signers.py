"""The samples that signers have given of their own hand shapes. Landmarks only, never pictures."""

import numpy as np
from pydantic import BaseModel, ConfigDict

from druide.arrays import Floats
from druide.errors import ConflictError, NotFoundError
from druide.store import Store
from druide.wire.signers import Signer, tidy_name

MOST_SAMPLES = 10
MOST_SIGNERS = 200

_HAND = np.dtype(("<f4", (21, 3)))


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    samples: dict[str, list[bytes]] = {}
    """Each is 21 × 3 packed numbers, which a listing need not parse."""

    def summary(self, name: str) -> Signer:
        return Signer(name=name, samples={kana: len(kept) for kana, kept in self.samples.items()})


class Signers:
    def __init__(self, store: Store) -> None:
        self._table = store.table("signers", _Stored)

    def all(self) -> list[Signer]:
        return [stored.summary(name) for name, stored in self._table.all().items()]

    def get(self, name: str) -> Signer:
        return self._read(name).summary(name)

    def samples(self, name: str) -> dict[str, Floats]:
        """For each kana, (n, 21, 3) landmarks."""
        stored = self._read(tidy_name(name))
        return {kana: np.frombuffer(b"".join(kept), _HAND) for kana, kept in stored.samples.items()}

    def add(self, name: str, kana: str, hand: Floats) -> Signer:
        """The newest samples of each kana are kept."""
        stored = self._table.get(name) or self._new()
        sample = hand.astype(_HAND.base).tobytes()
        stored.samples[kana] = [*stored.samples.get(kana, []), sample][-MOST_SAMPLES:]
        self._table.put(name, stored)
        return stored.summary(name)

    def forget_kana(self, name: str, kana: str) -> None:
        stored = self._read(name)
        if stored.samples.pop(kana, None) is None:
            raise NotFoundError(f"The signer {name!r} has no samples of {kana}.")
        self._table.put(name, stored)

    def forget(self, name: str) -> None:
        self._read(name)
        self._table.delete(name)

    def _new(self) -> _Stored:
        if len(self._table.all()) >= MOST_SIGNERS:
            raise ConflictError(f"The limit of {MOST_SIGNERS} signers is reached. Delete one.")
        return _Stored()

    def _read(self, name: str) -> _Stored:
        stored = self._table.get(name)
        if stored is None:
            raise NotFoundError(
                f"There is no signer {name!r}. GET /v1/signers lists them; a first sample adds one."
            )
        return stored
