"""Things from outside the project: a test skips without them, but fails in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("DRUIDE_TEST_DATA", ROOT.parent / "shared" / "data"))


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data():
    if not DATA.is_dir():
        missing(f"no test data at {DATA}; name its folder in DRUIDE_TEST_DATA")
    return DATA


def program(name):
    """The path of a program on PATH, or among those that .ci/run installs in .tools."""
    search = os.pathsep.join([str(ROOT / ".tools" / "bin"), os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=search) or missing(f"{name} is not installed")
