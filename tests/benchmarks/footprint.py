"""Start-up time, memory, and what a live socket adds; or the peak under the largest uploads.

python -m tests.benchmarks.footprint [uploads]
"""

import io
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import PIL.Image

from druide.media.pictures import MAX_BYTES, encode_jpeg
from tests.benchmarks.serving import footage, megabytes
from tests.server import Server

LARGEST = {
    "JPEG": ("JPEG", "RGB", {}),
    "progressive JPEG": ("JPEG", "RGB", {"progressive": True, "subsampling": 0}),
    "CMYK JPEG": ("JPEG", "CMYK", {}),
    "RGBA PNG": ("PNG", "RGBA", {"compress_level": 1}),
    "TIFF": ("TIFF", "RGB", {"compression": "tiff_adobe_deflate"}),
    "WebP": ("WEBP", "RGB", {"method": 0}),
    "AVIF": ("AVIF", "RGB", {"speed": 10}),
}


def engine_seconds(server):
    """The worker's own account of decoding and analysis."""
    lines = server.http.get("/metrics").text.splitlines()
    stages = tuple(f'druide_stage_seconds_sum{{stage="{name}"}}' for name in ("decode", "analyse"))
    return sum(float(line.split()[1]) for line in lines if line.startswith(stages))


def round_trips(server, jpegs):
    """(round trip, the worker's own decoding and analysis) for each picture, in ms."""
    times, before = [], 0
    with server.socket("/v1/live") as socket:
        for index, jpeg in enumerate(jpegs):
            started = time.perf_counter()
            socket.send(json.dumps({"time": index / 30}))
            socket.send(jpeg)
            socket.recv()
            round_trip, total = time.perf_counter() - started, engine_seconds(server)
            times.append((round_trip, total - before))
            before = total
        return 1000 * np.array(times), megabytes(server)


def one_client(folder):
    jpegs = [encode_jpeg(image) for image in footage(0, 300)]
    started = time.monotonic()
    with Server(folder) as server:
        server.http.get("/readyz").raise_for_status()
        print(f"Ready after {time.monotonic() - started:.2f} s, with {megabytes(server)} MB")
        times, memory = round_trips(server, jpegs)
    print(f"With one live client: {sum(memory)} MB {memory}")
    added = times[:, 0] - times[:, 1]
    print(f"Decoding and analysis take {times[:, 1].mean():.2f} ms on average")
    print(f"The socket adds {np.median(added):.2f} ms (median), {added.mean():.2f} ms (mean)")


def largest(kind, mode, **options):
    """Just under 128 megapixels, padded to 64 MB."""
    picture = PIL.Image.linear_gradient("L").resize((13056, 9792)).convert(mode)
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue().ljust(MAX_BYTES, b"\0")


def largest_uploads(folder):
    with Server(folder, "--workers", 2) as server, ThreadPoolExecutor(4) as threads:
        for name, (kind, mode, options) in LARGEST.items():
            picture = largest(kind, mode, **options)
            post = server.http.post
            answers = [
                threads.submit(post, "/v1/analyze", content=picture, timeout=600) for _ in range(4)
            ]
            peak = 0
            while not all(answer.done() for answer in answers):
                peak = max(peak, sum(megabytes(server)))
                time.sleep(0.02)
            statuses = [answer.result().status_code for answer in answers]
            print(f"{name}: {statuses}, peak {peak} MB, then {megabytes(server)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        largest_uploads(scratch) if sys.argv[1:] == ["uploads"] else one_client(scratch)
