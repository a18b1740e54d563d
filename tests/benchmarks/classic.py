"""Figures in docs/classic.md that no command gives: python -m tests.benchmarks.classic PART"""

import argparse
import time
from itertools import islice

import cv2
import numpy as np

from druide import boxes
from druide.cli import evaluate_classic
from druide.crops import Crop
from druide.faces.blob_faces import as_face
from druide.faces.svm import window_of
from druide.faces.svm_detector import SvmView
from druide.hands.phase_filters import default_bank
from druide.hands.postures import read_posture
from druide.hands.silhouettes import pattern_of
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.pipeline.classic_colour import ColourStage, View
from druide.pipeline.classic_faces import face_blobs
from druide.skin.blobs import find_blobs
from druide.skin.edges import colour_gradient
from druide.skin.grid import cells_of
from druide.tracking.features import Patch
from druide.tracking.meanshift import Colours
from druide.wire.options import StreamOptions
from models.classic.fit_blobs import halves
from tests.needs import DATA

CLASSIC = StreamOptions(engine="classic")
ASL = sorted((DATA / "vision/clips").glob("asl_*.mp4"))


def results(path, options):
    analyzer = VideoAnalyzer(options)
    with VideoReader(path) as video:
        return [analyzer.update(frame.image, frame.time) for frame in video]


def agreement():
    """Frames in which classic gives the faces that fused gives, overlapping 0.3, and no other."""
    agreed = []
    for path in ASL:
        both = results(path, CLASSIC), results(path, StreamOptions(spelling=False))
        for pair in zip(*both, strict=True):
            ours, theirs = (np.reshape([face.box for face in one.faces], (-1, 4)) for one in pair)
            matched = (boxes.overlap(ours[:, None], theirs) >= 0.3).any(axis=0)
            agreed.append(len(ours) == len(theirs) and matched.all())
    print(f"{np.mean(agreed):.1%} of {len(agreed)} frames in {len(ASL)} clips")


def blobs():
    """Faces against hands, on the portraits and videos that the MLP was not fitted on."""
    evaluate_classic.blobs([str(path) for path in halves()[1]])


def small_frames(path):
    with VideoReader(path) as video:
        return [(cv2.resize(one.image, (320, 240)), one.time) for one in islice(video, 300)]


def cpu_ms(work, repeats=20):
    work()
    start = time.thread_time()
    for _ in range(repeats):
        work()
    return 1000 * (time.thread_time() - start) / repeats


def speed():
    """The whole engine on 320×240 video, without decoding."""
    clips = {
        "david": [DATA / "vision/tracks/david/video.mp4"],
        "ASL": ASL[::5],
        "spelled words": sorted((DATA / "jsl/meyu/words").glob("*.mp4"))[:3],
    }
    VideoAnalyzer(CLASSIC).update(*small_frames(ASL[0])[0])
    for name, paths in clips.items():
        seconds = count = 0
        for frames in map(small_frames, paths):
            analyzer, start = VideoAnalyzer(CLASSIC), time.thread_time()
            for frame in frames:
                analyzer.update(*frame)
            seconds, count = seconds + time.thread_time() - start, count + len(frames)
        print(f"{name:14}{1000 * seconds / count:.2f} ms a frame, {count} frames")


def stages():
    """Table 13: each stage once, on a 320×240 frame with a face and two hands."""
    image = small_frames(ASL[2])[20][0]
    face = np.array(analyze_picture(image, CLASSIC).faces[0].box)
    view, stage, svm = View.of(image), ColourStage(), SvmView(image)
    stage.learn(view, [face])
    blob = stage.blobs(view)[0]
    points = face[:2] + np.random.default_rng(0).uniform(0.2, 0.8, (16, 2)) * face[2:]
    patch = Patch(image, Crop.square(boxes.centre(face), 2 * face[3], 48), points)
    colours = Colours(image, face)
    table = {
        "Edges, monochrome": lambda: colour_gradient(view.grey),
        "Edges, colour gradient": lambda: colour_gradient(image),
        "Colour space conversion": lambda: cells_of(image),
        "Segmentation and blobs": lambda: find_blobs(stage.readings(view)[0][0], 120),
        "Moments and MLP, a blob": lambda: as_face(blob),
        "Size normalisation, a blob": lambda: pattern_of(blob, view.grey),
        "Colour-based face detection": lambda: face_blobs(view, stage.blobs(view)),
        "Face detection with the SVM": lambda: SvmView(image).search(27, windows=20, most=2),
        "Face verification with the SVM": lambda: svm.verify(window_of(face)[None], climbs=2),
        "Mean shift, a face": lambda: colours.seek(image, face),
        "Feature tracking, a face": lambda: patch.find(image, points, window=9),
        "Hand posture, a blob": lambda: read_posture(blob, view.grey, default_bank()),
    }
    for name, work in table.items():
        print(f"{name:32}{cpu_ms(work):.2f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (agreement, blobs, speed, stages)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    cv2.setNumThreads(1)
    parts[parser.parse_args().part]()
