"""RTSP streams of fingerspelling from mediamtx, each with a subscriber, all on this machine.

python -m tests.benchmarks.load [--seconds 30] [--upload] 3 7 12
"""

import argparse
import io
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import PIL.Image

from tests.benchmarks.serving import camera_clips, cpu_seconds, footage, megabytes, watch
from tests.rtsp import LOGIN, RtspServer
from tests.server import Server


def large_photo():
    PIL.Image.fromarray(next(footage(0, 1))).resize((8000, 6000)).save(
        file := io.BytesIO(), "JPEG", quality=95
    )
    return file.getvalue()


def keep_uploading(server, photo, stop):
    while not stop.wait(2):
        server.http.post("/v1/analyze", content=photo).raise_for_status()


def report(seen, seconds):
    streams = [np.array(frames) for frames in seen]
    offered = sum(frames[-1, 0] - frames[0, 0] + 1 for frames in streams)
    ages = np.concatenate([frames[:, 2] - frames[:, 1] for frames in streams]) * 1000
    rates = [len(frames) / seconds for frames in streams]
    gap = max(np.diff(frames[:, 2]).max() for frames in streams) * 1000
    source_rate = offered / seconds / len(streams)
    print(f"  offered {source_rate:.1f} fps, dropped {1 - len(ages) / offered:.1%}")
    print(f"  results a stream {min(rates):.1f} to {max(rates):.1f} fps; longest gap {gap:.0f} ms")
    print(
        "  decoded to subscriber: median {:.0f}, p99 {:.0f}, most {:.0f} ms".format(
            *np.percentile(ages, [50, 99, 100])
        )
    )


def measure(server, names, seconds, photo):
    stop = threading.Event()
    if photo:
        threading.Thread(target=keep_uploading, args=(server, photo, stop)).start()
    before = cpu_seconds(server)
    seen = watch(server, names, seconds)
    stop.set()
    cores = (np.array(cpu_seconds(server)) - before) / seconds
    print(f"{len(names)} streams" + (", and a 48-megapixel upload every 2 s" if photo else ""))
    report(seen, seconds)
    print(f"  front and workers: {cores.round(2)} cores, {megabytes(server)} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="+", type=int)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--upload", action="store_true", help="run again, with large uploads")
    options = parser.parse_args()
    clips = camera_clips(max(options.counts))
    with (
        tempfile.TemporaryDirectory() as folder,
        RtspServer(Path(folder), clips) as cameras,
        Server(folder) as server,
    ):
        for count in sorted(options.counts):
            names = list(clips)[:count]
            for name in names:
                server.http.post(
                    "/v1/streams", json={"id": name, "url": cameras.url(name), **LOGIN}
                )
            for name in names:
                server.wait_for_state(name, "live")
            time.sleep(2)
            for photo in [None, large_photo()] if options.upload else [None]:
                measure(server, names, options.seconds, photo)


if __name__ == "__main__":
    main()
