"""Start-up time, memory, and what a live socket adds; or the peak under the largest uploads.

python -m tests.benchmarks.footprint [uploads [NAME...]]
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import PIL.Image

from druide.drawing.signer import DrawnSigner
from druide.media.pictures import MAX_BYTES, encode_jpeg
from tests.benchmarks.serving import footage, megabytes
from tests.needs import ROOT, program
from tests.server import Server

SIZE = 13056, 9792
"""Just under 128 megapixels."""


def saved(kind, mode, animated=False, **options):
    def write(path):
        gradient = PIL.Image.linear_gradient("L").resize(SIZE)
        picture = gradient.convert(mode)
        if mode == "RGBA":
            picture.putalpha(gradient.point(lambda level: 255 * (level > 64)))
        more = {"save_all": True, "append_images": [picture.rotate(180)]} if animated else {}
        picture.save(path, kind, **options, **more)

    return write


def deep_png(path):
    levels = np.linspace(0, 65535, SIZE[1]).astype(np.uint16)
    cv2.imwrite(path, np.tile(levels[:, None, None], (1, SIZE[0], 3)))


def encoded(source, command):
    """What Pillow cannot write. Debian has these in libheif-examples and libavif-bin."""

    def write(path):
        source(png := path.with_name("source.png"))
        name, *options = command.split()
        subprocess.run([program(name), *options, png, "-o", path], check=True, capture_output=True)

    return write


HEIC = "heif-enc -p preset=ultrafast"
DEFLATE = {"compression": "tiff_adobe_deflate"}
PROGRESSIVE = {"progressive": True, "subsampling": 0}
LARGEST = {
    "plain.jpg": saved("JPEG", "RGB"),
    "progressive.jpg": saved("JPEG", "RGB", **PROGRESSIVE),
    "cmyk.jpg": saved("JPEG", "CMYK"),
    "progressive-cmyk.jpg": saved("JPEG", "CMYK", **PROGRESSIVE),
    "alpha.png": saved("PNG", "RGBA", compress_level=1),
    "plain.gif": saved("GIF", "L"),
    "one-bit.bmp": saved("BMP", "1"),
    "plain.tif": saved("TIFF", "RGB", **DEFLATE),
    "one-strip.tif": saved("TIFF", "RGBA", strip_size=2**30, **DEFLATE),
    "plain.webp": saved("WEBP", "RGB", method=0),
    "lossless.webp": saved("WEBP", "RGB", method=1, lossless=True, quality=20),
    "alpha.webp": saved("WEBP", "RGBA", method=1),
    "animated.webp": saved("WEBP", "RGB", animated=True, method=0),
    "plain.avif": saved("AVIF", "RGB", speed=10),
    "alpha-444.avif": saved("AVIF", "RGBA", speed=10, subsampling="4:4:4"),
    "animated.avif": saved("AVIF", "RGB", animated=True, speed=10),
    "tiled-10-bit.avif": encoded(deep_png, "avifenc --speed 10 --depth 10 --grid 4x4"),
    "plain.heic": encoded(saved("PNG", "RGB"), HEIC),
    "10-bit-422.heic": encoded(deep_png, f"{HEIC} -b 10 -p chroma=422"),
    "alpha.heic": encoded(saved("PNG", "RGBA"), HEIC),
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


def largest(name):
    """Padded to 64 MB."""
    path = ROOT / ".cache" / "largest" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        LARGEST[name](path)
    return path.read_bytes().ljust(MAX_BYTES, b"\0")


def at_once(server, picture):
    """The statuses of four uploads, and the peak memory of all processes."""
    with ThreadPoolExecutor(4) as threads:
        post = partial(server.http.post, "/v1/analyze", content=picture, timeout=600)
        answers, peak = [threads.submit(post) for _ in range(4)], 0
        while not all(answer.done() for answer in answers):
            peak = max(peak, sum(megabytes(server)))
            time.sleep(0.02)
    return [answer.result().status_code for answer in answers], peak


def largest_uploads(folder, names):
    # Both of two cores' workers have been at work, as on a server in use.
    with Server(folder, "--workers", 2) as server:
        at_once(server, encode_jpeg(DrawnSigner("あ").picture(1.2)))
        for name in names or LARGEST:
            statuses, peak = at_once(server, largest(name))
            print(f"{name}: {statuses}, peak {peak} MB, then {megabytes(server)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        uploads = sys.argv[1:2] == ["uploads"]
        largest_uploads(scratch, sys.argv[2:]) if uploads else one_client(scratch)
