"""Figures in docs/skin.md that no command gives: python -m tests.benchmarks.skin PART"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from druide.evaluation.skin import fixed_box, masker, score_photos, scores
from druide.evaluation.skin_photos import find_photos
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer
from druide.pipeline.skin_mask import people_in
from druide.skin.planes import PLANES
from druide.skin.regions import NOBODY
from druide.skin.segmenter import SkinSegmenter
from models.skin.fit import sfa_halves
from tests.needs import DATA
from tests.skin.paper import TABLE_6

METHODS = ("adaptive", "bigaussian", "gaussian")


def thirds(photos):
    """By the mean L* of the labelled skin."""

    def lightness(photo):
        image, mask = photo.read()
        return cv2.cvtColor(image, cv2.COLOR_RGB2Lab)[mask, 0].mean()

    ordered = np.array(sorted(photos, key=lightness))
    return dict(zip(("dark", "middle", "light"), np.array_split(ordered, 3), strict=True))


def tones():
    """The half of SFA that the model was not fitted on."""
    for name, photos in thirds(sfa_halves()[1]).items():
        for method, rows in score_photos(photos, {m: masker(m) for m in METHODS}).items():
            found = scores(rows)
            print(f"{name:7}{len(rows)} photos, {method:11}", end="")
            print(f"F1 {found['F1']:.3f}  recall {found['recall']:.3f}")


def speed():
    """CPU time a 640×480 frame, with learning. Faces and hands are found beforehand."""
    analyzer, frames = VideoAnalyzer(), []
    with VideoReader(DATA / "vision/clips/asl_book.mp4") as video:
        for image, _, seconds in video:
            image = cv2.resize(image, (640, 480))
            frames.append((image, people_in(analyzer.update(image, seconds), image), seconds))

    def runs():
        yield "cvtColor + inRange", lambda image, *_: fixed_box(image)
        for method in METHODS:
            yield method, SkinSegmenter(method).segment
        alone = SkinSegmenter()
        yield "adaptive, nobody found", lambda image, _, at: alone.segment(image, NOBODY, at)

    costs = {}
    for _ in range(9):
        for name, segment in runs():
            start = time.thread_time()
            for frame in frames:
                segment(*frame)
            costs.setdefault(name, []).append((time.thread_time() - start) / len(frames))
    baseline = np.median(costs["cvtColor + inRange"])
    for name, seconds in costs.items():
        print(f"{name:24}{1000 * np.median(seconds):.2f} ms  {np.median(seconds) / baseline:.2f}×")


def study():
    """Groups are thirds by lightness, and cameras are the three sources of the photos."""
    folder = DATA / "vision/skin"
    cameras = {"ar": "AR", "feret": "FERET"}
    with tempfile.TemporaryDirectory() as scratch:
        labels = Path(scratch, "labels.csv")
        with labels.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["file", "group", "camera"])
            for group, photos in thirds(find_photos([folder])).items():
                for name in (photo.path.name for photo in photos):
                    writer.writerow([name, group, cameras.get(name.split("_")[0], "web")])
        command = [Path(sys.executable).with_name("druide"), "skin", "spaces", folder]
        command += ["--labels", labels, "--backgrounds", DATA / "vision/backgrounds"]
        start = time.monotonic()
        subprocess.run([*command, "--out", ".cache/skin-study"], check=True)
        print(f"{time.monotonic() - start:.1f} s")


def gamut():
    """Table 6, from every one of the 16.8 million colours."""
    green_blue = np.mgrid[:256, :256].reshape(2, -1).T
    for name, area in TABLE_6.items():
        plane = PLANES[name]
        filled = np.zeros(plane.bins**2, bool)
        for red in range(256):
            filled[plane.bin(np.insert(green_blue, 0, red, axis=1))] = True
        print(f"{name:7}{filled.sum():6} bins, {filled.sum() / area - 1:+.1%} of Table 6")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tones, speed, study, gamut)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    cv2.setNumThreads(1)
    parts[parser.parse_args().part]()
