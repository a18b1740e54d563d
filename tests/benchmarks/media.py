"""What reading pictures and video costs: python -m tests.benchmarks.media"""

import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from druide.drawing.signer import DrawnSigner
from druide.media.pictures import decode_picture, encode_jpeg, read_picture, write_picture
from druide.media.video import VideoReader, VideoWriter

PICTURES = [("jpg", 640, 480), ("jpg", 4000, 3000), ("jpg", 8000, 6000), ("png", 8000, 6000)]
VIDEOS = [("mp4", 640, 480), ("mp4", 1920, 1080), ("mp4", 3840, 2160)]
FRAMES = 10


def make(path, size):
    signer = DrawnSigner("あい")
    if path.suffix != ".mp4":
        write_picture(path, signer.picture(1, size))
        return
    with VideoWriter(path) as video:
        for index in range(FRAMES):
            video.write(signer.picture(0.6 + index / 30, size), index / 30)


def read(path):
    """CPU milliseconds a picture, and the process's peak memory in MB."""
    decode_picture(encode_jpeg(np.zeros((8, 8, 3), np.uint8)))  # loads the decoders
    started = time.process_time()
    if path.suffix == ".mp4":
        with VideoReader(path) as video:
            count = sum(1 for _ in video)
    else:
        count = 3
        for _ in range(count):
            read_picture(path)
    spent = time.process_time() - started
    return 1000 * spent / count, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    # A process a task, so that each peak of memory is that task's own.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        for suffix, *size in PICTURES + VIDEOS:
            path = Path(folder) / f"{size[0]}x{size[1]}.{suffix}"
            pool.submit(make, path, tuple(size)).result()
            cost, peak = pool.submit(read, path).result()
            print(f"{path.name:15}{cost:8.1f} ms{peak:6.0f} MB")


if __name__ == "__main__":
    main()
