"""A wheel built from the source distribution holds all that `druide` needs."""

import json
import os
import shutil
import subprocess
import sys

from models.pretrained.catalogue import fetch
from tests.drawn import holding
from tests.needs import ROOT


def build(source, target, out):
    command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", out / target]
    subprocess.run(command, cwd=source, check=True)
    (archive,) = (out / target).iterdir()
    shutil.unpack_archive(archive, out / f"{target}-files", "zip" if target == "wheel" else "gztar")
    return out / f"{target}-files"


def test_a_built_wheel_works_outside_the_checkout(tmp_path):
    (source,) = build(ROOT, "sdist", tmp_path).iterdir()
    (source / ".cache").mkdir()
    with fetch(ROOT / ".cache") as package:
        shutil.copy(package.filename, source / ".cache")
    installed = build(source, "wheel", tmp_path)
    (tmp_path / "photo.jpg").write_bytes(holding("て"))

    program = "import druide.cli.main as main; print(main.__file__); main.app()"
    origin, result = subprocess.check_output(
        [sys.executable, "-c", program, "run", "photo.jpg", "--with", "gaze,skin"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(installed)},
        text=True,
    ).splitlines()
    assert origin.startswith(str(installed))
    assert json.loads(result)["hands"][0]["sign"]["kana"] == "て"
    assert (installed / "druide/embedded/web/index.html").is_file()
