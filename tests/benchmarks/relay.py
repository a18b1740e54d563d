"""What the front process and Ray cost, with a recorded result standing in for inference.

python -m tests.benchmarks.relay [--ray] [--seconds 15] 1 100
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

import tests.server
from druide.pipeline.analysis import VideoAnalyzer
from tests.benchmarks.load import report
from tests.benchmarks.serving import cpu_seconds, footage, watch
from tests.ray_cluster import is_isolated, isolated, ray_cluster


def recorded_result():
    analyzer = VideoAnalyzer()
    *_, result = (analyzer.update(image, n / 30) for n, image in enumerate(footage(0, 30)))
    assert result.hands
    return result.model_dump_json(exclude={"type", "frame", "spelled"})


def measure(server, count, seconds):
    names = [f"s{number}" for number in range(count)]
    for name in names:
        server.http.post("/v1/streams", json={"id": name, "url": "rtsp://127.0.0.1:1/never-opened"})
    for name in names:
        server.wait_for_state(name, "live")
    time.sleep(2)
    before = cpu_seconds(server)[0]
    seen = watch(server, names, seconds)
    cpu = cpu_seconds(server)[0] - before
    print(f"{count} streams on {len({server.stream(name)['worker'] for name in names})} workers")
    report(seen, seconds)
    delay = np.median([arrived - decoded for frames in seen for _, decoded, arrived in frames])
    results = sum(map(len, seen))
    print(f"  median delay {delay * 1000:.2f} ms")
    print(f"  front: {cpu / seconds:.2f} cores, {cpu / results * 1e6:.0f} µs a result", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="+", type=int)
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--ray", action="store_true")
    options = parser.parse_args()
    if options.ray and not is_isolated():
        sys.exit(subprocess.call(isolated("-m", __spec__.name, *sys.argv[1:])))
    tests.server.DRUIDE = [sys.executable, "-m", "tests.benchmarks.replay"]
    with contextlib.ExitStack() as stack:
        os.environ.update(REPLAYED_RESULT=recorded_result(), PYTHONPATH=os.pathsep.join(sys.path))
        settings = {"max_streams": 2000, "max_sockets": 2000, "workers": options.workers}
        if options.ray:
            settings["ray"] = stack.enter_context(ray_cluster(options.workers)).address
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        server = stack.enter_context(tests.server.Server(folder, **settings))
        for count in sorted(options.counts):
            measure(server, count, options.seconds)


if __name__ == "__main__":
    main()
