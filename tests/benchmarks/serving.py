"""What the server's benchmarks share: footage, subscribers, and readings of its processes."""

import asyncio
import contextlib
import itertools
import json
import time

import psutil
from websockets.asyncio.client import connect

from druide.media.video import VideoReader
from tests.needs import DATA, ROOT
from tests.rtsp import write_clip

WORDS = sorted((DATA / "jsl" / "meyu" / "words").glob("*.mp4"))


def footage(first_word, frames):
    """Real fingerspelling at 640×480 and 30 fps, one word after another."""

    def images():
        for word in itertools.islice(itertools.cycle(WORDS), first_word, None):
            with VideoReader(word) as video:
                yield from (frame.image for frame in video)

    return itertools.islice(images(), frames)


def camera_clips(count, rate=30):
    """Other words and another length for each camera, so that they do not work in step."""
    folder = ROOT / ".cache" / "cameras"
    folder.mkdir(parents=True, exist_ok=True)
    clips = {f"camera{number}": folder / f"{number}-{rate}.mp4" for number in range(count)}
    for number, clip in enumerate(clips.values()):
        if not clip.exists():
            images = itertools.islice(footage(3 * number, 300 + number), 0, None, 30 // rate)
            write_clip(folder / "partial.mp4", images, rate).replace(clip)
    return clips


async def subscribe(server, name, seconds):
    """(frame number, when it was decoded, when it arrived) for each result."""
    url = f"ws://127.0.0.1:{server.port}/v1/streams/{name}/events"
    seen = []
    async with connect(url, proxy=None) as events:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                async for text in events:
                    if (message := json.loads(text))["type"] == "frame":
                        seen.append((message["frame"], message["decoded_at"], time.time()))
    return seen


def watch(server, names, seconds):
    async def together():
        return await asyncio.gather(*(subscribe(server, name, seconds) for name in names))

    return asyncio.run(together())


def processes(server):
    return [psutil.Process(server.process.pid), *server.workers()]


def megabytes(server):
    """Resident memory of the front and of each worker. Shared pages count in each."""
    return [round(process.memory_info().rss / 1e6) for process in processes(server)]


def cpu_seconds(server):
    return [sum(process.cpu_times()[:2]) for process in processes(server)]
