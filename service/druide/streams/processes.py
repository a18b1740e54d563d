"""Workers as child processes, with length-prefixed pickles on their standard input and output."""

import asyncio
import contextlib
import ctypes
import math
import os
import pickle
import pkgutil
import signal
import struct
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from druide.logs import configure_worker_logs
from druide.streams import workers
from druide.streams.messages import Report, Request
from druide.streams.workers import Place

_LENGTH = struct.Struct("<I")
_PR_SET_PDEATHSIG = 1


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use, within a container's CPU limit (cgroup v2 or v1)."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with contextlib.suppress(OSError):
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            if quota.isdecimal():
                return min(cores, math.ceil(int(quota) / int(period)))
    return cores


class Processes:
    def __init__(self, count: int, environment: dict[str, str]) -> None:
        self._places = [Place("local", number) for number in range(count)]
        # Each thread would otherwise keep a heap of its own, as large as its largest picture.
        self._environment = {"MALLOC_ARENA_MAX": "2", **os.environ, **environment}

    def connected(self) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()

    def places(self) -> list[Place]:
        return self._places

    async def run(
        self, place: Place, requests: asyncio.Queue[Request], deliver: Callable[[Report], None]
    ) -> None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, workers.HOST),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=self._environment,
            limit=2**20,
        )
        assert process.stdin and process.stdout
        sender = asyncio.create_task(_send(requests, process.stdin))
        try:
            with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
                while True:
                    (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
                    deliver(pickle.loads(await process.stdout.readexactly(length)))
        finally:
            sender.cancel()
            process.stdin.close()
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _send(requests: asyncio.Queue[Request], pipe: asyncio.StreamWriter) -> None:
    # A dead worker shows as the end of its output; uvloop's closed pipe raises RuntimeError.
    with contextlib.suppress(ConnectionError, RuntimeError):
        while True:
            pipe.writelines(_framed(await requests.get()))
            await pipe.drain()


def _framed(message: Request | Report) -> tuple[bytes, bytes]:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)), data


def _work() -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server ends us in good order
    # The end of input tells a worker that the server is gone. Linux ends even a stuck one.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not garble the reports
    configure_worker_logs()
    lock = threading.Lock()

    def report(message: Report) -> None:
        parts = _framed(message)
        with lock, contextlib.suppress(ConnectionError):
            output.writelines(parts)
            output.flush()

    host = pkgutil.resolve_name(sys.argv[1])(report)
    read = sys.stdin.buffer.read
    try:
        while header := read(_LENGTH.size):
            host.handle(*pickle.loads(read(_LENGTH.unpack(header)[0])))
    except Exception:  # noqa: BLE001  (shown, and then the worker ends with threads and all)
        sys.excepthook(*sys.exc_info())
    os._exit(0)


if __name__ == "__main__":
    _work()
