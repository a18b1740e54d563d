import os
import random
import signal
import sqlite3
import subprocess
import sys
import time

import pytest
from pydantic import BaseModel

from druide import store as store_module
from druide.errors import DruideError
from druide.store import FILE_NAME, Store

# Forks a writer for each line of input, which is much quicker than starting Python 100 times.
WRITER = """
import itertools, os, pathlib, sys
from pydantic import RootModel
from druide.store import Store
for line in sys.stdin:
    if os.fork() == 0:
        table = Store(pathlib.Path(sys.argv[1])).table("notes", RootModel[str])
        os.write(1, b"%d\\n" % os.getpid())
        for number in itertools.count():
            key = f"{line.strip()}-{number}"
            table.put(key, RootModel[str](key * 1000))
            os.write(1, f"{key}\\n".encode())
    os.wait()
    print("dead", flush=True)
"""


class Note(BaseModel):
    text: str


def test_records_keep_their_order_and_their_table(tmp_path):
    notes = Store(tmp_path).table("notes", Note)
    for key, text in [("b", "1"), ("a'; --", "2"), ("b", "3")]:
        notes.put(key, Note(text=text))
    reopened = Store(tmp_path)
    assert list(reopened.table("notes", Note).all().items()) == [
        ("b", Note(text="3")),
        ("a'; --", Note(text="2")),
    ]
    assert reopened.table("others", Note).get("b") is None
    assert (tmp_path / FILE_NAME).stat().st_mode & 0o777 == 0o600


def test_what_is_deleted_or_replaced_is_in_no_file(tmp_path):
    notes = Store(tmp_path).table("notes", Note)
    for key in "ab":
        notes.put(key, Note(text="m4rker" * 5000))
    notes.put("a", Note(text="short"))
    assert [notes.delete("b"), notes.delete("b")] == [True, False]
    assert not any(b"m4rker" in file.read_bytes() for file in tmp_path.iterdir())


def test_an_older_file_is_migrated_and_a_newer_one_is_left_alone(tmp_path, monkeypatch):
    Store(tmp_path).table("notes", Note).put("a", Note(text="old"))
    with monkeypatch.context() as later:
        step = "UPDATE records SET value = replace(value, 'old', 'new');"
        later.setattr(store_module, "MIGRATIONS", [*store_module.MIGRATIONS, step])
        assert Store(tmp_path).table("notes", Note).get("a").text == "new"
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(DruideError, match="newer druide"):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_file_that_is_no_store_is_named_and_kept(tmp_path):
    (tmp_path / FILE_NAME).write_text("my notes " * 100)
    with pytest.raises(DruideError, match=FILE_NAME):
        Store(tmp_path)
    assert (tmp_path / FILE_NAME).read_text() == "my notes " * 100


def test_killing_a_writer_100_times_loses_nothing_acknowledged(tmp_path):
    chance, acknowledged = random.Random(0), set()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], **pipes) as parent:
        for round_number in range(100):
            print(round_number, file=parent.stdin, flush=True)
            writer = int(parent.stdout.readline())
            acknowledged.add(parent.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.005))
            os.kill(writer, signal.SIGKILL)
            acknowledged.update(line.strip() for line in iter(parent.stdout.readline, "dead\n"))
    database = sqlite3.connect(tmp_path / FILE_NAME)
    stored = dict(database.execute("SELECT key, value FROM records"))
    assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert all(stored[key] == f'"{key * 1000}"' for key in acknowledged)
