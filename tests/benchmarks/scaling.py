"""How the cost grows with the input, through the library and through `druide run`.

python -m tests.benchmarks.scaling [sizes] [crowds] [lengths]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from druide.media.pictures import decode_picture, encode_jpeg
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture, warm_up
from druide.wire.options import StreamOptions
from tests.footage import RATE, cutouts, fitted, frames_of, write_video
from tests.needs import DATA
from tests.server import DRUIDE

CLIP = DATA / "vision/clips/asl_milk.mp4"
ENGINES = {name: StreamOptions(engine=name) for name in ("fused", "classic")}


def milliseconds(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return 1000 * (time.process_time() - start)


def a_frame(images, options):
    analyzer = VideoAnalyzer(options)
    costs = [milliseconds(analyzer.update, image, n / RATE) for n, image in enumerate(images)]
    return f"{np.mean(costs):.1f} ms"


def sizes(scratch):
    pictures = [image for image, _ in frames_of(CLIP)]
    for size in [(320, 240), (640, 480), (1920, 1080), (3840, 2160)]:
        path = write_video(scratch / "clip.mp4", (fitted(image, size) for image in pictures))
        start = time.process_time()
        with VideoReader(path) as video:
            images = [frame.image for frame in video]
        decoding = 1000 * (time.process_time() - start) / len(images)
        engines = {name: a_frame(images, options) for name, options in ENGINES.items()}
        print(f"video {size}: decoding {decoding:.1f} ms,", engines)
    for size in [(640, 480), (4000, 3000), (8000, 6000)]:
        jpeg = encode_jpeg(fitted(pictures[25], size))
        decoding, image = milliseconds(decode_picture, jpeg), decode_picture(jpeg).image
        engines = {
            k: f"{milliseconds(analyze_picture, image, v):.0f} ms" for k, v in ENGINES.items()
        }
        print(f"photo {size}: decoding {decoding:.0f} ms,", engines)


def crowds(scratch):
    people = cutouts(DATA, 20, np.random.default_rng(0))
    for count in [0, 1, 5, 20]:
        room = np.full((720, 1280, 3), 120, np.uint8)
        for index, person in enumerate(people[:count]):
            room, _ = person.paste(room, (120 + 170 * (index % 7), 100 + 220 * (index // 7)), 80)
        swaying = [np.roll(room, round(20 * np.sin(step / 10)), axis=1) for step in range(90)]
        print(f"{count} faces:", {k: a_frame(swaying, v) for k, v in ENGINES.items()})
    words = [frames_of(DATA / f"jsl/meyu/words/0{n}0.mp4")[20:80] for n in range(4)]
    for count in [1, 2, 4]:
        tiles = [
            [word[step][0] * (index < count) for index, word in enumerate(words)]
            for step in range(60)
        ]
        images = [np.vstack([np.hstack(four[:2]), np.hstack(four[2:])]) for four in tiles]
        print(f"{count} hands:", {k: a_frame(images, v) for k, v in ENGINES.items()})


def run(path):
    process = subprocess.Popen([*DRUIDE, "run", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def lengths(scratch):
    pictures = [image for image, _ in frames_of(CLIP)]
    for repeats in [2, 20]:
        video = write_video(scratch / "clip.mp4", pictures * repeats)
        print(f"druide run, {repeats * len(pictures)} frames:", run(video))
    for count in [1, 10, 100]:
        (folder := scratch / str(count)).mkdir()
        for index in range(count):
            (folder / f"{index}.jpg").write_bytes(encode_jpeg(pictures[index % len(pictures)]))
        print(f"druide run, {count} photos:", run(folder))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (lengths, sizes, crowds)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            if name != "lengths":
                warm_up()
                for options in ENGINES.values():
                    analyze_picture(frames_of(CLIP)[25][0], options)
            parts[name](Path(scratch))
