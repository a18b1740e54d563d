"""Kills and freezes workers, stalls the RTSP server, and churns clients and streams.

python -m tests.benchmarks.soak [MINUTES]

Workers are left alone in the last third, so that a leak inside one has time to show.
"""

import itertools
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from druide.media.pictures import encode_jpeg
from tests.benchmarks.serving import camera_clips, footage, megabytes, processes
from tests.rtsp import LOGIN, RtspServer, silent_camera
from tests.server import Server, receive, wait_for


class Soak:
    def __init__(self, server, cameras, names):
        self.server, self.cameras, self.names = server, cameras, names
        self.chance = random.Random(0)
        self.jpegs = [
            encode_jpeg(image) for image in itertools.islice(footage(0, 100), 0, None, 20)
        ]
        self.done = Counter()
        self.started = time.monotonic()
        self.clients = [
            self.push,
            self.upload,
            self.subscribe,
            self.preview,
            self.add_and_delete,
            self.abandon,
        ]

    def push(self):
        with self.server.socket(f"/v1/live?drop=false&id=s{self.done.total()}") as socket:
            for jpeg in self.jpegs:
                socket.send(jpeg)
                receive(socket, "frame")

    def upload(self):
        self.server.http.post(
            "/v1/analyze", content=self.chance.choice(self.jpegs)
        ).raise_for_status()

    def subscribe(self):
        with self.server.socket(
            f"/v1/streams/{self.chance.choice(self.names)}/events?after=0"
        ) as events:
            receive(events, "frame")
            events.socket.close()  # without a goodbye

    def preview(self):
        path = f"/v1/streams/{self.chance.choice(self.names)}/preview.mjpg?overlay=true"
        with self.server.http.stream("GET", path) as response:
            next(chunk for chunk in response.iter_bytes() if len(chunk) > 100)

    def add_and_delete(self):
        name = f"s{self.done.total()}"
        with self.server.pulling(name, self.cameras.url(self.names[0]), **LOGIN):
            self.server.wait_for_state(name, "live")

    def abandon(self):
        with silent_camera() as url, self.server.pulling("silent", url):
            time.sleep(0.5)

    def stall(self):
        self.cameras.process.send_signal(signal.SIGSTOP)
        time.sleep(7)
        self.cameras.process.send_signal(signal.SIGCONT)

    def restart_cameras(self):
        self.cameras.stop()
        self.cameras.start()

    def kill_worker(self):
        self.chance.choice(self.server.workers()).kill()

    def freeze_worker(self):
        worker = self.chance.choice(self.server.workers())
        worker.suspend()
        wait_for(lambda: not worker.is_running())

    def churn(self, until, faults):
        for fault in itertools.cycle(faults):
            for action in [fault, self.settle, *self.chance.sample(self.clients, 6)]:
                if time.monotonic() > until:
                    return
                action()
                self.done[action.__name__] += 1

    def warm_up(self):
        """Workers start a thread for uploads and one for previews when first they need it."""
        self.settle()
        for name in self.names:
            self.server.http.get(f"/v1/streams/{name}/snapshot.jpg?overlay=true")
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda _: self.upload(), range(4)))

    def settle(self):
        time.sleep(1)
        for name in self.names:
            self.server.wait_for_state(name, "live")

    def reading(self):
        """Taken at rest, when the threads of deleted streams have had time to end."""
        time.sleep(8)
        self.settle()
        everyone = processes(self.server)
        memory = megabytes(self.server)
        files = [process.num_fds() for process in everyone]
        threads = [process.num_threads() for process in everyone]
        minute = (time.monotonic() - self.started) / 60
        print(
            f"Minute {minute:.1f}: {sum(memory)} MB {memory}, files {files}, threads {threads}",
            flush=True,
        )
        return sum(memory), sum(files), sum(threads)


def main(minutes):
    clips = camera_clips(4, rate=5)
    with (
        tempfile.TemporaryDirectory() as folder,
        RtspServer(Path(folder), clips) as cameras,
        Server(folder, "--workers", 2, worker_timeout=8) as server,
    ):
        for name in clips:
            fields = {"id": name, "url": cameras.url(name), "max_fps": 1, **LOGIN}
            server.http.post("/v1/streams", json=fields).raise_for_status()
        soak = Soak(server, cameras, list(clips))
        started = soak.started
        gentle = [soak.stall, soak.restart_cameras]
        soak.warm_up()
        soak.churn(started + 110, gentle)
        early = soak.reading()
        soak.churn(started + minutes * 40, [soak.kill_worker, soak.freeze_worker, *gentle])
        soak.churn(started + minutes * 60, gentle)
        late = soak.reading()
        print(dict(soak.done), f"memory {late[0] / early[0] - 1:+.1%}", sep="\n")
        assert "Traceback" not in server.log, server.log
    assert late[0] <= 1.1 * early[0], "memory grew"
    assert late[1] <= early[1], "files leaked"
    assert late[2] <= early[2], "threads leaked"
    print("Every stream is live, and nothing leaked.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 20)
