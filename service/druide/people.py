"""The people who have been enrolled. Each is one sum of signatures; no picture is kept."""

from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel, ConfigDict

from druide.arrays import Floats
from druide.errors import NotFoundError
from druide.faces.gallery import Gallery
from druide.store import Store
from druide.wire.people import EnrolledPerson

_NUMBER = np.dtype("<f4")
# Reading 1,000 people takes 27 ms, too long to repeat for each upload.
_galleries: WeakKeyDictionary[Store, Gallery] = WeakKeyDictionary()


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    space: Literal[1] = 1
    """Signatures mean something only under the eigenfaces that made them."""
    photos: int
    total: bytes

    def vector(self) -> Floats:
        return np.frombuffer(self.total, _NUMBER)


class People:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._table = store.table("people", _Stored)

    def all(self) -> list[EnrolledPerson]:
        return [EnrolledPerson(name=name, photos=s.photos) for name, s in self._table.all().items()]

    def get(self, name: str) -> EnrolledPerson:
        stored = self._table.get(name)
        if stored is None:
            raise NotFoundError(f"Nobody is enrolled as {name!r}. GET /v1/people lists who is.")
        return EnrolledPerson(name=name, photos=stored.photos)

    def gallery(self) -> Gallery:
        if self._store not in _galleries:
            sums = {name: stored.vector() for name, stored in self._table.all().items()}
            _galleries[self._store] = Gallery.of(sums)
        return _galleries[self._store]

    def add(self, name: str, signature: Floats) -> EnrolledPerson:
        photos, total = 1, signature
        if stored := self._table.get(name):
            photos, total = stored.photos + 1, stored.vector() + signature
        self._table.put(name, _Stored(photos=photos, total=total.astype(_NUMBER).tobytes()))
        _galleries.pop(self._store, None)
        return EnrolledPerson(name=name, photos=photos)

    def forget(self, name: str) -> None:
        self.get(name)
        self._table.delete(name)
        _galleries.pop(self._store, None)
