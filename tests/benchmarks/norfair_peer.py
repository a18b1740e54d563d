"""Tracks given face boxes with norfair, camera motion included. Runs in its own environment."""

import json
import sys

import cv2
import numpy as np
from norfair import Detection, Tracker
from norfair.camera_motion import MotionEstimator, TranslationTransformationGetter


def track(video, frames):
    # It waits as long for a hidden face as we do, 2 s.
    tracker = Tracker("iou", distance_threshold=0.8, hit_counter_max=60, initialization_delay=2)
    camera = MotionEstimator(transformations_getter=TranslationTransformationGetter())
    capture = cv2.VideoCapture(video)
    for faces in frames:
        picture = capture.read()[1]
        background = np.ones(picture.shape[:2], np.uint8)
        for x, y, w, h in faces:
            background[max(0, y - h // 2) : y + 3 * h, max(0, x - w // 2) : x + w + w // 2] = 0
        detections = [Detection(np.array([[x, y], [x + w, y + h]], float)) for x, y, w, h in faces]
        tracked = tracker.update(
            detections, coord_transformations=camera.update(picture, background)
        )
        corners = {item.id: item.estimate for item in tracked}
        yield {number: [*low, *(high - low)] for number, (low, high) in corners.items()}


if __name__ == "__main__":
    print(json.dumps(list(track(sys.argv[1], json.load(sys.stdin)))))
