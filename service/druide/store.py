"""Everything that outlasts a restart, in one SQLite file: named tables of pydantic records."""

import os
import sqlite3
import threading
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from druide.errors import DruideError, UnavailableError

FILE_NAME = "druide.sqlite3"

# Step n takes a file from format n to n + 1. Append a step when a stored record changes shape.
MIGRATIONS = [
    "CREATE TABLE records (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key));",
]

Record = TypeVar("Record", bound=BaseModel)


class Store:
    """A write is on disk when it returns. Any thread may call it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._lock = threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_RDWR, 0o600))
            self.path.chmod(0o600)  # a copy from a backup may have lost its mode
            self._db = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
            # A rollback journal and zeroed pages: what is deleted is in no file afterwards.
            self._db.executescript("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = ON;")
            self._migrate()
        except (OSError, sqlite3.Error) as error:
            raise DruideError(
                f"Cannot open the store {self.path}: {error}. Mend it, or give another --data-dir."
            ) from None

    def _migrate(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise DruideError(
                f"{self.path} has format {version}, from a newer druide than this one, "
                f"which reads up to {len(MIGRATIONS)}. Upgrade druide."
            )
        for number, step in enumerate(MIGRATIONS[version:], version + 1):
            self._db.executescript(f"BEGIN; {step} PRAGMA user_version = {number}; COMMIT;")

    def table(self, kind: str, record: type[Record]) -> "Table[Record]":
        return Table(self, kind, record)

    def execute(self, statement: str, *values: str) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"The store failed: {error}. Check its disk.") from None

    def close(self) -> None:
        with self._lock:
            self._db.close()


class Table(Generic[Record]):
    """Records of one type by key, in the order in which their keys were first put."""

    def __init__(self, store: Store, kind: str, record: type[Record]) -> None:
        self._store = store
        self._kind = kind
        self._record = record

    def get(self, key: str) -> Record | None:
        rows = self._store.execute(
            "SELECT value FROM records WHERE kind = ? AND key = ?", self._kind, key
        )
        return self._read(key, rows[0][0]) if rows else None

    def all(self) -> dict[str, Record]:
        rows = self._store.execute(
            "SELECT key, value FROM records WHERE kind = ? ORDER BY rowid", self._kind
        )
        return {key: self._read(key, value) for key, value in rows}

    def put(self, key: str, record: Record) -> None:
        self._store.execute(
            "INSERT INTO records VALUES (?, ?, ?)"
            " ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value",
            self._kind,
            key,
            record.model_dump_json(),
        )

    def delete(self, key: str) -> bool:
        """Whether there was such a record."""
        statement = "DELETE FROM records WHERE kind = ? AND key = ? RETURNING key"
        return bool(self._store.execute(statement, self._kind, key))

    def _read(self, key: str, value: str) -> Record:
        try:
            return self._record.model_validate_json(value)
        except ValidationError:
            raise DruideError(
                f"The record {self._kind}/{key} in {self._store.path} is damaged. "
                "Restore the file from a backup."
            ) from None
