"""Id switches in composed scenes of crossing faces, beside MediaPipe's detector with norfair.

python -m tests.benchmarks.id_switches
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from druide.evaluation.tracks import TrackScore
from druide.pipeline.analysis import VideoAnalyzer
from tests.benchmarks.peer import install, mediapipe
from tests.footage import crossing, follow, frames_of, write_video
from tests.needs import DATA, ROOT

SCENES = [(2 + seed % 5, seed) for seed in range(10)]  # the tracker was tuned on seeds from 100
NORFAIR = ["norfair==2.3.0", "opencv-python-headless==4.10.0.84"]


def ours(video):
    results = follow(VideoAnalyzer(), frames_of(video))
    return [{face.track: face.box for face in result.faces} for result in results]


def theirs(video, detect, python):
    frames = detect(video, hands=0, face_model="full_range_sparse")["frames"]
    command = [python, Path(__file__).with_name("norfair_peer.py"), video]
    faces = json.dumps([frame["faces"] for frame in frames])
    return json.loads(subprocess.check_output(command, input=faces, text=True))


def score(tracked, truth):
    total = TrackScore()
    for tracks, people in zip(tracked, truth, strict=True):
        total.add({int(number): np.array(box) for number, box in tracks.items()}, people)
    figures = total.figures()
    return {
        "id switches": figures["id_switches"],
        "stray boxes": figures["unlabelled_boxes"],
        "boxes covered": round(figures["covered"] * figures["boxes"]),
        "of": figures["boxes"],
    }


if __name__ == "__main__":
    norfair = install(ROOT / ".cache" / "norfair", NORFAIR)
    totals = {"druide": Counter(), "peer": Counter()}
    with mediapipe() as detect, tempfile.TemporaryDirectory() as scratch:
        for people, seed in SCENES:
            pictures, _, truth = zip(*crossing(DATA, people, seed), strict=True)
            video = write_video(Path(scratch) / "scene.mp4", pictures)
            totals["druide"].update(score(ours(video), truth))
            totals["peer"].update(score(theirs(video, detect, norfair), truth))
    for name, total in totals.items():
        print(name, dict(total))
