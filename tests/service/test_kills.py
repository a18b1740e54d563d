"""`kill -9` of the whole server, while clients write every kind of record over HTTP."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.server import Server, free_port, wait_for

ROUNDS = int(os.environ.get("DRUIDE_TEST_KILLS", 3))


class Writer:
    """Takes one record round its `steps`. Each is a request, and the value that it leaves."""

    def __init__(self, path, field, steps):
        self.path, self._field, self._steps = path, field, steps
        self.done = 0

    def write_until_killed(self, server):
        with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http:
            while True:
                (method, path, body), _ = self._step(self.done)
                try:
                    http.request(method, path, **body).raise_for_status()
                except httpx.TransportError:
                    return
                self.done += 1

    def check(self, server):
        """The last acknowledged write stands, or else the one that was under way."""
        answer = server.http.get(self.path)
        found = None if answer.status_code == 404 else answer.json()[self._field]
        acknowledged, under_way = self._step(self.done - 1)[1], self._step(self.done)[1]
        assert found in (acknowledged, under_way), self.path
        self.done += found == under_way

    def _step(self, number):
        return self._steps[number % len(self._steps)]


def writers(jpeg):
    """No value comes again two steps later, or a lost write could pass for the next one."""

    def cycle(path, field, *steps):
        return Writer(path, field, [*steps, (("DELETE", path, {}), None)])

    def pan(limit):
        return {"pan": [-limit, limit], "tilt": None, "zoom": None}

    stream = {"id": "a", "url": f"rtsp://127.0.0.1:{free_port()}/", "max_fps": 1}
    camera = {"id": "a", "url": f"tcp://127.0.0.1:{free_port()}"}
    picture, counts = {"content": jpeg}, range(1, 6)
    return [
        cycle(
            "/v1/streams/a",
            "max_fps",
            (("POST", "/v1/streams", {"json": stream}), 1),
            *((("PATCH", "/v1/streams/a", {"json": {"max_fps": n}}), n) for n in range(2, 9)),
        ),
        cycle(
            "/v1/cameras/a",
            "limits",
            (("POST", "/v1/cameras", {"json": camera | {"limits": pan(9)}}), pan(9)),
            *((("PUT", "/v1/cameras/a/limits", {"json": pan(n)}), pan(n)) for n in counts),
        ),
        cycle(
            "/v1/people/a",
            "photos",
            *((("POST", "/v1/people/a/photos", picture), n) for n in counts),
        ),
        cycle(
            "/v1/signers/a",
            "samples",
            *((("POST", "/v1/signers/a/samples?kana=い", picture), {"い": n}) for n in counts),
        ),
    ]


@pytest.mark.timeout(60 * ROUNDS)
def test_nothing_acknowledged_is_lost(tmp_path, jpeg):
    """DRUIDE_TEST_KILLS=100 gives the full run, which takes minutes."""
    chance, clients = random.Random(0), writers(jpeg)
    with ThreadPoolExecutor(len(clients)) as threads, Server(tmp_path, "--workers", 1) as server:
        for _ in range(ROUNDS):
            before = [client.done for client in clients]
            writing = [threads.submit(client.write_until_killed, server) for client in clients]
            wait_for(lambda: all(c.done > n for c, n in zip(clients, before, strict=True)))  # noqa: B023
            time.sleep(chance.uniform(0, 0.2))
            server.kill()
            for each in writing:
                each.result()
            server.start()
            for client in clients:
                client.check(server)
    print("Writes:", {client.path: client.done for client in clients})
