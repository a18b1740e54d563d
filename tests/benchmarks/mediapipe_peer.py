"""The peer, MediaPipe Tasks, as a process of its own: see peer.py, which starts it.

Each line on stdin is a job in JSON. Each line on stdout answers one, with the CPU seconds that the
video took, decoding included, and what was found in each frame.
"""

import io
import json
import sys
import time
import zipfile
from contextlib import ExitStack

import av
import mediapipe as mp
from mediapipe.tasks.python import BaseOptions, vision


def model(wheel, name):
    return wheel.read(f"mediapipe/modules/{name}.tflite")


def hand_landmarker(wheel, hands):
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as task:
        task.writestr("hand_detector.tflite", model(wheel, "palm_detection/palm_detection_full"))
        landmarks = model(wheel, "hand_landmark/hand_landmark_full")
        task.writestr("hand_landmarks_detector.tflite", landmarks)
    base = BaseOptions(model_asset_buffer=bundle.getvalue())
    options = vision.HandLandmarkerOptions(base, vision.RunningMode.VIDEO, num_hands=hands)
    return vision.HandLandmarker.create_from_options(options)


def face_detector(wheel, name):
    base = BaseOptions(model_asset_buffer=model(wheel, f"face_detection/face_detection_{name}"))
    options = vision.FaceDetectorOptions(base, vision.RunningMode.VIDEO)
    return vision.FaceDetector.create_from_options(options)


def run(wheel, video, hands, face_model):
    frames = []
    with ExitStack() as stack:
        detector = stack.enter_context(face_detector(wheel, face_model))
        landmarker = stack.enter_context(hand_landmarker(wheel, hands)) if hands else None
        start = time.process_time()
        for frame in stack.enter_context(av.open(video)).decode(video=0):
            image = mp.Image(mp.ImageFormat.SRGB, frame.to_ndarray(format="rgb24"))
            stamp = round(frame.time * 1000)
            faces = detector.detect_for_video(image, stamp).detections
            found = landmarker.detect_for_video(image, stamp).hand_landmarks if hands else []
            frames.append((frame.width, frame.height, faces, found))
        seconds = time.process_time() - start
    return {"seconds": seconds, "frames": [describe(*frame) for frame in frames]}


def describe(width, height, faces, hands):
    boxes = [face.bounding_box for face in faces]
    return {
        "faces": [[box.origin_x, box.origin_y, box.width, box.height] for box in boxes],
        "hands": [[[point.x * width, point.y * height] for point in hand] for hand in hands],
    }


if __name__ == "__main__":
    with zipfile.ZipFile(sys.argv[1]) as package:
        for line in sys.stdin:
            print(json.dumps(run(package, **json.loads(line))), flush=True)
