"""A real `druide serve` process on a free port, for any test that needs one."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
from websockets.sync.client import connect

PATIENCE = int(os.environ.get("DRUIDE_TEST_PATIENCE", 60))
DRUIDE = [sys.executable, "-c", "from druide.cli.main import app; app(prog_name='druide')"]


def wait_for(probe, what="the condition", timeout=PATIENCE):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        assert time.monotonic() < deadline, f"{what} did not come within {timeout} s"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def receive(websocket, kind=None, **fields):
    """The next message of this type that has these fields."""
    deadline = time.monotonic() + PATIENCE
    while True:
        message = json.loads(websocket.recv(deadline - time.monotonic()))
        if kind in (None, message["type"]) and fields.items() <= message.items():
            return message


def clean_environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if "DRUIDE_" not in name}
    return inherited | {f"DRUIDE_{name.upper()}": str(value) for name, value in settings.items()}


class Server:
    """`with Server(tmp_path, "--demo", token="x") as server`. Keywords become DRUIDE_ variables.

    It keeps its port and its data folder from one `start` to the next.
    """

    def __init__(self, folder, *arguments, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.arguments = [str(argument) for argument in arguments]
        # On a busy machine a slow worker must not pass for a hung one.
        self.settings = {"data_dir": self.data_dir, "port": 0, "worker_timeout": 60, **settings}
        token = settings.get("token")
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._log = self.folder / "server.log"

    def start(self):
        with self._log.open("a") as log:
            before = len(self.log)
            self.process = subprocess.Popen(
                [*DRUIDE, "serve", *self.arguments],
                env=clean_environment(**self.settings),
                stdout=log,
                stderr=log,
            )

        def announced():
            assert self.process.poll() is None, f"the server ended:\n{self.log}"
            return re.search(r"Serving at (http://[\d.]+:(\d+))", self.log[before:])

        try:
            self.url, port = wait_for(announced, "the server").groups()
        except BaseException:
            self.process.kill()
            raise
        self.port = self.settings["port"] = int(port)
        self.http = httpx.Client(
            base_url=self.url, headers=self.headers, timeout=PATIENCE, trust_env=False
        )
        return self

    def stop(self):
        """By SIGTERM. Returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.http.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        """All that it and its workers wrote, on stdout and stderr."""
        return self._log.read_text(errors="replace")

    def socket(self, path, **options):
        options = {"additional_headers": self.headers, "open_timeout": PATIENCE, **options}
        return connect(self.url.replace("http", "ws") + path, proxy=None, **options)

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stream(self, name):
        return self.http.get(f"/v1/streams/{name}").raise_for_status().json()

    def wait_for_state(self, name, state):
        def reached():
            stream = self.stream(name)
            return stream["state"] == state and stream

        return wait_for(reached, f"the state {state} of {name}")

    @contextlib.contextmanager
    def pulling(self, name, url, **fields):
        self.http.post("/v1/streams", json={"id": name, "url": url, **fields}).raise_for_status()
        try:
            yield
        finally:
            self.http.delete(f"/v1/streams/{name}")
