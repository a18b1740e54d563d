"""Measures the range of each of the hand model's feature maps, for quantize.py.

python -m models.pretrained.calibrate DATA

It uses the ASL photos and clips, so that no JSL signer has a part in it.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx

from druide.hands.landmarks import crop_from_landmarks
from druide.hands.palms import find_hands
from druide.media.pictures import read_picture
from druide.media.video import VideoReader
from druide.networks import EMBEDDED, onnxruntime

from .quantize import RANGES, feature_maps

OUTLIERS = 2e-5  # the share of a map's values, at each end, that may be clipped


def pictures(data: Path) -> Iterator[np.ndarray]:
    for path in sorted((data / "jsl/asl_digits_ardamavi").rglob("*.jpg"))[::8]:
        yield read_picture(path).image
    for path in sorted((data / "vision/clips").glob("asl_*.mp4"))[1::2]:
        with VideoReader(path) as video:
            yield from [frame.image for frame in video][20::20]


def main(data: Path) -> None:
    model = onnx.load(EMBEDDED / "hand_landmarks.onnx")
    names = feature_maps(model.graph)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    seen = []
    for picture in pictures(data):
        for hand in find_hands(picture, []):
            maps = session.run(
                names, {"picture": crop_from_landmarks(hand.landmarks).take(picture)}
            )
            seen.append([np.quantile(values, [OUTLIERS, 1 - OUTLIERS]) for values in maps])
    lows, highs = np.array(seen, np.float64).T
    ranges = np.column_stack([np.minimum(lows.min(axis=1), 0), highs.max(axis=1)])
    RANGES.write_text(json.dumps(ranges.round(3).tolist()) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
