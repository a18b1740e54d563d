"""Runs MediaPipe in its own environment and without a network, since it reports usage."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from models.pretrained.catalogue import fetch
from tests.needs import ROOT

ENVIRONMENT = ROOT / ".cache" / "peer"
PACKAGES = ["mediapipe==1.5.0", "av==18.1.1"]


def install(environment, packages):
    """The Python of a virtual environment that holds `packages`."""
    python = environment / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    return python


@contextmanager
def mediapipe():
    """Gives a function that runs the peer on one video."""
    python = install(ENVIRONMENT, PACKAGES)
    with fetch(ROOT / ".cache") as package:
        script = Path(__file__).with_name("mediapipe_peer.py")
        command = ["unshare", "--net", "--map-root-user", python, script, package.filename]
    log = ENVIRONMENT / "stderr.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process,
    ):

        def run(video, hands=2, face_model="short_range"):
            job = {"video": str(video), "hands": hands, "face_model": face_model}
            print(json.dumps(job), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                raise RuntimeError(f"MediaPipe stopped: see {log}")
            return json.loads(answer)

        yield run
