"""Which files we take from which package, and how each is fed."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

PACKAGE = "mediapipe==0.10.21"
SHA256 = "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3"
WHEEL = "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
LICENCE = "mediapipe-0.10.21.dist-info/LICENSE"


@dataclass(frozen=True)
class Pretrained:
    module: str
    black: float = 0.0
    """What the model expects for a pixel of 0. A pixel of 255 is always 1."""
    any_size: bool = False

    def read(self, package: zipfile.ZipFile) -> bytes:
        return package.read(f"mediapipe/modules/{self.module}.tflite")


MODELS = {
    "face_short": Pretrained("face_detection/face_detection_short_range", -1.0, True),
    "face_full": Pretrained("face_detection/face_detection_full_range_sparse", -1.0, True),
    "palm": Pretrained("palm_detection/palm_detection_full", any_size=True),
    "hand_landmarks": Pretrained("hand_landmark/hand_landmark_full"),
    "face_landmarks": Pretrained("face_landmark/face_landmark"),
    "iris": Pretrained("iris_landmark/iris_landmark"),
}


def fetch(cache: Path) -> zipfile.ZipFile:
    """The pinned wheel, hash checked. It is only unzipped, so one platform's build serves all."""
    wheel = cache / WHEEL
    if not wheel.exists():
        cache.mkdir(parents=True, exist_ok=True)
        # An interrupted download must not be mistaken for the file next time.
        with tempfile.TemporaryDirectory(dir=cache) as partial:
            command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
            command += ["--only-binary=:all:", "--platform", "manylinux_2_28_x86_64"]
            command += ["--python-version", "3.11", "--dest", partial, PACKAGE]
            subprocess.run(command, check=True)
            (Path(partial) / WHEEL).replace(wheel)
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != SHA256:
        raise RuntimeError(f"{wheel} is not the pinned {PACKAGE}. Delete it and build again.")
    return zipfile.ZipFile(wheel)
